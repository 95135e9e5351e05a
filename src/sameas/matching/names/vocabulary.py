"""The words of a corpus's names, and how any two of them are related."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from itertools import product

import numpy as np
from anyascii import anyascii
from rapidfuzz.distance import OSA, Prefix

from sameas.matching.names.arrays import Flags, Floats, Ints, compare, flags, ints, numbered, texts
from sameas.matching.names.given_names import nicknames_of
from sameas.matching.names.nouns import singular
from sameas.matching.names.romanisation import without_umlauts
from sameas.matching.names.weights import Lexicon
from sameas.matching.names.wordlists import PARTICLES

_SHARED_STEM = 4
_CHANGED_LETTERS = 2
_FIRST_HAN, _LAST_HAN = "\u3400", "\u9fff"


class Likeness(IntEnum):
    """How two words are related. Where a word could pair with several, the highest wins."""

    NONE = 0
    INITIAL = 1
    ENDING = 2
    SHORTENED = 3
    SPELLING = 4
    VARIANT = 5
    PLURAL = 6
    EQUAL = 7


class Vocabulary:
    """One row for each word."""

    def __init__(self, words: Sequence[str], lexicon: Lexicon, *, inflected: bool) -> None:
        self._inflected = inflected
        self.words = texts(words)
        self.latin = texts(map(_latin, words))
        self.length = ints(map(len, self.latin))
        self.is_number = flags(word[0].isdigit() for word in words)
        self.is_particle = flags(word in PARTICLES and len(word) > 1 for word in words)
        self.plain = texts(map(without_umlauts, self.latin))
        """The same, with one letter for what may be an umlaut, as forms spell those out."""
        self._plain = numbered(self.plain)
        entries = [word if word in lexicon.commonness else without_umlauts(word) for word in words]
        self.is_letter = (self.length == 1) & ~self.is_number
        self.commonness = np.array([lexicon.commonness.get(w, 0) for w in entries], np.float32)
        self.idleness = np.array([lexicon.idleness.get(w, 0) for w in entries], np.float32)
        self.first_letter = ints(ord(word[0]) for word in self.latin)
        self.last_letter = ints(ord(word[-1]) for word in self.latin)
        self._last_letters = numbered(word[-3:] for word in self.latin)
        self._singular = numbered(map(singular, words))
        # Signs that sound alike, and numbers that look alike, are not alike.
        self._is_spelled = ~self.is_number & flags(not _is_han(word) for word in words)

        nicknames = [(word, other) for word in words for other in nicknames_of(word)]
        variants = (*lexicon.variants, *nicknames)
        varied = {word for pair in variants for word in pair}
        rows: defaultdict[str, list[int]] = defaultdict(list)
        for row, word in enumerate(entries):
            if word in varied:
                rows[word].append(row)
        pairs = ((a, b) for a, b in variants if a in rows and b in rows)
        known = [pair for a, b in pairs for pair in product(rows[a], rows[b])]
        self._variants = np.sort(ints([-1, *(min(p) * len(words) + max(p) for p in known)]))
        self._has_variant = flags(word in varied for word in entries)

    def relate(self, left: Ints, right: Ints) -> tuple[Ints, Floats]:
        """The likeness of each pair of words, and the share of letters that needs no edit."""
        likeness = np.where(left == right, Likeness.EQUAL, Likeness.NONE)
        similarity = (left == right).astype(np.float32)
        near = np.flatnonzero(self._may_be_alike(left, right))
        likeness[near], similarity[near] = self._by_letters(left[near], right[near])

        listed = np.flatnonzero(self._has_variant[left] & self._has_variant[right])
        a, b = left[listed], right[listed]
        codes = np.minimum(a, b) * len(self.words) + np.maximum(a, b)
        known = self._variants.take(np.searchsorted(self._variants, codes), mode="clip")
        variants = listed[known == codes]
        likeness[variants] = np.maximum(likeness[variants], Likeness.VARIANT)
        return likeness, similarity

    def _may_be_alike(self, left: Ints, right: Ints) -> Flags:
        same_start = self.first_letter[left] == self.first_letter[right]
        same_end = self._last_letters[left] == self._last_letters[right]
        spelled = self._is_spelled[left] & self._is_spelled[right]
        return (same_start | same_end) & spelled & (left != right)

    def _by_letters(self, left: Ints, right: Ints) -> tuple[Ints, Floats]:
        a, b = self.latin[left], self.latin[right]
        shorter = np.minimum(self.length[left], self.length[right])
        longer = np.maximum(self.length[left], self.length[right])
        stem = compare(Prefix.similarity, a, b)
        similarity = compare(OSA.normalized_similarity, a, b)
        particle = self.is_particle[left] | self.is_particle[right]
        by_an_umlaut = (self._plain[left] == self._plain[right]) & (shorter < longer)
        # Where words inflect, the last letters of a stem often change with its ending.
        by_a_case = self._inflected & (stem >= _SHARED_STEM) & (longer - stem <= _CHANGED_LETTERS)
        tests = {
            Likeness.VARIANT: by_an_umlaut | by_a_case,
            Likeness.PLURAL: self._singular[left] == self._singular[right],
            Likeness.SPELLING: (similarity >= 0.7) & ((stem < shorter) | (longer - stem < 2)),
            Likeness.SHORTENED: (stem == shorter) & (shorter > 1) & ~particle,
            Likeness.ENDING: (stem >= 4) & (2 * stem >= longer),
            Likeness.INITIAL: (stem == 1) & (shorter == 1) & ~particle,
        }
        return np.select(list(tests.values()), list(tests), Likeness.NONE), similarity


def _is_han(word: str) -> bool:
    return _FIRST_HAN <= word[0] <= _LAST_HAN


def _latin(word: str) -> str:
    return word if word.isascii() else anyascii(word).lower().replace("'", "") or word
