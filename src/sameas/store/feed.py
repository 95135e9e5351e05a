"""The change feed's table: a compacted log, with one entry for each row, at its last change.

An entry holds no content, so an erasure has nothing to do here. A deleted row keeps only its id.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, count, islice
from typing import NamedTuple

from sqlalchemy import Connection, select

from sameas.core.batches import batched
from sameas.export.feed import Kind
from sameas.store.sql import (
    delete_rows,
    indexed_afterwards,
    insert_rows,
    is_empty,
    row_key,
    select_rows,
)
from sameas.store.tables import feed

LAST_LINE = (1 << 32) - 1
_ENTRIES = select(feed.c.kind, feed.c.id, feed.c.subject, feed.c.digest)


class FeedEntry(NamedTuple):
    kind: Kind
    id: str
    subject: str = ""
    """What the row is read by: a passage's document, an entity's id, or an edge's triple.

    It is empty if the row is deleted.
    """
    digest: int | None = None
    """Of a passage's row, as no other table has those to compare with."""


class Position(NamedTuple):
    """A place in the log. Lines count from 1 in each version."""

    version: int
    line: int = LAST_LINE

    @property
    def packed(self) -> int:
        return self.version << 32 | self.line

    def __str__(self) -> str:
        return str(self.version) if self.line == LAST_LINE else f"{self.version}:{self.line}"


def append_to_feed(tx: Connection, version: int, entries: Iterable[FeedEntry]) -> None:
    """Each entry takes the place of the row's earlier one."""
    had_any, positions = not is_empty(tx, feed), count(Position(version, 1).packed)
    batches = batched(entries)
    first = [*islice(batches, 2)]
    with indexed_afterwards(tx, feed, sum(map(len, first))):
        for batch in chain(first, batches):
            keys = [row_key(entry[:2]) for entry in batch]
            delete_rows(tx, feed.c.key, keys if had_any else ())
            keyed = zip(keys, batch, strict=True)
            insert_rows(tx, feed, ((next(positions), k, _document_key(e), *e) for k, e in keyed))


def _document_key(entry: FeedEntry) -> int | None:
    return row_key(entry.subject) if entry.kind == "passage" and entry.subject else None


def passage_entries(tx: Connection, documents: Iterable[str] | None) -> Iterator[FeedEntry]:
    """Those of the passages that these documents, or any, had in the latest version."""
    keys = None if documents is None else map(row_key, documents)
    query = _ENTRIES.where(feed.c.document.is_not(None))
    return map(FeedEntry._make, select_rows(tx, query, feed.c.document, keys))


def live_entries(tx: Connection) -> list[FeedEntry]:
    """Those of the rows that exist. Unlike their order, they do not depend on history."""
    return sorted(map(FeedEntry._make, tx.execute(_ENTRIES.where(feed.c.subject != ""))))


def feed_after(
    tx: Connection, position: Position, kinds: Collection[str], limit: int | None
) -> list[tuple[Position, FeedEntry]]:
    later = _ENTRIES.add_columns(feed.c.position).where(feed.c.position > position.packed)
    rows = tx.execute(later.where(feed.c.kind.in_(kinds)).order_by(feed.c.position).limit(limit))
    return [(Position(at >> 32, at & LAST_LINE), FeedEntry(*entry)) for *entry, at in rows]
