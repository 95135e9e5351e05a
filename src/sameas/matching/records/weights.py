"""What each grade of a comparison is worth: Fellegi and Sunter's m and u, and one for relatives."""

from typing import NamedTuple

import numpy as np

from sameas.matching.records.arrays import Floats, Indexes, IndexPairs
from sameas.matching.records.comparison import STEPS, UNKNOWN, Comparison, Graded
from sameas.matching.records.priors import PERSONAL_NAME, NameGrade, Nature

_PRIOR_PAIRS = 30
"""How many pairs of the table it takes to have as much say as the prior."""
_ODD_PAIRS = 2
"""So many pairs of each grade teach nothing, or a small table's odd pair would vouch for itself."""
_RAREST = 1e-3
"""No grade is learned to be rarer than this, so that no one cell is ever proof."""
_FLUKES = 5
_FEW_THINGS = 20
_UNSEEN_HOLDERS = 0.5
_VARIES = 0.15
_TELLING_GOES_WRONG = 0.3
"""At most this often, for each pair of duplicates that agrees in it."""
_GIVEN_NAMES_GO_WRONG = 4
_USUAL_SHARE = 0.08


class Worth(NamedTuple):
    """How many times likelier an agreement is within one thing, in logarithms."""

    not_unrelated: Floats
    not_related: Floats


class GradeCounts(NamedTuple):
    """How many pairs of each class reach each grade."""

    same: Floats
    related: Floats
    unrelated: Floats


class ComparisonWeights:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.nature = comparison, comparison.scale.nature
        self._prior = GradeCounts(*np.array([grade[1:] for grade in comparison.scale.grades]).T)
        self.same, self.related, self.unrelated = self._prior
        self.duplicates: Floats = np.zeros(len(self.same))
        """How many pairs of duplicates reach each grade."""

    @property
    def varies(self) -> bool:
        """Whether the rows of one thing often differ in it."""
        return Nature.LOOSE in self.nature and self.same[:2].sum() > _VARIES

    def __call__(self, values: IndexPairs, graded: Graded) -> Worth:
        not_related = self._log_ratio(self.related)[graded.steps]
        if Nature.OBJECTION in self.nature:
            not_related = np.minimum(not_related, 0)
        return Worth(self._not_unrelated(values, graded, not_related), not_related)

    def tally(self, steps: Indexes, counts: Floats) -> Floats:
        """The counts by grade. A pair between two grades is shared between them."""
        last = self.comparison.equal
        by_step = np.bincount(steps - UNKNOWN, counts, last * STEPS + 2)[1:]
        distances = np.arange(last * STEPS + 1) / STEPS - np.arange(last + 1)[:, None]
        return (np.maximum(1 - np.abs(distances), 0) * by_step).sum(axis=1)

    def refit(self, tally: GradeCounts) -> None:
        """The maximisation step."""
        prior, same = self._prior, tally.same
        favours_one = prior.same > prior.related
        if Nature.TELLING in self.nature:
            # Or a table full of relatives would teach that what tells them apart is idle.
            most = _TELLING_GOES_WRONG * same[favours_one].sum()
            same = np.where(favours_one, same, np.minimum(same, most))
        self.same, related = _blend(same, prior.same), _blend(tally.related, prior.related)
        if Nature.TELLING in self.nature and Nature.OBJECTION not in self.nature:
            self.related = np.where(favours_one, np.minimum(related, prior.related), related)
        else:
            self.related = self._monotonic(related, np.sqrt(tally.same + tally.related + 1))

    def _not_unrelated(self, values: IndexPairs, graded: Graded, not_related: Floats) -> Floats:
        """A second look at the name says as much against either alternative."""
        return not_related

    def _log_ratio(self, other: Floats | float) -> Floats:
        """For each step, with one more at the end, which is that of `UNKNOWN`."""
        steps, grades = np.arange(self.comparison.equal * STEPS + 1), np.arange(len(self.same))
        return np.append(np.interp(steps / STEPS, grades, np.log(self.same / other)), 0.0)

    def _monotonic(self, other: Floats, pairs: Floats) -> Floats:
        """The nearest to `other` against which more alike is never worse."""
        return self.same / np.exp(_isotonic_regression(np.log(self.same / other), pairs))


class FieldWeights(ComparisonWeights):
    _chance: Floats | None = None
    """For each value, the chance that an unrelated thing has it."""

    def count_holders(self, things: Indexes) -> None:
        """The term-frequency adjustment. A value is as common as the things that hold it."""
        codes = self.comparison.codes
        holders = np.bincount(
            np.unique(codes << 32 | things) >> 32, minlength=len(self.comparison.values)
        )
        count = holders[1:].sum()
        unseen = 1 / (1 / self.unrelated[-1] + max(count - _FEW_THINGS, 0) / _UNSEEN_HOLDERS)
        self._chance = np.maximum(holders - 2, 0) / (count + _FEW_THINGS) + unseen

    def refit(self, tally: GradeCounts) -> None:
        super().refit(tally)
        pairs = tally.unrelated.sum() + 1
        shrunk = (tally.unrelated + _FLUKES) / (pairs + _FLUKES / self._prior.unrelated)
        found = np.maximum(shrunk, (tally.unrelated - _FLUKES) / pairs)
        self.unrelated = self._monotonic(found, tally.same + 1)
        if Nature.HALF_SHARED in self.nature:
            self.related = (self.same + self.unrelated) / 2

    def _not_unrelated(self, values: IndexPairs, graded: Graded, not_related: Floats) -> Floats:
        weights = self._log_ratio(self.unrelated)[graded.steps]
        if self._chance is None:
            return weights
        # A near miss never counts for more than agreeing on the commoner value would.
        if_equal = np.log(self.same[-1] / np.maximum(*values.through(self._chance)))
        is_equal = graded.steps == self.comparison.equal * STEPS
        return np.where(is_equal, if_equal, np.minimum(weights, np.maximum(if_equal, 0)))


class NameWeights(ComparisonWeights):
    prior_odds = 1.0
    """Of any two rows."""
    namesakes = 0.0
    """The odds that two rows with nothing but an equal, rare name are two things."""

    @property
    def floor(self) -> float:
        """The least share of unrelated pairs that agree on a name, however rare its words are."""
        return self.prior_odds * self.same.max() * self.namesakes


class ShortNameWeights(NameWeights):
    def refit(self, tally: GradeCounts) -> None:
        super().refit(tally)
        if self.comparison.scale is PERSONAL_NAME:
            # Many twins look just like duplicates whose given names are wrong. So those may be
            # taken to go wrong only as far as surnames do, which no relative explains.
            presumed, self.related = self._prior.same, self._prior.related
            excess = max(self.same[NameGrade.RENAMED] - presumed[NameGrade.RENAMED], 0)
            unlike = [NameGrade.DIFFERENT, NameGrade.SIBLING]
            most = presumed[unlike] + _GIVEN_NAMES_GO_WRONG * excess
            self.same[unlike] = np.minimum(self.same[unlike], most)

    def _not_unrelated(self, values: IndexPairs, graded: Graded, not_related: Floats) -> Floats:
        return self._log_ratio(1)[graded.steps] - np.log(graded.shares + self.floor)


class LongNameWeights(NameWeights):
    """Its scale holds the odds of a pair among its neighbours, which are all its relatives."""

    def refit(self, tally: GradeCounts) -> None:
        """Where duplicates have all but equal names, a fair likeness is not enough."""
        if Nature.TELLING in self.nature:
            return
        share = np.minimum((tally.same + 0.5) / (_USUAL_SHARE * tally.same.sum() + 0.5), 1)
        self.same = self._prior.same * np.maximum.accumulate(share)

    def _not_unrelated(self, values: IndexPairs, graded: Graded, not_related: Floats) -> Floats:
        # Only a pair that is far less alike than neighbours are is likelier to be unrelated.
        return 1.3 * not_related + 3 - np.log(self.prior_odds)


def _isotonic_regression(values: Floats, weights: Floats) -> Floats:
    """By the max-min formula. SciPy's takes longer to import than a small table does to match."""
    from_each = np.triu(np.tile(weights, (len(values), 1)))
    totals, sizes = np.cumsum(from_each * values, axis=1), np.cumsum(from_each, axis=1)
    means = totals / np.where(sizes > 0, sizes, 1)
    return np.array([means[: at + 1, at:].min(axis=1).max() for at in range(len(values))])


def _blend(tally: Floats, prior: Floats) -> Floats:
    tally = np.maximum(tally - _ODD_PAIRS, 0)
    blend = (tally + _PRIOR_PAIRS * prior) / (tally.sum() + _PRIOR_PAIRS)
    return np.maximum(blend, np.minimum(prior, _RAREST))
