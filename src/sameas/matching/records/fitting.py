"""Fitting a table's model to its candidate pairs by expectation-maximisation, with no labels."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components  # pyright: ignore[reportUnknownVariableType]

from sameas.matching.names.arrays import distinct, places
from sameas.matching.records.arrays import UNSEEN_ROWS, Floats, Indexes, IndexPairs
from sameas.matching.records.comparison import STEPS, Graded
from sameas.matching.records.distinct_rows import DistinctRows
from sameas.matching.records.model import Assessment, RecordModel
from sameas.matching.records.rivals import Seats
from sameas.matching.records.weights import ComparisonWeights, GradeCounts, ShortNameWeights

_ROUNDS = 12
_MOST_PAIRS = 50_000
_RANDOM_PAIRS = 20_000
_CERTAIN = 4.0
_PRIOR_PAIRS = 20
_DUPLICATES_FOR_EACH_ROW = 0.5
_NAMESAKES, _FEWEST_NAMESAKES = 0.08, 0.01
_FEWEST_RELATIVES = 0.2
"""For each pair of duplicates."""


class _Column(NamedTuple):
    """The pairs in which both rows have a value."""

    pairs: Indexes
    values: IndexPairs
    graded: Graded

    @staticmethod
    def of(weights: ComparisonWeights, rows: IndexPairs) -> "_Column":
        values = rows.mapped(weights.comparison.codes)
        filled = np.flatnonzero(np.minimum(*values) > 0)
        return _Column(filled, values.where(filled), weights.comparison(values.where(filled)))


class _Pairs:
    def __init__(self, model: RecordModel, rows: IndexPairs) -> None:
        self.rows, self._model = rows, model
        self.columns = [_Column.of(weights, rows) for weights in model.weights]

    def assess(self) -> Assessment:
        worth = np.zeros((2, len(self.columns), len(self.rows.left)))
        for at, (weights, column) in enumerate(zip(self._model.weights, self.columns, strict=True)):
            worth[:, at, column.pairs] = weights(column.values, column.graded)
        return self._model.assess(*worth)


def fit(model: RecordModel, rows: DistinctRows, candidates: IndexPairs) -> Seats:
    """Change the model's weights, and return what was learned of the competition among rows."""
    count = len(rows.rows)
    # A sample will do, unless rows compete for seats.
    stride = 1 if rows.sources.any() else len(candidates.left) // _MOST_PAIRS + 1
    pairs = _Pairs(model, candidates.where(slice(None, None, stride)))
    seats = Seats(pairs.rows, rows.sources)
    others = _tally_other_pairs(model, count, candidates)
    model.name.prior_odds = _DUPLICATES_FOR_EACH_ROW / (count + UNSEEN_ROWS)
    model.name.namesakes = _NAMESAKES

    for done in range(_ROUNDS):
        if done == _ROUNDS // 2:
            model.count_holders(_certain_groups(model, count, candidates))
        assessment = pairs.assess()
        same = seats.chances(assessment.log_odds)
        related = (1 - same) * assessment.related
        counts = stride * np.array([same, related, 1 - same - related])
        _refit_priors(model, rows, counts, pairs.columns[0])
        for weights, column in zip(model.weights, pairs.columns, strict=True):
            tally = GradeCounts(
                *(weights.tally(column.graded.steps, c[column.pairs]) for c in counts)
            )
            weights.duplicates = tally.same
            weights.refit(tally._replace(unrelated=tally.unrelated + others.get(weights, 0)))
    return seats


def _certain_groups(model: RecordModel, count: int, candidates: IndexPairs) -> Indexes:
    log_odds = candidates.in_batches(lambda s: _Pairs(model, candidates.where(s)).assess().log_odds)
    certain = candidates.where(log_odds > _CERTAIN)
    links = csr_array((np.ones(len(certain.left)), certain), shape=(count, count))
    return connected_components(links, directed=False)[1].astype(np.intp)


def _refit_priors(model: RecordModel, rows: DistinctRows, counts: Floats, names: _Column) -> None:
    name, (duplicates, relatives, _) = model.name, counts.sum(axis=1)
    if isinstance(name, ShortNameWeights):
        # The cleaner the duplicates' names, the likelier it is that an odd one is a relative's.
        fewest = max(name.same[-1] ** 2 * (not rows.sources.any()), _FEWEST_RELATIVES)
        relatives = max(relatives, fewest * duplicates)
        model.odds_against_relatives = (duplicates + _PRIOR_PAIRS) / (relatives + _PRIOR_PAIRS)
        # Namesakes are the unrelated pairs with an equal name that its words do not explain.
        equal = names.graded.steps == name.comparison.equal * STEPS
        same, _, unrelated = counts[:, names.pairs[equal]]
        unexplained = (unrelated * name.floor / (names.graded.shares[equal] + name.floor)).sum()
        odds = (unexplained + _PRIOR_PAIRS * _NAMESAKES) / (same.sum() + _PRIOR_PAIRS)
        name.namesakes = max(odds, _FEWEST_NAMESAKES)
    count, presumed = len(rows.rows), _PRIOR_PAIRS * _DUPLICATES_FOR_EACH_ROW
    name.prior_odds = (2 * duplicates + presumed) / (count + _PRIOR_PAIRS) / (count + UNSEEN_ROWS)


def _tally_other_pairs(
    model: RecordModel, count: int, candidates: IndexPairs
) -> dict[ComparisonWeights, Floats]:
    """The pairs that are no candidates are taken as unrelated, and are counted from a sample."""
    gaps = distinct(np.linspace(1, count // 2, _RANDOM_PAIRS // count + 3).astype(np.intp)[1:-1])
    rows = np.arange(0, count, count // _RANDOM_PAIRS + 1)
    partners = (gaps[:, None] + rows).ravel() % count
    sample, _ = IndexPairs(np.tile(rows, len(gaps)), partners).distinct()
    is_other = (places(sample.packed(), candidates.packed()) < 0) & np.not_equal(*sample)
    stands_for = (count * (count - 1) / 2 - len(candidates.left)) / max(is_other.sum(), 1)
    columns = {weights: _Column.of(weights, sample.where(is_other)) for weights in model.fields}
    return {
        weights: weights.tally(column.graded.steps, np.full(len(column.pairs), stands_for))
        for weights, column in columns.items()
    }
