"""The terms that a form is found by (its blocking keys), as integers.

A term is a hash, then its kind, then the class of its holder's type. So names of other types
neither make a term common nor take a candidate's place.
"""

from enum import IntEnum

import numpy as np

from sameas.core.hashing import hash63
from sameas.matching.names.arrays import Column, Ints, code_points, ints, spread
from sameas.matching.names.forms import Forms

TERM_BITS = 49
TYPE_CLASSES = 32
"""Types are hashed into these. The first is for names without one."""
_KINDS = 8
_GRAM = 4
_PAIR_REACH = 3
_PAIR_STEM, _STEM_BY_INITIAL = 4, 6
_MOST_WORDS_FOR_INITIALS = 3
_LONGEST_INITIALS = 12
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class TermKind(IntEnum):
    ACRONYM = 0
    INITIALS = 1
    WORD = 2
    GRAM = 3
    PAIR = 4


MOST_HOLDERS = ints([12, 12, 1000, 400, 1000])
"""By kind: a term that more forms hold finds none of them. Pairs of words make up for that.

Whole words may be commoner than parts, as a form has few, and one may be all that two share.
"""


def kinds_of(terms: Ints) -> Ints:
    return terms // TYPE_CLASSES % _KINDS


def of_any_type(terms: Ints) -> Ints:
    return terms & -TYPE_CLASSES


def counterparts(terms: Ints) -> Ints:
    """For an acronym, the initials that spell it, and the other way round."""
    return terms ^ TYPE_CLASSES


def word_terms(hashes: Ints, tenant: str) -> Ints:
    """Of any type. Every form holds the empty word, which so counts them."""
    return _as_terms(TermKind.WORD, hashes, tenant)


def terms_of(forms: Forms, rows: Ints) -> tuple[Ints, Ints]:
    """The terms of these forms, end to end, after which of `rows` holds each."""
    owner, place, words = forms.words_of(rows)
    spelling = _Spellings(forms, words)
    in_core = place < forms.core_size[rows][owner]
    found = [
        (TermKind.WORD, np.arange(len(rows)), np.full(len(rows), hash63(""))),
        (TermKind.WORD, owner, forms.vocabulary.hashes[words]),
        (TermKind.GRAM, *spelling.grams(owner, words)),
        (TermKind.PAIR, *_word_pairs(spelling, owner[in_core], words[in_core])),
        (TermKind.PAIR, *_words_with_initials(spelling, rows)),
        (TermKind.ACRONYM, *_acronyms(forms, rows)),
        (TermKind.INITIALS, *_initials(forms, rows, particles=False)),
        (TermKind.INITIALS, *_initials(forms, rows, particles=True)),
    ]
    owners = np.concatenate([its for _, its, _ in found])
    terms = np.concatenate([_as_terms(kind, codes, forms.tenant) for kind, _, codes in found])
    classes = ints(1 + hash63(type) % (TYPE_CLASSES - 1) if type else 0 for type in forms.types)
    return owners, terms | classes[forms.type[rows]][owners]


def _as_terms(kind: TermKind, codes: Ints, tenant: str) -> Ints:
    """Multiply-shift hashing, which spreads any codes evenly."""
    mixed = (codes ^ hash63(tenant)).view(np.uint64) * _GOLDEN >> np.uint64(64 - TERM_BITS)
    return mixed.view(np.int64) & -(_KINDS * TYPE_CLASSES) | kind * TYPE_CLASSES


class _Spellings:
    """Some words in plain Latin letters, with a space on either side of each."""

    def __init__(self, forms: Forms, words: Ints) -> None:
        self.forms, self._vocabulary = forms, forms.vocabulary
        used = np.flatnonzero(np.bincount(words))
        padded = " ".join(["", *self._vocabulary.plain[used].tolist(), " " * 8])
        text = padded.encode("ascii", "replace")
        self._eights: Ints = np.ndarray(len(text) - 7, "<i8", text, strides=1).copy()
        """The eight letters from each place on, as a number."""
        self._start = np.zeros(len(self._vocabulary.words), np.int64)
        sizes = self._vocabulary.plain_length[used] + 1
        self._start[used] = np.cumsum(sizes) - sizes

    def grams(self, owner: Ints, words: Ints) -> tuple[Ints, Ints]:
        """The runs of letters in words. Numbers have none: near numbers are not alike."""
        count = np.maximum(self._vocabulary.plain_length[words] + 3 - _GRAM, 0)
        at, place = spread(np.where(self._vocabulary.is_number[words], 0, count))
        return owner[at], self._eights[self._start[words][at] + place] & (1 << 8 * _GRAM) - 1

    def stems(self, words: Ints, letters: int) -> Ints:
        """A hash of each word's first letters, so that sums of two seldom collide."""
        size = np.minimum(self._vocabulary.plain_length[words], letters).astype(np.int64)
        mixed = (self._eights[self._start[words] + 1] & (1 << 8 * size) - 1).view(
            np.uint64
        ) * _GOLDEN
        return (mixed ^ mixed >> np.uint64(29)).view(np.int64)


def _word_pairs(spelling: _Spellings, owner: Ints, words: Ints) -> tuple[Ints, Ints]:
    """The starts of two words that stand near each other, in either order."""
    vocabulary = spelling.forms.vocabulary
    telling = ~(vocabulary.is_particle[words] | vocabulary.is_letter[words])
    owner, stems = owner[telling], spelling.stems(words[telling], _PAIR_STEM)
    last = np.searchsorted(owner, owner, "right") - 1
    one, gap = spread(np.minimum(last - np.arange(len(owner)), _PAIR_REACH))
    return owner[one], stems[one] + stems[one + gap + 1]


def _words_with_initials(spelling: _Spellings, rows: Ints) -> tuple[Ints, Ints]:
    """Each word of a short name with another's initial, which finds "J. Roe"."""
    forms, vocabulary = spelling.forms, spelling.forms.vocabulary
    size = np.where(forms.core_size[rows] <= _MOST_WORDS_FOR_INITIALS, forms.core_size[rows], 0)
    owner, cell = spread(size * size)
    one, other = np.divmod(cell, size[owner])
    a, b = (forms.words[forms.start[rows][owner] + place] for place in (one, other))
    kept = (one != other) & ~vocabulary.is_letter[a]
    return owner[kept], spelling.stems(a[kept], _STEM_BY_INITIAL) + vocabulary.first_letter[b[kept]]


def _acronyms(forms: Forms, rows: Ints) -> tuple[Ints, Ints]:
    at = np.flatnonzero(forms.is_acronym[rows])
    words: list[str] = forms.vocabulary.words[forms.words[forms.start[rows[at]]]].tolist()
    owner = np.repeat(at, ints(map(len, words)))
    return _with_one_less(owner, code_points("".join(words)), shortest=4)


def _initials(forms: Forms, rows: Ints, *, particles: bool) -> tuple[Ints, Ints]:
    """Those of every word, or else those of the words that matter, give or take one."""
    size = forms.core_size[rows]
    owner, place = spread(np.where((size > 1) & ~forms.is_person[rows], size, 0))
    words = forms.words[forms.start[rows][owner] + place]
    kept = particles | forms.vocabulary.has_initial[words]
    letters = forms.vocabulary.initial[words[kept]]
    return _with_one_less(owner[kept], letters, _LONGEST_INITIALS if particles else 3)


def _with_one_less(owner: Ints, letters: Column, shortest: int) -> tuple[Ints, Ints]:
    """A polynomial hash of each owner's letters, and of those less any one if they are enough."""
    owners, sizes = np.unique(owner, return_counts=True)
    which, place = spread(sizes)
    powers = np.cumprod(np.full(sizes.max(initial=0) + 1, _GOLDEN))
    ends, at = np.cumsum(sizes), np.arange(len(owner))
    # Running sums with each letter in its place, and one place earlier. They wrap around.
    here, earlier = (
        np.cumsum(np.append(np.uint64(0), letters.astype(np.uint64) * powers[place + shift]))
        for shift in (1, 0)
    )
    whole = here[ends] - here[ends - sizes]
    at = at[((sizes > shortest) & (sizes <= _LONGEST_INITIALS))[which]]
    less = here[at] - here[at - place[at]] + earlier[ends[which[at]]] - earlier[at + 1]
    return np.append(owners, owner[at]), np.append(whole, less).view(np.int64)
