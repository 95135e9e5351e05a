"""Okapi BM25, with Lucene's inverse document frequency."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import mmh3
import numpy as np
from numpy.typing import NDArray

from sameas.graph.enrichment import Passage
from sameas.search.terms import terms

K1 = 1.2
B = 0.75

Scores = NDArray[np.float64]
Numbers = NDArray[np.integer[Any]]


def passage_terms(passage: Passage) -> Counter[str]:
    """The header adds the terms that the text lacks. Counting a name twice ranked worse."""
    return Counter(terms(passage.titled)) | Counter(dict.fromkeys(terms(passage.header), 1))


def term_number(term: str) -> int:
    """A term's index in a sparse vector: its 32-bit MurmurHash3, the same in every corpus."""
    return mmh3.hash(term, signed=False)


def idf(frequencies: Numbers, texts: Numbers | int) -> Scores:
    return np.log1p((texts - frequencies + 0.5) / (frequencies + 0.5))


def weights(idf: Scores, counts: Numbers, lengths: Numbers, average: Scores | float) -> Scores:
    return idf * counts * (K1 + 1) / (counts + K1 * (1 - B + B * lengths / average))


class Bm25:
    """The index of a list of texts as an export has it. `vocabulary` gives places in `idf`."""

    def __init__(self, bags: Iterable[Counter[str]]) -> None:
        self.bags = list(bags)
        self.lengths = [bag.total() for bag in self.bags]
        self.average_length = sum(self.lengths) / max(len(self.bags), 1)
        self.postings: defaultdict[str, list[int]] = defaultdict(list)
        for number, bag in enumerate(self.bags):
            for term in bag:
                self.postings[term].append(number)
        self.vocabulary = {term: number for number, term in enumerate(sorted(self.postings))}
        self.idf = idf(np.array([len(self.postings[t]) for t in self.vocabulary]), len(self.bags))
