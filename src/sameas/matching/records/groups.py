"""Comparing groups of rows as wholes, on all the values that their rows hold."""

from typing import NamedTuple

import numpy as np

from sameas.matching.names.arrays import spread
from sameas.matching.records.arrays import Floats, Indexes, IndexPairs, crossed, scattered
from sameas.matching.records.comparison import UNKNOWN, Comparison
from sameas.matching.records.model import Assessment, RecordModel


class _Held(NamedTuple):
    """Each group's commonest values in one field, end to end."""

    starts: Indexes
    sizes: Indexes
    values: Indexes
    shares: Floats

    @staticmethod
    def of(comparison: Comparison, codes: Indexes, groups: Indexes) -> "_Held":
        held, copies = np.unique((groups << 32 | codes)[codes > 0], return_counts=True)
        owners, values = held >> 32, held & 0xFFFFFFFF
        votes = copies * comparison.detail[values]
        sizes = np.bincount(owners, minlength=len(groups))
        kept = sizes[owners] <= comparison.sampled
        many = np.flatnonzero(~kept)
        ranked = many[np.lexsort((scattered(values[many]), -votes[many], owners[many]))]
        kept[ranked] = spread(sizes[sizes > comparison.sampled])[1] < comparison.sampled
        shares = votes[kept] / np.bincount(owners[kept], votes[kept])[owners[kept]]
        sizes = np.minimum(sizes, comparison.sampled)
        return _Held(np.cumsum(sizes) - sizes, sizes, values[kept], shares)


class Compared(NamedTuple):
    assessment: Assessment
    steps: Indexes
    """For each comparison and pair, the step of the two values that agree best."""


class RowGroups:
    """Either group's true value may be any that it holds, as likely as its rows make it."""

    def __init__(self, model: RecordModel, rows: Indexes, groups: Indexes) -> None:
        """`groups` has the group of each of the `rows`, as a number below their count."""
        columns = [(each.comparison, each.comparison.codes[rows]) for each in model.weights]
        self._model = model
        self._held = [_Held.of(comparison, codes, groups) for comparison, codes in columns]
        self._filled = np.array([np.bincount(groups, c > 0, len(groups)) for _, c in columns])
        """For each comparison and group, how many rows have a value."""

    def compare(self, pairs: IndexPairs) -> Compared:
        expected, steps = self._expect(pairs)
        filled = np.minimum(*(self._filled.take(side, axis=1) for side in pairs))
        return Compared(self._assess(expected, filled), steps)

    def log_odds(self, pairs: IndexPairs) -> Floats:
        return pairs.in_batches(lambda some: self.compare(pairs.where(some)).assessment.log_odds)

    def log_odds_with_unions(self, groups: Indexes, unions: IndexPairs) -> Floats:
        """Of each group and what the two at the same place would be together."""
        order, found = np.argsort(groups), np.zeros(len(groups))

        def of_batch(some: slice) -> Floats:
            own, parts = groups[order[some]], unions.where(order[some])
            pairs, places = IndexPairs(np.tile(own, 2), np.concatenate(parts)).distinct()
            with_each, _ = self._expect(pairs)
            rows = [self._filled.take(part, axis=1) for part in parts]
            each = zip(np.split(places, 2), rows, strict=True)
            first, second = (with_each.take(at, axis=2) * filled for at, filled in each)
            together = rows[0] + rows[1]
            expected = (first + second) / np.maximum(together, 1)
            filled = np.minimum(self._filled.take(own, axis=1), together)
            return self._assess(expected, filled).log_odds

        found[order] = unions.in_batches(of_batch)
        return found

    def _expect(self, pairs: IndexPairs) -> tuple[Floats, Indexes]:
        """The mean likelihood ratio against strangers and its mean logarithm against relatives.

        So any one agreement shows a connection, but it does not outvote a relative's value.
        """
        expected = np.zeros((2, len(self._held), len(pairs.left)))
        steps = np.full(expected.shape[1:], UNKNOWN, np.intp)
        for at, (weights, held) in enumerate(zip(self._model.weights, self._held, strict=True)):
            filled = np.flatnonzero(np.multiply(*pairs.through(held.sizes)))
            if not len(filled):
                continue
            some = pairs.where(filled)
            pair, across = crossed(some.through(held.starts), some.through(held.sizes))
            values, shares = across.mapped(held.values), np.multiply(*across.through(held.shares))
            graded = weights.comparison(values)
            not_unrelated, not_related = weights(values, graded)
            expected[0, at, filled] = np.bincount(pair, shares * np.exp(not_unrelated))
            expected[1, at, filled] = np.bincount(pair, shares * not_related)
            np.maximum.at(steps[at], filled[pair], graded.steps)
        return expected, steps

    def _assess(self, expected: Floats, filled: Floats) -> Assessment:
        expected[0] = np.log(expected[0] + (filled == 0))
        # A difference that several rows of each group repeat is no slip.
        repeated = np.log(np.maximum(filled, 1)) / 2
        return self._model.assess(*(expected + np.minimum(expected, 0) * repeated))
