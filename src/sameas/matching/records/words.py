"""Whether two unequal words are one word: mistyped, shortened or written in another script."""

from collections.abc import Sequence

import numpy as np
from anyascii import anyascii
from rapidfuzz.distance import OSA, LCSseq

from sameas.matching.names.arrays import compare, flags, ints, numbered, texts
from sameas.matching.names.given_names import nicknames_of
from sameas.matching.names.romanisation import skeleton
from sameas.matching.records.arrays import Flags, Floats, Indexes, IndexPairs

VARIANT, INITIAL, DOUBTFUL = 0.9, 0.7, 0.4
"""How well one word fits another, where equal words have 1."""

_ENDINGS = "aeiouy"


class Words:
    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._plain = texts(anyascii(word).lower() for word in words)
        self._lengths = ints(map(len, self._plain))
        self._first = numbered(word[:1] for word in self._plain)
        self._letters = numbered("".join(sorted(word)) for word in self._plain)
        self._is_number = flags(word[:1].isdigit() for word in self._plain)

    def fit_in_addresses(self, pairs: IndexPairs) -> Floats:
        """A word is abbreviated by its first letter and some of the others, in any language."""
        slips, (shorter, longer) = self._slips(pairs), self._sizes(pairs)
        fits = (slips <= np.minimum((longer + 1) // 4, 3)) & (shorter > 2)
        fits |= self._abbreviates(pairs) & (shorter <= 4)
        return np.where(fits & ~np.logical_or(*pairs.through(self._is_number)), VARIANT, 0.0)

    def _slips(self, pairs: IndexPairs) -> Floats:
        slips = compare(OSA.distance, *pairs.through(self._plain))
        shuffled = np.equal(*pairs.through(self._letters)) & (self._lengths[pairs.left] > 3)
        return np.where(shuffled, np.minimum(slips, 1), slips)

    def _sizes(self, pairs: IndexPairs) -> tuple[Indexes, Indexes]:
        lengths = pairs.through(self._lengths)
        return np.minimum(*lengths), np.maximum(*lengths)

    def _abbreviates(self, pairs: IndexPairs) -> Flags:
        found = np.equal(*pairs.through(self._first))
        some = pairs.where(found)
        kept = compare(LCSseq.similarity, *some.through(self._plain))
        found[found] = kept == self._sizes(some)[0]
        return found


class NameWords(Words):
    def __init__(self, words: Sequence[str], *, of_people: bool) -> None:
        super().__init__(words)
        self._of_people = of_people
        self.is_given_name = flags(map(nicknames_of, words))
        self._is_foreign = flags(not word.isascii() for word in words)
        self._stems = numbered(word.rstrip(_ENDINGS) for word in self._plain)
        self._digraphs = numbered(_without_digraphs(word) for word in self._plain)

    def fit(self, pairs: IndexPairs) -> Floats:
        slips, (shorter, longer) = self._slips(pairs), self._sizes(pairs)
        abbreviated = self._abbreviates(pairs)
        is_slip = (slips <= (longer + 2) // 5) & (shorter > 2) & (slips <= 2)
        is_near = (slips <= (longer + 1) // 3) & (shorter > 1)
        # Mark is not Mary, nor Daniel Daniela.
        is_another = (
            np.logical_and(*pairs.through(self.is_given_name))
            | (np.equal(*pairs.through(self._stems)) & self._of_people)
            | ((longer <= 4) & (shorter == longer) & np.not_equal(*pairs.through(self._letters)))
        )
        fits = np.where(is_slip | is_near | (abbreviated & (shorter > 2)), DOUBTFUL, 0.0)
        fits[abbreviated & (shorter <= 2)] = INITIAL
        fits[(is_slip & ~is_another) | np.equal(*pairs.through(self._digraphs))] = VARIANT

        words = self._words
        known = np.flatnonzero(np.logical_and(*pairs.through(self.is_given_name)))
        nicknames = flags(
            words[b] in nicknames_of(words[a]) for a, b in pairs.where(known).tuples()
        )
        fits[known[nicknames]] = VARIANT
        across = np.flatnonzero(np.not_equal(*pairs.through(self._is_foreign)))
        each = pairs.where(across).tuples()
        fits[across[flags(skeleton(words[a]) == skeleton(words[b]) for a, b in each)]] = VARIANT
        return np.where(np.logical_or(*pairs.through(self._is_number)), 0.0, fits)


def _without_digraphs(word: str) -> str:
    for digraph in ("ae", "oe", "ue", "aa"):
        word = word.replace(digraph, digraph[0])
    return word
