"""What it costs a pair that other rows fit as well."""

import numpy as np

from sameas.matching.records.arrays import Floats, Indexes, Pairs

_ROUNDS = 8
_FEWEST_FREE = 0.1
_UNSEEN_FREE = 20


class Rivalry:
    """A row has one seat for each other source, and its candidates there compete for it."""

    def __init__(self, pairs: Pairs, sources: Indexes) -> None:
        rows, others = np.concatenate(pairs), np.concatenate(pairs[::-1])
        # Rows of no source do not compete, so each has a seat of its own.
        seat_for = np.where(sources[others] > 0, sources[others], len(sources) + 1 + others)
        seats, self._seats = np.unique(rows << 32 | seat_for, return_inverse=True)
        self._count = len(seats)
        self._contested = (sources[pairs.left] > 0) & (sources[pairs.right] > 0)
        self._vacancy = np.ones(len(rows))

    def weights(self, log_odds: Floats) -> Floats:
        """Belief propagation over the seats. It goes on from where the last call left off."""
        if not self._contested.any():
            return np.zeros_like(log_odds)
        half = len(log_odds)
        odds = np.tile(np.exp(np.clip(log_odds, -30, 25)), 2)
        for _ in range(_ROUNDS):
            claims = odds * np.roll(self._vacancy, half)
            others = np.bincount(self._seats, claims)[self._seats] - claims
            self._vacancy = 1 / (1 + np.maximum(others, 0))
        return np.log(self._vacancy[:half] * self._vacancy[half:])

    def overlap(self, chances: Floats) -> Floats:
        """Where most rows have a partner, the few that are left are likelier to be partners."""
        taken = np.bincount(self._seats, np.tile(chances * self._contested, 2), self._count)
        free = 1 - np.minimum(taken, 1).sum() / (self._count + _UNSEEN_FREE)
        return -2 * np.log(max(free, _FEWEST_FREE)) * self._contested
