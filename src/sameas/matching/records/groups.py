"""Comparing groups of rows as wholes, on all the values that their rows hold."""

from typing import NamedTuple

import numpy as np

from sameas.matching.names.arrays import spread
from sameas.matching.records.arrays import Floats, Indexes, IndexPairs, crossed, scattered
from sameas.matching.records.comparison import UNKNOWN, Comparison
from sameas.matching.records.model import Assessment, RecordModel


class _Held(NamedTuple):
    """Each group's commonest values in one field, end to end."""

    sizes: Indexes
    values: Indexes
    shares: Floats
    rows: Indexes
    """How many rows of each group have a value."""

    @staticmethod
    def of(comparison: Comparison, rows: Indexes, groups: Indexes, count: int) -> "_Held":
        codes = comparison.codes[rows]
        groups, codes = groups[codes > 0], codes[codes > 0]
        held, copies = np.unique(groups << 32 | codes, return_counts=True)
        owners, values = held >> 32, held & 0xFFFFFFFF
        votes, sizes = copies * comparison.detail[values], np.bincount(owners, minlength=count)
        ranked = np.lexsort((scattered(values), -votes, owners))
        kept = ranked[spread(sizes)[1] < comparison.sampled]
        shares = votes[kept] / np.bincount(owners[kept], votes[kept])[owners[kept]]
        filled = np.bincount(groups, minlength=count)
        return _Held(np.minimum(sizes, comparison.sampled), values[kept], shares, filled)

    @property
    def starts(self) -> Indexes:
        return np.cumsum(self.sizes) - self.sizes

    def and_unions(self, pairs: IndexPairs) -> "_Held":
        """With one more group for each pair, which holds the values of both."""
        parts = np.stack(pairs, axis=1).ravel()
        part, place = spread(self.sizes[parts])
        at, rows = self.starts[parts][part] + place, np.add(*pairs.through(self.rows))
        shares = self.shares[at] * self.rows[parts][part] / rows[part // 2]
        return _Held(
            np.append(self.sizes, np.add(*pairs.through(self.sizes))),
            np.append(self.values, self.values[at]),
            np.append(self.shares, shares),
            np.append(self.rows, rows),
        )


class Compared(NamedTuple):
    assessment: Assessment
    steps: Indexes
    """For each comparison and pair, the step of the two values that agree best."""


class RowGroups:
    def __init__(self, model: RecordModel, rows: Indexes, groups: Indexes) -> None:
        """`groups` has the group of each of the `rows`, as a number below their count."""
        self._model, self._count = model, len(groups)
        self._held = [_Held.of(w.comparison, rows, groups, self._count) for w in model.weights]

    def compare(self, pairs: IndexPairs) -> Compared:
        return self._compare(self._held, pairs)

    def compare_with_unions(self, groups: Indexes, unions: IndexPairs) -> Compared:
        """Compare each group with what the two at the same place would be together."""
        held = [its.and_unions(unions) for its in self._held]
        return self._compare(held, IndexPairs(groups, self._count + np.arange(len(groups))))

    def _compare(self, fields: list[_Held], pairs: IndexPairs) -> Compared:
        """Either group's true value may be any that it holds, as likely as its rows make it."""
        worth = np.zeros((2, len(fields), len(pairs.left)))
        steps = np.full(worth.shape[1:], UNKNOWN, np.intp)
        for at, (weights, held) in enumerate(zip(self._model.weights, fields, strict=True)):
            filled = np.flatnonzero(np.multiply(*pairs.through(held.sizes)))
            if not len(filled):
                continue
            some = pairs.where(filled)
            pair, across = crossed(some.through(held.starts), some.through(held.sizes))
            values, shares = across.mapped(held.values), np.multiply(*across.through(held.shares))
            graded = weights.comparison(values)
            not_unrelated, not_related = weights(values, graded)
            # Any one agreement shows a connection, but it does not outvote a relative's value.
            by_any = np.log(np.bincount(pair, shares * np.exp(not_unrelated)))
            pooled = np.array([by_any, np.bincount(pair, shares * not_related)])
            # A difference that several rows of each group repeat is no slip.
            repeated = 1 + np.log(np.minimum(*some.through(held.rows))) / 2
            worth[:, at, filled] = np.where(pooled < 0, pooled * repeated, pooled)
            firsts = np.flatnonzero(np.diff(pair, prepend=-1))
            steps[at, filled] = np.maximum.reduceat(graded.steps, firsts)
        return Compared(self._model.assess(*worth), steps)
