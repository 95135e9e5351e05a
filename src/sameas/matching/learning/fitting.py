"""Fitting a correction to answers, and finding by cross-validation whether it is any good."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log

from msgspec import Struct

from sameas.ledger.entries import Correction
from sameas.matching.learning.answers import Example
from sameas.matching.learning.pairs import SURE, Corrector, logistic

ENOUGH_ANSWERS = 20
_ENOUGH_OF_A_KIND = 3
_GENERAL_SCALE, _WORD_SCALE = 0.8, 1.4
"""The standard deviation of a weight before any answer."""
_FOLDS = 5
_LEAST_GAIN = 1.0
"""In the log-likelihood of all the answers. Chance alone seldom gains as much."""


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
    """It foretells them better, and its joins are right as often as it takes them to be."""


def fit(subject: str, examples: Sequence[Example], *, cautious: bool = True) -> Correction:
    """Unless no merge rests on it, be `cautious` of someone who records only the yeses."""
    from sameas.matching.learning.regression import regress  # It loads SciPy.

    noes = sum(not example.is_yes for example in examples if example.line.asked)
    taught = [_taught(e, general=noes >= _ENOUGH_OF_A_KIND or not cautious) for e in examples]
    scales = {term: _GENERAL_SCALE for general, _ in taught for term in general}
    scales |= {term: _WORD_SCALE for _, words in taught for term in words}
    rows = [{**general, **words} for general, words in taught]
    found = regress(rows, [e.pair.odds for e in examples], [e.target for e in examples], scales)
    weights = ((term, round(weight, 3)) for term, weight in found.items())
    yeses = Counter(example.pair.kind for example in examples if example.is_yes)
    confirmed = sorted(kind for kind, count in yeses.items() if count >= _ENOUGH_OF_A_KIND)
    return Correction(subject, tuple(item for item in weights if item[1]), tuple(confirmed))


def _taught(example: Example, *, general: bool) -> tuple[Mapping[str, float], Mapping[str, float]]:
    """The general terms and the words that an example may teach.

    Verdicts that no question prompted are no fair sample of the pairs in doubt, so such a one
    speaks only of the single word in which its names differ.
    """
    pair = example.pair
    if general and example.line.asked:
        return pair.general, pair.words
    return {}, pair.words if len(pair.words) == 1 else {}


def cross_validate(subject: str, examples: Sequence[Example]) -> Validation:
    foretold: list[tuple[Example, float, bool]] = []
    for fold in range(_FOLDS):
        model = Corrector(fit(subject, [e for at, e in enumerate(examples) if at % _FOLDS != fold]))
        foretold += (
            (e, model.chance(e.pair), model.is_sure(e.pair)) for e in examples[fold::_FOLDS]
        )
    before = [(example, logistic(example.pair.odds)) for example in examples]
    after = [(example, chance) for example, chance, _ in foretold]
    right, right_now = (sum(e.is_yes == (chance > 0.5) for e, chance in x) for x in (before, after))
    lost, lost_now = (sum(_loss(e.target, chance) for e, chance in x) for x in (before, after))
    joined = [example.is_yes for example, _, is_sure in foretold if is_sure]
    loss, loss_now = (round(total / len(examples), 3) for total in (lost, lost_now))
    gains = lost - lost_now >= _LEAST_GAIN and sum(joined) >= SURE * len(joined)
    return Validation(right, right_now, loss, loss_now, len(joined), sum(joined), gains)


def _loss(target: float, chance: float) -> float:
    return -target * log(max(chance, 1e-9)) - (1 - target) * log(max(1 - chance, 1e-9))
