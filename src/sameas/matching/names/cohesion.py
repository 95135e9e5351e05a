"""Whether two groups of forms fit as wholes."""

from collections.abc import Collection
from itertools import product
from math import ceil

import numpy as np

from sameas.matching.names.arrays import Ints, as_pairs, ints
from sameas.matching.names.comparison import FormComparison
from sameas.matching.names.vetoes import caution, veto

_LEAST_MEAN_CHANCE = 0.3
_MOST_SCORED = 6
_MOST_VETTED = 40
_LIKELY = 0.5


class Cohesion:
    def __init__(self, comparison: FormComparison) -> None:
        self._comparison = comparison
        self._chances: dict[tuple[int, int], float] = {}

    def expect(self, left: Ints, right: Ints) -> None:
        """Score in one batch the pairs that joining these will probably bring up."""
        sides: list[Ints] = []
        for rows in (left, right):
            partners, chances = self._comparison.partners(rows)
            sides.append(np.column_stack([rows, np.where(chances >= _LIKELY, partners, -1)]))
        ours, theirs = sides
        for column in ours.T:
            pair, place = np.nonzero((column >= 0)[:, None] & (theirs >= 0))
            self._learn(column[pair], theirs[pair, place])

    def fits(self, left: Collection[int], right: Collection[int]) -> bool:
        """No two are vetoed or clash, and the pairs across are likely enough on average."""
        ours, theirs = sorted(left), sorted(right)
        if ours == theirs or not (ours and theirs):
            return True
        vetted = (
            self._comparison.forms.first_names(_sample(it, _MOST_VETTED)) for it in (ours, theirs)
        )
        for one, other in product(*vetted):
            if veto(one, other) or caution(one, other):
                return False
        across = product(_sample(ours, _MOST_SCORED), _sample(theirs, _MOST_SCORED))
        pairs = [(min(pair), max(pair)) for pair in across]
        if unknown := [pair for pair in pairs if pair not in self._chances]:
            self._learn(ints(a for a, _ in unknown), ints(b for _, b in unknown))
        return sum(self._chances[pair] for pair in pairs) >= _LEAST_MEAN_CHANCE * len(pairs)

    def _learn(self, left: Ints, right: Ints) -> None:
        left, right, _ = self._comparison.distinct(left, right)
        pairs = as_pairs(left, right)
        new = ints(at for at, pair in enumerate(pairs) if pair not in self._chances)
        compared = self._comparison.compare(left[new], right[new])
        chances = np.where(compared["clash"], -np.inf, compared["chance"])
        self._chances.update(zip(as_pairs(left[new], right[new]), chances.tolist(), strict=True))


def _sample(rows: list[int], most: int) -> list[int]:
    return rows[:: ceil(len(rows) / most)]
