"""Texts as TF-IDF vectors."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count

import numpy as np
from scipy.sparse import csr_matrix

from sameas.matching.records.arrays import Floats, Pairs

# Frequencies count as if the table had this many more rows. In a table of three, the words
# that two rows share would otherwise be the commonest, and weigh least.
_UNSEEN_ROWS = 100
_CELLS_AT_ONCE = 4_000_000


def grams(text: str) -> list[str]:
    """Runs of three and four characters, across the gaps between words."""
    run = f" {text.replace(' ', '')} " if text else ""
    return [run[at : at + n] for n in (3, 4) for at in range(len(run) - n + 1)]


def word_grams(text: str) -> list[str]:
    """Runs of three characters within each word, so the order of words does not matter."""
    run = f" {text} "
    return [run[at : at + 3] for at in range(len(text)) if run[at + 1] != " "]


def vectorise(texts: Sequence[str], terms: Callable[[str], Iterable[str]]) -> csr_matrix:
    """One unit vector for each text, in which rare terms weigh most."""
    vocabulary: defaultdict[str, int] = defaultdict(count().__next__)
    rows = [sorted({vocabulary[term] for term in terms(text)}) for text in texts]
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.array([term for row in rows for term in row], dtype=np.int32)
    rarity = np.log((len(texts) + _UNSEEN_ROWS) / np.bincount(columns))
    return unit(csr_matrix((rarity[columns], columns, starts), (len(texts), len(vocabulary) + 1)))


def unit(vectors: csr_matrix) -> csr_matrix:
    lengths = np.sqrt(np.ravel(vectors.multiply(vectors).sum(axis=1)))
    scaled = vectors.data / np.repeat(lengths, np.diff(vectors.indptr))
    return csr_matrix((scaled, vectors.indices, vectors.indptr), vectors.shape)


def cosines(vectors: csr_matrix, pairs: Pairs) -> Floats:
    found = np.zeros(len(pairs.left))
    step = _CELLS_AT_ONCE * vectors.shape[0] // (vectors.nnz + vectors.shape[0])
    for start in range(0, len(found), step):
        left, right = (vectors[side[start : start + step]] for side in pairs)
        found[start : start + step] = np.ravel(left.multiply(right).sum(axis=1))
    return found
