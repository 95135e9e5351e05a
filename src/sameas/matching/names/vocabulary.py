"""The words of a corpus's names, and how any two of them are related."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from itertools import product, repeat

import numpy as np
from anyascii import anyascii
from rapidfuzz.distance import OSA, Prefix

from sameas.core.hashing import hash63
from sameas.matching.names.arrays import (
    Flags,
    Floats,
    Ints,
    Numbering,
    code_points,
    compare,
    flags,
    ints,
    texts,
)
from sameas.matching.names.given_names import nicknames_of
from sameas.matching.names.nouns import singular
from sameas.matching.names.romanisation import without_umlauts
from sameas.matching.names.weights import Lexicon
from sameas.matching.names.wordlists import PARTICLES

_SHARED_STEM = 4
_CHANGED_LETTERS = 2
_FIRST_HAN, _LAST_HAN = 0x3400, 0x9FFF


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
        self.hashes = ints(map(hash63, words))
        latin = [word if word.isascii() else _latin(word) for word in words]
        self.latin = texts(latin)
        self.plain = texts(map(without_umlauts, latin))
        """The same, with one letter for what may be an umlaut, as forms spell those out."""
        self.plain_length = np.fromiter(map(len, self.plain), np.int32)
        self.length = np.fromiter(map(len, latin), np.int32)
        letters, ends = code_points("".join(latin)), np.cumsum(self.length)
        self.first_letter, self.last_letter = letters[ends - self.length], letters[ends - 1]
        self._last_letters = sum(
            (letters.take(ends - back, mode="clip") * (self.length >= back)).astype(np.int64)
            << 21 * (back - 1)
            for back in (1, 2, 3)
        ) + np.zeros(len(words), np.int64)
        initials = [word[0] for word in words]
        self.initial = code_points("".join(initials))
        """As it is written, where `first_letter` is in Latin script."""
        self.has_initial = ~flags(map(PARTICLES.__contains__, words))
        """Whether its initial is expected in an acronym."""
        self.is_number = flags(map(str.isdigit, initials))
        self.is_particle = ~self.has_initial & (ints(map(len, words)) > 1)
        self.is_letter = (self.length == 1) & ~self.is_number
        self._plain = Numbering().of(self.plain)
        self._singular = Numbering().of(map(singular, words))
        # Signs that sound alike, and numbers that look alike, are not alike.
        is_han = (self.initial >= _FIRST_HAN) & (self.initial <= _LAST_HAN)
        self._is_spelled = ~self.is_number & ~is_han

        known = lexicon.commonness
        entries = [word if word in known else without_umlauts(word) for word in words]
        self.commonness = np.fromiter(map(known.get, entries, repeat(0)), np.float32)
        self.idleness = np.fromiter(map(lexicon.idleness.get, entries, repeat(0)), np.float32)
        nicknames = [
            (word, it) for word in filter(nicknames_of, words) for it in nicknames_of(word)
        ]
        variants = (*lexicon.variants, *nicknames)
        self._has_variant = flags(
            map({word for its in variants for word in its}.__contains__, entries)
        )
        rows: defaultdict[str, list[int]] = defaultdict(list)
        for row in np.flatnonzero(self._has_variant).tolist():
            rows[entries[row]].append(row)
        pairs = ((a, b) for a, b in variants if a in rows and b in rows)
        listed = [pair for a, b in pairs for pair in product(rows[a], rows[b])]
        self._variants = np.sort(ints([-1, *(min(p) * len(words) + max(p) for p in listed)]))

    def relate(self, left: Ints, right: Ints) -> tuple[Ints, Floats]:
        """The likeness of each pair of words, and the share of letters that needs no edit."""
        likeness = (left == right) * np.int8(Likeness.EQUAL)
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
        a, b = self.latin[left].tolist(), self.latin[right].tolist()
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


def _latin(word: str) -> str:
    return anyascii(word).lower().replace("'", "") or word
