"""The difference between two versions."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TypeVar

from msgspec import Struct, msgpack

from sameas.core.evidence import Name
from sameas.graph.model import Edge, Entity, Rows, Triple

T = TypeVar("T")

Delta = Mapping[str, tuple[T | None, T | None]]
"""For each thing that differs, what it was and what it is. None is for absent."""


class PackedDelta(Delta[str]):
    """A delta in a third of the room, until more is asked of it than its length."""

    def __init__(self, delta: Delta[str]) -> None:
        self._packed, self._length = msgpack.encode(delta), len(delta)

    @cached_property
    def _delta(self) -> Delta[str]:
        return msgpack.decode(self._packed, type=Delta[str])

    def __getitem__(self, id: str) -> tuple[str | None, str | None]:
        return self._delta[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._delta)

    def __len__(self) -> int:
        return self._length


class Outline(Struct, frozen=True, array_like=True, gc=False):
    """What counts as a change to an entity. One more mention does not."""

    name: str
    type: str
    aliases: tuple[str, ...]


class Changes(Struct, frozen=True):
    documents: Delta[str] = {}
    """The evidence key of each document, by id."""
    entities: Delta[Outline] = {}
    edges: Delta[tuple[str, str, str]] = {}

    @staticmethod
    def of(left: Rows, came: Rows) -> "Changes":
        entities = delta(_outlines(left.entities), _outlines(came.entities))
        return Changes({}, entities, delta(_ends(left.edges), _ends(came.edges)))


class Touched(Struct, frozen=True):
    """Whatever has a stored row that came, went or changed. What derives from it is stale."""

    documents: frozenset[str] = frozenset()
    entities: frozenset[str] = frozenset()
    names: frozenset[Name] = frozenset()
    edges: frozenset[Triple] = frozenset()

    @staticmethod
    def of(documents: Iterable[str], left: Rows, came: Rows) -> "Touched":
        members, entities = left.members + came.members, left.entities + came.entities
        ids = {row.entity_id for row in (*members, *left.mentions, *came.mentions) if row.entity_id}
        stated = (*left.edges, *came.edges, *left.statements, *came.statements)
        return Touched(
            frozenset(documents),
            frozenset(ids.union(entity.id for entity in entities)),
            frozenset(member.name for member in members),
            frozenset(row.triple for row in stated),
        )


def delta(before: Mapping[str, T], after: Mapping[str, T]) -> Delta[T]:
    ids = sorted([*before, *(id for id in after if id not in before)])
    return {id: pair for id in ids if (pair := (before.get(id), after.get(id)))[0] != pair[1]}


def _outlines(entities: Iterable[Entity]) -> dict[str, Outline]:
    return {entity.id: Outline(entity.name, entity.type, entity.aliases) for entity in entities}


def _ends(edges: Iterable[Edge]) -> dict[str, tuple[str, str, str]]:
    return {f"{e.source} {e.type} {e.target}": (e.source, e.type, e.target) for e in edges}


def net(deltas: Iterable[Delta[T]]) -> Delta[T]:
    """Run several deltas together. What came and went again leaves no trace."""
    total: dict[str, tuple[T | None, T | None]] = {}
    for step in deltas:
        for id, (old, new) in step.items():
            total[id] = (total[id][0] if id in total else old, new)
    return {id: total[id] for id in sorted(total) if total[id][0] != total[id][1]}
