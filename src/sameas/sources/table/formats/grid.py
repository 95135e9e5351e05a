"""From a grid of cells, as in CSV or on a sheet, to a table under the right header."""

import re
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, compress, islice, repeat
from statistics import median_low
from typing import NamedTuple

from sameas.matching.keys import key
from sameas.sources.table.formats.cells import spell
from sameas.sources.table.formats.headings import hold, name_columns
from sameas.sources.table.formats.table import FileLayout, Row, RowStream, Table
from sameas.sources.table.formats.vocabulary import familiarity, is_a_person_or_firm

HEADER_WITHIN = 25
"""How many rows with something in them are searched for the header."""

# A number, a date, a phone number or an e-mail address. A year may well head a column.
_VALUE = re.compile(r"(?![12]\d{3}$)[-+(]?\d[-\d.,/:()T ]*|\S+@\S+\.\w+")


class GridRow(NamedTuple):
    number: int
    cells: Sequence[object]

    def headings(self) -> list[str]:
        return [spell(cell) for cell in self.cells]

    def width(self) -> int:
        return sum(map(is_filled, self.cells))

    def familiarities(self) -> list[int]:
        return [familiarity(heading) for heading in self.headings()]

    def has_values(self) -> bool:
        return any(_VALUE.fullmatch(cell.strip()) for cell in self.headings())


def is_filled(cell: object) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def filled(rows: Iterable[GridRow]) -> Iterator[GridRow]:
    return (row for row in rows if any(map(is_filled, row.cells)))


def find_header(rows: Iterable[GridRow], expect: Collection[str]) -> GridRow | None:
    """The row that holds the expected headings. If none is expected, the one that looks the part.

    A table that starts with its values gets a row of blanks, just above them.
    """
    top = list(islice(filled(rows), HEADER_WITHIN))
    if expect or not top:
        return min((row for row in top if hold(row.headings(), expect)), key=rank, default=None)
    usual = median_low(row.width() for row in top[len(top) // 2 :])
    first = next(row for row in top if row.width() >= usual or row.width() > max(2, usual / 2))
    # Below the first full row, one familiar word is likelier to be a value than a heading.
    familiar = [
        row
        for row in top
        if (known := sum(map(bool, row.familiarities())))
        and (row.number <= first.number or known > 1 or known == row.width())
        and not (known == 1 and row.has_values())
    ]
    if familiar:
        return min(familiar, key=rank_by_look)
    is_data = first.has_values() or _opens_a_list_of_names(first, top)
    return GridRow(first.number - 1, [""] * len(first.cells)) if is_data else first


def _opens_a_list_of_names(first: GridRow, top: Sequence[GridRow]) -> bool:
    """Whether its first cell is a name itself, or comes again below."""
    cell = first.headings()[0]
    below = (key(row.headings()[0]) for row in top if row.number > first.number)
    return first.width() == 1 and (is_a_person_or_firm(cell) or key(cell) in below)


def rank(header: GridRow) -> tuple[bool, int, int]:
    """The first row wins, unless it fills only the first cell, as a title such as "Name" does."""
    return not any(map(is_filled, header.cells[1:])), header.number, -len(header.cells)


def rank_by_look(header: GridRow) -> tuple[int, bool, int, int]:
    return -sum(header.familiarities()), *rank(header)


def likeliest_headings(rows: Iterable[GridRow]) -> list[str]:
    """What to show when no row has the expected columns."""
    top = list(islice(filled(rows), 5))
    return [heading for heading in max(top, key=GridRow.width).headings() if heading] if top else []


def tabulate(
    name: str, header: GridRow, rows: Callable[[], Iterable[GridRow]], blank: object
) -> tuple[Table, dict[str, int]]:
    """The table under `header`, and where in the grid each of its columns stands."""
    headings, positions, above = header.headings(), array("q"), 0
    used = {index for index, heading in enumerate(headings) if heading.strip()}
    all_used = 0 if len(used) < len(headings) else len(headings)
    for number, cells in filled(rows()):
        if number > header.number:
            positions.append(number)
            if len(cells) > all_used:
                used.update(index for index, cell in enumerate(cells) if is_filled(cell))
        elif number < header.number or not header.width():
            above += 1
    named = name_columns(["".join(headings[index : index + 1]) for index in sorted(used)])
    indexes = dict(zip(named, sorted(used), strict=True))
    width = max(used, default=-1) + 1
    is_used = [index in used for index in range(width)]

    def records() -> Iterator[Row]:
        for number, cells in filled(rows()):
            if number > header.number:
                whole = cells if len(cells) >= width else chain(cells, repeat(blank))
                yield dict(zip(named, compress(whole, is_used), strict=True))

    table = Table(
        list(named),
        RowStream(records, len(positions)),
        name,
        positions=positions,
        passed_over=above,
        left_out="rows above the header" if above else "",
        layout=FileLayout(headings=named),
    )
    return table, indexes
