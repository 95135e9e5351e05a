"""Whether two unequal words are one word: mistyped, shortened or written in another script."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from rapidfuzz.distance import OSA, LCSseq

from sameas.matching.names.arrays import compare, flags, ints, numbered, texts
from sameas.matching.names.given_names import nicknames_of
from sameas.matching.names.romanisation import skeleton
from sameas.matching.records.arrays import Flags, Floats, Indexes, IndexPairs

VARIANT, INITIAL, DOUBTFUL = 0.9, 0.7, 0.4
"""How well one word fits another, where equal words have 1."""

_DIGRAPH = re.compile(r"(?<=[aou])e|(?<=a)a")
_GENDERED = re.compile(r"(?<=...)([aio]+|le|ne|ette)$")


class Words:
    def __init__(self, words: Sequence[str]) -> None:
        self._words, self.lengths = texts(words), ints(map(len, words))
        self._first = numbered(word[:1] for word in words)
        self._letters = numbered("".join(sorted(word)) for word in words)
        self._is_number = flags(word[:1].isdigit() for word in words)

    def fit_in_addresses(self, pairs: IndexPairs) -> Floats:
        """A word is abbreviated by its first letter and some of the others, in any language."""
        slips, (shorter, longer) = self._slips(pairs), self._sizes(pairs)
        fits = (slips <= np.minimum((longer + 1) // 4, 3)) & (shorter > 2)
        fits |= self._abbreviates(pairs) & (shorter <= 4)
        return np.where(fits & ~np.logical_or(*pairs.through(self._is_number)), VARIANT, 0.0)

    def _slips(self, pairs: IndexPairs) -> Floats:
        slips = compare(OSA.distance, *pairs.through(self._words))
        shuffled = np.equal(*pairs.through(self._letters)) & (self.lengths[pairs.left] > 3)
        return np.where(shuffled, np.minimum(slips, 1), slips)

    def _sizes(self, pairs: IndexPairs) -> tuple[Indexes, Indexes]:
        lengths = pairs.through(self.lengths)
        return np.minimum(*lengths), np.maximum(*lengths)

    def _abbreviates(self, pairs: IndexPairs) -> Flags:
        found = np.equal(*pairs.through(self._first))
        some = pairs.where(found)
        kept = compare(LCSseq.similarity, *some.through(self._words))
        found[found] = kept == self._sizes(some)[0]
        return found


class NameWords(Words):
    def __init__(self, words: Sequence[str], *, of_people: bool) -> None:
        super().__init__(words)
        self._of_people = of_people
        self.is_given_name = flags(map(nicknames_of, words))
        self._is_foreign = flags(not word.isascii() for word in words)
        self._stems = numbered(_GENDERED.sub("", word) for word in words)
        self._digraphs = numbered(_DIGRAPH.sub("", word) for word in words)

    def fit(self, pairs: IndexPairs) -> Floats:
        slips, (shorter, longer) = self._slips(pairs), self._sizes(pairs)
        abbreviated = self._abbreviates(pairs)
        is_near = ((slips <= (longer + 1) // 3) & (shorter > 1)) | (abbreviated & (shorter > 2))
        # Another first letter, or any other in a short word, may well make another name.
        is_slip = (slips <= np.minimum((longer + 1) // 5, 2)) & (
            np.equal(*pairs.through(self._letters))
            | (np.equal(*pairs.through(self._first)) & (longer > 4))
        )
        fits = np.select(
            [is_slip, abbreviated & (shorter <= 2), is_near], [VARIANT, INITIAL, DOUBTFUL]
        )
        both_given = np.logical_and(*pairs.through(self.is_given_name))
        if self._of_people:
            # Stephen may be Steven, but Mark is not Mary, nor Daniel Daniela.
            known = both_given & (fits > 0)
            fits[known] = np.where(self._each(pairs, known, _sound_alike), DOUBTFUL, 0)[known]
            fits[np.equal(*pairs.through(self._stems))] = 0
        fits[
            (np.equal(*pairs.through(self._digraphs)) & ~both_given)
            | self._each(pairs, both_given, lambda a, b: b in nicknames_of(a))
            | self._each(pairs, np.not_equal(*pairs.through(self._is_foreign)), _sound_alike)
        ] = VARIANT
        return np.where(np.logical_or(*pairs.through(self._is_number)), 0.0, fits)

    def _each(self, pairs: IndexPairs, chosen: Flags, test: Callable[[str, str], bool]) -> Flags:
        found = chosen.copy()
        found[chosen] = flags(map(test, *pairs.where(chosen).through(self._words)))
        return found


def _sound_alike(left: str, right: str) -> bool:
    return skeleton(left) == skeleton(right)
