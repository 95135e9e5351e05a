"""Tables in files. The suffix picks the format."""

import gzip
import os
import shutil
import zlib
from collections.abc import Collection, Generator
from contextlib import contextmanager, suppress
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO, Literal, cast

from sameas.connectors.tables import delimited, jsonl, parquet
from sameas.connectors.tables.table import Table
from sameas.documents.limits import MAX_UNPACKED_BYTES
from sameas.errors import MissingExtra, SameasError, Unreadable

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
_BINARY_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15", b"\x1f\x8b")
_EMPTY = "it is empty; a table needs at least a header"
_FOLDER = "it is a folder; name a file in it"


def read_table(
    path: str | os.PathLike[str],
    *,
    expect: Collection[str],
    sheet: str | None = None,
    for_spreadsheet: bool = False,
) -> Table:
    """The table whose header holds the columns in `expect`.

    `sheet` picks one sheet of a workbook. `for_spreadsheet` undoes that option of `write_table`.
    """
    path = Path(path)
    try:
        table = _read(path, expect, sheet, for_spreadsheet)
    except Unreadable as error:
        raise Unreadable(f"Cannot read {path}: {error}.") from error
    except OSError as error:
        raise Unreadable(f"Cannot read {path}: {error.strerror}; check the path.") from error
    for name in expect:
        table.column(name)
    return table


def write_table(
    table: Table, path: str | os.PathLike[str], *, for_spreadsheet: bool = False
) -> None:
    """Write the whole table, or leave the file as it was.

    `for_spreadsheet` is for a CSV or TSV file that people will open: it gets a byte-order mark,
    and a cell that would run as a formula gets an apostrophe in front.
    """
    path = Path(path)
    check_writable(path)
    with _explaining_failure(path), _replacing(path) as file:
        match _format_of(path):
            case "csv":
                delimited.write(table, file, table.layout.separator, defuse=for_spreadsheet)
            case "tsv":
                delimited.write(table, file, "\t", defuse=for_spreadsheet)
            case "jsonl":
                jsonl.write(table, file)
            case "parquet":
                parquet.write(table, file)
            case "xlsx":
                from sameas.connectors.tables import xlsx_writing

                xlsx_writing.write(table, file)


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse now a path that `write_table` would refuse after the work is done."""
    path = Path(path)
    with _explaining_failure(path):
        if path.is_dir():
            raise SameasError(_FOLDER)
        if _format_of(path) == "parquet":
            parquet.require_pyarrow()
        if not path.parent.is_dir():
            raise SameasError(f"there is no folder {path.parent}; create it first")
        if not all(os.access(each, os.W_OK) for each in (path, path.parent) if each.exists()):
            raise SameasError("it or its folder is read-only; choose another place")


def _read(path: Path, expect: Collection[str], sheet: str | None, defused: bool) -> Table:
    if path.is_dir():
        raise Unreadable(_FOLDER)
    data = path.read_bytes()
    kind = _format_of(path)
    if not data:
        raise Unreadable(_EMPTY)
    if kind == "xlsx":
        from sameas.connectors.tables import xlsx_reading

        return xlsx_reading.read(data, path.name, expect, sheet)
    if sheet is not None:
        raise Unreadable("only an .xlsx workbook has sheets; leave the sheet out")
    if kind == "parquet":
        return parquet.read(data, path.name)
    text = _text(_gunzip(data) if _is_gzipped(path) else data)
    if kind == "jsonl":
        return jsonl.read(text, path.name)
    table = delimited.read(text, path.name, expect, defused=defused)
    return replace(table, layout=replace(table.layout, separator=",")) if kind == "tsv" else table


def _format_of(path: Path) -> Format:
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


def _gunzip(data: bytes) -> bytes:
    try:
        with gzip.open(BytesIO(data)) as file:
            data = file.read(MAX_UNPACKED_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise Unreadable(f"it is damaged or not gzip ({error}); compress it again") from error
    if len(data) > MAX_UNPACKED_BYTES:
        raise Unreadable(f"it unpacks to over {MAX_UNPACKED_BYTES:,} bytes; unpack it first")
    return data


def _text(data: bytes) -> str:
    from sameas.documents.readers.text import decode

    if data.startswith(_BINARY_SIGNATURES):
        raise Unreadable("it is a workbook, Parquet or an archive, not text; correct its suffix")
    text = decode(data).lstrip("\ufeff")
    if not text or text.isspace():
        raise Unreadable(_EMPTY)
    return text


@contextmanager
def _explaining_failure(path: Path) -> Generator[None]:
    try:
        yield
    except MissingExtra:
        raise
    except SameasError as error:
        raise SameasError(f"Cannot write {path}: {error}.") from error
    except OSError as error:
        raise SameasError(
            f"Cannot write {path}: {error.strerror or error}; "
            "close it if another program has it open, or choose another place."
        ) from error


@contextmanager
def _replacing(path: Path) -> Generator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole."""
    target = path.resolve()  # Write through a link, not over it.
    draft = target.with_name(f".sameas-{token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            if _is_gzipped(path):
                # With no name or time in its header, the same table gives the same bytes.
                with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                    yield cast(BinaryIO, packed)
            else:
                yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
