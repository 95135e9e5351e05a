"""Resolving a graph that another tool keeps in files. The result is a copy."""

import shutil
from collections.abc import Collection, Iterable, Sequence
from os import walk
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from sameas.connectors.nodes import Link, Merge, Node, Written
from sameas.errors import SameasError
from sameas.export.files import scratch_in, write_json
from sameas.models.endpoint import Endpoint
from sameas.operations.graphs.nodes import ForeignGraph, ResolvedNodes, resolving_nodes
from sameas.store.database import Database

REPORT = "sameas_report.json"


class GraphReport(Struct, frozen=True):
    tool: str
    version: int | None
    source: str | None
    nodes: int
    nodes_after: int
    left_alone: list[str]
    """The keys of the nodes whose name is empty, ignored, or holds a secret."""
    merges: list[Merge]
    written: Written | None = None

    @staticmethod
    def of(
        graph: ForeignGraph, resolved: ResolvedNodes, written: Written | None = None
    ) -> "GraphReport":
        return GraphReport(
            graph.kind,
            resolved.version,
            resolved.source,
            len(graph.nodes),
            len(graph.nodes) - sum(len(merge.duplicates) for merge in resolved.merges),
            [node.key for node in graph.nodes if node.key not in resolved.entities],
            resolved.merges,
            written,
        )


class _Connector(Protocol):
    kind: str
    nodes: list[Node]
    links: list[Link]
    settled: bool

    def write(self, merges: Sequence[Merge], out: Path) -> Written: ...


def resolve_graph(
    store: Database | None,
    graph: str | Path,
    out: str | Path | None = None,
    *,
    embed_url: str | None = None,
    embed_model: str | None = None,
    name_attribute: str | None = None,
    type_attribute: str | None = None,
    declared_types: bool = False,
    source: str | None = None,
    policy: str | None = None,
    redact: Iterable[str] | None = None,
    allow_removals: bool = False,
) -> GraphReport:
    """Merge the duplicates of a LightRAG folder, a GraphRAG folder or a GraphML file into `out`.

    Without `out`, only report them. The graph becomes a source, so its doubts reach review.
    """
    path, target = Path(graph).resolve(), Path(out).resolve() if out else None
    ours = store.files if store else []
    if bool(embed_url) != bool(embed_model):
        raise SameasError("To embed again, give both --embed-url and --embed-model.")
    endpoint = Endpoint(embed_url, embed_model) if embed_url and embed_model else None
    connector = _open(path, endpoint, name_attribute, type_attribute)
    if target:
        _check_target(path, target, ours)
    found = ForeignGraph(
        connector.kind,
        path,
        connector.nodes,
        connector.links,
        not declared_types,
        connector.settled,
    )
    with resolving_nodes(
        store, found, source=source, policy=policy, redact=redact, allow_removals=allow_removals
    ) as resolved:
        if target is None:
            return GraphReport.of(found, resolved)
        with scratch_in(target.parent) as scratch:
            draft = scratch / target.name
            if path.is_dir():
                _copy(path, draft, ours)
            report = GraphReport.of(found, resolved, connector.write(resolved.merges, draft))
            if path.is_dir():
                write_json(draft / REPORT, report)
            draft.replace(target)
    return report


def _open(path: Path, endpoint: Endpoint | None, name: str | None, type: str | None) -> _Connector:
    from sameas.connectors.graphml import GraphML
    from sameas.connectors.graphrag.folder import GraphRAGFolder
    from sameas.connectors.lightrag.folder import LightRAGFolder

    tool = _tool_of(path) if path.is_dir() else "GraphML"
    if tool is None:
        inside = [f for f in sorted(path.glob("*/")) if _tool_of(f)]
        hint = f"Did you mean {inside[0]}?" if inside else "For documents, use `sameas ingest`."
        raise SameasError(
            f"{path} is neither a LightRAG working folder nor a GraphRAG output folder. {hint}"
        )
    if endpoint and tool != "LightRAG":
        raise SameasError(f"--embed-url is for LightRAG, and this is {tool}. Leave it out.")
    if tool == "GraphML":
        return GraphML(path, name, type)
    if name or type:
        raise SameasError(f"Attributes are chosen for GraphML, and this is {tool}. Leave them out.")
    return LightRAGFolder(path, endpoint) if tool == "LightRAG" else GraphRAGFolder(path)


def _tool_of(folder: Path) -> str | None:
    signs = {
        "LightRAG": ("kv_store_*.json", "graph_chunk_entity_relation.graphml"),
        "GraphRAG": ("*entities.parquet", "*relationships.parquet", "*text_units.parquet"),
    }
    return next((t for t, globs in signs.items() if any(any(folder.glob(g)) for g in globs)), None)


def _check_target(path: Path, target: Path, store_files: Collection[Path]) -> None:
    if target.is_relative_to(path):
        raise SameasError(f"The input is never changed. Give -o a path outside {path}.")
    if any(file.is_relative_to(target) for file in store_files):
        raise SameasError(f"The store is at {target}. Give -o or --store another path.")
    if path.is_dir():
        # The other tool may have indexed more into an earlier result.
        if target.exists() and (target.is_file() or any(target.iterdir())):
            raise SameasError(f"{target} exists. Give -o a new folder, or remove that one.")
    elif target.is_dir() or target.suffix.lower() != ".graphml":
        raise SameasError(f"The result is GraphML. Give -o a file such as {path.stem}-new.graphml.")


def _copy(folder: Path, to: Path, leaving: Collection[Path]) -> None:
    """Contents only, so that the copy of a read-only folder can be written to."""

    def unreadable(error: OSError) -> None:
        raise SameasError(f"Cannot copy {error.filename}: {error.strerror}.") from error

    for parent, _, files in walk(folder, onerror=unreadable, followlinks=True):
        copy = to / Path(parent).relative_to(folder)
        copy.mkdir()
        for file in (Path(parent, name) for name in files):
            try:
                if file not in leaving:
                    shutil.copyfile(file, copy / file.name)
            except OSError as error:
                unreadable(error)
