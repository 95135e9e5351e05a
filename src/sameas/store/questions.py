"""The stored questions, and the indexes by which a change finds those that it touches."""

from collections.abc import Collection, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

import msgspec
from sqlalchemy import Connection, Table, literal, select, tuple_

from sameas.core.evidence import Name
from sameas.matching.questions.candidates import Candidate
from sameas.store import tables
from sameas.store.sql import delete_rows, every_row, insert_rows, row_key, select_rows

V = TypeVar("V")

_FIRST_PAGE = 32
_encode = msgspec.msgpack.Encoder(order="deterministic").encode
_decode_candidate = msgspec.msgpack.Decoder(Candidate).decode


class BufferedTable(Generic[V]):
    """Values by a 64-bit key, seen through the changes that have not been written yet."""

    def __init__(self, tx: Connection | None, table: Table, kind: type[V]) -> None:
        """Without a transaction, it starts empty."""
        self._tx, self._table = tx, table
        self._decode = msgspec.msgpack.Decoder(kind).decode
        self._read: dict[int, V | None] = {}
        self.changes: dict[int, V | None] = {}

    def load(self, ids: Collection[int]) -> dict[int, V]:
        unread = [id for id in ids if id not in self._read and id not in self.changes]
        if self._tx:
            rows = select_rows(self._tx, select(self._table), self._table.c.id, unread)
            self._read |= dict.fromkeys(unread) | {id: self._decode(body) for id, body in rows}
        values = ((id, self.changes.get(id, self._read.get(id))) for id in ids)
        return {id: value for id, value in values if value is not None}

    def all(self) -> dict[int, V]:
        stored = self._tx.scalars(select(self._table.c.id)) if self._tx else ()
        return self.load({*stored, *self.changes})

    def write(self, tx: Connection) -> None:
        delete_rows(tx, self._table.c.id, self.changes if self._tx else ())
        rows = ((id, _encode(value)) for id, value in sorted(self.changes.items()) if value)
        insert_rows(tx, self._table, rows)


class StoredQuestion(NamedTuple):
    """They sort best first."""

    rank: int
    digest: int
    one: int
    other: int
    body: bytes

    @staticmethod
    def of(one: int, other: int, candidate: Candidate) -> "StoredQuestion":
        rank, ends = -round(candidate.priority * 1e6), sorted((one, other))
        return StoredQuestion(rank, row_key(candidate), *ends, body=_encode(candidate))

    def candidate(self) -> Candidate:
        return _decode_candidate(self.body)


def best_questions(tx: Connection) -> Iterator[StoredQuestion]:
    """All of them, best first, read a page at a time."""
    order = tables.questions.c.rank, tables.questions.c.digest
    query = page = select(tables.questions).order_by(*order)
    size = _FIRST_PAGE
    while rows := [StoredQuestion(*row) for row in every_row(tx, page.limit(size))]:
        yield from rows
        last = (literal(value, order[0].type) for value in rows[-1][:2])
        page, size = query.where(tuple_(*order) > tuple_(*last)), size * 4


def questions_about(tx: Connection, entities: Collection[int]) -> list[StoredQuestion]:
    query, ends = select(tables.questions), (tables.questions.c.one, tables.questions.c.other)
    rows = (row for end in ends for row in select_rows(tx, query, end, entities))
    return sorted({StoredQuestion(*row) for row in rows})


def stored_candidate(
    tx: Connection, names: Collection[Name], ids: Iterable[str]
) -> Candidate | None:
    """The stored question about these two names, given the ids of their entities."""
    found = (q.candidate() for q in questions_about(tx, [*map(row_key, (*names, *ids))]))
    return next((c for c in found if {c.left, c.right} == {*names} and c.terms), None)


def replace_questions(
    tx: Connection, about: Collection[int], new: Iterable[StoredQuestion]
) -> None:
    old, wanted = set(questions_about(tx, about)), set(new)
    delete_rows(tx, tables.questions.c.digest, (question.digest for question in old - wanted))
    insert_rows(tx, tables.questions, sorted(wanted - old))
