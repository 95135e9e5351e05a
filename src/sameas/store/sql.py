"""Statements over many rows, in batches that any database takes."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeVar

import msgspec
from sqlalchemy import Column, Connection, Row, Select, Table, delete, insert

T = TypeVar("T")

_BATCH = 5000


def as_json(value: object) -> str:
    return msgspec.json.encode(value, order="deterministic").decode()


def _batches(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, _BATCH)):
        yield batch


def insert_rows(tx: Connection, table: Table, rows: Iterable[Mapping[str, object]]) -> None:
    for batch in _batches(rows):
        tx.execute(insert(table), batch)


def delete_rows(tx: Connection, column: Column[Any], values: Iterable[object]) -> None:
    for batch in _batches(values):
        tx.execute(delete(column.table).where(column.in_(batch)))


def select_rows(
    tx: Connection, query: Select[*tuple[Any, ...]], column: Column[Any], values: Iterable[object]
) -> Iterator[Row[*tuple[Any, ...]]]:
    for batch in _batches(values):
        yield from tx.execute(query.where(column.in_(batch))).all()
