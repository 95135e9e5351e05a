"""What a merge took from others' nodes and edges in Neo4j, so that it can be put back.

Only erasure deletes a row: a backup or a copy of that database may still hold the merge.
"""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Column, Connection, Table, Text, select

from sameas.store.sql import delete_rows, insert_rows, select_rows
from sameas.store.tables import metadata

saved_merges = Table(
    "saved_merges",
    metadata,
    Column("id", Text, primary_key=True),
    Column("document", Text, nullable=False),
    Column("body", Text, nullable=False),
)


class Saved(NamedTuple):
    id: str
    document: str
    """The one that stands for another tool's node. A node of ours has none, and saves no text."""
    body: str


def load_merges(tx: Connection, ids: Iterable[str]) -> dict[str, str]:
    rows = select_rows(tx, select(saved_merges), saved_merges.c.id, ids)
    return {row.id: row.body for row in rows}


def save_merges(tx: Connection, merges: Iterable[Saved]) -> None:
    by_id = {merge.id: merge for merge in merges}
    known = load_merges(tx, by_id)
    insert_rows(tx, saved_merges, (m for id, m in by_id.items() if id not in known))


def forget_merges(tx: Connection, documents: Iterable[str]) -> None:
    delete_rows(tx, saved_merges.c.document, documents)
