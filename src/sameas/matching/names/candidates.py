"""Which forms are worth comparing. The work for each form is bounded, so never all pairs."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, csr_matrix, hstack  # pyright: ignore[reportUnknownVariableType]
from sparse_dot_topn import sp_matmul_topn  # pyright: ignore

from sameas.matching.names.acronyms import initials
from sameas.matching.names.arrays import Column, Ints, ints, numbered, spread
from sameas.matching.names.forms import Forms
from sameas.matching.names.usage import Usage

_NEAREST = 12
_LEAST_COSINE = 0.2
_COMMON = 150
"""A term that more forms hold than this finds none of them. Pairs of words make up for that."""
_COMMON_WORD = 1500
"""A whole word may be commoner, as a form has few of them, and one may be all that two share."""
_GRAM = 4
_GRAM_WEIGHT = 0.5
_PAIRED_WORDS = 4
_MOST_EXPANSIONS = 12


class Candidates:
    """Each form's candidates depend on the corpus alone, never on what else is asked."""

    def __init__(self, forms: Forms, usage: Usage) -> None:
        self._forms = forms
        self._terms = csr_matrix(_weighted_terms(forms))
        self._holders = csr_matrix(self._terms.T)
        acronyms = _acronym_pairs(forms)
        self._listed = csr_array(acronyms + acronyms.T + usage.candidates())

    def of(self, rows: Ints) -> tuple[Ints, Ints]:
        found = self._listed[rows]
        if self._terms.nnz:
            found = found + sp_matmul_topn(
                self._terms[rows], self._holders, top_n=_NEAREST + 1, threshold=_LEAST_COSINE
            )
        at, others = found.nonzero()
        left, right = rows[at], others.astype(np.int64)
        keep = (left != right) & self._forms.types_agree(left, right)
        return left[keep], right[keep]


def _weighted_terms(forms: Forms) -> csr_array:
    """TF-IDF rows of unit length, less the terms that no two forms share.

    Terms that are too common do not count toward the length either. If they did, a form would be
    less like its own variants the larger the corpus.
    """
    owner, _, words = forms.words_of(np.arange(len(forms)))
    by_word = _matrix(owner, words, len(forms), len(forms.vocabulary.words))
    blocks = [
        (by_word, 1.0, _COMMON_WORD),
        (csr_array(by_word @ _grams(forms)), _GRAM_WEIGHT, _COMMON),
        (_word_pairs(forms), _GRAM_WEIGHT, _COMMON),
    ]
    squares = np.zeros(len(forms))
    for block, weight, most_holders in blocks:
        holders = np.bincount(block.indices, minlength=block.shape[1])
        rarity = weight * np.log1p(max(len(forms), _COMMON) / np.maximum(holders, 1))
        rarity[holders > most_holders] = 0
        block.data = (rarity**2).astype(np.float32)[block.indices]
        squares += block.sum(axis=1)
        block.data = (rarity * (holders > 1)).astype(np.float32)[block.indices]
        block.eliminate_zeros()
    terms = csr_array(hstack([block for block, _, _ in blocks], format="csr"))
    terms.data /= np.repeat(np.sqrt(squares), np.diff(terms.indptr)).astype(np.float32)
    terms.sort_indices()
    return terms


def _grams(forms: Forms) -> csr_array:
    """Words by the runs of letters in them. Numbers have none: near numbers are not alike."""
    vocabulary = forms.vocabulary
    padded = " ".join(["", *vocabulary.latin.tolist(), ""]).encode("ascii", "replace")
    letters = np.frombuffer(padded, np.uint8).astype(np.int64)
    count = np.where(vocabulary.is_number, 0, np.maximum(vocabulary.length + 3 - _GRAM, 0))
    word, place = spread(count)
    start = (np.cumsum(vocabulary.length + 1) - vocabulary.length - 1)[word] + place
    codes = sum((letters[start + at] << 8 * at for at in range(_GRAM)), np.zeros_like(start))
    return _matrix(word, np.unique(codes, return_inverse=True)[1], len(vocabulary.words))


def _word_pairs(forms: Forms) -> csr_array:
    """Forms by pairs of words, and by a word with another's initial, which finds "J. Roe"."""
    vocabulary = forms.vocabulary
    size = np.minimum(forms.core_size, _PAIRED_WORDS)
    owner, cell = spread(size * size)
    one, other = np.divmod(cell, size[owner])
    # A long name's last word stands in for those past the limit.
    places = [np.where(p == size[owner] - 1, forms.core_size[owner] - 1, p) for p in (one, other)]
    a, b = (forms.words[forms.start[owner] + place] for place in places)
    stem = numbered(word[:6] for word in vocabulary.latin)
    width = len(stem) + 1
    with_initial = (one != other) & ~vocabulary.is_letter[a] & (size[owner] < _PAIRED_WORDS)
    with_word = (one < other) & ~vocabulary.is_letter[a] & ~vocabulary.is_letter[b]
    codes = np.concatenate(
        [
            -(stem[a] * 256 + vocabulary.first_letter[b] % 256)[with_initial],
            (np.minimum(stem[a], stem[b]) * width + np.maximum(stem[a], stem[b]))[with_word],
        ]
    )
    owners = np.concatenate([owner[with_initial], owner[with_word]])
    return _matrix(owners, np.unique(codes, return_inverse=True)[1], len(forms))


def _acronym_pairs(forms: Forms) -> csr_array:
    """Acronyms by the forms whose initials they are, give or take a letter."""
    acronyms: defaultdict[str, list[int]] = defaultdict(list)
    for row in np.flatnonzero(forms.is_acronym).tolist():
        for letters in dict.fromkeys(_with_one_less(forms.cores[row], shortest=4)):
            acronyms[letters].append(row)
    expansions: defaultdict[str, list[int]] = defaultdict(list)
    may_expand = (forms.core_size > 1) & ~forms.is_person & bool(acronyms)
    for row in np.flatnonzero(may_expand).tolist():
        chief, every = initials(forms.cores[row].split())
        for letters in acronyms.keys() & {every, *_with_one_less(chief, shortest=3)}:
            expansions[letters].append(row)
    pairs = ints(
        row
        for letters, rows in expansions.items()
        if max(len(rows), len(acronyms[letters])) <= _MOST_EXPANSIONS
        for acronym in acronyms[letters]
        for expansion in rows
        for row in (acronym, expansion)
    )
    return _matrix(pairs[::2], pairs[1::2], len(forms), len(forms))


def _with_one_less(letters: str, shortest: int) -> Iterator[str]:
    yield letters
    if shortest < len(letters) <= _MOST_EXPANSIONS:
        yield from (letters[:at] + letters[at + 1 :] for at in range(len(letters)))


def _matrix(rows: Column, columns: Column, height: int, width: int | None = None) -> csr_array:
    shape = height, int(columns.max(initial=0)) + 1 if width is None else width
    cells = rows.astype(np.int32), columns.astype(np.int32)
    return csr_array((np.ones(len(rows), np.float32), cells), shape=shape)
