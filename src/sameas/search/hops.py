"""One hop over the graph: from the best passages, through their entities, to other documents."""

from collections.abc import Mapping, Sequence
from math import fsum, sqrt
from typing import NamedTuple

from sameas.graph.enrichment import Passage
from sameas.graph.model import Ref
from sameas.search.subjects import Subject, Subjects

_MENTION = 0.4
"""What a passage that only mentions the entity counts for, beside one that is about it."""
_MOST_MENTIONS = 50
"""An entity in more passages than this would give each next to nothing."""


class Hop(NamedTuple):
    strength: float
    via: Ref


def hop(
    seeds: Mapping[int, float], passages: Sequence[Passage], subjects: Subjects
) -> dict[int, Hop]:
    """For each passage that is reached, its strongest link to a seed."""
    best: dict[int, Hop] = {}
    for seed, score in seeds.items():
        for id in passages[seed].entity_ids:
            subject = subjects.by_id[id]
            for number, share in _onward(subject, passages[seed].document, passages).items():
                found = Hop(score**2 * share, subject.entity)
                best[number] = max(best.get(number, found), found)
    return best


def spread(about: Mapping[int, float]) -> dict[int, float]:
    """The more passages are about a thing, the less it says of each."""
    crowd = sqrt(max(fsum(about.values()), 1))
    return {number: share / crowd for number, share in about.items()}


def _onward(subject: Subject, origin: str, passages: Sequence[Passage]) -> dict[int, float]:
    shares = spread({n: s for n, s in subject.about.items() if passages[n].document != origin})
    if len(subject.mentioned_in) <= _MOST_MENTIONS:
        others = [n for n in subject.mentioned_in if passages[n].document != origin]
        shares |= {n: max(shares.get(n, 0), _MENTION / len(others)) for n in others}
    return shares
