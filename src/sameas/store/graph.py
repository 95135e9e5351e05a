"""The graph's tables. They are only ever written as the difference from a new build."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Set
from itertools import starmap
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import msgspec
from sqlalchemy import ColumnElement, Connection, Select, Table, or_, select

from sameas.core.evidence import Name
from sameas.core.progress import steps
from sameas.graph.build import with_evidence
from sameas.graph.model import (
    CountedEntity,
    Edge,
    Entity,
    Graph,
    Member,
    Mentions,
    Redirect,
    Rows,
    Statement,
    Triple,
)
from sameas.ledger.entries import Join, Pin
from sameas.matching.keys import key
from sameas.store import tables
from sameas.store.bodies import (
    counted_entity_of,
    entity_body,
    entity_of,
    member_body,
    member_of,
    mentions_body,
    mentions_in_row,
)
from sameas.store.sql import (
    delete_rows,
    every_row,
    indexed_afterwards,
    insert_rows,
    row_key,
    select_rows,
)

Part = TypeVar("Part")

LONGEST_KEY = 255
_QUICKER_TO_SCAN = 100_000
_IDS_BY_KEY = [
    select(id.table.c.key, id).distinct()
    for id in (tables.members.c.entity_id, tables.entities.c.id)
]
_LEFT_OUT = {
    tables.mentions: ("document", "entity_id"),
    tables.members: ("entity_id",),
    tables.entities: ("id",),
}
_encode = msgspec.json.Encoder().encode


def index_key(spelling: str) -> str:
    """The key, cut to what any database can index."""
    return key(spelling)[:LONGEST_KEY]


class Shelf(Generic[Part]):
    """Reads one kind of part from its table, from the rows that meet the conditions."""

    def __init__(
        self, table: Table, decode: Callable[..., Part], *conditions: ColumnElement[bool]
    ) -> None:
        """`decode` is given the columns that the table's bodies leave out, and then the body."""
        self.table, self._decode = table, decode
        self._read = [*map(table.c.__getitem__, _LEFT_OUT.get(table, ())), table.c.body]
        self._bodies: Select[*tuple[Any, ...]] = select(*self._read).where(*conditions)

    def all(self, tx: Connection) -> list[Part]:
        return list(starmap(self._decode, every_row(tx, self._bodies)))

    def where(self, tx: Connection, column: str, values: Iterable[object]) -> list[Part]:
        return list(self.each(tx, column, values))

    def each(self, tx: Connection, column: str, values: Iterable[object]) -> Iterator[Part]:
        """The same, one at a time."""
        wanted, found_by = dict.fromkeys(values), self.table.c[column]
        if len(wanted) > _QUICKER_TO_SCAN:
            rows = every_row(tx, self._bodies.add_columns(found_by.label("found_by")))
            return (self._decode(*row[:-1]) for row in rows if row[-1] in wanted)
        return starmap(self._decode, select_rows(tx, self._bodies, found_by, wanted))

    def about(self, tx: Connection, things: Iterable[object]) -> list[Part]:
        """By what tells a part from the others: a member's name, say, or an entity's id."""
        return self.where(tx, "digest", map(row_key, things))

    def meeting(self, tx: Connection, *conditions: ColumnElement[bool]) -> list[Part]:
        return list(starmap(self._decode, tx.execute(self._bodies.where(*conditions))))


class _WrittenShelf(Shelf[Part]):
    """`about` tells a part from the others, and `columns` are those that it is found by."""

    def __init__(
        self,
        table: Table,
        decode: Callable[..., Part],
        about: Callable[[Part], object],
        columns: Callable[[Part], tuple[object, ...]],
        encode: Callable[[Part], bytes] = _encode,
    ) -> None:
        super().__init__(table, decode)
        self._about, self._columns, self._encode = about, columns, encode

    def replace(
        self, tx: Connection, parts: Iterable[Part], old: Iterable[Part] | None
    ) -> tuple[list[Part], list[Part]]:
        """Put these in place of `old`, or of all. Return the parts that left and that came."""
        coming = {row_key(self._about(part)): part for part in parts}
        leaving: dict[int, Part] = {row_key(self._about(part)): part for part in old} if old else {}
        for digest in leaving.keys() & coming.keys():
            if leaving[digest] == coming[digest]:
                del leaving[digest], coming[digest]
        for row in every_row(tx, select(self.table)) if old is None else ():
            if row[0] in coming and self._row(row[0], coming[row[0]]) == row:
                del coming[row[0]]
            else:
                leaving[row[0]] = self._decode(*(getattr(row, c.name) for c in self._read))
        delete_rows(tx, self.table.c.digest, leaving)
        digests = sorted(coming)
        parts = steps(map(coming.__getitem__, digests), len(digests), 0.3)
        with indexed_afterwards(tx, self.table, len(coming)):
            insert_rows(tx, self.table, map(self._row, digests, parts))
        return [*leaving.values()], [*coming.values()]

    def _row(self, digest: int, part: Part) -> tuple[object, ...]:
        return digest, *self._columns(part), self._encode(part).decode()


class _EdgesWithEvidence(Shelf[Edge]):
    def all(self, tx: Connection) -> list[Edge]:
        return with_evidence(super().all(tx), STATEMENTS.all(tx))

    def where(self, tx: Connection, column: str, values: Iterable[object]) -> list[Edge]:
        edges = super().where(tx, column, values)
        asserted = (row_key(edge.triple) for edge in edges if not edge.inferred)
        return with_evidence(edges, STATEMENTS.where(tx, "edge", asserted))


def _member_columns(member: Member) -> tuple[object, ...]:
    through = row_key(member.pin.through) if isinstance(member.pin, Join) else None
    judged_in = row_key(member.entity_id) if member.judged or member.retired_id else None
    key, scoped = index_key(member.name.spelling), 1 if member.name.scope else 0
    return member.entity_id, key, scoped, through, judged_in


def _entity_columns(entity: CountedEntity) -> tuple[object, ...]:
    for spelling, _, _ in entity.spellings:
        if spelling == entity.name:
            return entity.id, None
    return entity.id, index_key(entity.name)


_decode_edge = msgspec.json.Decoder(Edge).decode

ALL_MENTIONS = _WrittenShelf(
    tables.mentions,
    mentions_in_row,
    lambda m: (m.document, m.name),
    lambda m: (m.entity_id, m.document, row_key(m.name)),
    mentions_body,
)
STATEMENTS = _WrittenShelf(
    tables.statements,
    msgspec.json.Decoder(Statement).decode,
    lambda s: (s.document, s.triple),
    lambda s: (s.document, row_key(s.triple)),
)
MEMBERS = _WrittenShelf(tables.members, member_of, lambda m: m.name, _member_columns, member_body)
COUNTED_ENTITIES = _WrittenShelf(
    tables.entities, counted_entity_of, lambda e: e.id, _entity_columns, entity_body
)
REDIRECTS = _WrittenShelf(
    tables.redirects, msgspec.json.Decoder(Redirect).decode, lambda r: r, lambda r: (r.id,)
)
BARE_EDGES = _WrittenShelf(
    tables.edges, _decode_edge, lambda e: e.triple, lambda e: (e.source, e.target, row_key(e.type))
)

ENTITIES = Shelf(tables.entities, entity_of)
MENTIONS = Shelf(tables.mentions, mentions_in_row, tables.mentions.c.entity_id != "")
EDGES = _EdgesWithEvidence(tables.edges, _decode_edge)
SHARED_MEMBERS = Shelf(tables.members, member_of, tables.members.c.scoped == 0)
"""The names that hold in the whole corpus, less a hub's thousands of local ones."""


def write_graph(tx: Connection, new: Rows, old: Rows | None) -> tuple[Rows, Rows]:
    """Put the rows in place of `old`, or of all. Return those that left and those that came."""
    shelves = ALL_MENTIONS, STATEMENTS, MEMBERS, COUNTED_ENTITIES, REDIRECTS, BARE_EDGES
    kinds: Iterable[Any] = zip(shelves, new, old or [None] * len(new), strict=True)
    left, came = zip(*(shelf.replace(tx, now, was) for shelf, now, was in kinds), strict=True)
    return Rows(*left), Rows(*came)


class EdgeIndex(NamedTuple):
    """The stored edges, as inference looks them up."""

    tx: Connection

    def at(self, end: Literal["source", "target"], id: str, type: str) -> list[Edge]:
        edges = tables.edges.c
        return BARE_EDGES.meeting(self.tx, edges[end] == id, edges.type == row_key(type))

    def having(self, triples: Iterable[Triple]) -> list[Edge]:
        return BARE_EDGES.about(self.tx, triples)


def members_by_name(tx: Connection, names: Iterable[Name]) -> dict[Name, Member]:
    return {member.name: member for member in MEMBERS.about(tx, names)}


def pins_above(tx: Connection, names: Iterable[Name]) -> dict[Name, Pin]:
    """The pins that lead from these names to their entities' first names."""
    pins, wanted = dict[Name, Pin](), set(names)
    while found := {m.name: m.pin for m in MEMBERS.about(tx, wanted) if m.pin}:
        pins |= found
        wanted = {pin.through for pin in found.values() if isinstance(pin, Join)} - pins.keys()
    return pins


def members_through(tx: Connection, names: Iterable[Name]) -> list[Member]:
    """Those whose pin or link leads straight to one of these names."""
    return MEMBERS.where(tx, "through", map(row_key, names))


def judged_members(tx: Connection, ids: Set[str], position: int) -> list[Member]:
    """The members of these entities that a ruling speaks of, or whose id was retired.

    The graph does not show the ledger's lines after `position` yet, but they count too.
    """
    members, subjects = tables.members.c, tables.ledger_subjects.c
    lately = members.digest.in_(select(subjects.subject).where(subjects.position > position))
    # As an expression it has no index, so the search starts from those lines and not from a hub.
    rows = select_rows(tx, select(members.digest).where(lately), members.entity_id + "", ids)
    found = MEMBERS.where(tx, "digest", (digest for (digest,) in rows))
    return found + MEMBERS.where(tx, "judged_in", map(row_key, ids))


def mentions_of(tx: Connection, names: Iterable[Name]) -> list[Mentions]:
    """Those of ignored names too."""
    return ALL_MENTIONS.where(tx, "name", map(row_key, names))


def entities_by_id(tx: Connection, ids: Iterable[str]) -> dict[str, Entity]:
    return {entity.id: entity for entity in ENTITIES.about(tx, ids)}


def entity_ids_by_key(tx: Connection, keys: Collection[str]) -> defaultdict[str, set[str]]:
    """The entities that are called by each `index_key`, or have a member that is."""
    ids: defaultdict[str, set[str]] = defaultdict(set)
    for query in _IDS_BY_KEY:
        for found, entity_id in select_rows(tx, query, query.selected_columns.key, keys):
            ids[found].add(entity_id)
    return ids


def every_key(tx: Connection) -> set[str]:
    """Those for which `entity_ids_by_key` finds something."""
    columns = tables.members.c.key, tables.entities.c.key
    return {found for column in columns for found in tx.scalars(select(column).distinct()).all()}


def edges_at(tx: Connection, ids: Collection[str]) -> list[Edge]:
    """Those that start or end at these entities."""
    return [*EDGES.where(tx, "source", ids), *EDGES.where(tx, "target", ids)]


def edges_of_type(type: str) -> Shelf[Edge]:
    return _EdgesWithEvidence(tables.edges, _decode_edge, tables.edges.c.type == row_key(type))


def edges_by_triple(tx: Connection, triples: Iterable[Triple]) -> dict[Triple, Edge]:
    return {edge.triple: edge for edge in EDGES.where(tx, "digest", map(row_key, triples))}


def graph_of_documents(tx: Connection, ids: Collection[str]) -> Graph:
    """What these documents mention and state, with no evidence but theirs, and no members."""
    mentions, stated = MENTIONS.where(tx, "document", ids), STATEMENTS.where(tx, "document", ids)
    entities = ENTITIES.about(tx, (found.entity_id for found in mentions))
    edges = BARE_EDGES.about(tx, (statement.triple for statement in stated))
    return Graph(entities, [], mentions, with_evidence(edges, stated), [])


def keys_like(tx: Connection, start: str, end: str, parts: Iterable[str]) -> set[tuple[str, str]]:
    """The keys that have this start or end or any of these parts, each with its entity's id."""
    found, parts = set[tuple[str, str]](), set(parts)
    for id in (tables.members.c.entity_id, tables.entities.c.id):
        column = id.table.c.key
        ends = column.startswith(start, autoescape=True), column.endswith(end, autoescape=True)
        within = (column.contains(part, autoescape=True) for part in parts)
        # The inner query reads the index alone, which is far smaller than the table.
        keys = select(column).where(column.is_not(None), or_(*ends, *within)).correlate(None)
        rows = tx.execute(select(column, id).where(column.in_(keys)).distinct())
        found.update((key, entity_id) for key, entity_id in rows)
    return found


def entity_ids(tx: Connection) -> list[str]:
    return list(tx.scalars(select(tables.entities.c.id)))


def load_graph(tx: Connection) -> Graph:
    return Graph(
        ENTITIES.all(tx), MEMBERS.all(tx), MENTIONS.all(tx), EDGES.all(tx), REDIRECTS.all(tx)
    )
