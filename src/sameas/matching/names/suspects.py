"""Which pairs a veto could apply to. Most are cleared at once, and only the rest are read."""

from enum import IntEnum

import numpy as np

from sameas.matching.names.arrays import Flags, Ints, ints
from sameas.matching.names.forms import Forms
from sameas.matching.names.numerals import SPELLED
from sameas.matching.names.vetoes import CONTRASTED
from sameas.matching.names.wordlists import OPPOSITE_PREFIXES

_PREFIXES = tuple({prefix for pair in OPPOSITE_PREFIXES for prefix in pair})


class _Mark(IntEnum):
    """Something that both names must have for a veto to part them."""

    NUMBER_OR_LETTER = 1
    OPPOSABLE_WORD = 2
    GENERATION = 4
    LEGAL_FORM = 8
    QUALIFIER = 16
    ON_ITS_OWN = 32
    """Enough if one name has it."""


class Suspects:
    def __init__(self, forms: Forms) -> None:
        self._type = forms.type
        by_word = ints(map(_marks_of, forms.vocabulary.words))[forms.words]
        self._marks: Ints = (
            (np.bitwise_or.reduceat(by_word, forms.start) if len(forms) else by_word)
            | _Mark.OPPOSABLE_WORD * (forms.affixes > 0)
            | _Mark.GENERATION * (forms.generation > 0)
            | _Mark.LEGAL_FORM * (forms.legal_form > 0)
            | _Mark.QUALIFIER * (forms.size > forms.core_size)
            # Vetoes read the words as they were written, and these forms may have changed them.
            | _Mark.OPPOSABLE_WORD * (forms.is_lower_case | forms.is_inflected)
            | _Mark.NUMBER_OR_LETTER * (forms.is_lower_case | forms.is_inflected)
            | _Mark.NUMBER_OR_LETTER * (forms.core_size == 1)
        )

    def may_be_vetoed(self, left: Ints, right: Ints) -> Flags:
        a, b = self._marks[left], self._marks[right]
        marked = (a & b) | ((a | b) & _Mark.ON_ITS_OWN)
        return (marked > 0) | (self._type[left] != self._type[right])


def _marks_of(word: str) -> int:
    if not word.isalpha():
        plain_number = word.isdecimal()
        return _Mark.NUMBER_OR_LETTER if plain_number else _Mark.ON_ITS_OWN
    counts = (len(word) == 1 and word.islower()) or word in SPELLED
    opposable = word in CONTRASTED or word.startswith(_PREFIXES)
    return _Mark.NUMBER_OR_LETTER * counts | _Mark.OPPOSABLE_WORD * opposable
