"""A vectorised prefilter for vetoes: it clears most pairs, so that only the rest are read."""

from enum import IntEnum

import numpy as np

from sameas.core.hashing import hash63
from sameas.matching.keys import fold
from sameas.matching.names.arrays import Column, Flags, Ints, flags, ints, numbered
from sameas.matching.names.code_names import codes_in
from sameas.matching.names.forms import Forms
from sameas.matching.names.numerals import SPELLED, numbers_in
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
        def in_any_word(values: Column) -> Column:
            return np.bitwise_or.reduceat(values, forms.start) if len(forms) else values

        words: list[str] = forms.vocabulary.words.tolist()
        is_number = (forms.vocabulary.is_number | flags(map(SPELLED.__contains__, words)))[
            forms.words
        ]
        self._type = forms.type
        has_digits = in_any_word(forms.vocabulary.is_number[forms.words]) > 0
        self._numbers = np.zeros(len(forms), np.int64)
        self._numbers[has_digits] = ints(map(_number_bits, forms.descriptions[has_digits]))
        self._marks = (
            _Mark.NUMBER * in_any_word(is_number)
            | _Mark.GENERATION * (forms.generation > 0)
            | _Mark.LEGAL_FORM * (forms.legal_form > 0)
            | _Mark.TITLE * (forms.affixes > 0)
            | _Mark.CODE * forms.with_a_name_that(lambda name: codes_in(name.spelling))
        )

        has_symbol = flags(word != word.strip("+#*-") for word in words)[forms.words]
        # Vetoes read the words as they were written, and these forms may have changed them.
        reworded = forms.is_lower_case | inflected | (forms.core_size == 1)
        rows = np.flatnonzero(reworded & (forms.name_count == 1))
        written = zip(forms.descriptions[rows].tolist(), forms.first_names(rows), strict=True)
        reworded[rows] = [not it.startswith(f"{fold(name.spelling)}\t") for it, name in written]
        self._always = reworded | (in_any_word(has_symbol) > 0)

        in_core = np.arange(len(forms.words)) < np.repeat(forms.start + forms.core_size, forms.size)
        may_differ = flags(
            (len(word) == 1 and word.islower()) or word in CONTRASTED for word in words
        )
        fixed = in_core & ~(may_differ[forms.words] | is_number)
        endings = 1 << numbered(word[-SHARED_ENDING:] for word in words) % 63
        self._outline = in_any_word(np.where(fixed, endings[forms.words], 0))
        """A bit for each ending of the other words, which opposites such as "nonlinear" keep."""

    def numbers_differ(self, left: Ints, right: Ints) -> Flags:
        """The pairs that the commonest veto surely parts, which so need not even be scored."""
        a, b = self._numbers[left], self._numbers[right]
        return (a & ~b != 0) & (b & ~a != 0) & (self._type[left] == self._type[right])

    def may_be_vetoed(self, left: Ints, right: Ints) -> Flags:
        return (
            (self._always[left] | self._always[right])
            | (self._marks[left] & self._marks[right] > 0)
            | (self._outline[left] == self._outline[right])
            | (self._type[left] != self._type[right])
        )


def _number_bits(description: str) -> int:
    core, qualifier, *_, type = description.split("\t")
    numbers = numbers_in(core.split(), type) + numbers_in(qualifier.split(), type)
    return sum({1 << hash63(number) % 63 for number in numbers})
