"""Writing the graph out."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from sameas.core.errors import SameasError
from sameas.core.progress import Progress
from sameas.pipeline.run import current
from sameas.sources.outputs import OutputFolder, Outputs
from sameas.store.database import Database
from sameas.store.history import latest_version

FORMATS = ("jsonl", "csv", "parquet", "graphml")
VECTORS = ("dense", "sparse", "tokens")


class ExportReport(Struct, frozen=True):
    version: int
    folder: str
    files: dict[str, int]
    """How many records each file holds."""


def export(
    store: Database,
    folder: str | Path,
    *,
    format: str = "jsonl",
    vectors: str | Iterable[str] = (),
    overwrite: bool = False,
    progress: Progress | None = None,
) -> ExportReport:
    """Write the latest version, in place of an earlier export. A failure leaves that one whole.

    `vectors` names those to add for each passage: dense, sparse, tokens.
    """
    from sameas.api.export_files import Exported, file_names

    format, kinds = _choice(format, FORMATS, "format"), chosen(vectors, VECTORS, "vector")
    output = OutputFolder(Outputs(store, overwrite), folder, file_names(format, kinds))
    with current(store) as tx, output.replacing() as draft:
        exported = Exported(tx, store)
        files = exported.write(draft, format)
        if kinds:
            files |= exported.write_vectors(store, draft, kinds, progress)
        return ExportReport(latest_version(tx).number, str(folder), files)


def chosen(given: str | Iterable[str], choices: Sequence[str], what: str) -> list[str]:
    """The choices that are given, as a list or with commas between them."""
    words = (given if isinstance(given, str) else ",".join(given)).replace(",", " ").split()
    return sorted({_choice(word, choices, what) for word in words})


def _choice(given: str, choices: Sequence[str], what: str) -> str:
    if given.lower() not in choices:
        raise SameasError(f"There is no {what} {given!r}. Choose from: {', '.join(choices)}.")
    return given.lower()
