"""A Fellegi-Sunter model of one table, with a third class of pairs: relatives.

Two rows must prove that they are not unrelated, which rare agreement does. They must also prove
that they are not merely related, which what a household or a group of firms shares cannot do.
"""

from collections.abc import Iterable, Sequence
from math import log
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from sameas.matching.records.arrays import Floats, Indexes, IndexPairs
from sameas.matching.records.columns import compare_field
from sameas.matching.records.distinct_rows import DistinctRows
from sameas.matching.records.long_names import ListedNames, LongNames, NameContrast
from sameas.matching.records.model_numbers import ModelNumbers
from sameas.matching.records.priors import Nature
from sameas.matching.records.redundancy import implied_fields
from sameas.matching.records.short_names import ShortNames
from sameas.matching.records.weights import (
    ComparisonWeights,
    FieldWeights,
    LongNameWeights,
    NameWeights,
    ShortNameWeights,
)

_UNSEEN_THINGS = 20
_MOST_FOR_WHAT_IS_SHARED = 1.5


class Case(NamedTuple):
    """The log-odds that pairs are one thing rather than something else."""

    prior: float
    weights: Floats
    """A row for each comparison, and a column for each pair."""

    @property
    def log_odds(self) -> Floats:
        return self.prior + self.weights.sum(axis=0)


class Assessment(NamedTuple):
    not_unrelated: Case
    not_related: Case

    @property
    def log_odds(self) -> Floats:
        """Against both, so the weaker case decides."""
        return -np.logaddexp(-self.not_unrelated.log_odds, -self.not_related.log_odds)

    @property
    def related(self) -> Floats:
        """The chance that two things are related, if they are two."""
        return expit(self.not_unrelated.log_odds - self.not_related.log_odds)

    @property
    def weights(self) -> Floats:
        """What each comparison is worth against the likelier alternative."""
        related = self.related
        return related * self.not_related.weights + (1 - related) * self.not_unrelated.weights


class RecordModel:
    """It starts from the priors, and `fitting.fit` changes it."""

    def __init__(self, rows: DistinctRows, candidates: IndexPairs) -> None:
        self.name, wording = _weigh_names(rows, candidates)
        self.fields = [FieldWeights(compare_field(field, rows)) for field in rows.fields]
        self.weights: list[ComparisonWeights] = [self.name, *wording, *self.fields]
        self.odds_against_relatives = 1.0
        self._rows_for_each_thing, self._compete = 1.0, bool(rows.sources.any())

        first = len(self.weights) - len(self.fields)
        implied = [[first + at for at in family] for family in implied_fields(rows)]
        self.families = _united([*implied, self._having(Nature.LOCATION)])
        """The comparisons that repeat each other, by their places among the weights."""
        self._shared_at_once = _united([*self.families, self._having(Nature.CONTACT)])

    def count_holders(self, groups: Indexes) -> None:
        """Learn how rare each value is, given each row's group."""
        for weights in self.fields:
            weights.count_holders(groups)

    def count_things(self, groups: Indexes) -> None:
        """Also learn how large groups are: the larger, the likelier a stray row belongs to one."""
        self.count_holders(groups)
        things = np.count_nonzero(np.bincount(groups))
        self._rows_for_each_thing = (len(groups) + _UNSEEN_THINGS) / (things + _UNSEEN_THINGS)

    def assess(self, not_unrelated: Floats, not_related: Floats) -> Assessment:
        """Put together what each comparison says by itself, counting no evidence twice."""
        varying = [at for at, weights in enumerate(self.weights) if weights.varies]

        def case(odds: float, weights: Floats, families: list[list[int]]) -> Case:
            return Case(
                log(odds * self._rows_for_each_thing), _count_once(weights, families, varying)
            )

        against_relatives = case(self.odds_against_relatives, not_related, self._shared_at_once)
        if not self._compete:
            _let_differences_win(against_relatives, self._having(Nature.TELLING))
        return Assessment(
            case(self.name.prior_odds, not_unrelated, self.families), against_relatives
        )

    def _having(self, nature: Nature) -> list[int]:
        return [at for at, weights in enumerate(self.weights) if nature in weights.nature]


def _weigh_names(
    rows: DistinctRows, candidates: IndexPairs
) -> tuple[NameWeights, list[ComparisonWeights]]:
    if rows.names_are_lists:
        return LongNameWeights(ListedNames(rows, candidates)), []
    if rows.names_are_long:
        wording = [ComparisonWeights(ModelNumbers(rows)), ComparisonWeights(NameContrast(rows))]
        return LongNameWeights(LongNames(rows, candidates)), wording
    return ShortNameWeights(ShortNames(rows)), []


def _united(families: Iterable[Sequence[int]]) -> list[list[int]]:
    united: list[set[int]] = []
    for family in map(set, families):
        whole = family.union(*(other for other in united if other & family))
        united = [*(other for other in united if not other & family), whole]
    return [sorted(family) for family in united if len(family) > 1]


def _count_once(weights: Floats, families: list[list[int]], varying: list[int]) -> Floats:
    """Of a family, the strongest for and the strongest against. Of what varies, the latter."""
    weights = weights.copy()
    for family in families:
        own = weights[family]
        weights[family] = _strongest(own) - _strongest(-own)
    if len(varying) > 1:
        own = weights[varying]
        weights[varying] = np.maximum(own, 0) - _strongest(-own)
    return weights


def _let_differences_win(case: Case, telling: list[int]) -> None:
    """The closest relatives share all the rest, so it counts for little where they may be such."""
    objected = np.flatnonzero(min(case.prior, 0) + case.weights[telling].sum(axis=0) < 0)
    others = case.weights[:, objected]
    others[telling] = 0
    shared, excess = np.maximum(others, 0), others.sum(axis=0) - _MOST_FOR_WHAT_IS_SHARED
    cut = np.maximum(excess, 0) / np.maximum(shared.sum(axis=0), _MOST_FOR_WHAT_IS_SHARED)
    case.weights[:, objected] -= shared * cut


def _strongest(weights: Floats) -> Floats:
    """The greatest of each column, if it is positive. Those that tie share it."""
    strongest = np.maximum(weights.max(axis=0), 0)
    ties = weights == strongest
    return ties * (strongest / np.maximum(ties.sum(axis=0), 1))
