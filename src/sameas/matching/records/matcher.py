"""The matcher for the rows of one table."""

from collections.abc import Collection, Sequence
from itertools import product

import numpy as np
from scipy.special import expit

from sameas.evidence import Name
from sameas.ledger.entries import Reason
from sameas.matching.matcher import Match
from sameas.matching.records.arrays import Floats, Pairs
from sameas.matching.records.candidates import find_candidates
from sameas.matching.records.comparisons import comparisons_of
from sameas.matching.records.profiles import Profiles
from sameas.matching.records.rivals import Rivalry
from sameas.matching.records.weights import Weights

SURE = 0.7
DOUBTFUL = 0.1


class RecordMatcher:
    def __init__(self, profiles: Profiles) -> None:
        self._profiles = profiles
        self._comparisons = comparisons_of(profiles)
        self._weights = Weights([comparison.prior for comparison in self._comparisons])
        pairs = find_candidates(profiles, self._comparisons)
        likeness = self._likeness(pairs)
        rivals = self._weights.learn(likeness, Rivalry(pairs, profiles.sources))
        self._rivals = dict(zip(pairs.tuples(), rivals.tolist(), strict=True))
        chances = expit(self._weights(likeness).sum(axis=0) + rivals)
        self._chances = dict(zip(pairs.tuples(), chances.tolist(), strict=True))

    def matches(self, names: Collection[Name]) -> list[Match]:
        rows = self._profiles.rows
        found = [(rows[a][0], rows[b][0], p) for (a, b), p in self._chances.items() if p >= DOUBTFUL]
        found += [(equal[0], row, 0.99) for equal in rows for row in equal[1:]]
        return [Match(a, b, p, p >= SURE) for a, b, p in found if a in names or b in names]

    def fits(self, left: Sequence[Name], right: Sequence[Name]) -> bool:
        index = self._profiles.index
        sides = [{index[row] for row in side[:6] if row in index} for side in (left, right)]
        chances = [self._chances.get((min(p), max(p)), p[0] == p[1]) for p in product(*sides)]
        return sum(chances) >= 0.4 * len(chances)

    def reasons(self, pairs: Sequence[tuple[Name, Name]]) -> list[tuple[Reason, ...]]:
        index = self._profiles.index
        weights = self._weights(self._likeness(Pairs.of((index[a], index[b]) for a, b in pairs)))
        return [
            tuple(Reason(c.label, "compared", w) for c, w in zip(self._comparisons, pair) if w)
            for pair in weights.T.tolist()
        ]

    def _likeness(self, pairs: Pairs) -> Floats:
        return np.array([compare(pairs) for compare in self._comparisons])
