"""A candidate question, before the verdicts have been consulted."""

from collections import Counter
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from math import log1p

from msgspec import Struct

from sameas.core.evidence import Name
from sameas.ledger.entries import Terms

_EACH_FURTHER = 0.8


class Candidate(Struct, frozen=True, array_like=True, gc=False):
    left: Name
    right: Name
    score: float
    """The chance of a yes."""
    reasons: tuple[str, ...]
    cosine: float | None = None
    joined: bool = False
    """The two are one entity now, and the question is whether they should stay so."""
    priority: float = 0.5
    """The chance of a yes, times how much it would mend."""
    compared: tuple[tuple[Name, ...], tuple[Name, ...]] = (), ()
    """The names of each side that a matcher or a judge may have an opinion on."""
    terms: Terms = ()
    """What the chance rests on, for answers to correct."""
    joinable: bool = False
    """Whether `learn` may join the two unasked, once answers have made it sure."""


def benefit(left_spellings: int, right_spellings: int, fewest_mentions: int) -> float:
    """A merge mends more where both sides have many spellings, and where both are in real use."""
    harmonic_mean = 2 * left_spellings * right_spellings / (left_spellings + right_spellings)
    return harmonic_mean * (1 + log1p(fewest_mentions) / 16)


def spread_out(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    """Rank each further question about one entity lower: of its many lookalikes, few are it.

    The candidates come best first, and are read only as far as is needed.
    """
    asked, waiting = Counter[Name](), list[tuple[float, int, Candidate]]()
    for at, candidate in enumerate(candidates):
        while waiting and -waiting[0][0] >= candidate.priority:
            yield heappop(waiting)[2]
        earlier = max(asked[candidate.left], asked[candidate.right])
        asked.update((candidate.left, candidate.right))
        heappush(waiting, (-candidate.priority * _EACH_FURTHER**earlier, at, candidate))
    yield from (candidate for _, _, candidate in sorted(waiting))


def recheck(kept: Name, loose: Name) -> Candidate:
    why = "they are one entity now, but what joined them is no longer in the documents"
    return Candidate(kept, loose, 0.5, (why,), joined=True)
