"""Array types, and the few operations on ragged rows that the scorer is built from."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.process import cpdist

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Texts = NDArray[np.object_]
Column = NDArray[Any]


def ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int64)


def flags(values: Iterable[object]) -> Flags:
    return np.fromiter(map(bool, values), np.bool_)


def texts(values: Iterable[str]) -> Texts:
    return np.fromiter(values, np.object_)


class Numbering(defaultdict[str, int]):
    """Numbers texts by first appearance, after those that it starts with."""

    def __init__(self, first: Iterable[str] = ()) -> None:
        super().__init__(count().__next__)
        self.of(first)

    def of(self, values: Iterable[str]) -> Column:
        return np.fromiter(map(self.__getitem__, values), np.int32)


def numbered(values: Iterable[str]) -> Ints:
    """A number for each value, by first appearance, with 0 for the empty string."""
    return Numbering([""]).of(values).astype(np.int64)


def code_points(text: str) -> Column:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<i4")


def joined(words: Texts, sizes: Column) -> list[str]:
    """One text for each run of so many words, none of which has a line break."""
    lines: list[str] = np.insert(words, np.cumsum(sizes), "\n").tolist()
    return "".join(lines).split("\n")[:-1]


def spread(sizes: Column) -> tuple[Ints, Ints]:
    """For rows of these sizes laid end to end, each item's row and its place in the row."""
    rows = np.repeat(np.arange(len(sizes)), sizes)
    return rows, np.arange(len(rows)) - (np.cumsum(sizes) - sizes)[rows]


def narrowed(starts: Ints) -> Column:
    """A sparse matrix's row starts, in 32 bits if they fit. SciPy widens its columns to match."""
    return starts.astype(np.int32) if starts[-1] < 1 << 31 else starts


def run_starts(values: Column) -> Ints:
    """Where each run of equal values starts."""
    is_first = np.ones(len(values), np.bool_)
    is_first[1:] = values[1:] != values[:-1]
    return np.flatnonzero(is_first)


def distinct(values: Ints) -> Ints:
    """In order. `np.unique` hashes them first, which takes several times as long."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def places(values: Ints, ordered: Ints) -> Ints:
    """Where each value stands in a sorted array, or -1 if it is absent."""
    at = np.searchsorted(ordered, values)
    return np.where(np.append(ordered, -1)[at] == values, at, -1)


def components(left: Ints, right: Ints, size: int) -> Ints:
    """The lowest node in each node's component. SciPy's routine takes long to import."""
    lowest = np.arange(size)
    while len(apart := np.flatnonzero(lowest[left] != lowest[right])):
        left, right = left[apart], right[apart]
        ends = lowest[left], lowest[right]
        np.minimum.at(lowest, np.maximum(*ends), np.minimum(*ends))
        while not np.array_equal(further := lowest[lowest], lowest):
            lowest = further
    return lowest


def as_pairs(left: Ints, right: Ints) -> Iterator[tuple[int, int]]:
    return zip(left.tolist(), right.tolist(), strict=True)


def batches(items: Column, size: int) -> Iterator[Column]:
    return (items[start : start + size] for start in range(0, len(items), size))


def compare(
    scorer: Callable[..., float], left: Texts | list[str], right: Texts | list[str]
) -> Floats:
    """A RapidFuzz scorer's result for each pair of texts."""
    if not len(left):
        return np.zeros(0, np.float32)
    return cpdist(_listed(left), _listed(right), scorer=scorer, dtype=np.float32)


def _listed(values: Texts | list[str]) -> list[str]:
    return values if isinstance(values, list) else values.tolist()


def logistic(log_odds: Column) -> Floats:
    return (1 / (1 + np.exp(-log_odds))).astype(np.float32)
