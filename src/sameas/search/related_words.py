"""English words that mean much the same, from a table that `training/related_words.py` makes."""

from functools import cache
from pathlib import Path

import numpy as np

from sameas.search.bm25 import Numbers, Scores

TABLE = Path(__file__).with_name("related_words.npz")

_UNRELATED = 0.15
"""A cosine up to this earns nothing."""
_SLOPE = 1.8
_MOST = 0.9


def related_words(numbers: Numbers) -> tuple[Numbers, Numbers, Scores]:
    """For each word that is related to one of these terms, all given by term number: the place of
    that term, the word, and what it counts for beside 1 for the term itself."""
    stems, nearest, percents = _table()
    rows = np.searchsorted(stems, numbers) % len(stems)
    places = np.flatnonzero(stems[rows] == numbers)
    credits = np.clip((percents[rows[places]] / 100 - _UNRELATED) * _SLOPE, 0, _MOST)
    return places.repeat(nearest.shape[1]), stems[nearest[rows[places]]].ravel(), credits.ravel()


@cache
def _table() -> tuple[Numbers, Numbers, Numbers]:
    with np.load(TABLE) as arrays:
        return arrays["numbers"], arrays["nearest"], arrays["percents"]
