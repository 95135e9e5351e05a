"""One hop over the graph: from the best passages, through their entities, to other documents."""

from collections.abc import Iterator, Mapping
from math import fsum, sqrt
from typing import NamedTuple

from sameas.graph.model import Ref
from sameas.search.index import SearchIndex, Subject

_MENTION = 0.4
"""What a passage that only mentions the entity counts for, beside one that is about it."""
_MOST_MENTIONS = 50
"""An entity in more passages than this would give each next to nothing."""
_NO_EDGE = 0.7
"""What an entity counts for if the passage states no edge of it."""


class Hop(NamedTuple):
    strength: float
    via: Ref


def hop(seeds: Mapping[int, float], index: SearchIndex) -> dict[int, Hop]:
    """For each passage that is reached, its strongest link to a seed."""
    strengths: dict[int, tuple[float, str]] = {}
    origins = index.passages(seeds)
    subjects = index.subjects(id for origin in origins.values() for id in origin.passage.entity_ids)
    for seed, score in seeds.items():
        origin = origins[seed]
        own = range(origin.siblings.start, origin.siblings.end)
        for id in origin.passage.entity_ids:
            strength = score**2 * (1 if id in origin.linked else _NO_EDGE)
            for number, share in _onward(subjects[id], own):
                if (found := (strength * share, id)) > strengths.get(number, (0, "")):
                    strengths[number] = found
    return {n: Hop(strength, subjects[id].entity) for n, (strength, id) in strengths.items()}


def spread(about: Mapping[int, float]) -> dict[int, float]:
    """The more passages are about a thing, the less it says of each."""
    crowd = sqrt(max(fsum(about.values()), 1))
    return {number: share / crowd for number, share in about.items()}


def _onward(subject: Subject, own: range) -> Iterator[tuple[int, float]]:
    if subject.about:
        yield from spread({n: share for n, share in subject.about.items() if n not in own}).items()
    if len(subject.mentioned_in) <= _MOST_MENTIONS:
        others = [n for n in subject.mentioned_in.tolist() if n not in own]
        yield from ((number, _MENTION / len(others)) for number in others)
