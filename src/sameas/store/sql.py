"""Statements over many rows, in batches that any database takes."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from typing import Any

import msgspec
from mmh3 import mmh3_x64_128_stupledigest
from sqlalchemy import ARRAY, Column, ColumnElement, Connection, Row, Select, Table, Text
from sqlalchemy.sql.expression import any_, bindparam, delete, literal, select, text

from sameas.core.batches import BATCH, batched

_SQLITE_ROWS = 500
_SQLITE_INDEXES = text(
    "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = :table AND sql NOTNULL"
)
_encode = msgspec.json.Encoder(order="deterministic").encode


def as_json(value: object) -> str:
    return _encode(value).decode()


def row_key(value: object) -> int:
    """A 64-bit hash, which an index takes whatever the length of the value."""
    return mmh3_x64_128_stupledigest(_encode(value))[0]


def insert_rows(tx: Connection, table: Table, rows: Iterable[Sequence[object]]) -> None:
    """Each row has a value for every column, in the table's order.

    They go straight to the driver, as SQLAlchemy takes longer over a row than SQLite does.
    """
    dialect, quote = tx.dialect, tx.dialect.identifier_preparer
    names = ", ".join(map(quote.format_column, table.columns))
    into = f"INSERT INTO {quote.format_table(table)} ({names})"
    arrays = ", ".join(f"%b::{column.type.compile(dialect)}[]" for column in table.columns)
    escape = Text().dialect_impl(dialect).bind_processor(dialect)
    # One statement for many rows is much faster than one for each.
    for batch in batched(rows, _SQLITE_ROWS if dialect.name == "sqlite" else BATCH):
        if dialect.name == "sqlite":
            places = ", ".join([f"({', '.join('?' * len(table.columns))})"] * len(batch))
            tx.exec_driver_sql(f"{into} VALUES {places}", tuple(chain.from_iterable(batch)))
        else:
            columns = tuple(
                list(map(escape, values) if escape and isinstance(column.type, Text) else values)
                for column, values in zip(table.columns, zip(*batch, strict=True), strict=True)
            )
            tx.exec_driver_sql(f"{into} SELECT * FROM unnest({arrays})", columns)


@contextmanager
def indexed_afterwards(tx: Connection, table: Table, rows: int) -> Generator[None]:
    """SQLite fills an empty table with many rows twice as fast if it makes the indexes last."""
    indexes: Sequence[Row[str, str]] = []
    if rows > BATCH and tx.dialect.name == "sqlite" and is_empty(tx, table):
        indexes = tx.execute(_SQLITE_INDEXES, {"table": table.name}).all()
    for name, _ in indexes:
        tx.exec_driver_sql(f"DROP INDEX {name}")
    yield
    for _, definition in indexes:
        tx.exec_driver_sql(definition)


def is_empty(tx: Connection, table: Table) -> bool:
    return tx.scalar(select(literal(1)).select_from(table).limit(1)) is None


def delete_rows(
    tx: Connection, column: Column[Any], values: Iterable[object], *only: ColumnElement[bool]
) -> None:
    for batch in batched(values):
        tx.execute(
            delete(column.table).where(_is_among(column, tx.dialect.name), *only), {"values": batch}
        )


def empty_tables(tx: Connection, tables: Iterable[Table]) -> None:
    for table in tables:
        tx.execute(delete(table))


def every_row(tx: Connection, query: Select[*tuple[Any, ...]]) -> Iterator[Row[*tuple[Any, ...]]]:
    return chain.from_iterable(tx.execute(query).partitions(BATCH // 10))


def select_rows(
    tx: Connection,
    query: Select[*tuple[Any, ...]],
    column: ColumnElement[Any],
    values: Iterable[object] | None,
) -> Iterator[Row[*tuple[Any, ...]]]:
    """The rows that have one of the values in the column, or all rows if `values` is None."""
    if values is None:
        yield from every_row(tx, query)
    for batch in batched(() if values is None else values):
        yield from tx.execute(_narrowed(query, column, tx.dialect.name), {"values": batch}).all()


@lru_cache(maxsize=64)
def _narrowed(
    query: Select[*tuple[Any, ...]], column: ColumnElement[Any], dialect: str
) -> Select[*tuple[Any, ...]]:
    """To build a statement and find its compiled form takes longer than a small read does."""
    return query.where(_is_among(column, dialect))


def _is_among(column: ColumnElement[Any], dialect: str) -> ColumnElement[bool]:
    """The list is bound as "values", since SQLAlchemy would inspect each value of a plain one."""
    if dialect == "postgresql":  # It takes one array much faster than many parameters.
        return column == any_(bindparam("values", type_=ARRAY(column.type)))
    return column.in_(bindparam("values", expanding=True))
