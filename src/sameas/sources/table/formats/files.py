"""Tables in files. The suffix picks the format."""

import gzip
import logging
import os
import zlib
from collections.abc import Collection, Generator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, Literal, cast

from sameas.core.errors import MissingExtra, SameasError, Unreadable
from sameas.sources.table.formats import delimited, jsonl, parquet
from sameas.sources.table.formats.table import Encoding, Table
from sameas.text.encoding import Decoded, codec_name, decode
from sameas.text.limits import MAX_UNPACKED_BYTES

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
    with _explaining_failure(path.name), _creating(path) as file:
        match format_of(path):
            case "csv":
                file.write(_encoded(delimited.write(table, table.layout.separator), encoding))
            case "tsv":
                file.write(_encoded(delimited.write(table, "\t"), encoding))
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
    data = path.read_bytes()
    kind = format_of(path)
    if not data:
        raise Unreadable(_EMPTY)
    if kind == "xlsx":
        from sameas.sources.table.formats import xlsx_reading

        return xlsx_reading.read(data, path.name, expect, sheet)
    if sheet is not None:
        raise Unreadable("only an .xlsx workbook has sheets; leave the sheet out")
    if kind == "parquet":
        return parquet.read(data, path.name)
    data = _gunzip(data) if _is_gzipped(path) else data
    text, codec, is_guess = _decoded(data, encoding)
    if kind == "jsonl":
        table = jsonl.read(text, path.name)
    else:
        table = delimited.read(text, path.name, expect)
    reversible = not is_guess or (kind != "jsonl" and text.encode(codec, "replace") == data)
    layout = table.layout._replace(encoding=Encoding(codec, is_guess, reversible))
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


def _gunzip(data: bytes) -> bytes:
    try:
        with gzip.open(BytesIO(data)) as file:
            data = file.read(MAX_UNPACKED_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise Unreadable(f"it is damaged or not gzip ({error}); compress it again") from error
    if len(data) > MAX_UNPACKED_BYTES:
        raise Unreadable(f"it unpacks to over {MAX_UNPACKED_BYTES:,} bytes; unpack it first")
    return data


def _decoded(data: bytes, encoding: str) -> Decoded:
    if data.startswith(_BINARY_SIGNATURES):
        raise Unreadable("it is a workbook, Parquet or an archive, not text; correct its suffix")
    decoded = decode(data, encoding)
    text = decoded.text.lstrip("\ufeff")
    if not text or text.isspace():
        raise Unreadable(_EMPTY)
    return decoded._replace(text=text)


def _encoded(text: str, encoding: Encoding) -> bytes:
    if encoding.name.startswith("utf"):
        return text.encode(encoding.name, "backslashreplace")  # For lone surrogates.
    try:
        return text.encode(encoding.name)
    except UnicodeEncodeError as error:
        if encoding.is_guess:
            raise SameasError(
                f"it was guessed to be {encoding.name}, which has no {text[error.start]!r}; "
                "name its encoding with --encoding, and it will be written as UTF-8"
            ) from None
        return text.encode("utf-8-sig", "backslashreplace")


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
