"""Array types, and the few operations on ragged rows that the scorer is built from."""

from collections.abc import Callable, Iterable, Iterator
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


def numbered(values: Iterable[str]) -> Ints:
    """A number for each value, by first appearance, with 0 for the empty string."""
    numbers = {"": 0}
    return ints(numbers.setdefault(value, len(numbers)) for value in values)


def spread(sizes: Ints) -> tuple[Ints, Ints]:
    """For rows of these sizes laid end to end, each item's row and its place in the row."""
    rows = np.repeat(np.arange(len(sizes)), sizes)
    return rows, np.arange(len(rows)) - (np.cumsum(sizes) - sizes)[rows]


def distinct(values: Ints) -> Ints:
    """In order. `np.unique` hashes them first, which takes several times as long."""
    ordered = np.sort(values)
    return ordered[np.diff(ordered, prepend=-1) != 0]


def places(values: Ints, ordered: Ints) -> Ints:
    """Where each value stands in a sorted array, or -1 if it is absent."""
    at = np.searchsorted(ordered, values)
    return np.where(np.append(ordered, -1)[at] == values, at, -1)


def as_pairs(left: Ints, right: Ints) -> Iterator[tuple[int, int]]:
    return zip(left.tolist(), right.tolist(), strict=True)


def batches(items: Ints, size: int) -> Iterator[Ints]:
    return (items[start : start + size] for start in range(0, len(items), size))


def compare(scorer: Callable[..., float], left: Texts, right: Texts) -> Floats:
    """A RapidFuzz scorer's result for each pair of texts."""
    if not len(left):
        return np.zeros(0, np.float32)
    return cpdist(left.tolist(), right.tolist(), scorer=scorer, dtype=np.float32)


def logistic(log_odds: Column) -> Floats:
    return (1 / (1 + np.exp(-log_odds))).astype(np.float32)
