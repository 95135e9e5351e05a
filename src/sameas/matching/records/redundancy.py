"""Functional dependencies: fields that say again what another says, such as a code and its name."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from sameas.matching.records.arrays import IndexPairs, scattered
from sameas.matching.records.distinct_rows import DistinctRows

_SAMPLE = 2000
_FEWEST = 10
_UNLIKE = 0.1
# Where few pairs have unlike names, those few are duplicates too, and agree on everything.
_SHARED_BY_STRANGERS = 0.3
_IMPLIED = 0.8


def implied_fields(rows: DistinctRows) -> Iterator[tuple[int, int]]:
    """Pairs of fields, where unlike names that share the first nearly always share the second."""
    sharing = [_strangers_that_share(rows, at) for at in range(len(rows.fields))]
    for first, second in permutations(range(len(sharing)), 2):
        codes = rows.fields[second].codes
        values = sharing[first].mapped(codes)
        equal = np.equal(*values.where(np.minimum(*values) > 0))
        if len(equal) >= _FEWEST:
            chance = ((np.bincount(codes)[1:] / np.count_nonzero(codes)) ** 2).sum()
            if equal.mean() - chance > _IMPLIED * (1 - chance):
                yield first, second


def _strangers_that_share(rows: DistinctRows, field: int) -> IndexPairs:
    codes = rows.fields[field].codes
    order = np.lexsort((scattered(np.arange(len(codes))), codes))
    pairs = IndexPairs(order[:-1], order[1:])
    pairs = pairs.where(np.equal(*pairs.through(codes)) & (codes[pairs.left] > 0))
    pairs = pairs.where(np.arange(0, len(pairs.left), len(pairs.left) // _SAMPLE + 1))
    names = pairs.mapped(rows.name.codes)
    unlike = (rows.name_vectors.cosines(names) < _UNLIKE) & (np.minimum(*names) > 0)
    return pairs.where(unlike & (unlike.sum() >= _SHARED_BY_STRANGERS * len(unlike)))
