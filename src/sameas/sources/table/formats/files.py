"""Tables in files. The suffix picks the format."""

import gzip
import logging
import os
from codecs import iterencode
from collections.abc import Collection, Generator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, Literal, cast

from sameas.core.errors import MissingExtra, SameasError, Unreadable
from sameas.sources.table.formats import delimited, jsonl, parquet
from sameas.sources.table.formats.lines import TextFile
from sameas.sources.table.formats.table import Encoding, Table
from sameas.text.encoding import codec_name

Format = Literal["csv", "tsv", "xlsx", "jsonl", "parquet"]

_FORMATS: dict[str, Format] = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
}
_TEXT_FORMATS = ("csv", "tsv", "jsonl")
_EMPTY = "it is empty; a table needs at least a header"
_FOLDER = "it is a folder; name a file in it"

_notices = logging.getLogger(__name__)


def read_table(
    path: str | os.PathLike[str],
    *,
    expect: Collection[str],
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """The table whose header holds the columns in `expect`, or else is found by its look.

    `sheet` picks one sheet of a workbook. `encoding` is for text that is not Unicode.
    """
    path = Path(path)
    encoding = codec_name(encoding) if encoding else ""
    try:
        table = _read(path, expect, sheet, encoding)
    except Unreadable as error:
        raise Unreadable(f"Cannot read {path}: {error}.") from error
    except OSError as error:
        raise Unreadable(f"Cannot read {path}: {error.strerror}; check the path.") from error
    for name in expect:
        table.column(name)
    if table.layout.encoding.is_guess:
        _notices.warning(
            "Read %s as %s, which is a guess. If its letters look wrong, pass --encoding.",
            path,
            table.layout.encoding.name,
        )
    return table


def write_table(
    table: Table, path: Path, *, for_spreadsheet: bool = False, keep_encoding: bool = False
) -> None:
    """Write a new file. To replace one, see `sameas.sources.outputs`.

    CSV is written as UTF-8. `for_spreadsheet` adds the byte-order mark that Excel needs to see
    that, and `keep_encoding` writes the table as it was read.
    """
    encoding = Encoding("utf-8-sig" if for_spreadsheet else "utf-8")
    if keep_encoding:
        encoding = table.layout.encoding
    with _explaining_failure(path.name):
        try:
            _write(table, path, encoding.name)
        except UnicodeEncodeError as error:
            if encoding.is_guess:
                raise SameasError(
                    f"it was guessed to be {encoding.name}, which has no "
                    f"{error.object[error.start]!r}; name its encoding with --encoding, and it "
                    "will be written as UTF-8"
                ) from None
            _write(table, path, "utf-8-sig")


def _write(table: Table, path: Path, encoding: str) -> None:
    with _creating(path) as file:
        match kind := format_of(path):
            case "csv" | "tsv":
                parts = delimited.write(table, "\t" if kind == "tsv" else table.layout.separator)
                # Unicode lacks only lone surrogates.
                errors = "backslashreplace" if encoding.startswith("utf") else "strict"
                file.writelines(iterencode(parts, encoding, errors))
            case "jsonl":
                jsonl.write(table, file)
            case "parquet":
                parquet.write(table, file)
            case "xlsx":
                from sameas.sources.table.formats import xlsx_writing

                xlsx_writing.write(table, file)


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse now a path that `write_table` would refuse after the work is done."""
    path = Path(path)
    with _explaining_failure(path):
        if path.is_dir():
            raise SameasError(_FOLDER)
        if format_of(path) == "parquet":
            parquet.require_pyarrow()
        if not path.parent.is_dir():
            raise SameasError(f"there is no folder {path.parent}; create it first")


def _read(path: Path, expect: Collection[str], sheet: str | None, encoding: str) -> Table:
    if path.is_dir():
        raise Unreadable(_FOLDER)
    status, kind = path.stat(), format_of(path)
    if path.is_file() and not status.st_size:
        raise Unreadable(_EMPTY)
    if kind == "xlsx":
        from sameas.sources.table.formats import xlsx_reading

        return xlsx_reading.read(path.read_bytes(), path.name, expect, sheet)
    if sheet is not None:
        raise Unreadable("only an .xlsx workbook has sheets; leave the sheet out")
    if kind == "parquet":
        return parquet.read(path.read_bytes(), path.name)
    file = TextFile(path, encoding, gzipped=_is_gzipped(path))
    if not any(map(str.strip, file.lines(""))):
        raise Unreadable(_EMPTY)
    found = file.encoding
    if kind == "jsonl":
        table = jsonl.read(file.lines, path.name)
        found = found._replace(is_reversible=not found.is_guess)
    else:
        table = delimited.read(file.lines, path.name, expect)
    layout = table.layout._replace(encoding=found)
    return replace(table, layout=layout._replace(separator=",") if kind == "tsv" else layout)


def format_of(path: Path) -> Format:
    gzipped = _is_gzipped(path)
    suffix = (path.with_suffix("") if gzipped else path).suffix.lower()
    kind = _FORMATS.get(suffix)
    if kind is not None and (kind in _TEXT_FORMATS or not gzipped):
        return kind
    if suffix in (".xls", ".xlsb", ".xlsm", ".ods", ".numbers"):
        raise Unreadable(f"{suffix} workbooks are not supported; save it as .xlsx or .csv")
    raise Unreadable(f"its suffix names no table format; use one of {', '.join(_FORMATS)}")


def _is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


@contextmanager
def _explaining_failure(path: object) -> Generator[None]:
    try:
        yield
    except MissingExtra:
        raise
    except SameasError as error:
        raise SameasError(f"Cannot write {path}: {error}.") from error


@contextmanager
def _creating(path: Path) -> Generator[BinaryIO]:
    with path.open("wb") as file:
        if _is_gzipped(path):
            # With no name or time in its header, the same table gives the same bytes.
            with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                yield cast(BinaryIO, packed)
        else:
            yield file
