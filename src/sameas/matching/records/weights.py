"""Learning what each comparison is worth from the table itself, by expectation-maximisation."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import expit

from sameas.matching.records.arrays import Floats
from sameas.matching.records.priors import LIKENESS, Nature, Prior
from sameas.matching.records.rivals import Rivalry

_ROUNDS = 15
# The priors always keep a say: the data cannot tell namesakes from people who all moved house.
_MOST_SAY = 0.8
_DUPLICATES_FOR_HALF_SAY = 30
# Each step of likeness starts with this many pairs, divided as the prior expects.
_PRIOR_PAIRS = 5


class Weights:
    """Arrays of likeness and of weight have a row for each comparison and a column for each pair."""

    def __init__(self, priors: Sequence[Prior]) -> None:
        self._priors = priors
        self._curves = [np.array(prior.weights) for prior in priors]
        self._contacts = [at for at, prior in enumerate(priors) if prior.nature is Nature.CONTACT]

    @property
    def random_pair(self) -> float:
        """The log-odds of two rows whose names have nothing in common."""
        return float(self._curves[0][0])

    def __call__(self, likeness: Floats) -> Floats:
        curves = zip(likeness, self._curves, strict=True)
        weights = np.array([np.interp(row, LIKENESS, curve) for row, curve in curves])
        weights[np.isnan(likeness)] = 0
        if len(self._contacts) > 1:
            weights[self._contacts] = _strongest_each_way(weights[self._contacts])
        return weights

    def learn(self, likeness: Floats, rivalry: Rivalry) -> Floats:
        """Fit the weights to these pairs, and return what rivals add to each pair."""
        overlap = np.zeros(likeness.shape[1])
        for _ in range(_ROUNDS):
            log_odds = self(likeness).sum(axis=0) + overlap
            chances = expit(log_odds + rivalry.weights(log_odds))
            overlap = rivalry.overlap(chances)
            self._curves = [
                _refit(prior, row, chances)
                for prior, row in zip(self._priors, likeness, strict=True)
            ]
        return overlap + rivalry.weights(self(likeness).sum(axis=0) + overlap)


def _strongest_each_way(weights: Floats) -> Floats:
    rows = np.arange(len(weights))[:, None]
    return weights * (rows == np.where(weights > 0, weights.argmax(0), weights.argmin(0)))


def _refit(prior: Prior, likeness: Floats, chances: Floats) -> Floats:
    known = ~np.isnan(likeness)
    likeness, chances = likeness[known], chances[known]
    same, apart = _tally(likeness, chances), _tally(likeness, 1 - chances)
    overall = 0.0 if prior.nature is Nature.BASE else np.log((same.sum() + 1) / (apart.sum() + 1))
    presumed = np.array(prior.weights)
    expected = expit(presumed + overall)
    seen = np.log((same + _PRIOR_PAIRS * expected) / (apart + _PRIOR_PAIRS * (1 - expected)))
    say = _MOST_SAY * same.sum() / (same.sum() + _DUPLICATES_FOR_HALF_SAY)
    blended = (1 - say) * presumed + say * (seen - overall)
    # More alike is never worse.
    curve = isotonic_regression(blended, weights=np.sqrt(same + apart + 1)).x
    return curve - curve[-1] if prior.nature is Nature.OBJECTION else curve


def _tally(likeness: Floats, counts: Floats) -> Floats:
    """Share each count between the two steps of likeness on either side of it."""
    steps = len(LIKENESS)
    position = likeness * (steps - 1)
    below = np.minimum(position.astype(np.intp), steps - 2)
    above = counts * (position - below)
    return np.bincount(below, counts - above, steps) + np.bincount(below + 1, above, steps)
