"""Aligning the words of short texts, such as names and addresses, for many pairs at once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sameas.matching.names.arrays import spread
from sameas.matching.records.arrays import Flags, Floats, Indexes, IndexPairs, crossed, encode

_MOST_WORDS = 16


class Aligned(NamedTuple):
    """The words of one text of each pair, end to end."""

    pairs: Indexes
    places: Indexes
    """Where each word stands in its text."""
    words: Indexes
    sizes: Indexes
    """How many words each text has."""
    fits: Floats
    """How well each word fits its counterpart: 1 if they are equal, and 0 if it has none."""
    counterparts: Indexes

    def total(self, values: Flags | Floats) -> Floats:
        """The sum over each text's words."""
        return np.bincount(self.pairs, values, len(self.sizes)).astype(np.float64)

    @property
    def are_last(self) -> Flags:
        return self.places == self.sizes[self.pairs] - 1


class Phrases:
    def __init__(self, phrases: Sequence[Sequence[str]]) -> None:
        phrases = [phrase[:_MOST_WORDS] for phrase in phrases]
        self.words, self._words = encode(word for phrase in phrases for word in phrase)
        self.sizes = np.array([len(phrase) for phrase in phrases], np.intp)
        self._starts = np.cumsum(self.sizes) - self.sizes
        self.holders = np.bincount(self._words, minlength=len(self.words))
        """How many phrases hold each word."""

    def align(
        self, pairs: IndexPairs, fit: Callable[[IndexPairs], Floats]
    ) -> tuple[Aligned, Aligned]:
        """Give each word its best counterpart. `fit` rates the words that have no equal one."""
        ours, theirs = self._side(pairs.left), self._side(pairs.right)
        sizes = ours.sizes, theirs.sizes
        _, across = crossed((np.cumsum(sizes[0]) - sizes[0], np.cumsum(sizes[1]) - sizes[1]), sizes)
        words = IndexPairs(ours.words[across.left], theirs.words[across.right])
        equal = across.where(words.left == words.right)
        ours.fits[equal.left] = theirs.fits[equal.right] = 1

        unpaired = (ours.fits[across.left] == 0) & (theirs.fits[across.right] == 0)
        across, words = across.where(unpaired), words.where(unpaired)
        distinct, places = words.distinct()
        fits = fit(distinct)[places]
        best_last = np.flatnonzero(fits)[np.argsort(fits[fits > 0], kind="stable")]
        for side, own, other in zip((ours, theirs), across, words[::-1], strict=True):
            side.fits[own[best_last]] = fits[best_last]
            side.counterparts[own[best_last]] = other[best_last]
        return ours, theirs

    def _side(self, phrases: Indexes) -> Aligned:
        sizes = self.sizes[phrases]
        pairs, places = spread(sizes)
        words = self._words[self._starts[phrases][pairs] + places]
        return Aligned(pairs, places, words, sizes, np.zeros(len(words)), words.copy())
