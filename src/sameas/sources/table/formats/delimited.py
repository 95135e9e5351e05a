"""CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from io import StringIO
from itertools import chain, compress, islice, repeat
from statistics import median_low
from typing import cast

from sameas.core.errors import Unreadable
from sameas.sources.table.formats import grid
from sameas.sources.table.formats.cells import spell
from sameas.sources.table.formats.grid import GridRow
from sameas.sources.table.formats.headings import MissingColumn
from sameas.sources.table.formats.lines import Lines
from sameas.sources.table.formats.table import HEADER, Row, RowStream, Table

_SEPARATORS = ",;\t|"
_LONGEST_CELL = 2**31 - 1
_NO_SEPARATOR = "\udfff"  # Decoded text never holds a lone surrogate.
_DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)
# Apostrophes that a value began with get one more, so that taking one off is always right.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r" *[+-][$€£¥]?[.,]?\d[\d.,]*(?:[eE][+-]?\d+)?(?: ?[%$€£¥])? *")


def read(source: Lines, name: str, expect: Collection[str]) -> Table:
    csv.field_size_limit(_LONGEST_CELL)
    declared = _DECLARATION.fullmatch(next(source("")))
    separators = declared[1] if declared else _SEPARATORS

    def lines(skipped: int = 0) -> Iterator[str]:
        """Those that are skipped are blank, so that the others keep their numbers."""
        skipped = max(skipped, bool(declared))
        return chain(repeat("", skipped), islice(source(""), skipped, None))

    tops = {separator: _top(lines(), separator) for separator in separators}
    headers = {
        separator: header
        for separator, top in tops.items()
        if (header := grid.find_header(top, expect))
    }
    if not headers:
        found = max(map(grid.likeliest_headings, tops.values()), key=len)
        if not found:
            deque(_split(lines(), separators[0]), 0)  # Bad quoting is the cause, if any.
        raise MissingColumn(name, expect, found)
    rank = grid.rank if expect else grid.rank_by_look
    if not expect and not any(any(header.familiarities()) for header in headers.values()):
        widest = max(headers, key=lambda its: median_low(len(row.cells) for row in tops[its]))
        headers = {widest: headers[widest]}
    separator, header = min(headers.items(), key=lambda item: rank(item[1]))

    skipped = header.number - bool(header.width())
    above = [row for row in tops[separator] if row.number <= skipped]
    is_lone = len(header.cells) == 1  # Under a lone heading, a comma is part of the value.
    spaced = not is_lone and all(heading.startswith(" ") for heading in header.headings()[1:])

    def split() -> Iterator[GridRow]:
        return _split(lines(skipped), _NO_SEPARATOR if is_lone else separator, spaced=spaced)

    has_header = bool(header.width())
    top = next(split()) if has_header else header

    def rows() -> Iterator[GridRow]:
        return chain(above, _none_too_long(top, islice(split(), has_header, None), separator))

    headings = GridRow(top.number, [_restore(heading) for heading in top.headings()])
    table, indexes = grid.tabulate(name, headings, rows, blank="")
    given = ["".join(top.headings()[at : at + 1]) for at in indexes.values()]
    verbatim = _formulas(table, given)
    layout = table.layout._replace(separator=separator, verbatim=verbatim)
    restored = RowStream(partial(_restored, table, verbatim), len(table.rows))
    return replace(table, rows=restored, unit="line", layout=layout)


def _formulas(table: Table, headings: Sequence[str]) -> dict[str, dict[int, str]]:
    """The cells that look like formulas, by column and row."""
    found: dict[str, dict[int, str]] = {column: {} for column in table.columns}
    start = HEADER
    for batch in chain([[[heading] for heading in headings]], table.batches(table.columns)):
        for its, cells in zip(found.values(), cast(list[list[str]], batch), strict=True):
            suspects = compress(enumerate(cells, start), map(_FORMULA.match, cells))
            its.update((index, cell) for index, cell in suspects if _is_formula(cell))
        start += len(batch[0]) if batch else 0
    return found


def _restored(table: Table, formulas: Mapping[str, Mapping[int, str]]) -> Iterator[Row]:
    columns = [column for column, cells in formulas.items() if cells]
    for index, row in enumerate(table.rows):
        for column in columns:
            if cell := formulas[column].get(index):
                row[column] = _restore(cell)
        yield row


def write(table: Table, separator: str) -> Iterator[str]:
    """The text in parts. Only a cell that came from a CSV file as a formula is written as one."""
    verbatim = [table.layout.verbatim.get(column, {}) for column in table.columns]
    headings: list[list[object]] = [[table.heading(column)] for column in table.columns]
    start = HEADER
    for batch in chain([headings], table.batches(table.columns)) if headings else ():
        text = StringIO(newline="")
        columns = map(_cells, batch, verbatim, repeat(start))
        csv.writer(text, delimiter=separator).writerows(zip(*columns, strict=True))
        start += len(batch[0])
        yield text.getvalue()


def _cells(values: Iterable[object], verbatim: Mapping[int, str], start: int) -> list[str]:
    cells = list(map(spell, values))
    for at, cell in enumerate(cells):
        if written := verbatim.get(start + at):
            cells[at] = written
        elif _FORMULA.match(cell) and _is_formula(cell):
            cells[at] = f"'{cell}"
    return cells


def _is_formula(cell: str) -> bool:
    """Whether a spreadsheet would run the cell (CSV injection), or would but for apostrophes."""
    return bool(_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)


def _restore(cell: str) -> str:
    """Less the apostrophe that kept it from being run."""
    return cell[1:] if cell.startswith("'") and _is_formula(cell[1:]) else cell


def _top(lines: Iterable[str], separator: str) -> list[GridRow]:
    """The first rows, for as long as this separator makes sense of the quotes."""
    rows: list[GridRow] = []
    with suppress(Unreadable):
        rows.extend(islice(grid.filled(_split(lines, separator)), grid.HEADER_WITHIN))
    return rows


def _split(lines: Iterable[str], separator: str, *, spaced: bool = False) -> Iterator[GridRow]:
    last = ""
    noted = (last := line for line in lines)
    reader = csv.reader(noted, delimiter=separator, skipinitialspace=spaced, strict=True)
    while True:
        start = reader.line_num
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # Quotes that belong to the value are safe if they pair up: "Weird Al" Yankovic.
            cells = last.rstrip("\r\n").split(separator)
            if reader.line_num > start + 1 or any(cell.count('"') % 2 for cell in cells):
                raise Unreadable(
                    f"line {start + 1} has a quote that does not close at the end of its value; "
                    'close it, and write a quote inside a quoted value as ""'
                ) from None
        if cells:
            yield GridRow(start + 1, cells)


def _none_too_long(header: GridRow, rows: Iterable[GridRow], separator: str) -> Iterator[GridRow]:
    """An unquoted separator moves every later value into the wrong column."""
    width = len(header.cells)
    for row in rows:
        if len(row.cells) > width and any(map(grid.is_filled, row.cells[width:])):
            raise Unreadable(
                f"line {row.number} has {len(row.cells)} values, but the header on line "
                f"{header.number} has {width}; put quotes around each value that holds "
                f"{separator!r}, or add the missing heading"
            )
        yield row
