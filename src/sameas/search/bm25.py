"""Okapi BM25, with Lucene's inverse document frequency."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sameas.graph.enrichment import Passage
from sameas.search.terms import terms

K1 = 1.2
B = 0.75

Scores = NDArray[np.float64]
"""One number for each passage."""


class TermCounts(Struct, frozen=True):
    """How often each passage has each term, as sparse rows of little-endian 32-bit integers."""

    vocabulary: list[str]
    rows: bytes
    terms: bytes
    counts: bytes


def passage_terms(passage: Passage) -> Counter[str]:
    """The header adds the terms that the text lacks. Counting a name twice ranked worse."""
    return Counter(terms(passage.titled)) | Counter(dict.fromkeys(terms(passage.header), 1))


def count_terms(bags: Sequence[Counter[str]]) -> TermCounts:
    vocabulary = sorted({term for bag in bags for term in bag})
    numbers = {term: number for number, term in enumerate(vocabulary)}
    return TermCounts(
        vocabulary,
        np.cumsum([0, *map(len, bags)], dtype="<i4").tobytes(),
        np.fromiter(map(numbers.__getitem__, chain.from_iterable(bags)), "<i4").tobytes(),
        np.fromiter(chain.from_iterable(bag.values() for bag in bags), "<i4").tobytes(),
    )


class Bm25:
    """`postings` and `weights` have a row for each term, and a column for each passage."""

    def __init__(self, counted: TermCounts) -> None:
        rows, columns, counts = (
            np.frombuffer(part, "<i4") for part in (counted.rows, counted.terms, counted.counts)
        )
        self.vocabulary = counted.vocabulary
        self._numbers = {term: number for number, term in enumerate(self.vocabulary)}
        passages = len(rows) - 1
        shape = passages, len(self.vocabulary)
        self.postings = csr_array((counts, columns, rows), shape=shape).T.tocsr()
        self.lengths: NDArray[np.int64] = self.postings.sum(axis=0)
        self.average_length = int(self.lengths.sum()) / max(passages, 1)
        self.frequencies = np.diff(self.postings.indptr)
        self.idf = np.log1p((passages - self.frequencies + 0.5) / (self.frequencies + 0.5))

        counts, columns = self.postings.data, self.postings.indices
        damping = K1 * (1 - B + B * self.lengths[columns] / (self.average_length or 1))
        weights = np.repeat(self.idf, self.frequencies) * counts * (K1 + 1) / (counts + damping)
        by_term = weights, columns, self.postings.indptr
        self.weights = csr_array(by_term, shape=(len(self.vocabulary), passages))

    def scores(self, query_terms: Iterable[str]) -> Scores:
        """The sum of each passage's weights for the distinct terms."""
        return np.asarray(self.weights[self._rows(query_terms)].sum(axis=0), np.float64)

    def matches(self, query_terms: Iterable[str]) -> NDArray[np.intp]:
        """How many of the distinct terms each passage has."""
        postings = self.postings[self._rows(query_terms)]
        return np.bincount(postings.indices, minlength=len(self.lengths))

    def _rows(self, query_terms: Iterable[str]) -> list[int]:
        return sorted({self._numbers[term] for term in query_terms if term in self._numbers})
