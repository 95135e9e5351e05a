"""Writing the graph out."""

from pathlib import Path

from msgspec import Struct
from sqlalchemy import Connection

from sameas.errors import SameasError
from sameas.export.files import staged, write_jsonl
from sameas.export.records import export_records
from sameas.operations.run import current
from sameas.store.database import Database
from sameas.store.documents import load_corpus
from sameas.store.graph import load_graph
from sameas.store.history import latest_version

FORMATS = ("jsonl",)


class ExportReport(Struct, frozen=True):
    version: int
    folder: str
    files: dict[str, int]
    """How many records each file holds."""


def export(store: Database, folder: str | Path, *, format: str = "jsonl") -> ExportReport:
    """Write the latest version. A failure leaves the files of an earlier export whole."""
    if format.lower() not in FORMATS:
        raise SameasError(f"There is no format {format!r}. Choose from: {', '.join(FORMATS)}.")
    with current(store) as tx:
        return export_snapshot(tx, Path(folder))


def export_snapshot(tx: Connection, folder: Path) -> ExportReport:
    records = export_records(load_graph(tx), load_corpus(tx))
    with staged(folder) as scratch:
        paths = {scratch / f"{name}.jsonl": rows for name, rows in records.items()}
        files = {path.name: write_jsonl(path, rows) for path, rows in paths.items()}
    return ExportReport(latest_version(tx).number, str(folder), files)
