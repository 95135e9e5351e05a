"""When a pair is sure enough to join unasked.

A score is right on average, over the kinds of names that it was fitted on. Some differences are
harmless there and decisive elsewhere, so a person is asked about such a pair.
"""

from collections.abc import Callable

import numpy as np

from sameas.matching.names.arrays import Column, Flags, Floats
from sameas.matching.names.features import Columns

DOUBTFUL = 0.05
SURE = 0.75
SURE_IN_PROSE = 0.6
"""Lower, since the doubts below leave far fewer kinds of pair to the score in running text."""
BEYOND_DOUBT = 0.85
"""Such a score outweighs a rival, or a word that is swapped."""
_LEAST_ALONE = 0.2
"""No lack of rivals makes a pair sure that is less likely than this on its own."""
_DEFINED = 0.6
_CLEAR_LEAD = 0.56
_SAME_WORDS = 0.85


def are_sure(compared: Column, rivals: Columns, scores: Floats) -> Flags:
    """`compared` is what `FormComparison` found, and `rivals` the features of the second forest."""
    ambiguous = compared["swaps"] | (rivals["lead over rivals for shorter"] < _CLEAR_LEAD)
    is_clear = (compared["agreement"] >= _DEFINED) | ~ambiguous | (scores >= BEYOND_DOUBT)
    likely = scores >= np.where(rivals["in running text"], SURE_IN_PROSE, SURE)
    return likely & is_clear & may_be_sure(compared)


def may_be_sure(compared: Column) -> Flags:
    """The pairs that are worth weighing against their rivals, if only the sure are wanted."""
    is_clear = (compared["agreement"] >= _DEFINED) | ~compared["differs"]
    return is_clear & (compared["chance"] >= _LEAST_ALONE)


def differences(pair: Columns) -> tuple[Flags, Flags]:
    """The pairs that no score joins, and those that only one beyond doubt does."""
    unequal = pair["letters alike"] < 1
    differs = np.logical_or.reduce([doubt(pair) for doubt in _DOUBTS])
    return differs & unequal, _swaps_a_word(pair) & unequal


def clash(pair: Columns) -> Flags:
    """Pairs that no third name may tie together: Ada Roe and Abe Roe, through Roe."""
    comparable = ~pair["shorter is an acronym"] & ~pair["scripts differ"]
    short = (pair["in running text"] | pair["untyped"]) & (pair["words in shorter"] <= 2)
    return _swaps_a_word(pair) & comparable & (pair["people"] | short)


def least_chance(pair: Columns) -> Column:
    """Two names with the same words are likely one, whatever the training sets made of the words.

    Acme, The Acme and Acme GmbH; Ida Roe and Dr Ida Roe; Senate (Tarn) and Senate of Tarn.
    """
    one_has_a_form = pair["shorter has a legal form"] != pair["longer has a legal form"]
    titled = (pair["titles"] > 0) & ~(pair["people"] & (pair["words in shorter"] == 1))
    attached = (one_has_a_form | titled) & (pair["letters alike"] == 1)
    moved = pair["shorter's paired words in brackets"] > pair["longer's paired words in brackets"]
    in_step = (pair["equal words"] == pair["words in shorter"]) & (pair["words out of order"] == 0)
    qualified = moved & in_step & (pair["worst respelling"] > 1) & ~pair["shorter is an acronym"]
    return _SAME_WORDS * ((attached | qualified) & (pair["extra words, brackets included"] == 0))


def _spells_out(pair: Columns) -> Flags:
    """Exactly, or but for one letter if three others fit."""
    edits = pair["acronym's edits"]
    return (edits == 0) | ((edits == 1) & (pair["acronym's initials"] >= 3))


def _swaps_a_word(pair: Columns) -> Flags:
    """Ada Roe and Abe Roe, or Apple Pay and Google Pay."""
    swaps = (pair["extra words in shorter"] > 0) & (pair["extra words in longer"] > 0)
    matters = pair["people"] | pair["in running text"] | (pair["words in shorter"] <= 2)
    return swaps & matters & ~_spells_out(pair) & (pair["letters alike"] < 0.95)


def _adds_a_word(pair: Columns) -> Flags:
    """Apple and Apple Music, or York and New York."""
    prose, words = pair["in running text"], pair["words in shorter"]
    idle = pair["least idle extra in longer"] >= np.where(prose, 2, 1)
    explained = _spells_out(pair) | (pair["longer's paired words in brackets"] > 0)
    adds: Flags = (pair["extra words in longer"] > 0) & ~(idle | explained | pair["people"])
    adds &= ~pair["scripts differ"]

    at_the_end = ~pair["longer's last word paired"]
    is_a_term = (pair["common nouns"] == 2) & (words > 1) & ~pair["software"]
    in_prose: Flags = at_the_end | ~is_a_term
    in_a_list: Flags = (words == 1) | (at_the_end & (words == 2))
    return adds & ((prose & in_prose) | (~prose & in_a_list))


def _adds_a_surname(pair: Columns) -> Flags:
    """Lin Wei and Lin Wei Ma."""
    at_the_end = pair["longer's first word paired"] & ~pair["longer's last word paired"]
    return pair["people"] & at_the_end & (pair["words in shorter"] > 1)


def _adds_a_letter(pair: Columns) -> Flags:
    """Vitamin and vitamin D."""
    inside = pair["longer's first word paired"] & pair["longer's last word paired"]
    adds = (pair["extra letters in longer"] > 0) & ~inside
    return adds & ~pair["people"] & ~_spells_out(pair)


def _respells_a_short_name(pair: Columns) -> Flags:
    """Ida Wood and Ida Woods, or Zorvex and Zorvax."""
    respelled = pair["respelled words"] + pair["ending words"] + pair["plural words"] > 0
    is_a_firm = pair["shorter has a legal form"] | pair["longer has a legal form"]
    may_be_people = pair["people"] | (pair["untyped"] & ~is_a_firm)
    is_term = (pair["common nouns"] > 0) & ~pair["longer is an acronym"] & ~pair["people"]
    short = (pair["people"] | (pair["words in shorter"] <= 2)) & ~is_term
    together = pair["always together"]
    close = pair["worst respelling"] >= np.where(together, 0.76, 0.85)
    same_ending = (pair["words with another ending"] == 0) | (together & ~may_be_people)
    # A slip seldom makes a word that other names have: Michael, Michel.
    both_known = may_be_people & (pair["respelled word's uses anywhere"] > 0)
    differs = (short & ~(close & same_ending)) | (both_known & (pair["words in shorter"] <= 2))
    return respelled & differs & ~pair["scripts differ"]


def _reverses_two_words(pair: Columns) -> Flags:
    """Data model and model data, or Miami University and University of Miami."""
    reverses = (pair["words out of order"] > 0) & (pair["words in shorter"] == 2)
    marked = pair["longer has a comma"] | pair["shorter has a comma"] | pair["people"]
    return reverses & ~marked & ~((pair["common nouns"] > 0) & (pair["extra particles"] > 0))


def _stands_alone_elsewhere(pair: Columns) -> Flags:
    """A surname or short acronym that some document uses without this full name."""
    lone = (pair["words in shorter"] == 1) & (pair["words in longer"] > 1)
    distinctive = (pair["acronym's edits"] == 0) & (pair["letters in shorter"] > 3)
    return lone & pair["in running text"] & ~pair["always together"] & ~distinctive


_DOUBTS: tuple[Callable[[Columns], Flags], ...] = (
    _adds_a_word,
    _adds_a_surname,
    _adds_a_letter,
    _respells_a_short_name,
    _reverses_two_words,
    _stands_alone_elsewhere,
)
"""A branch, a sibling and a namesake differ in these ways, and score as a variant does."""
