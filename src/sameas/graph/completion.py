"""The edges that follow from others, by what is declared of their types."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice

from msgspec import Struct

from sameas.graph.model import Edge, Triple
from sameas.schema import Schema

# A full closure is quadratic in a long chain or around a hub, and one wrong edge spoils much of it.
LONGEST_CHAIN = 8
MOST_CHAINS = 32
"""From one entity, for one type. The shortest are kept."""

Premises = tuple[Triple, ...]
Steps = Mapping[str, Mapping[str, Premises]]
"""The edges of one type, by source and then by target."""


class Declarations(Struct, frozen=True):
    inverses: Collection[tuple[str, str]] = ()
    symmetric: Collection[str] = ()
    transitive: Collection[str] = ()


def infer_by_schema(asserted: Iterable[Edge], schema: Schema) -> list[Edge]:
    relations = schema.relations.items()
    declared = Declarations(
        inverses=[(name, type.inverse) for name, type in relations if type.inverse],
        symmetric=[name for name, type in relations if type.symmetric],
        transitive=[name for name, type in relations if type.transitive],
    )
    return infer(asserted, declared)


def infer(asserted: Iterable[Edge], declared: Declarations) -> list[Edge]:
    """What follows from these edges and is not among them, each by its fewest premises."""
    mirrors = _mirrors(declared)
    relevant = {*mirrors, *declared.transitive}
    stated = sorted(edge.triple for edge in asserted if edge.type in relevant)
    known: dict[Triple, Premises] = {triple: (triple,) for triple in stated}
    _reflect(known, mirrors)

    steps = {type: defaultdict[str, dict[str, Premises]](dict) for type in declared.transitive}
    for triple in sorted(known):
        if triple.type in steps:
            steps[triple.type][triple.source][triple.target] = known[triple]
    for type in sorted(steps):
        for source in steps[type]:
            for target, premises in islice(_chains(source, steps[type]), MOST_CHAINS):
                known.setdefault(Triple(source, type, target), premises)
    _reflect(known, mirrors)

    return [
        Edge(triple.source, triple.type, triple.target, (), inferred=True, premises=premises)
        for triple, premises in islice(known.items(), len(stated), None)
    ]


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


def _chains(source: str, steps: Steps) -> Iterator[tuple[str, Premises]]:
    """Whatever is two or more steps away, nearest first."""
    seen = {source, *steps[source]}
    waiting = deque(steps[source].items())
    while waiting and len(waiting[0][1]) < LONGEST_CHAIN:
        middle, so_far = waiting.popleft()
        for target, step in steps.get(middle, {}).items():
            if target not in seen:
                seen.add(target)
                waiting.append((target, so_far + step))
                yield waiting[-1]
