"""Grading how far two values of one field agree."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from sameas.matching.names.arrays import places
from sameas.matching.records.arrays import Floats, Indexes, IndexPairs
from sameas.matching.records.distinct_rows import Field
from sameas.matching.records.priors import Scale

STEPS = 20
"""Into how many steps the way from one grade to the next is cut."""
UNKNOWN = -1
"""The step of two values that cannot be compared."""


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
        self._packed = np.zeros(0, np.intp)
        self._known = Graded(np.zeros(0, np.intp), np.zeros(0))

    def __call__(self, pairs: IndexPairs) -> Graded:
        """Grade pairs of values, none of them empty. Each pair is graded once, and remembered."""
        distinct, back = pairs.distinct()
        packed = distinct.packed()
        new = places(packed, self._packed) < 0
        if new.any():
            grades, shares = self._grades_and_shares(distinct.where(new))
            steps = np.nan_to_num((grades * STEPS).round(), nan=UNKNOWN).astype(np.intp)
            at = np.searchsorted(self._packed, packed[new])
            self._packed = np.insert(self._packed, at, packed[new])
            self._known = Graded(
                np.insert(self._known.steps, at, steps), np.insert(self._known.shares, at, shares)
            )
        at = np.searchsorted(self._packed, packed)[back]
        return Graded(self._known.steps[at], self._known.shares[at])

    def in_words(self, step: int) -> str:
        """The nearest grade, though only what is equal is called so."""
        nearest = min(round(step / STEPS), self.equal - (step < self.equal * STEPS))
        return self.scale.grades[nearest].label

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
