"""A pair as a correction sees it, and what a correction makes of it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from math import exp, log, sqrt
from typing import Self

from sameas.core.evidence import Name
from sameas.core.scope import is_row, source_of
from sameas.ledger.entries import Correction, Reason, Terms
from sameas.matching.learning.differences import difference

SURE = 0.75
"""The corrected chance from which a pair is joined."""
NAMES = "names"
JOINED = "any pair that is joined"
"""The term of a question about a join that stands."""
FOR, AGAINST = " in favour", " against"
_SUREST = 0.999
_STRONG_REASON = 3
_MOST_REASONS = 3


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - _SUREST), _SUREST)
    return log(chance / (1 - chance))


def logistic(odds: float) -> float:
    return 1 / (1 + exp(min(-odds, 50)))


def subject_of(left: Name, right: Name) -> str:
    """What was learned of one table says nothing of another, or of names in text."""
    sides = {f"rows of {source_of(n.scope)}" if is_row(n.scope) else NAMES for n in (left, right)}
    return " and ".join(sorted(sides))


def terms_of(reasons: Iterable[Reason]) -> Terms:
    """A matcher's reasons as terms, each between -1 and 1, for and against apart."""
    weights = ((r.feature, r.weight or 0) for r in reasons if r.is_specific)
    return tuple(
        (feature + (FOR if weight > 0 else AGAINST), round(strength, 3))
        for feature, weight in weights
        if (strength := min(abs(weight) / _STRONG_REASON, 1))
    )


@dataclass(frozen=True)
class WeighedPair:
    left: Name
    right: Name
    odds: float
    """The log-odds that the shipped model gives it."""
    kind: str
    general: Mapping[str, float] = field(compare=False)
    """The terms that pairs of many words share."""
    words: Mapping[str, float] = field(compare=False)

    @classmethod
    def of(
        cls, left: Name, right: Name, odds: float, terms: Terms, *, doubted: bool = True
    ) -> Self:
        """Answers are about pairs in doubt, so what they say of those as a class skips the rest."""
        shape, words = difference(left.spelling, right.spelling)
        types = " and ".join(sorted({name.type or "untyped" for name in (left, right)}))
        general = dict(terms)
        if doubted and JOINED not in general:
            general |= dict.fromkeys(("any pair in doubt", shape, f"of type {types}"), 1.0)
        return cls(left, right, odds, shape, general, {w: 1 / sqrt(len(words)) for w in words})


class Corrector:
    """A correction, ready to apply. A term that it does not know counts for nothing."""

    def __init__(self, correction: Correction) -> None:
        self._weights, self._confirmed = dict(correction.weights), set(correction.confirmed)

    def chance(self, pair: WeighedPair) -> float:
        return logistic(pair.odds + sum(weight for _, weight in self._effects(pair)))

    def is_sure(self, pair: WeighedPair) -> bool:
        is_open = JOINED not in pair.general
        return is_open and pair.kind in self._confirmed and self.chance(pair) >= SURE

    def reasons(self, pair: WeighedPair) -> list[Reason]:
        """Lines whose weights add up to what the correction adds."""
        effects = sorted(self._effects(pair), key=lambda effect: (-abs(effect[1]), effect[0]))
        lines = [
            Reason("answers", f"learned from answers: {term}", round(weight, 3))
            for term, weight in effects[:_MOST_REASONS]
        ]
        rest = round(sum(weight for _, weight in effects[_MOST_REASONS:]), 3)
        return [*lines, Reason("other", "smaller effects of answers", rest)] if rest else lines

    def _effects(self, pair: WeighedPair) -> Iterator[tuple[str, float]]:
        for terms in (pair.general, pair.words):
            for term, value in terms.items():
                if term in self._weights:
                    yield term, self._weights[term] * value
