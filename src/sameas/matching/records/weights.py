"""Learning what each comparison is worth from the table itself, by expectation-maximisation."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import expit

from sameas.matching.records.arrays import Floats
from sameas.matching.records.priors import LIKENESS, Prior
from sameas.matching.records.rivals import Rivalry

_ROUNDS = 15
# With this many duplicates, the table has half of the say that it can ever have.
_DUPLICATES_FOR_HALF = 30
_MOST_SAY = 0.8
# Each step of likeness starts with this many pairs, divided as the prior expects.
_PRIOR_PAIRS = 5


class Weights:
    def __init__(self, priors: Sequence[Prior]) -> None:
        self._priors = priors
        self._curves = [np.array(prior.weights) for prior in priors]
        self._locating = [at for at, prior in enumerate(priors) if prior.locates]

    def __call__(self, likeness: Floats) -> Floats:
        """What each comparison (a row of `likeness`) adds to each pair (a column)."""
        weights = np.nan_to_num(
            [np.interp(row, LIKENESS, c) for row, c in zip(likeness, self._curves, strict=True)]
        )
        if len(self._locating) > 1:
            where = weights[self._locating]
            places = np.arange(len(where))[:, None]
            counted = np.where(where > 0, places == where.argmax(0), places == where.argmin(0))
            weights[self._locating] = where * counted
        return weights

    def learn(self, likeness: Floats, rivalry: Rivalry) -> Floats:
        """Fit the weights to these pairs, and return what rivals add to each pair."""
        overlap = np.zeros(likeness.shape[1])
        for _ in range(_ROUNDS):
            log_odds = self(likeness).sum(axis=0) + overlap
            chances = expit(log_odds + rivalry.weights(log_odds))
            overlap = rivalry.overlap(chances)
            self._curves = [
                _refit(prior, row, chances, base=at == 0)
                for at, (prior, row) in enumerate(zip(self._priors, likeness, strict=True))
            ]
        return overlap + rivalry.weights(self(likeness).sum(axis=0) + overlap)


def _refit(prior: Prior, likeness: Floats, chances: Floats, *, base: bool) -> Floats:
    known = ~np.isnan(likeness)
    same, apart = _tally(likeness[known], chances[known]), _tally(likeness[known], 1 - chances[known])
    overall = 0.0 if base else np.log((same.sum() + 1) / (apart.sum() + 1))
    expected = expit(np.array(prior.weights) + overall)
    seen = np.log((same + _PRIOR_PAIRS * expected) / (apart + _PRIOR_PAIRS * (1 - expected)))
    say = _MOST_SAY * same.sum() / (same.sum() + _DUPLICATES_FOR_HALF)
    curve = (1 - say) * np.array(prior.weights) + say * (seen - overall)
    return isotonic_regression(curve, weights=np.sqrt(same + apart + 1)).x


def _tally(likeness: Floats, counts: Floats) -> Floats:
    """Share each count between the two steps of likeness on either side of it."""
    steps = len(LIKENESS)
    position = likeness * (steps - 1)
    below = np.minimum(position.astype(np.intp), steps - 2)
    above = counts * (position - below)
    return np.bincount(below, counts - above, steps) + np.bincount(below + 1, above, steps)
