"""The terms that a form is found by (its blocking keys), as integers."""

from collections.abc import Iterable, Iterator
from enum import IntEnum

import numpy as np

from sameas.core.hashing import hash63
from sameas.matching.names.acronyms import initials
from sameas.matching.names.arrays import Column, Ints, as_pairs, ints, spread
from sameas.matching.names.forms import Forms

TERM_BITS = 49
_KINDS = 8
_GRAM = 4
_PAIRED_WORDS = 4
_LONGEST_INITIALS = 12
_FORMS_AT_ONCE = 100_000


class TermKind(IntEnum):
    """A term's last three bits. An acronym and the initials that spell it differ in the last."""

    ACRONYM = 0
    INITIALS = 1
    WORD = 2
    GRAM = 3
    PAIR = 4


MOST_HOLDERS = ints([12, 12, 1500, 150, 150])
"""By kind: a term that more forms hold finds none of them. Pairs of words make up for that.

A whole word may be commoner than a part, as a form has few, and one may be all that two share.
"""


def kinds_of(terms: Ints) -> Ints:
    return terms % _KINDS


def word_terms(words: Iterable[str], tenant: str) -> Ints:
    """Every form holds the empty word, which so counts them."""
    return _as_terms(TermKind.WORD, ints(map(hash63, words)), tenant)


def terms_of(forms: Forms, rows: Ints) -> tuple[Column, Ints]:
    """The terms of these forms, end to end, after which of `rows` holds each."""
    starts = range(0, len(rows) or 1, _FORMS_AT_ONCE)
    parts = (part for at in starts for part in _terms(forms, rows[at : at + _FORMS_AT_ONCE], at))
    owners, terms = map(np.concatenate, zip(*parts, strict=True))
    return owners, terms


def _terms(forms: Forms, rows: Ints, first: int) -> Iterator[tuple[Column, Ints]]:
    """Those of each kind, with their holders counted from `first`."""
    owner, _, words = forms.words_of(rows)
    distinct, words = np.unique(words, return_inverse=True)
    whole = ints(map(hash63, forms.vocabulary.words[distinct]))[words]
    found = [
        (TermKind.WORD, np.arange(len(rows)), np.full(len(rows), hash63(""))),
        (TermKind.WORD, owner, whole),
        (TermKind.GRAM, *_grams(forms, distinct, owner, words)),
        (TermKind.PAIR, *_word_pairs(forms, rows)),
        (TermKind.ACRONYM, *_hashed(_acronyms(forms, rows))),
        (TermKind.INITIALS, *_hashed(_initials(forms, rows))),
    ]
    for kind, owners, codes in found:
        yield (owners + first).astype(np.int32), _as_terms(kind, codes, forms.tenant)


def _as_terms(kind: TermKind, codes: Ints, tenant: str) -> Ints:
    """Multiply-shift hashing, which spreads any codes evenly."""
    mixed = (codes ^ hash63(tenant)).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> np.uint64(64 - TERM_BITS)).view(np.int64) & -_KINDS | int(kind)


def _grams(forms: Forms, distinct: Ints, owner: Ints, words: Ints) -> tuple[Ints, Ints]:
    """The runs of letters in words. Numbers have none: near numbers are not alike."""
    vocabulary = forms.vocabulary
    plain: list[str] = vocabulary.plain[distinct].tolist()
    length, padded = ints(map(len, plain)), " ".join(["", *plain, ""]).encode("ascii", "replace")
    letters = np.frombuffer(padded, np.uint8).astype(np.int64)
    runs = sum((np.roll(letters, -at) << 8 * at for at in range(_GRAM)), np.zeros_like(letters))
    count = np.where(vocabulary.is_number[distinct], 0, np.maximum(length + 3 - _GRAM, 0))
    at, place = spread(count[words])
    return owner[at], runs[(np.cumsum(length + 1) - length - 1)[words[at]] + place]


def _word_pairs(forms: Forms, rows: Ints) -> tuple[Ints, Ints]:
    """Pairs of words, and a word with another's initial, which finds "J. Roe"."""
    vocabulary, core_size = forms.vocabulary, forms.core_size[rows]
    size = np.minimum(core_size, _PAIRED_WORDS)
    owner, cell = spread(size * size)
    one, other = np.divmod(cell, size[owner])
    # A long name's last word stands in for those past the limit.
    places = [np.where(p == size[owner] - 1, core_size[owner] - 1, p) for p in (one, other)]
    a, b = (forms.words[forms.start[rows][owner] + place] for place in places)
    stem = np.zeros(len(vocabulary.words), np.int64)
    stem[a] = 1
    stem[stem > 0] = ints(hash63(word[:6]) for word in vocabulary.latin[stem > 0])
    with_initial = (one != other) & ~vocabulary.is_letter[a] & (size[owner] < _PAIRED_WORDS)
    with_word = (one < other) & ~vocabulary.is_letter[a] & ~vocabulary.is_letter[b]
    codes = (stem[a] + vocabulary.first_letter[b])[with_initial], (stem[a] + stem[b])[with_word]
    return np.concatenate([owner[with_initial], owner[with_word]]), np.concatenate(codes)


def _acronyms(forms: Forms, rows: Ints) -> Iterator[tuple[int, Iterable[str]]]:
    for at in map(int, np.flatnonzero(forms.is_acronym[rows])):
        yield at, _with_one_less(forms.cores[int(rows[at])], shortest=4)


def _initials(forms: Forms, rows: Ints) -> Iterator[tuple[int, Iterable[str]]]:
    may_expand = (forms.core_size[rows] > 1) & ~forms.is_person[rows]
    for at, row in as_pairs(np.flatnonzero(may_expand), rows[may_expand]):
        chief, every = initials(forms.cores[row].split())
        yield at, (every, *_with_one_less(chief, shortest=3))


def _with_one_less(letters: str, shortest: int) -> list[str]:
    may_lose = len(letters) if shortest < len(letters) <= _LONGEST_INITIALS else 0
    return [letters, *(letters[:at] + letters[at + 1 :] for at in range(may_lose))]


def _hashed(texts: Iterable[tuple[int, Iterable[str]]]) -> tuple[Ints, Ints]:
    found = ints(value for at, its in texts for text in set(its) for value in (at, hash63(text)))
    return found[::2], found[1::2]
