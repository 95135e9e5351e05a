"""Pairing the words of two names one to one, for many pairs of names at once."""

import numpy as np

from sameas.matching.names.arrays import Column, Flags, Ints, spread
from sameas.matching.names.forms import MOST_WORDS, Forms
from sameas.matching.names.vocabulary import Likeness

_ROUNDS = 3


class AlignedWords:
    """The words of one side of each pair, end to end, and what each was paired with."""

    def __init__(self, forms: Forms, rows: Ints) -> None:
        self.rows = rows
        self.pair, self.place, self.word = forms.words_of(rows)
        self.size = np.minimum(forms.size[rows], MOST_WORDS)
        self.first = np.cumsum(self.size) - self.size
        self.last = self.first + np.minimum(forms.core_size[rows], MOST_WORDS) - 1
        """Where the core ends. Any words after it stood in brackets."""
        self.in_brackets: Flags = self.place >= forms.core_size[rows][self.pair]
        self.is_particle = forms.vocabulary.is_particle[self.word]
        self.is_letter = forms.vocabulary.is_letter[self.word]
        self.commonness = forms.vocabulary.commonness[self.word]
        self.likeness = np.full(len(self.word), Likeness.NONE, np.int8)
        self.similarity = np.zeros(len(self.word), np.float32)
        self.partner = np.full(len(self.word), -1)

    def total(self, values: Column) -> Column:
        return np.bincount(self.pair, values, len(self.rows))

    def count(self, chosen: Flags) -> Column:
        return np.bincount(self.pair.compress(chosen), minlength=len(self.rows))

    def least(self, values: Column, where: Flags, default: float) -> Column:
        """For each pair, the lowest value among the chosen words."""
        lowest, at = np.full(len(self.rows), np.inf), np.flatnonzero(where)
        np.minimum.at(lowest, self.pair[at], values[at].astype(np.float64))
        return np.where(lowest == np.inf, default, lowest)

    def most(self, values: Column, where: Flags, default: float) -> Column:
        return -self.least(-values, where, -default)


def align(forms: Forms, left_rows: Ints, right_rows: Ints) -> tuple[AlignedWords, AlignedWords]:
    """Pair the most alike words first, and of those the earliest."""
    left, right = AlignedWords(forms, left_rows), AlignedWords(forms, right_rows)
    a, place = spread(right.size[left.pair])
    b = right.first[left.pair[a]] + place
    likeness, similarity = forms.vocabulary.relate(left.word[a], right.word[b])

    related = np.flatnonzero(likeness > 0)
    open_cells = related[np.argsort(-likeness[related], kind="stable")]
    for _ in range(_ROUNDS):
        chosen = open_cells[_is_first(a[open_cells]) & _is_first(b[open_cells])]
        for side, own, other in ((left, a, b), (right, b, a)):
            side.partner[own[chosen]] = other[chosen]
            side.likeness[own[chosen]] = likeness[chosen]
            side.similarity[own[chosen]] = similarity[chosen]
        free = (left.partner[a[open_cells]] < 0) & (right.partner[b[open_cells]] < 0)
        open_cells = open_cells[free]
    return left, right


def _is_first(values: Ints) -> Flags:
    places = np.arange(len(values))
    earliest = np.full(values.max(initial=0) + 1, len(values))
    np.minimum.at(earliest, values, places)
    return earliest[values] == places
