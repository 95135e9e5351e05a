"""A pair's odds fall where other rows fit as well, and cannot all be one."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from sameas.matching.names.arrays import spread
from sameas.matching.records.arrays import Floats, Indexes, IndexPairs

_ROUNDS = 8
_FEWEST_FREE = 0.07
_UNSEEN_FREE = 20
_USUALLY_TAKEN = 0.4
_MOST_WHILE_LEARNING = 3.0
"""Else doubtful pairs would raise the overlap, and so their own odds, until all joined."""
_MOST_RIVALS = 3
_NO_RIVAL = -2.0


class Seats:
    """One-to-one matching: a row has one seat for each other source, and its candidates compete."""

    def __init__(self, pairs: IndexPairs, sources: Indexes) -> None:
        rows, others = pairs.both_ways()
        # Rows of no source do not compete, so each has a seat of its own.
        unsourced = sources.max(initial=0) + 1
        seat_for = np.where(sources[others] > 0, sources[others], unsourced + others)
        seats, self._seats = np.unique(rows << 32 | seat_for, return_inverse=True)
        between = sources[seats >> 32] << 32 | np.minimum(seats & 0xFFFFFFFF, unsourced)
        _, self._markets = np.unique(between, return_inverse=True)
        self._contested = np.minimum(*pairs.through(sources)) > 0
        self._vacancy = np.ones(len(rows))
        self._overlap = self._found_overlap = 0.0

    def among(self, pairs: IndexPairs, sources: Indexes) -> "Seats":
        """The seats for other pairs of the same table."""
        seats = Seats(pairs, sources)
        seats._overlap = seats._found_overlap = self._found_overlap
        return seats

    def chances(self, log_odds: Floats) -> Floats:
        """Each pair's probability among its rivals. The seats that fill inform the next call."""
        chances = expit(log_odds + self.weights(log_odds))
        if self._contested.any():
            self._found_overlap = self._overlap_at(chances)
            self._overlap = min(self._found_overlap, _MOST_WHILE_LEARNING)
        return chances

    def weights(self, log_odds: Floats) -> Floats:
        """Belief propagation over the seats. It goes on from where the last call left off."""
        if not self._contested.any():
            return np.zeros_like(log_odds)
        half, overlap = len(log_odds), self._overlap * self._contested
        odds = np.tile(np.exp(np.clip(log_odds + overlap, -30, 25)), 2)
        for _ in range(_ROUNDS):
            claims = odds * np.roll(self._vacancy, half)
            others = np.bincount(self._seats, claims)[self._seats] - claims
            self._vacancy = 1 / (1 + np.maximum(others, 0))
        return np.log(self._vacancy[:half] * self._vacancy[half:]) + overlap.astype(np.float64)

    def _overlap_at(self, chances: Floats) -> float:
        """Where most rows of a source have a partner, the others are likely to have one."""
        filled = np.minimum(np.bincount(self._seats, np.tile(chances * self._contested, 2)), 1)
        by_market = np.bincount(self._markets, filled) / (np.bincount(self._markets) + _UNSEEN_FREE)
        taken = by_market[self._markets[self._seats]].reshape(2, -1)[:, self._contested]
        free = np.maximum(1 - taken, _FEWEST_FREE).prod(axis=0)
        # Cubed, so that the odds rise only where most rows have a partner, and then steeply.
        return float(np.log(np.maximum(taken.max(axis=0) / _USUALLY_TAKEN, 1) ** 3 / free).mean())


def torn_between(
    pairs: IndexPairs,
    log_odds: Floats,
    chosen: Indexes,
    after_merging: Callable[[Indexes, IndexPairs], Floats],
) -> Floats:
    """What it costs the `chosen` pairs that a side also fits a rival.

    A row that fits two groups belongs to one, or to the other, or to both, which are then one. So
    a rival costs nothing if it would still fit `after_merging`.
    """
    likely = np.flatnonzero(log_odds > _NO_RIVAL)
    owners, partners = pairs.where(likely).both_ways()
    odds = np.tile(log_odds[likely], 2)
    order = np.lexsort((-odds, owners))
    owners, partners, odds = owners[order], partners[order], odds[order]

    sides = pairs.where(chosen).both_ways()
    starts, ends = np.searchsorted(owners, sides.left), np.searchsorted(owners, sides.left, "right")
    side, rank = spread(np.minimum(ends - starts, _MOST_RIVALS + 1))
    rival = starts[side] + rank
    is_rival = partners[rival] != sides.right[side]
    side, rival = side[is_rival], rival[is_rival]
    afterwards = np.minimum(after_merging(partners[rival], sides.where(side)), odds[rival])

    def with_rivals(log_odds: Floats) -> Floats:
        return np.log1p(np.bincount(side, np.exp(log_odds), len(sides.left)))

    return np.minimum(*np.split(with_rivals(afterwards) - with_rivals(odds[rival]), 2))
