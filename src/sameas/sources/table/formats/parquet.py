"""Parquet, through pyarrow, which is optional."""

from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from itertools import chain
from typing import Any, BinaryIO

from sameas.core.batches import BATCH
from sameas.core.errors import MissingExtra, Unreadable
from sameas.sources.table.formats.cells import native, spell
from sameas.sources.table.formats.headings import name_columns
from sameas.sources.table.formats.table import FileLayout, Row, RowStream, Table


def require_pyarrow() -> Any:
    try:
        import_module("pyarrow.parquet")
        return import_module("pyarrow")
    except ImportError:
        raise MissingExtra("Reading or writing Parquet", "parquet") from None


def read(data: bytes, name: str) -> Table:
    pa = require_pyarrow()
    try:
        arrow = pa.parquet.ParquetFile(pa.BufferReader(data)).read()
        columns = list(map(_convertible, arrow.columns))
    except (pa.ArrowException, OSError, ValueError) as error:
        raise Unreadable(
            f"it is damaged, encrypted or not Parquet ({error}); export it again"
        ) from error
    named = name_columns(arrow.column_names)

    def batch_at(start: int) -> Iterator[Row]:
        values = (_values(column.slice(start, BATCH)) for column in columns)
        return (dict(zip(named, cells, strict=True)) for cells in zip(*values, strict=True))

    count = arrow.num_rows if columns else 0
    rows = RowStream(lambda: chain.from_iterable(map(batch_at, range(0, count, BATCH))), count)
    return Table(list(named), rows, name, layout=FileLayout(headings=named, arrow=arrow))


def write(table: Table, file: BinaryIO) -> None:
    pa = require_pyarrow()
    arrow = table.layout.arrow
    if arrow is None:
        arrow = pa.table(
            {_escaped(column): _array(table.values(column)) for column in table.columns}
        )
    else:
        # What came from Parquet goes back untouched, with its types and metadata.
        for index, column in enumerate(table.columns):
            if column in table.added:
                put = arrow.add_column if index == arrow.num_columns else arrow.set_column
                arrow = put(index, column, _array(table.values(column)))
    pa.parquet.write_table(arrow, file)


def _convertible(column: Any) -> Any:
    """The column in a type whose every value Python can hold."""
    pa = require_pyarrow()
    if pa.types.is_float32(column.type):  # Widened directly, 0.1 becomes 0.10000000149011612.
        return column.cast(pa.string()).cast(pa.float64())
    try:
        for start in range(0, len(column), BATCH):
            _values(column.slice(start, BATCH))
    except UnicodeError:
        raise
    except (ValueError, OverflowError):  # Python's times have no nanoseconds and no year 10000.
        return column.cast(pa.string())
    return column


def _values(column: Any) -> list[object]:
    if require_pyarrow().types.is_map(column.type):
        return [None if pairs is None else dict(pairs) for pairs in column.to_pylist()]
    return column.to_pylist()


def _array(values: list[object]) -> Any:
    """A typed column where one type holds every value unchanged, and otherwise text."""
    pa = require_pyarrow()
    values = [value if isinstance(value, str) else native(value) for value in values]
    kinds = {type(value) for value in values if value is not None}
    if len(kinds) == 1 or kinds == {int, float}:
        with suppress(pa.ArrowException, ValueError, TypeError, OverflowError):
            array = pa.array(values)
            if kinds == {str} or array.to_pylist() == values:
                # Arrow has types that Parquet refuses, such as that of an empty object.
                pa.parquet.write_table(pa.table({"": array[:0]}), pa.BufferOutputStream())
                return array
    return pa.array([None if v is None else _escaped(spell(v)) for v in values], pa.string())


def _escaped(text: str) -> str:
    """Parquet's text is UTF-8, which has no lone surrogates."""
    return text.encode(errors="backslashreplace").decode()
