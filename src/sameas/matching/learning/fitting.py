"""Fitting a correction: ridge logistic regression, with the shipped log-odds as an offset."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log

from msgspec import Struct

from sameas.ledger.entries import Correction
from sameas.matching.learning.answers import Example
from sameas.matching.learning.pairs import Corrector, logistic

ENOUGH_ANSWERS = 20
_ENOUGH_OF_A_KIND = 3
_GENERAL_SCALE, _WORD_SCALE = 0.8, 1.4
"""The standard deviation of a weight before any answer."""
_FOLDS = 5
_LEAST_GAIN = 1.0
"""In the log-likelihood of all the answers. Chance alone seldom gains as much."""
_MOST_STEPS = 200


class Validation(Struct, frozen=True):
    """How well each answer is foretold, by the shipped model and by a fit to the other answers."""

    right_before: int
    right_after: int
    loss_before: float
    loss_after: float
    """The mean log loss, which is lower where the chances are truer."""
    would_join: int
    would_join_rightly: int
    gains: bool


def fit(subject: str, examples: Sequence[Example], *, cautious: bool = True) -> Correction:
    """Unless no merge rests on it, be `cautious` of someone who records only the yeses."""
    import numpy as np
    from scipy.optimize import minimize
    from scipy.sparse import csr_array
    from scipy.special import expit

    noes = sum(not example.is_yes for example in examples if example.line.asked)
    rows = [_scaled(e, general=noes >= _ENOUGH_OF_A_KIND or not cautious) for e in examples]
    scales = dict(sorted((term, scale) for row in rows for term, (_, scale) in row.items()))
    column = {term: at for at, term in enumerate(scales)}
    values = [value * scale for row in rows for value, scale in row.values()]
    starts = np.cumsum([0, *map(len, rows)])
    places = np.array([column[term] for row in rows for term in row], np.int64)
    terms = csr_array((values, places, starts), shape=(len(rows), len(scales)))
    odds, targets = np.array([(e.pair.odds, e.target) for e in examples]).T

    def loss(weights: "np.ndarray") -> "tuple[float, np.ndarray]":
        z = odds + terms @ weights
        misfit = np.logaddexp(0, z).sum() - targets @ z
        return misfit + weights @ weights / 2, (expit(z) - targets) @ terms + weights

    start, options = np.zeros(len(scales)), {"maxiter": _MOST_STEPS}
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x if scales else ()
    weights = ((t, round(float(w) * scales[t], 3)) for t, w in zip(scales, found, strict=True))
    yeses = Counter(example.pair.kind for example in examples if example.is_yes)
    confirmed = sorted(kind for kind, count in yeses.items() if count >= _ENOUGH_OF_A_KIND)
    return Correction(subject, tuple(item for item in weights if item[1]), tuple(confirmed))


def _scaled(example: Example, *, general: bool) -> Mapping[str, tuple[float, float]]:
    """The value and the scale of each term that an example may teach.

    Verdicts that no question prompted are no fair sample of the pairs in doubt, so such a one
    speaks only of the single word in which its names differ.
    """
    pair, general = example.pair, general and example.line.asked is not None
    words = pair.words.items() if general or len(pair.words) == 1 else ()
    others = pair.general.items() if general else ()
    return {t: (v, _WORD_SCALE) for t, v in words} | {t: (v, _GENERAL_SCALE) for t, v in others}


def cross_validate(subject: str, examples: Sequence[Example]) -> Validation:
    foretold: list[tuple[Example, float, bool]] = []
    for fold in range(_FOLDS):
        model = Corrector(fit(subject, [e for at, e in enumerate(examples) if at % _FOLDS != fold]))
        foretold += (
            (e, model.chance(e.pair), model.is_sure(e.pair)) for e in examples[fold::_FOLDS]
        )
    before = [(example, logistic(example.pair.odds)) for example in examples]
    after = [(example, chance) for example, chance, _ in foretold]
    right = (sum(e.is_yes == (chance > 0.5) for e, chance in each) for each in (before, after))
    lost, still_lost = (sum(_loss(e.target, chance) for e, chance in x) for x in (before, after))
    joined = [example.is_yes for example, _, is_sure in foretold if is_sure]
    means = (round(total / len(examples), 3) for total in (lost, still_lost))
    return Validation(*right, *means, len(joined), sum(joined), lost - still_lost >= _LEAST_GAIN)


def _loss(target: float, chance: float) -> float:
    return -target * log(max(chance, 1e-9)) - (1 - target) * log(max(1 - chance, 1e-9))
