"""A candidate question, before the verdicts have been consulted."""

from math import log1p

from msgspec import Struct

from sameas.core.evidence import Name
from sameas.ledger.entries import Terms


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


def recheck(kept: Name, loose: Name) -> Candidate:
    why = "they are one entity now, but what joined them is no longer in the documents"
    return Candidate(kept, loose, 0.5, (why,), joined=True)
