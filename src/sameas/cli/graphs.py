"""`sameas resolve` for the graphs that other tools keep in files."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypedDict

import typer

from sameas.cli import options
from sameas.cli.command import Outcome, Report, StoreOrNone
from sameas.cli.output import counted, one_line, say, say_count, section, suggest
from sameas.cli.run_options import Run, print_run, showing_progress

if TYPE_CHECKING:
    from sameas.sources.nodes.model import Written
    from sameas.sources.nodes.source import GraphReport

Option = partial(typer.Option, rich_help_panel="Another tool's graph in files")


class GraphOptions(TypedDict, total=False):
    overwrite: options.Overwrite
    embed_url: Annotated[str, Option(help="LightRAG: an OpenAI-compatible endpoint to embed with.")]
    embed_model: Annotated[str, Option(help="LightRAG: the model that embedded the folder.")]
    embed_prefix: Annotated[
        str, Option(help="LightRAG: its EMBEDDING_DOCUMENT_PREFIX, if it has one.")
    ]
    timeout: options.Timeout
    name_attribute: Annotated[str, Option(help="GraphML: the attribute that holds a node's name.")]
    type_attribute: Annotated[str, Option(help="GraphML: the attribute that holds a node's type.")]


def resolve(
    store: StoreOrNone,
    location: str,
    run: Run,
    given: GraphOptions,
    out: options.Out = None,
    types: Annotated[
        Literal["guessed", "declared"], Option(help="Whether a model guessed the types.")
    ] = "guessed",
) -> Report:
    """Write a copy of another tool's graph, with its duplicates merged."""
    from sameas.api.resolve_graph import resolve_graph
    from sameas.sources.nodes.copies import REPORT

    with showing_progress(run):
        result = resolve_graph(
            store, Path(location), out, declared_types=types == "declared", **given, **run
        )
    yield Outcome(result, failed=result.judged and result.judged.failed)
    _print_merges(result)
    print_run(run, result.judged)
    if run.get("dry_run"):
        return
    if result.written:
        _print_written(result.written)
    say()
    say(f"Wrote {out}." if out else "Pass -o to write the graph with these merges.")
    if out and out.is_dir():
        say(f"Every merge is listed in {out / REPORT}.")
    if store:
        suggest(store.name, ("review", "answer the doubtful pairs, then resolve again"))


def _print_merges(result: "GraphReport") -> None:
    merged = counted(result.nodes - result.nodes_after, "duplicate")
    say(f"{counted(result.nodes, 'node')}, {merged}: {result.nodes_after:,} left.", bold=True)
    if result.source is not None:
        say(f"Source {result.source}, version {result.version}.")
    say_count(
        "Left alone, as the name is empty, ignored or holds a secret",
        len(result.left_alone),
        "node",
    )
    lines = [
        one_line(f"{duplicate.name} → {merge.name}  ({duplicate.reason})")
        for merge in result.merges
        for duplicate in merge.duplicates
    ]
    section("Merges", lines)


def _print_written(written: "Written") -> None:
    if written.links_combined or written.links_folded:
        say()
        say(
            f"Links: {written.links_combined:,} combined with another, "
            f"{written.links_folded:,} between duplicates folded into their node."
        )
    say_count("Embedded again", written.embedded, "text")
    for kind, stale in written.stale.items():
        section(f"Out of date: {kind} ({len(stale):,})", list(map(one_line, stale)), 5)
    if written.refresh:
        section("To refresh them", [written.refresh])
