"""The matcher for the rows of one table."""

from collections.abc import Collection, Iterator, Sequence
from itertools import count

import numpy as np
from scipy.special import expit

from sameas.core.evidence import Name
from sameas.ledger.entries import Reason
from sameas.matching.matcher import Match
from sameas.matching.names.arrays import places
from sameas.matching.records.agglomeration import DOUBTFUL, SURE, Agglomeration
from sameas.matching.records.arrays import IndexPairs
from sameas.matching.records.candidates import find_candidates
from sameas.matching.records.distinct_rows import DistinctRows
from sameas.matching.records.fitting import fit
from sameas.matching.records.groups import RowGroups
from sameas.matching.records.links import Links
from sameas.matching.records.model import RecordModel

_SAMPLED = 32
_RULED_OUT = -2.0


class RecordMatcher:
    """It groups the whole table at once. A sure match stands for the merging of two groups."""

    def __init__(self, rows: DistinctRows) -> None:
        self.rows, self.candidates = rows, find_candidates(rows)
        self.model = RecordModel(rows, self.candidates)
        seats = fit(self.model, rows, self.candidates)
        found = Agglomeration(self.model, rows, self.candidates, seats).run()
        self._groups, self._merges = found.groups.tolist(), len(found.merged.log_odds)
        copied = IndexPairs.of((at, at) for at, equal in enumerate(rows.rows) if len(equal) > 1)
        self._links = Links.joined(found.merged, found.open, self._compare(copied))
        self._linked, self._places = np.unique(self._links.rows.packed(), return_index=True)

    def matches(self, names: Collection[Name]) -> list[Match]:
        return [match for match in self._matches() if match.left in names or match.right in names]

    def fits(self, left: Sequence[Name], right: Sequence[Name]) -> bool:
        """Groups differ from the model's own where pins or verdicts made them."""
        ours, theirs = self._sample(left), self._sample(right)
        if not (ours and theirs) or len({self._groups[at] for at in (*ours, *theirs)}) == 1:
            return True
        sides = np.repeat([0, 1], [len(ours), len(theirs)])
        groups = RowGroups(self.model, np.array([*ours, *theirs]), sides)
        return bool(groups.compare(IndexPairs.of([(0, 1)])).assessment.log_odds[0] > _RULED_OUT)

    def reasons(self, pairs: Sequence[tuple[Name, Name]]) -> list[tuple[Reason, ...]]:
        index = self.rows.index
        rows = IndexPairs.of((index[left], index[right]) for left, right in pairs)
        linked = places(rows.packed(), self._linked)
        others, unlinked = self._compare(rows.where(linked < 0)), count()
        return [
            tuple(others.reasons(next(unlinked), self.model))
            if at < 0
            else tuple(self._links.reasons(int(self._places[at]), self.model))
            for at in linked.tolist()
        ]

    def _matches(self) -> Iterator[Match]:
        rows = self.rows.rows
        chances = expit(self._links.log_odds).round(9).tolist()
        first_merges: dict[int, tuple[int, float]] = {}
        for at, ((a, b), chance) in enumerate(zip(self._links.rows.tuples(), chances, strict=True)):
            sure, copies = at < self._merges, rows[a][:1]
            if sure:
                first_merges.setdefault(a, (b, chance))
                first_merges.setdefault(b, (a, chance))
            elif a == b:
                # Copies that say too little to join each other still go where the first went.
                sure, copies = chance >= SURE or a in first_merges, rows[a][1:]
                if sure and chance < SURE:
                    b, chance = first_merges[a]
            if chance >= DOUBTFUL:
                yield from (Match(row, rows[b][0], chance, sure) for row in copies)

    def _compare(self, pairs: IndexPairs) -> Links:
        """Rows by themselves."""
        rows, alone = np.concatenate(pairs), np.arange(2 * len(pairs.left))
        compared = RowGroups(self.model, rows, alone).compare(IndexPairs(*np.split(alone, 2)))
        return Links.of(pairs, compared, np.zeros(len(pairs.left)))

    def _sample(self, group: Sequence[Name]) -> list[int]:
        sampled = map(self.rows.index.get, group[:: len(group) // _SAMPLED + 1])
        return [at for at in sampled if at is not None]
