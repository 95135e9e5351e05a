"""The arrays that the scoring of rows passes around."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from sameas.matching.names.arrays import spread

Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
T = TypeVar("T", bound=np.generic)

UNSEEN_ROWS = 1000
"""Odds are reckoned as if the table had this many more rows, since a small one is a mere sample."""
_BATCH = 20_000


class IndexPairs(NamedTuple):
    left: Indexes
    right: Indexes

    @staticmethod
    def of(pairs: Iterable[tuple[int, int]]) -> "IndexPairs":
        both = np.array(list(pairs), dtype=np.intp).reshape(-1, 2)
        return IndexPairs(both[:, 0], both[:, 1])

    @staticmethod
    def joined(parts: Iterable["IndexPairs"]) -> "IndexPairs":
        return IndexPairs(*map(np.concatenate, zip(*parts, strict=True)))

    @staticmethod
    def unpacked(packed: Indexes) -> "IndexPairs":
        return IndexPairs(packed >> 32, packed & 0xFFFFFFFF)

    def where(self, chosen: Flags | Indexes | slice) -> "IndexPairs":
        return IndexPairs(self.left[chosen], self.right[chosen])

    def batches(self) -> list[slice]:
        """At least one. A batch bounds the memory that scoring takes, and fits the CPU's cache."""
        return [slice(start, start + _BATCH) for start in range(0, len(self.left) or 1, _BATCH)]

    def in_batches(self, work: Callable[[slice], NDArray[T]]) -> NDArray[T]:
        return np.concatenate([*map(work, self.batches())])

    def both_ways(self) -> "IndexPairs":
        return IndexPairs(np.concatenate(self), np.concatenate(self[::-1]))

    def through(self, values: NDArray[T]) -> tuple[NDArray[T], NDArray[T]]:
        """The values on either side."""
        return values[self.left], values[self.right]

    def mapped(self, codes: Indexes) -> "IndexPairs":
        return IndexPairs(*self.through(codes))

    def tuples(self) -> list[tuple[int, int]]:
        return list(zip(self.left.tolist(), self.right.tolist(), strict=True))

    def packed(self) -> Indexes:
        """One number for each pair, whichever way round it is."""
        return np.minimum(*self) << 32 | np.maximum(*self)

    def distinct(self) -> tuple["IndexPairs", Indexes]:
        """The distinct pairs, each with its lower index first, and where each pair went."""
        distinct, places = np.unique(self.packed(), return_inverse=True)
        return IndexPairs.unpacked(distinct), places


def encode(cells: Iterable[str]) -> tuple[list[str], Indexes]:
    """The distinct cells in order, and the place of each cell. Place 0 is for the empty cell."""
    cells = list(cells)
    distinct = sorted({"", *cells})
    places = {cell: at for at, cell in enumerate(distinct)}
    return distinct, np.array([places[cell] for cell in cells], dtype=np.intp)


def crossed(
    starts: tuple[Indexes, Indexes], sizes: tuple[Indexes, Indexes]
) -> tuple[Indexes, IndexPairs]:
    """For pairs of runs, each item of one with each of the other, and the pair that they are of."""
    pair, at = spread(sizes[0] * sizes[1])
    ours, theirs = np.divmod(at, sizes[1][pair])
    return pair, IndexPairs(starts[0][pair] + ours, starts[1][pair] + theirs)


def scattered(indexes: Indexes) -> Indexes:
    """Keys that shuffle rows or values out of alphabetical order, the same way each time."""
    return indexes * 0x9E3779B1 % 0xFFFFFFFB
