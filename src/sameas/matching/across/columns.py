"""The columns that two tables share, under whatever headings, and what they say of two rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from sameas.core.evidence import ColumnRules, Name, Record
from sameas.matching.keys import key
from sameas.matching.records import Kind, RecordTable, read

# Kinds of which a table that has one column has the same one as any other table.
_ONE_OF_A_KIND = {Kind.EMAIL, Kind.PHONE, Kind.WEBSITE, Kind.DATE, Kind.ADDRESS}
_TELLING = {*_ONE_OF_A_KIND, Kind.IDENTIFIER, Kind.CODE}
# Two sources word a description or a category each in its own way, so a difference means little.
_DECISIVE = {*_TELLING, Kind.PLACE}
_BORNE_OUT = 1 / 3
_MOST_SAMPLED = 200
_SHORTEST_STEM = 3


class SharedColumn(NamedTuple):
    left: str
    right: str
    kind: Kind


class ColumnsCompared(NamedTuple):
    """By the headings of the left table."""

    telling: list[str]
    """The equal columns whose values few things share."""
    equal: list[str]
    differing: list[str]


class TablePair:
    """`namesakes` pairs rows of the `left` table with rows of the same name in the `right`."""

    def __init__(
        self, left: RecordTable, right: RecordTable, namesakes: Sequence[tuple[Name, Name]]
    ) -> None:
        self.left, self.right = left, right
        self._sample = namesakes[:: len(namesakes) // _MOST_SAMPLED + 1]

    @cached_property
    def columns(self) -> list[SharedColumn]:
        found: list[SharedColumn] = []
        for _, column in sorted(self._likely_columns()):
            if not any(column.left == its.left or column.right == its.right for its in found):
                found.append(column)
        return sorted(found)

    def as_one_table(self) -> RecordTable:
        """The rows of both, with only the shared columns."""
        rows = {
            row: Record({column.left: record.cells[column[side]] for column in self.columns})
            for side, table in enumerate((self.left, self.right))
            for row, record in table.rows.items()
        }
        return RecordTable(rows, ColumnRules())

    def compare(self, left: Sequence[Name], right: Sequence[Name]) -> ColumnsCompared:
        """Compare two things, each given by some of its rows. One equal pair of cells is enough."""
        found = ColumnsCompared([], [], [])
        for column in self.columns:
            said = {self._agree(column, *rows) for rows in product(left, right)}
            if True in said:
                found.equal.append(column.left)
                if column.kind in _TELLING:
                    found.telling.append(column.left)
            elif False in said and column.kind in _DECISIVE:
                found.differing.append(column.left)
        return found

    def _likely_columns(self) -> Iterator[tuple[float, SharedColumn]]:
        """Each with its rank. Namesakes agree on such columns, or they are of one kind."""
        ours, theirs = _columns_of(self.left), _columns_of(self.right)
        kinds = Counter(ours.values()), Counter(theirs.values())
        for (left, kind), (right, other) in product(ours.items(), theirs.items()):
            column = SharedColumn(left, right, other if kind is Kind.CODE else kind)
            said = Counter(self._agree(column, *rows) for rows in self._sample)
            agreed = said[True] / max(1, said[True] + said[False])
            is_alone = kind in _ONE_OF_A_KIND and kinds[0][kind] == kinds[1][kind] == 1
            # Each system numbers its customers in its own way.
            is_headed_alike = column.kind is not Kind.CODE and _are_headed_alike(column, other)
            is_one = kind is other and (
                is_alone or (kind is Kind.IDENTIFIER and self._share_a_value(column))
            )
            if agreed >= _BORNE_OUT or is_headed_alike or is_one:
                yield -agreed - is_headed_alike, column

    def _share_a_value(self, column: SharedColumn) -> bool:
        ours, theirs = (
            {read(column.kind, record.cells[heading]) for record in table.rows.values()}
            for table, heading in ((self.left, column.left), (self.right, column.right))
        )
        return bool(ours & theirs - {""})

    def _agree(self, column: SharedColumn, left: Name, right: Name) -> bool | None:
        """None if either cell is empty."""
        ours = read(column.kind, self.left.rows[left].cells[column.left])
        theirs = read(column.kind, self.right.rows[right].cells[column.right])
        if not (ours and theirs):
            return None
        if column.kind in (Kind.ADDRESS, Kind.PLACE):  # One may hold the town or country too.
            fewer, more = sorted((set(ours.split()), set(theirs.split())), key=len)
            return fewer <= more
        return ours == theirs


def _columns_of(table: RecordTable) -> dict[str, Kind]:
    return {c: kind for c, kind in table.compared.items() if c not in table.rules.name_parts}


def _are_headed_alike(column: SharedColumn, other: Kind) -> bool:
    """As "VAT" and "vat_number" are."""
    short, long = sorted((key(column.left), key(column.right)), key=len)
    is_part = column.kind is other and len(short) >= _SHORTEST_STEM and short in long
    return short == long or is_part
