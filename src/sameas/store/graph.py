"""The graph's tables. They are only ever written as the difference from a new build."""

from collections.abc import Callable, Iterable, Set
from hashlib import blake2b
from typing import Generic, TypeVar

import msgspec
from sqlalchemy import Connection, Table, select

from sameas.graph.changes import Changes, delta, edge_ends, outlines
from sameas.graph.model import Edge, Entity, Graph, Member, Mentions, Redirect, Triple
from sameas.matching.keys import key
from sameas.store import tables
from sameas.store.sql import delete_rows, insert_rows, select_rows

Part = TypeVar("Part")


def index_key(spelling: str) -> str:
    """The key, cut to what any database can index."""
    return key(spelling)[:255]


class Shelf(Generic[Part]):
    """The table for one kind of part."""

    def __init__(
        self, table: Table, kind: type[Part], columns: Callable[[Part], dict[str, str]]
    ) -> None:
        self.table = table
        self._decode = msgspec.json.Decoder(kind).decode
        self._columns = columns

    def all(self, tx: Connection) -> list[Part]:
        return [self._decode(body) for body in tx.scalars(select(self.table.c.body))]

    def where(self, tx: Connection, column: str, values: Iterable[object]) -> list[Part]:
        rows = select_rows(tx, select(self.table.c.body), self.table.c[column], values)
        return [self._decode(row.body) for row in rows]

    def containing(self, tx: Connection, column: str, text: str) -> list[Part]:
        query = select(self.table.c.body).where(
            self.table.c[column].contains(text, autoescape=True)
        )
        return [self._decode(body) for body in tx.scalars(query)]

    def replace(self, tx: Connection, parts: Iterable[Part]) -> tuple[list[Part], list[Part]]:
        """Make the table hold exactly these parts. Return those that left and those that came."""
        wanted = {_digest(msgspec.json.encode(part)): part for part in parts}
        held: set[int] = set(tx.scalars(select(self.table.c.digest)))
        leaving, coming = held - wanted.keys(), sorted(wanted.keys() - held)
        left = self.where(tx, "digest", leaving)
        delete_rows(tx, self.table.c.digest, leaving)
        insert_rows(tx, self.table, (self._row(digest, wanted[digest]) for digest in coming))
        return left, [wanted[digest] for digest in coming]

    def _row(self, digest: int, part: Part) -> dict[str, object]:
        return {"digest": digest, "body": msgspec.json.encode(part).decode(), **self._columns(part)}


def _digest(body: bytes) -> int:
    return int.from_bytes(blake2b(body, digest_size=8).digest(), signed=True)


ENTITIES = Shelf(tables.entities, Entity, lambda e: {"id": e.id, "key": index_key(e.name)})
MEMBERS = Shelf(
    tables.members, Member, lambda m: {"entity_id": m.entity_id, "key": index_key(m.name.spelling)}
)
MENTIONS = Shelf(
    tables.mentions, Mentions, lambda m: {"entity_id": m.entity_id, "document": m.document}
)
EDGES = Shelf(tables.edges, Edge, lambda e: {"source": e.source, "target": e.target})
REDIRECTS = Shelf(tables.redirects, Redirect, lambda r: {"id": r.id})


def write_graph(tx: Connection, graph: Graph) -> Changes:
    MEMBERS.replace(tx, graph.members)
    MENTIONS.replace(tx, graph.mentions)
    REDIRECTS.replace(tx, graph.redirects)
    return Changes(
        entities=delta(*map(outlines, ENTITIES.replace(tx, graph.entities))),
        edges=delta(*map(edge_ends, EDGES.replace(tx, graph.edges))),
    )


def entities_by_id(tx: Connection, ids: Iterable[str]) -> dict[str, Entity]:
    return {entity.id: entity for entity in ENTITIES.where(tx, "id", set(ids))}


def edges_by_triple(tx: Connection, triples: Set[Triple]) -> dict[Triple, Edge]:
    near = EDGES.where(tx, "source", {triple.source for triple in triples})
    return {edge.triple: edge for edge in near if edge.triple in triples}


def entities_containing(tx: Connection, text: str, limit: int) -> list[Entity]:
    """The most mentioned entities that have the text in one of their names."""
    ids = {member.entity_id for member in MEMBERS.containing(tx, "key", index_key(text))}
    entities = entities_by_id(tx, ids).values()
    return sorted(entities, key=lambda entity: (-entity.mentions, entity.id))[:limit]


def load_graph(tx: Connection) -> Graph:
    return Graph(
        ENTITIES.all(tx), MEMBERS.all(tx), MENTIONS.all(tx), EDGES.all(tx), REDIRECTS.all(tx)
    )
