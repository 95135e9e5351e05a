"""Whether two groups of forms fit as wholes."""

from collections.abc import Collection
from itertools import product
from math import ceil

import numpy as np

from sameas.core.hashing import hash63
from sameas.matching.names.arrays import Floats, Ints, batches, components, ints, spread
from sameas.matching.names.comparison import BATCH, PLAUSIBLE, FormComparison
from sameas.matching.names.forms import Forms
from sameas.matching.names.vetoes import caution, veto

_LEAST_MEAN_CHANCE = 0.3
_MOST_SCORED = 6
_MOST_VETTED = 40
_LARGEST_FORESEEN = 96
"""A batch costs as much as some hundreds of pairs, so a component this small is scored whole."""


class Cohesion:
    """It is given the sure pairs, and scores beforehand what joining them will bring up."""

    def __init__(self, comparison: FormComparison, left: Ints, right: Ints) -> None:
        self._comparison, self._width = comparison, len(comparison.forms)
        one, other = _foreseeable(comparison.forms, left, right)
        left, right, _ = comparison.distinct(np.append(left, one), np.append(right, other))
        self._codes = np.append(left * self._width + right, self._width**2)
        """In order. The last is no pair's, so that every search ends on a code."""
        self._foreseen = np.full(len(self._codes), np.nan, np.float32)
        for at in batches(np.arange(len(left)), BATCH):
            self._foreseen[at] = self._measure(self._codes[at])
        self._later: dict[int, float] = {}

    def fits(self, left: Collection[int], right: Collection[int]) -> bool:
        """No two are vetoed or clash, and the pairs across are likely enough on average."""
        ours, theirs = sorted(left), sorted(right)
        if ours == theirs or not (ours and theirs):
            return True
        scored = list(product(_sample(ours, _MOST_SCORED), _sample(theirs, _MOST_SCORED)))
        chances = self._chances(scored)
        if sum(chances) < _LEAST_MEAN_CHANCE * len(chances):
            return False
        # A veto would have left them no chance.
        clear = {pair for pair, chance in zip(scored, chances, strict=True) if chance >= PLAUSIBLE}
        ours, theirs = _sample(ours, _MOST_VETTED), _sample(theirs, _MOST_VETTED)
        names = product(*map(self._comparison.forms.first_names, (ours, theirs)))
        return not any(
            caution(*named) or (pair not in clear and veto(*named))
            for pair, named in zip(product(ours, theirs), names, strict=True)
        )

    def _chances(self, pairs: list[tuple[int, int]]) -> list[float]:
        codes = [min(pair) * self._width + max(pair) for pair in pairs]
        at = self._codes.searchsorted(codes)
        known = dict(zip(self._codes[at].tolist(), self._foreseen[at].tolist(), strict=True))
        if new := [code for code in codes if not (code in known or code in self._later)]:
            self._later.update(zip(new, self._measure(ints(new)).tolist(), strict=True))
        return [known[code] if code in known else self._later[code] for code in codes]

    def _measure(self, codes: Ints) -> Floats:
        compared = self._comparison.compare(*np.divmod(codes, self._width))
        return np.where(compared["clash"], -np.inf, compared["chance"])


def _foreseeable(forms: Forms, left: Ints, right: Ints) -> tuple[Ints, Ints]:
    """Every pair of rows in a small component of the sure pairs."""
    # Equal keys have joined names already, whatever their score, and mostly have equal letters.
    letters = ints(map(hash63, forms.letters)) ^ forms.type
    order = np.argsort(letters)
    at = np.flatnonzero(np.diff(letters[order]) == 0)
    component = components(np.append(left, order[at]), np.append(right, order[at + 1]), len(forms))
    is_small = np.bincount(component)[component] <= _LARGEST_FORESEEN
    rows = np.flatnonzero(is_small & np.isin(component, component[left], kind="table"))
    rows = rows[np.argsort(component[rows], kind="stable")]
    ends = np.searchsorted(component[rows], component[rows], "right")
    at, gap = spread(ends - np.arange(len(rows)) - 1)
    return rows[at], rows[at + gap + 1]


def _sample(rows: list[int], most: int) -> list[int]:
    return rows[:: ceil(len(rows) / most)]
