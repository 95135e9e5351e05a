"""Which files an export has, and where the records of each come from."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import attrgetter
from pathlib import Path

from msgspec import Struct, to_builtins

from sameas.api.analysis import Snapshot
from sameas.api.passage_vectors import named_vectors
from sameas.core.progress import Progress
from sameas.export import records, vectors
from sameas.export.files import write_json, write_jsonl
from sameas.export.graphml import write_graphml
from sameas.graph.enrichment import Passage, enrich
from sameas.models.embedder import DIMENSIONS
from sameas.search.bm25 import Bm25, passage_terms
from sameas.sources.table.formats import Table, write_table
from sameas.sources.table.formats.parquet import require_pyarrow
from sameas.sources.table.formats.table import FileLayout
from sameas.store.database import Database


def file_names(format: str, kinds_of_vector: Sequence[str]) -> list[str]:
    """What an export will write, so that a clash is found before the work."""
    tables = [*(f"{table}.{format}" for table in records.TABLES), "bm25.json"]
    names = [*(["graph.graphml"] if format == "graphml" else tables), "profile.json"]
    return [*names, "vectors.jsonl", "collection.json"] if kinds_of_vector else names


class Exported(Snapshot):
    """Each `write` returns how many records it put in each file."""

    @cached_property
    def passages(self) -> list[Passage]:
        return enrich(self.corpus, self.graph)

    @cached_property
    def bm25(self) -> Bm25:
        return Bm25(map(passage_terms, self.passages))

    def write(self, folder: Path, format: str) -> dict[str, int]:
        entities = records.entities(self.graph, self.analysis.standings)
        edges = records.edges(self.graph)
        if format == "graphml":
            files = {"graph.graphml": write_graphml(folder / "graph.graphml", entities, edges)}
        else:
            tables: dict[str, Iterable[Struct]] = {
                "entities": entities,
                "edges": edges,
                "hyperedges": self.hyperedges,
                "mentions": records.mentions(self.corpus, self.graph),
                "redirects": sorted(self.graph.redirects, key=attrgetter("id")),
                "documents": records.documents(self.corpus),
                "passages": records.passages(self.passages, self.bm25),
                "postings": records.postings(self.bm25),
            }
            paths = {folder / f"{name}.{format}": rows for name, rows in tables.items()}
            files = {path.name: _write_table(path, rows) for path, rows in paths.items()}
            files["bm25.json"] = write_json(folder / "bm25.json", records.statistics(self.bm25))
        files["profile.json"] = write_json(folder / "profile.json", self.analysis.profile)
        return files

    def write_vectors(
        self, store: Database, folder: Path, kinds: Sequence[str], progress: Progress | None
    ) -> dict[str, int]:
        """Always as JSON Lines, which stream: vectors for each token may not fit in memory."""
        named = named_vectors(store, self._tx, self.passages, kinds, progress)
        points = vectors.points(self.corpus, self.passages, named)
        collection = vectors.collection(kinds, DIMENSIONS)
        return {
            "vectors.jsonl": write_jsonl(folder / "vectors.jsonl", points),
            "collection.json": write_json(folder / "collection.json", collection),
        }


def _write_table(path: Path, rows: Iterable[Struct]) -> int:
    if path.suffix == ".jsonl":
        return write_jsonl(path, rows)
    kind, rows = records.TABLES[path.stem], list(rows)
    columns = list(kind.__struct_fields__)
    if path.suffix == ".parquet":
        arrow = records.arrow_table(require_pyarrow(), kind, rows)
        write_table(Table(columns, [], layout=FileLayout(arrow=arrow)), path)
    else:
        write_table(Table(columns, to_builtins(rows)), path, for_spreadsheet=True)
    return len(rows)
