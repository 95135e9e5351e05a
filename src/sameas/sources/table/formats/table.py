"""A table as the user gave it. The rows of a file stay in the file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, Literal, NamedTuple, Self

from sameas.core.batches import batched
from sameas.core.errors import SameasError
from sameas.sources.table.formats.cells import as_displayed, texts
from sameas.sources.table.formats.headings import MissingColumn, fold, listed

HEADER = -1
"""Stands for the header where a row's index is wanted."""


Row = dict[str, object]


@dataclass(frozen=True, slots=True)
class RowStream:
    """Rows that are read again each time that they are gone through."""

    read: Callable[[], Iterator[Row]]
    count: int

    def __iter__(self) -> Iterator[Row]:
        return self.read()

    def __len__(self) -> int:
        return self.count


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
    rows: list[Row] | RowStream = field(repr=False)
    name: str = "the table"
    unit: Literal["line", "row"] = "row"
    positions: Sequence[int] = field(default=(), repr=False)
    passed_over: int = 0
    """How many rows with something in them stood above the header."""
    left_out: str = ""
    """Something in the file that is no part of the table, such as another sheet."""
    added: Mapping[str, Sequence[object]] = field(
        default_factory=dict[str, Sequence[object]], repr=False
    )
    """The columns that `with_columns` put in."""
    layout: FileLayout = field(default=FileLayout(), repr=False)
    _texts: dict[str, list[bytes]] = field(
        default_factory=dict[str, list[bytes]], init=False, repr=False, compare=False
    )
    """Each column's texts, a batch at a time and with NUL between them, which no text holds."""

    @classmethod
    def of(cls, columns: Iterable[str], rows: Iterable[Mapping[str, object]]) -> Self:
        names = list(columns)
        return cls(names, [{name: row[name] for name in names if name in row} for row in rows])

    def place(self, index: int) -> str:
        """Where the user finds the row with that index."""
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

    def batches(self, columns: Sequence[str]) -> Iterator[list[list[object]]]:
        """The `values` of these columns, for a batch of rows at a time."""
        start, formats = 0, self.layout.number_formats
        for rows in batched(self.rows):
            batch = [[row.get(column) for row in rows] for column in columns]
            for column, values in zip(columns, batch, strict=True):
                for at, value in enumerate(values) if column in formats else ():
                    if number_format := formats[column].get(start + at):
                        values[at] = as_displayed(value, number_format)
            start += len(rows)
            yield batch

    def values(self, column: str) -> list[object]:
        """Each cell, with a code that only its number format spelled out (007) as text."""
        if column in self.added:
            return list(self.added[column])
        return [value for (values,) in self.batches([column]) for value in values]

    def texts(self, column: str) -> list[str]:
        """Each cell as trimmed text, the same from every format. A missing value is empty."""
        column = self.column(column)
        if not self._texts:  # All at once, as the rows would be read again for each.
            batches = [list(map(_packed, batch)) for batch in self.batches(self.columns)]
            for at, each in enumerate(self.columns):
                self._texts[each] = [batch[at] for batch in batches]
        return list(
            chain.from_iterable(cells.decode().split("\0") for cells in self._texts[column])
        )

    def forget_texts(self) -> None:
        """Free their memory, until they are next asked for."""
        self._texts.clear()

    def with_columns(self, new: Mapping[str, Sequence[object]]) -> Self:
        """A view with these columns appended, or in place of those of the same name."""

        def read() -> Iterator[Row]:
            for row, cells in zip(self.rows, zip(*new.values(), strict=True), strict=True):
                extended = row.copy()
                extended.update(zip(new, cells, strict=True))
                yield extended

        columns, rows = list(dict.fromkeys([*self.columns, *new])), RowStream(read, len(self.rows))
        verbatim = {c: cells for c, cells in self.layout.verbatim.items() if c not in new}
        layout = self.layout._replace(verbatim=verbatim)
        return replace(self, columns=columns, rows=rows, added={**self.added, **new}, layout=layout)


def _packed(values: Sequence[object]) -> bytes:
    return "\0".join(texts(values)).encode()
