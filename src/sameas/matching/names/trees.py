"""Boosted trees, evaluated for many rows at once and explained feature by feature."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from sameas.matching.names.arrays import Column

MAX_LEAVES = 16
_ALL_LEAVES = (1 << MAX_LEAVES) - 1
_ROWS_IN_CACHE = 512
_MASKS_IN_CACHE = 2048


class TreeNode(Struct, frozen=True, array_like=True, omit_defaults=True):
    """A leaf, or a test: rows whose `feature` is at most `threshold` go left."""

    value: float
    """The mean of the leaves below, over the rows that the tree was fitted on."""
    feature: int = -1
    threshold: float = 0.0
    left: "TreeNode | None" = None
    right: "TreeNode | None" = None


class Ensemble(Struct, frozen=True):
    features: tuple[str, ...]
    bias: float
    trees: tuple[TreeNode, ...]


class Forest:
    """Finds every tree's leaf at once, without walking the trees (QuickScorer).

    Each leaf is a bit. A test that sends a row right rules out the leaves on its left, and the row
    ends in the first leaf that no test rules out. So one look-up serves all trees.
    """

    def __init__(self, ensemble: Ensemble) -> None:
        self.features = ensemble.features
        self.prior = ensemble.bias + sum(tree.value for tree in ensemble.trees)
        self._paths = [list(_paths(tree)) for tree in ensemble.trees]
        self._first_leaf = np.arange(len(ensemble.trees)) * MAX_LEAVES
        self._values = np.zeros(len(ensemble.trees) * MAX_LEAVES)
        tests: list[list[tuple[float, int, int]]] = [[] for _ in self.features]
        for tree, paths in enumerate(self._paths):
            for leaf, path in enumerate(paths):
                self._values[tree * MAX_LEAVES + leaf] = path[-1].value - path[0].value
                for node, child in pairwise(path):
                    if child is node.left:
                        tests[node.feature].append((node.threshold, tree, 1 << leaf))
        tables = [_table(its_tests, len(ensemble.trees)) for its_tests in tests]
        self._bundles = _bundled(dict(zip(self.features, tables, strict=True)))

    def log_odds(self, columns: Mapping[str, Column]) -> Column:
        sums = [self._values.take(leaves).sum(axis=1) for leaves in self._leaves(columns)]
        return self.prior + np.concatenate([np.zeros(0), *sums])

    def contributions(self, columns: Mapping[str, Column], groups: Column) -> Column:
        """What each group of features adds to the prior. `groups` is 0/1, features by groups."""
        by_leaf = self._steps @ groups
        sums = [by_leaf[leaves.T].sum(axis=0) for leaves in self._leaves(columns)]
        return np.concatenate([by_leaf[:0], *sums])

    @cached_property
    def _steps(self) -> Column:
        """For each leaf, how far the tests on each feature moved the value on the way to it."""
        steps = np.zeros((len(self._values), len(self.features)))
        for tree, paths in enumerate(self._paths):
            for leaf, path in enumerate(paths):
                for node, child in pairwise(path):
                    steps[tree * MAX_LEAVES + leaf, node.feature] += child.value - node.value
        return steps

    def _leaves(self, columns: Mapping[str, Column]) -> Iterator[Column]:
        places = [bundle.place(columns) for bundle in self._bundles]
        for start in range(0, len(places[0]), _ROWS_IN_CACHE):
            first, *rest = (at[start : start + _ROWS_IN_CACHE] for at in places)
            still_open = self._bundles[0].masks.take(first, axis=0)
            for bundle, at in zip(self._bundles[1:], rest, strict=True):
                still_open &= bundle.masks.take(at, axis=0)
            # The number of the lowest set bit is the count of the ones that one less has below it.
            below = np.bitwise_count((still_open - np.uint16(1)) & ~still_open)
            yield below + self._first_leaf


class _Bundle(NamedTuple):
    """Features that share one look-up."""

    thresholds: dict[str, Column]
    masks: Column
    """The leaves still open in each tree, for every way to fall among the thresholds."""

    def place(self, columns: Mapping[str, Column]) -> Column:
        places: Any = np.uint16(0)
        for feature, thresholds in self.thresholds.items():
            # There are few, so comparing with all is several times quicker than a binary search.
            passed = columns[feature].astype(np.float32) > thresholds[:, None]
            places = places * np.uint16(len(thresholds) + 1) + passed.sum(axis=0, dtype=np.uint16)
        return places.astype(np.intp)


def _bundled(tables: Mapping[str, tuple[Column, Column]]) -> list[_Bundle]:
    bundles: list[_Bundle] = []
    for feature, (thresholds, masks) in sorted(tables.items(), key=lambda item: -len(item[1][1])):
        for at, bundle in enumerate(bundles):
            if len(bundle.masks) * len(masks) <= _MASKS_IN_CACHE:
                both = (bundle.masks[:, None] & masks).reshape(-1, masks.shape[1])
                bundles[at] = _Bundle({**bundle.thresholds, feature: thresholds}, both)
                break
        else:
            bundles.append(_Bundle({feature: thresholds}, masks))
    return bundles


def _paths(node: TreeNode) -> Iterator[tuple[TreeNode, ...]]:
    """The way to each leaf, from left to right."""
    if node.left is None or node.right is None:
        yield (node,)
    else:
        yield from ((node, *path) for child in (node.left, node.right) for path in _paths(child))


def _table(tests: Sequence[tuple[float, int, int]], trees: int) -> tuple[Column, Column]:
    """A feature's thresholds, and the leaves still open in each tree above the first n of them."""
    each, tree, ruled_out = np.array(tests).reshape(-1, 3).T
    thresholds, place = np.unique(each, return_inverse=True)
    masks = np.full((len(thresholds) + 1, trees), _ALL_LEAVES, np.uint16)
    np.bitwise_and.at(masks, (place + 1, tree.astype(np.int64)), ~ruled_out.astype(np.uint16))
    return thresholds.astype(np.float32), np.bitwise_and.accumulate(masks)
