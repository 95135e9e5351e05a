"""When a pair is sure enough to join unasked.

A score is right on average, over the kinds of names that it was fitted on. Some differences are
harmless there and decisive elsewhere, so however well such a pair scores, a person is asked.
"""

from collections.abc import Callable

import numpy as np

from sameas.matching.names.arrays import Flags, Floats
from sameas.matching.names.features import ABSENT, Columns

SURE = 0.75
DOUBTFUL = 0.05


def are_sure(pair: Columns, scores: Floats) -> Flags:
    """`pair` holds the features of both forests."""
    doubts = np.logical_or.reduce([doubt(pair) for doubt in DOUBTS])
    settled = (pair["letters alike"] == 1) | (pair["documents agree"] >= SURE)
    return (scores >= SURE) & (~doubts | settled) & ~_is_ambiguous(pair)


def _spells_out(pair: Columns) -> Flags:
    return (pair["acronym's edits"] != ABSENT) & (pair["acronym's edits"] <= 1)


def _is_ambiguous(pair: Columns) -> Flags:
    """ "A. Roe", beside both "Ada Roe" and "Abe Roe"."""
    return (pair["lead over rivals for shorter"] < 0.56) & (pair["documents agree"] < SURE)


def _swaps_a_word(pair: Columns) -> Flags:
    """ "Ada Roe" and "Abe Roe", or "Apple Pay" and "Google Pay"."""
    swaps = (pair["extra words in shorter"] > 0) & (pair["extra words in longer"] > 0)
    matters = pair["people"] | pair["in running text"] | (pair["words in shorter"] <= 2)
    return swaps & matters & ~_spells_out(pair)


def _adds(pair: Columns) -> Flags:
    adds = (pair["extra words in longer"] > 0) & (pair["least idle extra in longer"] < 1)
    return adds & ~pair["people"] & ~_spells_out(pair)


def _adds_a_last_word(pair: Columns) -> Flags:
    """ "Apple" and "Apple Music"."""
    matters = pair["in running text"] | (pair["words in shorter"] <= 2)
    return _adds(pair) & matters & ~pair["longer's last word paired"]


def _narrows_a_word(pair: Columns) -> Flags:
    """ "York" and "New York"."""
    return _adds(pair) & (pair["words in shorter"] == 1)


def _narrows_in_prose(pair: Columns) -> Flags:
    return _adds(pair) & pair["in running text"] & (pair["common nouns"] < 2)


def _respells_a_short_name(pair: Columns) -> Flags:
    """ "Ida Wood" and "Ida Woods", or "Zorvex" and "Zorvax"."""
    respelled = pair["respelled words"] + pair["ending words"] + pair["plural words"] > 0
    short = pair["people"] | (pair["words in shorter"] <= 2)
    slip = (pair["worst respelling"] >= 0.85) & (pair["words with another ending"] == 0)
    return respelled & short & ~slip & (pair["common nouns"] == 0) & ~pair["scripts differ"]


def _reverses_two_words(pair: Columns) -> Flags:
    """ "data model" and "model data", or "Miami University" and "University of Miami"."""
    reverses = (pair["words out of order"] > 0) & (pair["words in shorter"] == 2)
    marked = pair["longer has a comma"] | pair["shorter has a comma"] | pair["people"]
    return reverses & ~marked & ~((pair["common nouns"] > 0) & (pair["extra particles"] > 0))


def _lone_word_elsewhere(pair: Columns) -> Flags:
    """A surname that no document uses beside this full name."""
    lone = (pair["words in shorter"] == 1) & (pair["extra words in longer"] > 0)
    return lone & pair["people"] & pair["in running text"] & ~pair["share a document"]


DOUBTS: list[Callable[[Columns], Flags]] = [
    _swaps_a_word,
    _adds_a_last_word,
    _narrows_a_word,
    _narrows_in_prose,
    _respells_a_short_name,
    _reverses_two_words,
    _lone_word_elsewhere,
]
