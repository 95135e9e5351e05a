"""CSV and TSV."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from io import StringIO
from itertools import chain, islice
from statistics import median_low

from sameas.core.errors import Unreadable
from sameas.sources.table.formats import grid
from sameas.sources.table.formats.cells import spell
from sameas.sources.table.formats.grid import GridRow
from sameas.sources.table.formats.headings import MissingColumn
from sameas.sources.table.formats.table import HEADER, Table

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\udfff"  # Decoded text never holds a lone surrogate.
_DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)
# Apostrophes that a value began with get one more, so that taking one off is always right.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r" *[+-][$€£¥]?[.,]?\d[\d.,]*(?:[eE][+-]?\d+)?(?: ?[%$€£¥])? *")


def read(text: str, name: str, expect: Collection[str]) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = StringIO(text, newline="").readlines()
    separators = _SEPARATORS
    if declared := _DECLARATION.fullmatch(lines[0]):
        lines[0], separators = "", declared[1]

    tops = {separator: _top(lines, separator) for separator in separators}
    headers = {
        separator: header
        for separator, top in tops.items()
        if (header := grid.find_header(top, expect))
    }
    if not headers:
        found = max(map(grid.likeliest_headings, tops.values()), key=len)
        if not found:
            list(_split(lines, separators[0]))  # Bad quoting is the cause, if any.
        raise MissingColumn(name, expect, found)
    rank = grid.rank if expect else grid.rank_by_look
    if not expect and not any(any(header.familiarities()) for header in headers.values()):
        widest = max(headers, key=lambda its: median_low(len(row.cells) for row in tops[its]))
        headers = {widest: headers[widest]}
    separator, header = min(headers.items(), key=lambda item: rank(item[1]))

    skipped = header.number - bool(header.width())
    above = [row for row in tops[separator] if row.number <= skipped]
    lines[:skipped] = [""] * skipped
    if len(header.cells) == 1:  # Under a lone heading, a comma is part of the value.
        body = list(_split(lines, _NO_SEPARATOR))
    else:
        spaced = all(heading.startswith(" ") for heading in header.headings()[1:])
        body = list(_split(lines, separator, spaced=spaced))
    if header.width():
        header = body.pop(0)
    _refuse_long_rows(header, body, separator)
    headings = GridRow(header.number, [_restore(heading) for heading in header.headings()])
    table, indexes = grid.tabulate(name, headings, chain(above, body), blank="")
    verbatim: dict[str, dict[int, str]] = {}
    for column, position in indexes.items():
        heading = "".join(header.headings()[position : position + 1])
        cells = enumerate([heading, *(str(row[column]) for row in table.rows)], HEADER)
        verbatim[column] = {index: cell for index, cell in cells if _is_formula(cell)}
        for index, cell in verbatim[column].items():
            if index != HEADER:
                table.rows[index][column] = _restore(cell)
    layout = table.layout._replace(separator=separator, verbatim=verbatim)
    return replace(table, unit="line", layout=layout)


def write(table: Table, separator: str) -> str:
    """Only a cell that came from a CSV file as a formula is written as one."""
    text = StringIO(newline="")
    columns = [_cells(table, column) for column in table.columns]
    csv.writer(text, delimiter=separator).writerows(zip(*columns, strict=True))
    return text.getvalue()


def _cells(table: Table, column: str) -> Iterator[str]:
    verbatim = table.layout.verbatim.get(column, {})
    for index, value in enumerate([table.heading(column), *table.values(column)], HEADER):
        cell = spell(value)
        yield verbatim.get(index) or (f"'{cell}" if _is_formula(cell) else cell)


def _is_formula(cell: str) -> bool:
    """Whether a spreadsheet would run the cell (CSV injection), or would but for apostrophes."""
    return bool(_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)


def _restore(cell: str) -> str:
    """Less the apostrophe that kept it from being run."""
    return cell[1:] if cell.startswith("'") and _is_formula(cell[1:]) else cell


def _top(lines: Sequence[str], separator: str) -> list[GridRow]:
    """The first rows, for as long as this separator makes sense of the quotes."""
    rows: list[GridRow] = []
    with suppress(Unreadable):
        rows.extend(islice(grid.filled(_split(lines, separator)), grid.HEADER_WITHIN))
    return rows


def _split(lines: Sequence[str], separator: str, *, spaced: bool = False) -> Iterator[GridRow]:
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
            yield GridRow(start + 1, cells)


def _refuse_long_rows(header: GridRow, rows: Sequence[GridRow], separator: str) -> None:
    """An unquoted separator moves every later value into the wrong column."""
    width = len(header.cells)
    for row in rows:
        if len(row.cells) > width and any(map(grid.is_filled, row.cells[width:])):
            raise Unreadable(
                f"line {row.number} has {len(row.cells)} values, but the header on line "
                f"{header.number} has {width}; put quotes around each value that holds "
                f"{separator!r}, or add the missing heading"
            )
