"""CSV and TSV."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from io import StringIO, TextIOWrapper
from itertools import chain, islice
from typing import BinaryIO

from sameas.connectors.tables import grid
from sameas.connectors.tables.cells import spell
from sameas.connectors.tables.grid import Row
from sameas.connectors.tables.headings import MissingColumn
from sameas.connectors.tables.table import Table
from sameas.errors import Unreadable

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\udfff"  # Decoded text never holds a lone surrogate.
_DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)
# Apostrophes that a value began with get one more, so that taking one off is always right.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][+-]?\d+)?")


def read(text: str, name: str, expect: Collection[str], *, defused: bool) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = StringIO(text, newline="").readlines()
    separators = _SEPARATORS
    if declared := _DECLARATION.fullmatch(lines[0]):
        lines[0], separators = "", declared[1]

    tops = {separator: _top(lines, separator, defused) for separator in separators}
    headers = {
        separator: header
        for separator, top in tops.items()
        if (header := grid.find_header(top, expect))
    }
    if not headers:
        found = max(map(grid.likeliest_headings, tops.values()), key=len)
        if not found:
            list(_split(lines, separators[0], defused))  # Bad quoting is the cause, if any.
        raise MissingColumn(name, expect, found)
    separator, header = min(headers.items(), key=lambda item: grid.rank(item[1]))

    above = [row for row in tops[separator] if row.number < header.number]
    lines[: header.number - 1] = [""] * (header.number - 1)
    if len(header.cells) == 1:  # Under a lone heading, a comma is part of the value.
        header, *body = _split(lines, _NO_SEPARATOR, defused)
    else:
        spaced = all(heading.startswith(" ") for heading in header.headings()[1:])
        header, *body = _split(lines, separator, defused, spaced=spaced)
    _refuse_long_rows(header, body, separator)
    table, _ = grid.tabulate(name, header, chain(above, body), blank="")
    return replace(table, unit="line", layout=replace(table.layout, separator=separator))


def write(table: Table, file: BinaryIO, separator: str, *, defuse: bool) -> None:
    # Without the byte-order mark, Excel takes UTF-8 for the local code page.
    encoding = "utf-8-sig" if defuse else "utf-8"
    columns = [
        map(spell, chain([table.heading(column)], table.values(column))) for column in table.columns
    ]
    if defuse:
        columns = [map(_defuse, column) for column in columns]
    text = TextIOWrapper(file, encoding, errors="backslashreplace", newline="")
    csv.writer(text, delimiter=separator).writerows(zip(*columns, strict=True))
    text.detach()


def _top(lines: Sequence[str], separator: str, defused: bool) -> list[Row]:
    """The first rows, for as long as this separator makes sense of the quotes."""
    rows: list[Row] = []
    with suppress(Unreadable):
        rows.extend(islice(grid.filled(_split(lines, separator, defused)), grid.HEADER_WITHIN))
    return rows


def _split(
    lines: Sequence[str], separator: str, defused: bool, *, spaced: bool = False
) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=True)
    while (start := reader.line_num) < len(lines):
        try:
            cells = next(reader)
        except csv.Error:
            # Quotes that belong to the value are safe if they pair up: "Weird Al" Yankovic.
            cells = lines[start].rstrip("\r\n").split(separator)
            if reader.line_num > start + 1 or any(cell.count('"') % 2 for cell in cells):
                raise Unreadable(
                    f"line {start + 1} has a quote that does not close at the end of its value; "
                    'close it, and write a quote inside a quoted value as ""'
                ) from None
        if cells:
            yield Row(start + 1, [_restore(cell) for cell in cells] if defused else cells)


def _refuse_long_rows(header: Row, rows: Sequence[Row], separator: str) -> None:
    """An unquoted separator moves every later value into the wrong column."""
    width = len(header.cells)
    for row in rows:
        if len(row.cells) > width and any(map(grid.is_filled, row.cells[width:])):
            raise Unreadable(
                f"line {row.number} has {len(row.cells)} values, but the header on line "
                f"{header.number} has {width}; put quotes around each value that holds "
                f"{separator!r}, or add the missing heading"
            )


def _defuse(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _restore(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _defuse(cell[1:]) == cell else cell
