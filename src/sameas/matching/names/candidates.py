"""Blocking: which forms are worth comparing. Each form has a bounded number, so never all pairs.

A form's candidates depend on the holders of its own terms alone, never on what else is asked.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, vstack  # pyright: ignore[reportUnknownVariableType]

from sameas.core.partitions import map_partitions
from sameas.matching.names.arrays import Column, Ints, batches, ints, narrowed
from sameas.matching.names.descriptions import SIZE_SHIFT
from sameas.matching.names.form_usage import telling_acronyms
from sameas.matching.names.forms import Forms
from sameas.matching.names.index import NameIndex
from sameas.matching.names.postings import Postings
from sameas.matching.names.terms import MOST_HOLDERS, TermKind, counterparts, kinds_of
from sameas.matching.sparse_search import partitions, top_of_rows
from sameas.matching.usage import Topic, Usage

_FEWEST_NEAREST, _MOST_NEAREST = 8, 200
_SIZE_FOR_EACH = 3
"""Between those, a form has a candidate for every so much of its size: a long name varies more."""
_WIDEST = 9
"""It has this many times more again if all its terms are too common to search."""
_LEAST_COSINE = 0.2
_RAREST = 20
"""A term's inverse document frequency is this, less the number of bits in its count of holders."""
_WEIGHTS = ints([0, 0, 2, 1, 2])
"""By kind of term."""
_TERMS_AT_ONCE = 1 << 18

_Pairs = tuple[Column, Column]


def find_candidates(index: NameIndex, usage: Usage, rows: Ints) -> csr_array:
    """Load the candidates of these ascending rows, and mark them in each one's new row."""
    asked = index.terms_of(rows)
    linked = ints(index.id_of(it) for pair in _linked(index, usage, rows) for it in pair)
    letters = np.flatnonzero(kinds_of(asked.terms) <= TermKind.INITIALS)
    known = index.postings(asked.terms, counterparts(asked.terms[letters]))
    parts = partitions(len(rows), len(known.forms))
    found = map_partitions(_Nearest(asked, known).search, parts, share=0.2)
    abbreviated = _abbreviated(asked, letters, known)
    is_found = np.zeros(len(known.forms), np.bool_)
    for _, others in (*found, abbreviated):
        is_found[others] = True
    index.load(map(int, np.append(known.forms[is_found], linked[1::2])))

    forms = index.forms
    ours, theirs = forms.rows_of(asked.forms), forms.rows_of(known.forms)
    left = np.append(ours[abbreviated[0]], forms.rows_of(linked[::2]))
    right = np.append(theirs[abbreviated[1]], forms.rows_of(linked[1::2]))
    left, right = _comparable(forms, left, right)
    further = csr_array(
        (np.ones(len(left), np.bool_), (left, right)), shape=(len(forms), len(forms))
    )
    in_order = (
        (np.repeat(ours[part], counts), theirs[others])
        for part, (counts, others) in zip(parts, _drained(found), strict=True)
    )
    return _marked(forms, in_order) + further


def _drained(found: list[_Pairs]) -> Iterator[_Pairs]:
    """The candidates are a run's largest arrays, so each is let go once it has been read."""
    while found:
        yield found.pop(0)


def _marked(forms: Forms, in_order: Iterator[_Pairs]) -> csr_array:
    """The matrix of those pairs that can be compared. They come in order of their first rows."""
    counts, columns = np.zeros(len(forms) + 1, np.int64), [np.zeros(0, np.int32)]
    for left, right in (_comparable(forms, *pairs) for pairs in in_order):
        np.add.at(counts, left + 1, 1)
        columns.append(right)
    marks, starts = np.ones(counts.sum(), np.bool_), narrowed(np.cumsum(counts))
    matrix = csr_array((marks, np.concatenate(columns), starts), shape=(len(forms), len(forms)))
    matrix.sort_indices()
    return matrix


class _Nearest:
    """By the cosine of TF-IDF vectors, with a holder's length estimated from its size.

    Terms that are too common do not count toward the length either. If they did, a form would be
    less like its own variants the larger the corpus. But what it shares through them goes unseen,
    so the more of them it has, the less its ranking is trusted and the wider it searches.
    """

    def __init__(self, asked: Postings, known: Postings) -> None:
        self._asked, self._ids = asked.forms, known.forms
        self._terms = csr_array(asked.by_term().T)
        weighed = [_weighed(terms, known) for terms in batches(asked.terms, _TERMS_AT_ONCE)]
        self._weights = np.concatenate([np.zeros(0, np.float32), *(it for it, _ in weighed)])
        self._is_common = (self._weights == 0) & (kinds_of(asked.terms) > TermKind.INITIALS)
        self._finds = csr_array(vstack([it for _, it in weighed], "csr") if weighed else (0, 0))
        self._holders = known.by_term(np.float32)
        self._shortness = (1 / np.sqrt(known.forms >> SIZE_SHIFT)).astype(np.float32)

    def search(self, part: slice) -> _Pairs:
        """How many each of the asked forms has, and their places among the known, end to end."""
        terms, sizes = self._terms[part], self._asked[part] >> SIZE_SHIFT
        finds = self._finds[terms.indices]
        cells = finds.data, finds.indices, finds.indptr[terms.indptr]
        # Whole numbers add up to the same in any order.
        found = csr_array(csr_array(cells, shape=(len(sizes), finds.shape[1])) @ self._holders)
        np.multiply(found.data, self._shortness.take(found.indices), out=found.data)
        common = np.add.reduceat(self._is_common[terms.indices], terms.indptr[:-1], dtype=np.int64)
        unseen = (common / np.diff(terms.indptr)) ** 2
        floors = _LEAST_COSINE * (1 - unseen) ** 2 * (terms @ self._weights) / np.sqrt(sizes)
        wanted = sizes / _SIZE_FOR_EACH * (1 + _WIDEST * unseen)
        most = np.clip(wanted, _FEWEST_NEAREST, _MOST_NEAREST).astype(np.int64)
        # It finds itself too.
        at, others, _ = top_of_rows(found, floors.astype(np.float32), most + 1, self._ids)
        return np.bincount(at, minlength=len(sizes)), others


def _weighed(terms: Ints, known: Postings) -> tuple[Column, csr_array]:
    """Each term's weight, and a row that gives it to the known terms that are worth searching."""
    (at, found, counts), kinds = known.find(terms), kinds_of(terms)
    rarity = (_RAREST - np.frexp(counts)[1]) ** 2
    weights = (_WEIGHTS[kinds] * rarity * (counts <= MOST_HOLDERS[kinds])).astype(np.float32)
    shared = ((weights > 0) & (counts > 1))[at]
    return weights, _matrix(weights[at[shared]], at[shared], found[shared], len(terms), known)


def _abbreviated(asked: Postings, letters: Ints, known: Postings) -> _Pairs:
    """Acronyms and the forms whose initials they are, give or take a letter."""
    terms = asked.terms[letters]
    at, found, counts = known.find(counterparts(terms))
    few = np.maximum(counts, known.find(terms)[2])[at] <= MOST_HOLDERS[TermKind.ACRONYM]
    return (asked.by_term()[letters[at[few]]].T @ known.by_term()[found[few]]).nonzero()


def _matrix(values: Column, rows: Ints, columns: Ints, height: int, known: Postings) -> csr_array:
    places = rows.astype(np.int32), columns.astype(np.int32)
    return csr_array((values, places), shape=(height, len(known.terms)))


def _comparable(forms: Forms, left: Column, right: Column) -> _Pairs:
    kept = (right >= 0) & (left != right) & forms.types_agree(left, right)
    return left[kept].astype(np.int32), right[kept].astype(np.int32)


def _linked(index: NameIndex, usage: Usage, rows: Ints) -> Iterator[tuple[str, str]]:
    """Forms that local links tie, directly or through an acronym, or that a prefilter proposed."""
    forms: list[str] = index.forms.descriptions[rows].tolist()
    for form in filter(index.proposed.__contains__, forms):
        yield from ((form, other) for other in index.proposed[form])
    for topic in (Topic.SHORT_FOR, Topic.LONG_FOR):
        for form, uses in usage.of(topic, forms).items():
            yield from ((form, other) for other in {use.value for use in uses})
    for form, acronyms in telling_acronyms(usage, forms).items():
        yield from ((form, other) for others in acronyms.values() for other in others)
