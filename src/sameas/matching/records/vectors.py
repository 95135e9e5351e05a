"""Texts as TF-IDF vectors."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from sameas.matching.records.arrays import Floats, Indexes, IndexPairs

Terms = Callable[[str], Iterable[str]]

# Frequencies count as if the table had this many more rows. In a table of three, the words
# that two rows share would otherwise be the commonest, and weigh least.
UNSEEN_TEXTS = 100
_SHORTEST = 20
_CELLS_AT_ONCE = 500_000


def grams(text: str) -> list[str]:
    """Runs of three and four characters, across the gaps between words."""
    run = f" {text.replace(' ', '')} "
    return [run[at : at + n] for n in (3, 4) for at in range(len(run) - n + 1)]


def word_grams(text: str) -> list[str]:
    """Runs of three characters within each word, so the order of words does not matter."""
    run = f" {text} "
    return [run[at : at + 3] for at in range(len(text)) if run[at + 1] != " "]


class TfIdfVectors:
    """One unit vector for each text, in which rare terms weigh most."""

    def __init__(self, texts: Sequence[str], terms: Terms, *, favour_short: bool = False) -> None:
        """With `favour_short`, a term also weighs the more, the shorter the texts that hold it."""
        vocabulary: defaultdict[str, int] = defaultdict(count().__next__)
        columns, starts = array("i"), array("i", [0])
        for text in texts:
            columns.extend(map(vocabulary.__getitem__, terms(text)))
            starts.append(len(columns))
        shape = len(texts), len(vocabulary) + 1
        holds = csr_array((np.ones(len(columns), np.bool_), columns, starts), shape)
        holds.sum_duplicates()
        held, sizes = holds.indices, np.diff(holds.indptr)
        holders, rows = np.bincount(held), np.repeat(np.arange(len(texts)), sizes)
        rarity = np.log((len(texts) + UNSEEN_TEXTS) / holders)
        if favour_short:
            short = 1 / np.maximum(sizes, _SHORTEST)
            rarity *= (np.bincount(held, short[rows]) + np.median(short)) / (holders + 2)
        self._lengths = np.sqrt(np.bincount(rows, rarity[held] ** 2, len(texts)))
        self.matrix = csr_array((rarity[held] / self._lengths[rows], held, holds.indptr), shape)

    def cosines(self, pairs: IndexPairs) -> Floats:
        found = np.zeros(len(pairs.left))
        step = _CELLS_AT_ONCE * len(self._lengths) // (self.matrix.nnz + len(self._lengths)) + 1
        for start in range(0, len(found), step):
            left, right = (self.matrix[side[start : start + step]] for side in pairs)
            found[start : start + step] = left.multiply(right).sum(axis=1)
        return found

    def overlaps(self, pairs: IndexPairs) -> Floats:
        """Like cosines, but kinder to a text that only leaves out part of the other."""
        lengths = self._lengths[pairs.left] + 1e-9, self._lengths[pairs.right] + 1e-9
        cosines = self.cosines(pairs)
        contained = cosines * np.maximum(*lengths) / np.minimum(*lengths)
        return cosines + (contained - cosines) * contained * 0.5

    def variety(self, groups: Indexes, texts: Indexes, count: int) -> Floats:
        """How many unlike texts each group holds: 1 if all are alike, and their number if none."""
        groups, texts = groups[texts > 0], texts[texts > 0]
        holds = csr_array((np.ones(len(texts)), (groups, texts)), shape=(count, len(self._lengths)))
        holds.data[:] = 1
        total = holds @ self.matrix
        return np.diff(holds.indptr) ** 2 / np.maximum(total.multiply(total).sum(axis=1), 1)
