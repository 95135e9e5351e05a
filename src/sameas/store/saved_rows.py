"""What a change to a user's table overwrote or deleted, so that it can be put back."""

from collections.abc import Iterable

from sqlalchemy import Column, Connection, Integer, Table, Text, func, select

from sameas.store.sql import as_json, delete_rows, insert_rows
from sameas.store.tables import metadata

saved_rows = Table(
    "saved_rows",
    metadata,
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("change", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("body", Text, nullable=False),
)


def save_change(tx: Connection, source: str, change: str, body: str) -> None:
    position = (tx.scalar(select(func.max(saved_rows.c.position))) or 0) + 1
    insert_rows(tx, saved_rows, [(position, change, source, body)])


def load_change(tx: Connection, source: str, change: str) -> str | None:
    return tx.scalar(select(saved_rows.c.body).filter_by(source=source, change=change))


def latest_changes(tx: Connection, source: str, limit: int) -> list[str]:
    query = select(saved_rows.c.change).filter_by(source=source)
    return list(tx.scalars(query.order_by(saved_rows.c.position.desc()).limit(limit)))


def delete_change(tx: Connection, change: str) -> None:
    delete_rows(tx, saved_rows.c.change, [change])


def forget_changes(tx: Connection, spellings: Iterable[str]) -> None:
    """Erase the changes that hold any of these names. They can then no longer be undone."""
    values = [as_json(spelling) for spelling in spellings]
    rows = tx.execute(select(saved_rows.c.position, saved_rows.c.body)).all()
    holding = (at for at, body in rows if any(value in body for value in values))
    delete_rows(tx, saved_rows.c.position, holding)
