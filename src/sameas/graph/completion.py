"""What follows from edges, and from rejecting them, by what is declared of their types."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from functools import cache
from itertools import islice
from typing import Literal, Protocol

from msgspec import Struct

from sameas.graph.model import Edge, Member, Triple
from sameas.ledger.entries import Entry, Reject
from sameas.schema import Schema

# A full closure is quadratic in a long chain or around a hub, and one wrong edge spoils much of it.
LONGEST_CHAIN = 8
MOST_CHAINS = 32
"""From one entity, for one type. The shortest are kept."""

Premises = tuple[Triple, ...]


class Declarations(Struct, frozen=True):
    inverses: Collection[tuple[str, str]] = ()
    symmetric: Collection[str] = ()
    transitive: Collection[str] = ()

    @staticmethod
    def of(schema: Schema) -> "Declarations":
        relations = schema.relations.items()
        return Declarations(
            inverses=[(name, type.inverse) for name, type in relations if type.inverse],
            symmetric=[name for name, type in relations if type.symmetric],
            transitive=[name for name, type in relations if type.transitive],
        )


class StoredEdges(Protocol):
    """The edges before a change, asserted and inferred."""

    def at(self, end: Literal["source", "target"], id: str, type: str) -> list[Edge]: ...

    def having(self, triples: Iterable[Triple]) -> list[Edge]: ...


def rejected_triples(
    lines: Iterable[Entry], members: Iterable[Member], declared: Declarations
) -> set[Triple]:
    """The edges between these members' entities that the lines reject, and their mirrors."""
    rejections = [line for line in lines if isinstance(line, Reject)]
    ids = {member.name: member.entity_id for member in members} if rejections else {}
    known = (line for line in rejections if line.source in ids and line.target in ids)
    triples = (Triple(ids[line.source], line.type, ids[line.target]) for line in known)
    return set(_with_mirrors(triples, _mirrors(declared)))


def infer(
    asserted: Iterable[Edge], declared: Declarations, rejected: Set[Triple] = frozenset()
) -> list[Edge]:
    """What follows from these edges and is not among them, each by its fewest premises.

    A chain stops short of an edge that is `rejected`.
    """
    mirrors = _mirrors(declared)
    relevant = {*mirrors, *declared.transitive}
    stated = sorted(edge.triple for edge in asserted if edge.type in relevant)
    known: dict[Triple, Premises] = {triple: (triple,) for triple in stated}
    _reflect(known, mirrors)

    steps = defaultdict[tuple[str, str], dict[str, Premises]](dict)
    for triple in sorted(triple for triple in known if triple.type in declared.transitive):
        steps[triple.type, triple.source][triple.target] = known[triple]
    for type, source in sorted(steps):
        chains = _chains(type, source, lambda of, id: steps.get((of, id), {}), rejected)
        for target, premises in chains:
            known.setdefault(Triple(source, type, target), premises)
    _reflect(known, mirrors)

    return [
        Edge(triple.source, triple.type, triple.target, (), inferred=True, premises=premises)
        for triple, premises in islice(known.items(), len(stated), None)
    ]


def infer_again(
    came: Set[Triple],
    went: Set[Triple],
    declared: Declarations,
    stored: StoredEdges,
    rejudged: Set[Triple],
    rejected_at: Callable[[str], Set[Triple]],
) -> tuple[list[Edge], list[Edge]]:
    """The inferred edges that a change of asserted ones may alter: as they were, and as they are.

    It gathers the asserted edges that those rest on, and leaves the rest to `infer`.
    `rejudged` are the edges that began or ceased to be rejected, and `rejected_at` gives those of
    an entity that are rejected now.
    """
    mirrors, transitive = _mirrors(declared), declared.transitive
    gathered = {triple for triple in came if triple.type in mirrors or triple.type in transitive}
    changed = {t for t in (*came, *went, *rejudged) if t.type in mirrors or t.type in transitive}
    rejected = set[Triple]()
    new_steps: defaultdict[tuple[str, str], list[Triple]] = defaultdict(list)
    for triple in _with_mirrors(gathered, mirrors):
        new_steps[triple.type, triple.source].append(triple)

    def still_asserted(edges: Iterable[Edge]) -> set[Triple]:
        return {edge.triple for edge in edges if not edge.inferred and edge.triple not in went}

    @cache
    def steps(type: str, source: str) -> dict[str, Premises]:
        stated = still_asserted(
            edge
            for way in _with_mirrors([Triple(source, type, "")], mirrors)
            for edge in stored.at("source" if way.source else "target", source, way.type)
        )
        gathered.update(stated)
        found = sorted([*_with_mirrors(stated, mirrors), *new_steps[type, source]])
        return {t.target: (t,) for t in found if (t.type, t.source) == (type, source)}

    @cache
    def chains(type: str, source: str) -> list[Triple]:
        rejected.update(rejected_at(source))
        return [Triple(source, type, end) for end, _ in _chains(type, source, steps, rejected)]

    # A search for chains passed through an entity only if it left an edge to that entity.
    starts = {(t.type, t.source) for t in _with_mirrors(changed, mirrors) if t.type in transitive}
    starts |= {(type, e.source) for type, id in starts for e in stored.at("target", id, type)}
    for type, id in starts:
        changed.update(chains(type, id))
        changed.update(edge.triple for edge in stored.at("source", id, type) if edge.inferred)
    affected = _with_mirrors(changed, mirrors)
    for triple in affected:
        if triple.type in transitive:
            chains(triple.type, triple.source)  # A chain from the other end may give it too.
    old = stored.having(affected)
    asserted = (Edge(t.source, t.type, t.target, ()) for t in gathered | still_asserted(old))
    new = [edge for edge in infer(asserted, declared, rejected) if edge.triple in affected]
    return [edge for edge in old if edge.inferred], new


def infer_at(
    ids: Set[str],
    declared: Declarations,
    stated: Callable[[Literal["source", "target"], Set[str], str], Set[Triple]],
    rejected_at: Callable[[Set[str]], Set[Triple]],
) -> list[Edge]:
    """What `infer` gives at these entities, from only the asserted edges that it rests on.

    `stated` gives the asserted edges of a type that have their source, or target, among some ids.
    """
    mirrors, gathered = _mirrors(declared), set[Triple]()

    def step(type: str, starts: Set[str], *, forward: bool) -> set[Triple]:
        here = Triple("here", type, "") if forward else Triple("", type, "here")
        found = {
            triple
            for way in _with_mirrors([here], mirrors)
            for triple in stated("source" if way.source else "target", starts, way.type)
        }
        gathered.update(found)
        return found

    def reach(type: str, starts: Set[str], *, forward: bool) -> set[str]:
        reached, new = set(starts), starts
        for _ in range(LONGEST_CHAIN):
            steps = step(type, new, forward=forward) if new else ()
            new = {end for triple in steps for end in (triple.source, triple.target)} - reached
            reached |= new
        return reached

    for type in mirrors:
        step(type, ids, forward=True)
    for type in declared.transitive:
        # Whether a chain reaches an entity depends on the other chains from its start.
        reach(type, reach(type, ids, forward=False), forward=True)
    asserted = [Edge(triple.source, triple.type, triple.target, ()) for triple in gathered]
    rejected = rejected_at({end for edge in asserted for end in (edge.source, edge.target)})
    inferred = infer(asserted, declared, rejected)
    return [edge for edge in inferred if edge.source in ids or edge.target in ids]


def _with_mirrors(triples: Iterable[Triple], mirrors: Mapping[str, list[str]]) -> Set[Triple]:
    known = dict.fromkeys(triples, Premises())
    _reflect(known, mirrors)
    return known.keys()


def _mirrors(declared: Declarations) -> dict[str, list[str]]:
    """For each type, those of the edges that run back along one of its own."""
    pairs = {*declared.inverses, *((type, type) for type in declared.symmetric)}
    mirrors: dict[str, list[str]] = {}
    for type, back in sorted(pairs | {(back, type) for type, back in pairs}):
        mirrors.setdefault(type, []).append(back)
    return mirrors


def _reflect(known: dict[Triple, Premises], mirrors: Mapping[str, list[str]]) -> None:
    waiting = deque(triple for triple in known if triple.type in mirrors)
    while waiting:
        triple = waiting.popleft()
        for type in mirrors[triple.type]:
            if (back := Triple(triple.target, type, triple.source)) not in known:
                known[back] = known[triple][::-1]
                waiting.append(back)


def _chains(
    type: str,
    source: str,
    steps: Callable[[str, str], Mapping[str, Premises]],
    rejected: Set[Triple],
) -> Iterator[tuple[str, Premises]]:
    """Whatever is two or more steps away, nearest first. `steps` gives the edges from an entity."""
    seen = {source, *steps(type, source)}
    waiting, found = deque(steps(type, source).items()), 0
    while waiting and len(waiting[0][1]) < LONGEST_CHAIN:
        middle, so_far = waiting.popleft()
        for target, step in steps(type, middle).items():
            if target not in seen and Triple(source, type, target) not in rejected:
                seen.add(target)
                waiting.append((target, so_far + step))
                yield waiting[-1]
                if (found := found + 1) == MOST_CHAINS:
                    return
