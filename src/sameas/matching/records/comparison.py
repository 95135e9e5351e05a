"""Grading how far two values of one field agree."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sameas.matching.records.arrays import Floats, Indexes, IndexPairs
from sameas.matching.records.distinct_rows import Field
from sameas.matching.records.priors import Scale

STEPS = 20
"""Into how many steps the way from one grade to the next is cut."""
UNKNOWN = -1
"""The step of two values that cannot be compared."""
_SLOTS_FOR_EACH_VALUE, _MOST_BITS = 64, 22
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


class Graded(NamedTuple):
    steps: Indexes
    shares: Floats
    """For short names, the share of unrelated names that would have as much in common."""


class Comparison(ABC):
    sampled = 4
    """How many of a group's values are compared."""

    def __init__(self, field: Field, scale: Scale) -> None:
        self.label, self.scale = field.label, scale
        self.values, self.codes = field.values, field.codes
        self.equal = len(scale.grades) - 1
        self.detail: Floats = np.ones(len(self.values))
        """How much say each value has in a group that holds several."""
        bits = min((_SLOTS_FOR_EACH_VALUE * len(self.values)).bit_length(), _MOST_BITS)
        self._shift, self._pairs = np.uint64(64 - bits), np.zeros(1 << bits, np.intp)
        self._steps, self._shares = np.zeros(1 << bits, np.int16), np.zeros(1 << bits, np.float32)

    def __call__(self, pairs: IndexPairs) -> Graded:
        """Grade pairs of values, none of them empty. A direct-mapped cache spares most repeats."""
        packed = pairs.packed()
        slots = (packed.view(np.uint64) * _GOLDEN_RATIO >> self._shift).view(np.intp)
        steps, shares = self._steps[slots], self._shares[slots]
        if len(new := np.flatnonzero(self._pairs[slots] != packed)):
            distinct, places = pairs.where(new).distinct()
            grades, their_shares = self._grades_and_shares(distinct)
            steps[new] = np.nan_to_num((grades * STEPS).round(), nan=UNKNOWN)[places]
            shares[new] = their_shares[places]
            self._pairs[slots[new]] = packed[new]
            # Of the pairs that want one slot, one has got it.
            kept = new[self._pairs[slots[new]] == packed[new]]
            self._steps[slots[kept]], self._shares[slots[kept]] = steps[kept], shares[kept]
        return Graded(steps.astype(np.intp), shares.astype(np.float64))

    @cached_property
    def in_words(self) -> list[str]:
        """Each step as its nearest grade, and last `UNKNOWN`. Only what is equal is called so."""
        below = (min(round(step / STEPS), self.equal - 1) for step in range(self.equal * STEPS))
        grades = [self.scale.grades[at].label for at in (*below, self.equal)]
        return [f"{self.label}: {grade}" for grade in (*grades, "not comparable")]

    @abstractmethod
    def _grades_and_shares(self, pairs: IndexPairs) -> tuple[Floats, Floats]: ...


class ValueComparison(Comparison):
    """Compares values as wholes, so that equal ones need no look."""

    def _grades_and_shares(self, pairs: IndexPairs) -> tuple[Floats, Floats]:
        grades, unequal = np.full(len(pairs.left), float(self.equal)), pairs.left != pairs.right
        if unequal.any():
            grades[unequal] = self._grade(pairs.where(unequal))
        return grades, np.zeros(len(grades))

    @abstractmethod
    def _grade(self, pairs: IndexPairs) -> Floats:
        """The place of unequal values on the scale, perhaps between two grades, or else NaN."""
