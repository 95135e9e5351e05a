"""The chance of a yes: a logistic model over named features, with weights shipped as data."""

from functools import cache
from importlib.resources import files

import msgspec
import numpy as np

from sameas.matching.questions.pairs import Pairs
from sameas.matching.questions.surroundings import Column

_UNSCORED = 0.02
_USUAL_MEANING = 0.6


@cache
def shipped_weights() -> dict[str, float]:
    data = files("sameas.matching.questions").joinpath("weights.json").read_bytes()
    return msgspec.json.decode(data, type=dict[str, float])


def features(pairs: Pairs, alike: dict[str, Column]) -> dict[str, Column]:
    sides = [(pairs.things.all[left], pairs.things.all[right]) for left, right in pairs.all]
    scores = np.array([pairs.best[p][0].score if p in pairs.best else _UNSCORED for p in pairs.all])
    scores = scores.clip(_UNSCORED, 1 - _UNSCORED)
    equal_keys = np.array([pair in pairs.equal_keys for pair in pairs.all], np.float64)
    people = np.array([a.type == b.type == "person" for a, b in sides], np.float64)
    meaning = (np.nan_to_num(alike["meaning"], nan=_USUAL_MEANING) - _USUAL_MEANING) * (
        1 - equal_keys
    )
    return {
        "prior": np.ones(len(sides)),
        "score": np.log(scores / (1 - scores)),
        "equal keys": equal_keys,
        "types differ": np.array([len({a.type, b.type} - {""}) > 1 for a, b in sides])
        * (1 - equal_keys),
        "meaning": meaning,
        "meaning, for people": meaning * people,
        "words": alike["words"] * (1 - equal_keys),
        "documents": np.sqrt(alike["documents"]),
        "a sentence names both": (alike["sentences"] > 0).astype(np.float64),
        "neighbours": np.sqrt(alike["neighbours"]),
        "context": np.sqrt(alike["context"]),
    }


def chances(columns: dict[str, Column], weights: dict[str, float]) -> Column:
    log_odds = np.sum([weights[name] * column for name, column in columns.items()], axis=0)
    return 1 / (1 + np.exp(-log_odds))
