"""A table as the user gave it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Self

from sameas.core.errors import SameasError
from sameas.sources.table.formats.cells import as_displayed, text
from sameas.sources.table.formats.headings import MissingColumn, fold, listed

HEADER = -1
"""Stands for the header where a row's index is wanted."""


class Encoding(NamedTuple):
    name: str = "utf-8"
    is_guess: bool = False
    is_reversible: bool = True
    """Whether writing the text in it gives the same bytes again, even if the guess is wrong."""


class FileLayout(NamedTuple):
    """What a file held besides its values, so that it is written back the same way."""

    headings: Mapping[str, str] = {}
    separator: str = ","
    sheet: str = "Sheet1"
    number_formats: Mapping[str, Mapping[int, str]] = {}
    encoding: Encoding = Encoding()
    verbatim: Mapping[str, Mapping[int, str]] = {}
    """How a CSV file wrote the cells that look like formulas, by column and row."""
    arrow: Any = None
    """The pyarrow table, if the file was Parquet."""


@dataclass(frozen=True, slots=True)
class Table:
    columns: list[str]
    rows: list[dict[str, object]] = field(repr=False)
    name: str = "the table"
    unit: Literal["line", "row"] = "row"
    positions: Sequence[int] = field(default=(), repr=False)
    passed_over: int = 0
    """How many rows with something in them stood above the header."""
    left_out: str = ""
    """Something in the file that is no part of the table, such as another sheet."""
    added: frozenset[str] = frozenset()
    """The columns that `with_columns` put in."""
    layout: FileLayout = field(default=FileLayout(), repr=False)
    _texts: dict[str, list[str]] = field(
        default_factory=dict[str, list[str]], init=False, repr=False, compare=False
    )

    @classmethod
    def of(cls, columns: Iterable[str], rows: Iterable[Mapping[str, object]]) -> Self:
        names = list(columns)
        return cls(names, [{name: row[name] for name in names if name in row} for row in rows])

    def place(self, index: int) -> str:
        """Where the user finds `rows[index]`."""
        return f"{self.unit} {self.positions[index] if self.positions else index + 1}"

    def heading(self, column: str) -> str:
        """The column's heading as given, which may be blank or repeated, unlike its name."""
        return self.layout.headings.get(column, column)

    def find_column(self, name: str) -> str | None:
        """The column of that name, or else the one that differs only in case and spacing."""
        if name in self.columns:
            return name
        found = [column for column in self.columns if fold(self.heading(column)) == fold(name)]
        if len(found) > 1:
            raise SameasError(
                f"{self.name} has several columns that could be {name!r}: {listed(found)}. "
                "Give one of these names exactly, or rename the others."
            )
        return found[0] if found else None

    def column(self, name: str) -> str:
        found = self.find_column(name)
        if found is None:
            raise MissingColumn(self.name, [name], self.columns)
        return found

    def values(self, column: str) -> list[object]:
        """Each cell, with a code that only its number format spelled out (007) as text."""
        values = [row.get(column) for row in self.rows]
        for index, number_format in self.layout.number_formats.get(column, {}).items():
            values[index] = as_displayed(values[index], number_format)
        return values

    def texts(self, column: str) -> list[str]:
        """Each cell as trimmed text, the same from every format. A missing value is empty."""
        if (column := self.column(column)) not in self._texts:
            self._texts[column] = list(map(text, self.values(column)))
        return self._texts[column].copy()

    def with_columns(self, new: Mapping[str, Sequence[str | None]]) -> Self:
        """A copy with these columns appended, or in place of those of the same name."""
        rows = [row.copy() for row in self.rows]
        for column, values in new.items():
            for row, value in zip(rows, values, strict=True):
                row[column] = value
        columns = list(dict.fromkeys([*self.columns, *new]))
        verbatim = {c: cells for c, cells in self.layout.verbatim.items() if c not in new}
        layout = self.layout._replace(verbatim=verbatim)
        return replace(self, columns=columns, rows=rows, added=self.added.union(new), layout=layout)
