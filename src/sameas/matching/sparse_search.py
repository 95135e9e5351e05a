"""The top few of each row of a sparse matrix product, a batch of rows at a time."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from sameas.core.partitions import map_partitions
from sameas.matching.names.arrays import Column, Ints

_BATCH = 1024
_TIE_BITS = 20
_PIECES_FOR_EACH = 4


def top_products(
    queries: csr_array, holders: csr_array, most: int, ties: Ints, scale: Column | None = None
) -> tuple[Ints, Ints, Column]:
    """The row, column and value of each row's `most` greatest, all of which are positive.

    `ties` orders the columns that score alike, and `scale` multiplies each column's scores.
    """
    starts = range(0, queries.shape[0] or 1, _BATCH)
    parts = [(start, csr_array(queries[start : start + _BATCH])) for start in starts]
    found = map_partitions(partial(_best, holders, most, ties, scale), parts, share=0.2)
    rows, columns, scores = (np.concatenate(each) for each in zip(*found, strict=True))
    return rows, columns, scores


def _best(
    holders: csr_array, most: int, ties: Ints, scale: Column | None, part: tuple[int, csr_array]
) -> tuple[Ints, Ints, Column]:
    first, queries = part
    found = csr_array(queries @ holders)
    scores = found.data if scale is None else found.data * scale.take(found.indices)
    scores, sizes = scores.astype(np.float32, copy=False), np.diff(found.indptr)
    kept = np.flatnonzero(scores >= np.repeat(_floors(scores, found.indptr, most), sizes))
    at, columns = np.searchsorted(found.indptr, kept, "right") - 1, found.indices[kept]
    # The bits of positive floats sort as they do, so one key sorts by row, score and tie.
    keys = ((at + 1 << 31) - scores[kept].view(np.int32)) << _TIE_BITS
    keys |= ties[columns] % (1 << _TIE_BITS)
    sizes = np.bincount(at, minlength=queries.shape[0])
    last = np.cumsum(sizes) - sizes + np.minimum(sizes, most) - 1
    top = keys <= np.sort(keys)[last[at]]
    return first + at[top], columns[top].astype(np.int64), scores[kept[top]]


def _floors(scores: Column, starts: Column, most: int) -> Column:
    """Cut a row into pieces, and the `most`th greatest of their maxima is at most its cut-off."""
    sizes, pieces = np.diff(starts).astype(np.int64), _PIECES_FOR_EACH * most
    floors = np.zeros(len(sizes), np.float32)
    if len(long := np.flatnonzero(sizes > pieces)):
        cuts = starts[long, None] + sizes[long, None] * np.arange(pieces + 1) // pieces
        maxima = np.maximum.reduceat(np.append(scores, np.float32(0)), cuts.ravel())
        floors[long] = np.sort(maxima.reshape(cuts.shape)[:, :pieces])[:, -most]
    return floors
