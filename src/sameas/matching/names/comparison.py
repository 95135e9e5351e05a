"""Scoring pairs of forms on their own, and keeping each form's best partners."""

import numpy as np

from sameas.core.partitions import map_partitions
from sameas.matching.names.arrays import (
    Column,
    Floats,
    Ints,
    as_pairs,
    batches,
    distinct,
    flags,
    logistic,
    places,
)
from sameas.matching.names.certainty import clash, least_chance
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
_MEASURED_AT_ONCE = 8192
_COMPARED = np.dtype([("chance", np.float32), ("agreement", np.float32), ("clash", np.bool_)])


class FormComparison:
    """The chance that two forms in memory are one thing, were no other name in the running."""

    def __init__(self, index: NameIndex, usage: Usage, forest: Forest) -> None:
        self.forms, self.usage, self._forest = index.forms, FormUsage(index, usage), forest
        self.suspects = Suspects(self.forms, inflected=index.stem.inflects)
        self._partners = np.full((len(self.forms), PARTNERS), -1, np.int32)
        self._compared = np.zeros((len(self.forms), PARTNERS), _COMPARED)
        self.searched = np.zeros(len(self.forms), np.bool_)
        """Whether each form's partners have been chosen."""

    def take_over(self, earlier: "FormComparison") -> None:
        """Keep the partners that were chosen while fewer forms were in memory."""
        rows = self.forms.rows_of(earlier.forms.ids)
        self._partners[rows] = np.append(rows, -1)[earlier._partners]
        self._compared[rows], self.searched[rows] = earlier._compared, earlier.searched

    def pairs(self, left: Ints, right: Ints) -> Pairs:
        return Pairs(self.forms, self.usage, left, right)

    def distinct(self, left: Ints, right: Ints) -> tuple[Ints, Ints, Ints]:
        """Each unordered pair once, and which of those each given pair is."""
        width = max(len(self.forms), 1)
        codes = np.minimum(left, right) * width + np.maximum(left, right)
        unique, which = np.unique(codes, return_inverse=True)
        return unique // width, unique % width, which

    def partners(self, rows: Ints) -> tuple[Column, Floats]:
        """Each form's most plausible partners and their chances, best first, padded with -1."""
        return self._partners[rows], self._compared["chance"][rows]

    def plausible_pairs(self, rows: Ints, least: float = PLAUSIBLE) -> tuple[Ints, Ints]:
        partners, chances = self.partners(rows)
        at, place = np.nonzero(chances >= least)
        left, right, _ = self.distinct(rows[at], partners[at, place].astype(np.int64))
        return left, right

    def compare(self, left: Ints, right: Ints) -> Column:
        """Each pair's `chance`, `agreement` and `clash`. A veto leaves no plausible chance."""
        left, right, which = self.distinct(left, right)
        compared = np.zeros(len(left), _COMPARED)
        compared["chance"] = left == right
        for batch in batches(np.arange(len(left)), BATCH):
            for one, other in ((left[batch], right[batch]), (right[batch], left[batch])):
                at, place = np.nonzero(self._partners[one] == other[:, None])
                compared[batch[at]] = self._compared[one[at], place]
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
        names = self.forms.names
        rows = as_pairs(left[at], right[at])
        chances[at[flags(veto(names[a][0], names[b][0]) for a, b in rows)]] = 0
        clashes = clash(pairs.columns) & (pairs.agreement == 0)
        return np.rec.fromarrays([chances, pairs.agreement, clashes], dtype=_COMPARED)

    def choose_partners(self, rows: Ints, left: Ints, right: Ints) -> None:
        """For the forms in `rows`, from the ordered pairs of one of those and a candidate."""
        width = len(self.forms)
        pairs = distinct(np.minimum(left, right) * width + np.maximum(left, right))
        found = map_partitions(self._plausible, [*batches(pairs, _MEASURED_AT_ONCE)], share=0.4)
        self.searched[rows] = True
        if not found:
            return
        pairs, compared = map(np.concatenate, zip(*found, strict=True))
        pairs = np.append(pairs, pairs % width * width + pairs // width)
        asked = places(pairs, left * width + right) >= 0
        (left, right), compared = np.divmod(pairs[asked], width), np.tile(compared, 2)[asked]
        best = np.lexsort((right, -compared["chance"], left))
        rank = np.arange(len(best)) - np.searchsorted(left[best], left[best])
        best, rank = best[rank < PARTNERS], rank[rank < PARTNERS]
        self._partners[left[best], rank] = right[best]
        self._compared[left[best], rank] = compared[best]

    def _plausible(self, pairs: Ints) -> tuple[Ints, Column]:
        compared = self.compare(*np.divmod(pairs, len(self.forms)))
        kept = compared["chance"] >= PLAUSIBLE
        return pairs[kept], compared[kept]
