"""The top few of each row of a sparse matrix product, a batch of rows at a time."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from sameas.core.partitions import map_partitions
from sameas.matching.names.arrays import Column, Ints

_BATCH = 1024
_COLUMNS_FOR_EACH_ROW = 512
_TIE_BITS = 20
_MOST_ROWS = (1 << 32 - _TIE_BITS) - 1
"""The sort keys of more would not fit 63 bits."""
_PIECES_FOR_EACH = 4


def top_products(
    queries: csr_array, holders: csr_array, most: int, ties: Ints
) -> tuple[Ints, Ints, Column]:
    """The row, column and value of each row's `most` greatest, all of which are positive.

    `ties` orders the columns that score alike.
    """
    parts = partitions(queries.shape[0], holders.shape[1]) or [slice(0, 0)]
    found = map_partitions(partial(_best, queries, holders, most, ties), parts, share=0.2)
    rows, columns, scores = (np.concatenate(each) for each in zip(*found, strict=True))
    return rows, columns.astype(np.int64), scores


def partitions(rows: int, columns: int) -> list[slice]:
    """Each product clears a row of scratch space, so that of a wide matrix takes more rows."""
    size = min(max(_BATCH, columns // _COLUMNS_FOR_EACH_ROW), _MOST_ROWS)
    return [slice(start, min(start + size, rows)) for start in range(0, rows, size)]


def top_of_rows(
    found: csr_array, floors: Column, most: Ints | int, ties: Ints
) -> tuple[Ints, Column, Column]:
    """What `top_products` gives, from 32-bit products. None under its row's floor is taken."""
    kept = np.flatnonzero(found.data >= np.repeat(floors, np.diff(found.indptr)))
    sizes = np.diff(np.searchsorted(kept, found.indptr))
    at, columns, scores = (
        np.repeat(np.arange(len(sizes)), sizes),
        found.indices[kept],
        found.data[kept],
    )
    # The bits of positive floats sort as they do, so one key sorts by row, score and tie.
    keys = ((at + 1 << 31) - scores.view(np.int32)) << _TIE_BITS | ties[columns] % (1 << _TIE_BITS)
    last = np.cumsum(sizes) - sizes + np.minimum(sizes, most) - 1
    top = keys <= np.sort(keys)[last[at]]
    return at[top], columns[top], scores[top]


def _best(
    queries: csr_array, holders: csr_array, most: int, ties: Ints, part: slice
) -> tuple[Ints, Column, Column]:
    found = csr_array(queries[part] @ holders)
    found.data = found.data.astype(np.float32, copy=False)
    at, columns, scores = top_of_rows(found, _floors(found.data, found.indptr, most), most, ties)
    return at + part.start, columns, scores


def _floors(scores: Column, starts: Column, most: int) -> Column:
    """Cut a row into pieces, and the `most`th greatest of their maxima is at most its cut-off."""
    sizes, pieces = np.diff(starts).astype(np.int64), _PIECES_FOR_EACH * most
    floors = np.zeros(len(sizes), np.float32)
    if len(long := np.flatnonzero(sizes > pieces)):
        cuts = starts[long, None] + sizes[long, None] * np.arange(pieces + 1) // pieces
        maxima = np.maximum.reduceat(np.append(scores, np.float32(0)), cuts.ravel())
        floors[long] = np.sort(maxima.reshape(cuts.shape)[:, :pieces])[:, -most]
    return floors
