"""A vectorised prefilter for vetoes: it clears most pairs, so that only the rest are read."""

from enum import IntEnum

import numpy as np

from sameas.matching.names.arrays import Flags, Ints, flags, ints, numbered, spread
from sameas.matching.names.code_names import codes_in
from sameas.matching.names.forms import Forms
from sameas.matching.names.numerals import SPELLED
from sameas.matching.names.opposites import CONTRASTED, SHARED_ENDING


class _Mark(IntEnum):
    """What a veto looks for in both names."""

    NUMBER = 1
    GENERATION = 2
    LEGAL_FORM = 4
    TITLE = 8
    CODE = 16


class Suspects:
    """The vetoes that need no mark apply only to names that are equal but for a word or two."""

    def __init__(self, forms: Forms, *, inflected: bool) -> None:
        def in_any_word(values: Ints) -> Ints:
            return np.bitwise_or.reduceat(values, forms.start) if len(forms) else values

        words: list[str] = forms.vocabulary.words.tolist()
        is_number = flags(word[0].isdigit() or word in SPELLED for word in words)[forms.words]
        self._type = forms.type
        self._marks = (
            _Mark.NUMBER * in_any_word(is_number.astype(np.int64))
            | _Mark.GENERATION * (forms.generation > 0)
            | _Mark.LEGAL_FORM * (forms.legal_form > 0)
            | _Mark.TITLE * (forms.affixes > 0)
            | _Mark.CODE * forms.with_a_name_that(lambda name: codes_in(name.spelling))
        )

        has_symbol = ints(word != word.strip("+#*-") for word in words)[forms.words]
        # Vetoes read the words as they were written, and these forms may have changed them.
        reworded = forms.is_lower_case | inflected | (forms.core_size == 1)
        self._always = reworded | (in_any_word(has_symbol) > 0)

        owner, place = spread(forms.size)
        may_differ = flags(
            (len(word) == 1 and word.islower()) or word in CONTRASTED for word in words
        )
        fixed = (place < forms.core_size[owner]) & ~(may_differ[forms.words] | is_number)
        endings = numbered(word[-SHARED_ENDING:] for word in words)[forms.words]
        self._outline = in_any_word(fixed * (1 << endings % 63))
        """A bit for each ending of the other words, which opposites such as "nonlinear" keep."""

    def may_be_vetoed(self, left: Ints, right: Ints) -> Flags:
        return (
            (self._always[left] | self._always[right])
            | (self._marks[left] & self._marks[right] > 0)
            | (self._outline[left] == self._outline[right])
            | (self._type[left] != self._type[right])
        )
