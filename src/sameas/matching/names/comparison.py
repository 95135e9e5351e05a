"""Scoring pairs of forms on their own, and keeping each form's best partners."""

from functools import partial
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from sameas.core.partitions import map_partitions
from sameas.matching.names.arrays import (
    Column,
    Floats,
    Ints,
    batches,
    distinct,
    flags,
    ints,
    logistic,
    spread,
)
from sameas.matching.names.certainty import clash, differences, least_chance, may_be_sure
from sameas.matching.names.features import Pairs
from sameas.matching.names.form_usage import FormUsage
from sameas.matching.names.index import NameIndex
from sameas.matching.names.trees import Forest
from sameas.matching.names.veto_prefilter import Suspects
from sameas.matching.names.vetoes import veto
from sameas.matching.usage import Usage

PARTNERS = 8
PLAUSIBLE = 0.04
BATCH = 40_000
_MEASURED_AT_ONCE, _CANDIDATES_AT_ONCE = 8192, 12_288
_FLAGS = ("clash", "differs", "swaps")
_COMPARED = np.dtype([("chance", "f4"), ("agreement", "f4"), *((flag, "?") for flag in _FLAGS)])


class FormComparison:
    """The chance that two forms in memory are one thing, were no other name in the running."""

    def __init__(self, index: NameIndex, usage: Usage, forest: Forest) -> None:
        self.forms, self.usage, self._forest = index.forms, FormUsage(index, usage), forest
        self.suspects = Suspects(self.forms, inflected=index.stem.inflects)
        self.searched = np.zeros(len(self.forms), np.bool_)
        """Whether each form's partners have been chosen."""
        self._keep(ints([]), ints([]), np.zeros(0, _COMPARED))

    def take_over(self, earlier: "FormComparison") -> None:
        """Keep the partners that were chosen while fewer forms were in memory."""
        rows = self.forms.rows_of(earlier.forms.ids)
        self.searched[rows] = earlier.searched
        self._keep(rows[earlier._choosers], rows[earlier._chosen], earlier._compared)

    def pairs(self, left: Ints, right: Ints) -> Pairs:
        return Pairs(self.forms, self.usage, left, right)

    def distinct(self, left: Column, right: Column) -> tuple[Ints, Ints, Ints]:
        """Each unordered pair once, and which of those each given pair is."""
        width = max(len(self.forms), 1)
        codes = np.minimum(left, right, dtype=np.int64) * width + np.maximum(left, right)
        unique, which = np.unique(codes, return_inverse=True)
        return unique // width, unique % width, which

    def partners(self, rows: Ints) -> tuple[Column, Floats]:
        """Each form's most plausible partners and their chances, best first, padded with -1."""
        at, place, chosen = self._choices(rows)
        partners = np.full((len(rows), PARTNERS), -1, np.int32)
        chances = np.zeros(partners.shape, np.float32)
        partners[at, place], chances[at, place] = self._chosen[chosen], self._chances[chosen]
        return partners, chances

    def plausible_pairs(self, rows: Ints, *, doubts: bool = True) -> tuple[Ints, Ints]:
        """Without `doubts`, only those that may turn out sure."""
        at, _, chosen = self._choices(rows)
        likely = slice(None) if doubts else may_be_sure(self._compared)[chosen]
        left, right, _ = self.distinct(rows[at[likely]], self._chosen[chosen[likely]])
        return left, right

    def compare(self, left: Ints, right: Ints) -> Column:
        """Each pair's `chance`, `agreement` and `clash`. A veto leaves no plausible chance."""
        left, right, which = self.distinct(left, right)
        compared = np.zeros(len(left), _COMPARED)
        compared["chance"] = left == right
        for one, other in ((left, right), (right, left)):
            at, _, chosen = self._choices(one)
            known = self._chosen[chosen] == other[at]
            compared[at[known]] = self._compared[chosen[known]]
        for at in batches(np.flatnonzero(compared["chance"] == 0), _MEASURED_AT_ONCE):
            compared[at] = self._measure(left[at], right[at])
        return compared[which]

    def _measure(self, left: Ints, right: Ints) -> Column:
        pairs = self.pairs(left, right)
        chances = logistic(self._forest.log_odds(pairs.columns))
        floor = np.maximum(pairs.agreement, least_chance(pairs.columns))
        chances = np.maximum(chances, floor, dtype=np.float32)
        at = np.flatnonzero(chances >= PLAUSIBLE)
        at = at[self.suspects.may_be_vetoed(left[at], right[at])]
        chances[at[flags(map(veto, *map(self.forms.first_names, (left[at], right[at]))))]] = 0
        clashes = clash(pairs.columns) & (pairs.agreement == 0)
        fields = [chances, pairs.agreement, clashes, *differences(pairs.columns)]
        return np.rec.fromarrays(fields, dtype=_COMPARED)

    def choose_partners(self, rows: Ints, candidates: csr_array) -> None:
        """For the forms in `rows`, from the candidates that are marked in the row of each."""
        due = np.arange(0, candidates.nnz, _CANDIDATES_AT_ONCE)
        cuts = distinct(np.searchsorted(candidates.indptr, due, "right") - 1).tolist()
        parts = [slice(*cut) for cut in pairwise([*cuts, len(self.forms)])]
        found = map_partitions(partial(self._plausible, candidates), parts, share=0.4)
        found.append((self._choosers, self._chosen, self._compared))
        left, right, compared = map(np.concatenate, zip(*found, strict=True))
        del found
        self._keep(left, right, compared)
        self.searched[rows] = True

    def _plausible(self, candidates: csr_array, part: slice) -> tuple[Column, Column, Column]:
        """The plausible candidates of these rows. A mutual pair is scored at its first row."""
        left, right = (side.astype(np.int64) for side in candidates[part].nonzero())
        left += part.start
        mutual = np.asarray(candidates[right, left])
        due = ((left < right) | ~mutual) & ~self.suspects.numbers_differ(left, right)
        left, right, mutual = left[due], right[due], mutual[due]
        compared = self._measure(left, right)
        kept = np.flatnonzero(compared["chance"] >= PLAUSIBLE)
        back = kept[mutual[kept]]
        sides = np.append(left[kept], right[back]), np.append(right[kept], left[back])
        return _best(*sides, compared[np.append(kept, back)])

    def _keep(self, left: Column, right: Column, compared: Column) -> None:
        """The partners lie end to end in the order of the forms."""
        self._choosers, self._chosen, self._compared = _best(left, right, compared)
        self._starts = np.append(0, np.cumsum(np.bincount(self._choosers, None, len(self.forms))))

    @property
    def _chances(self) -> Floats:
        return self._compared["chance"]

    def _choices(self, rows: Ints) -> tuple[Ints, Ints, Ints]:
        """These forms' partners: which of `rows`, the rank, and the place among all chosen."""
        at, rank = spread(self._starts[rows + 1] - self._starts[rows])
        return at, rank, self._starts[rows][at] + rank


def _best(left: Column, right: Column, compared: Column) -> tuple[Column, Column, Column]:
    """The best few pairs of each form on the left, in order."""
    order = np.lexsort((right, -compared["chance"], left))
    in_order, is_best = left[order], np.ones(len(order), np.bool_)
    is_best[PARTNERS:] = in_order[PARTNERS:] != in_order[:-PARTNERS]
    best = order[is_best]
    return left[best].astype(np.int32), right[best].astype(np.int32), compared[best]
