"""Agglomerative clustering of a table's rows: the surest groups merge first, round by round."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from sameas.core.progress import steps
from sameas.matching.records.arrays import Flags, Floats, Indexes, IndexPairs
from sameas.matching.records.distinct_rows import DistinctRows
from sameas.matching.records.groups import RowGroups
from sameas.matching.records.links import Links
from sameas.matching.records.model import RecordModel
from sameas.matching.records.rivals import Seats, torn_between

SURE = 0.7
SURE_OF_A_SEAT = 0.5
"""Where rows compete for one place, it is enough to be likelier than all the others together."""
DOUBTFUL = 0.05
# A vague row waits for the last of these, when it has whole groups to choose from.
_BARS = (6.0, 3.0, float(logit(SURE)))
_HOPELESS, _IMPOSSIBLE = -8.0, -50.0
_TOO_FEW_TO_WAIT_FOR = 0.003


class Grouping(NamedTuple):
    groups: Indexes
    """Each row's."""
    merged: Links
    open: Links
    """Between the groups that are left."""


class Agglomeration:
    """A group is numbered as one of its rows is. Of each pair of groups, one link is kept."""

    def __init__(
        self, model: RecordModel, rows: DistinctRows, candidates: IndexPairs, seats: Seats
    ) -> None:
        self._model, self._seats, self._row_sources = model, seats, rows.sources
        self._compete = bool(rows.sources.any())
        self._types = rows.types.copy()
        alone = [frozenset({source} - {0}) for source in range(rows.sources.max(initial=0) + 1)]
        self._sources: list[frozenset[int]] = [alone[source] for source in rows.sources.tolist()]
        self._regroup(np.arange(len(rows.rows)))
        log_odds = self._log_odds(candidates)
        best_first = np.argsort(-log_odds, kind="stable")
        self._keep(candidates.where(best_first), log_odds[best_first])

    def run(self) -> Grouping:
        merged: list[Links] = []
        for bar in steps(_BARS, len(_BARS), 0.6):
            merged += self._merge_down_to(bar, _TOO_FEW_TO_WAIT_FOR * len(self._groups))
            self._model.count_things(self._groups)
            self._keep(self._rows, self._log_odds(self._pairs))
        merged += self._merge_down_to(float(logit(SURE_OF_A_SEAT if self._compete else SURE)), 0)
        merged.append(self._links(np.zeros(0, np.intp)))  # Perhaps nothing has merged.
        left = np.flatnonzero(self._scores + self._seated >= logit(DOUBTFUL))
        return Grouping(self._groups, Links.joined(*merged), self._links(left))

    def _merge_down_to(self, bar: float, fewest: float) -> Iterator[Links]:
        while True:
            best = self._best_links(bar)
            rivals = self._rivals(best)
            sure = np.flatnonzero(self._scores[best] + rivals > bar)
            into, merging = self._merge(self._pairs.where(best[sure]))
            if merging.any():
                yield self._links(best[sure[merging]], rivals[sure[merging]])
                self._relink(into)
            if merging.sum() <= fewest:
                return

    def _best_links(self, bar: float) -> Indexes:
        """The links that are the best of one of their groups, strongest first."""
        scores = self._scores + self._seated
        above = np.flatnonzero(scores > bar)
        pairs, best = self._pairs.where(above), np.full(len(self._groups), -np.inf)
        for side in pairs:
            np.maximum.at(best, side, scores[above])
        above = above[scores[above] >= np.minimum(*pairs.through(best))]
        return above[np.argsort(-scores[above], kind="stable")]

    def _rivals(self, links: Indexes) -> Floats:
        scores = self._scores + self._seated
        return self._seated[links] + torn_between(self._pairs, scores, links, self._after_merging)

    def _after_merging(self, rivals: Indexes, pairs: IndexPairs) -> Floats:
        """The log-odds that each rival would have with its pair as one group."""
        found = self._wholes.log_odds_with_unions(rivals, pairs)
        across = IndexPairs(rivals, pairs.right)
        # Lone rows of one source have competed for their seat already.
        seated = (np.maximum(*across.through(self._sizes)) == 1) & (self._row_sources[rivals] > 0)
        return np.select([self._may_merge(across), seated], [found, np.inf], _IMPOSSIBLE)

    def _merge(self, pairs: IndexPairs) -> tuple[Indexes, Flags]:
        """Each group's new number, and the pairs that merge.

        A group may take in several others in one round, but no more rows than it has.
        """
        sizes, room = self._sizes.tolist(), self._sizes.tolist()
        types, sources = self._types, self._sources
        into, merging = np.arange(len(sizes)), np.zeros(len(pairs.left), np.bool_)
        for at, (a, b) in enumerate(pairs.tuples()):
            large, small = (a, b) if sizes[a] >= sizes[b] else (b, a)
            if (
                room[small] == sizes[small] <= room[large]
                and (types[a] == types[b] or not (types[a] and types[b]))
                and sources[a].isdisjoint(sources[b])
            ):
                room[large], room[small] = room[large] - sizes[small], 0
                into[small], merging[at] = large, True
                sources[large] |= sources[small]
                types[large] = types[large] or types[small]
        return into, merging

    def _relink(self, into: Indexes) -> None:
        self._regroup(into[self._groups])
        pairs, grown = self._rows.mapped(self._groups), np.bincount(into, minlength=len(into)) > 1
        kept = np.sort(np.unique(pairs.packed(), return_index=True)[1])
        kept = kept[np.not_equal(*pairs.where(kept))]
        pairs, scores = pairs.where(kept), self._scores[kept]
        stale = np.logical_or(*pairs.through(grown))
        scores[stale] = self._log_odds(pairs.where(stale))
        self._keep(self._rows.where(kept), scores)

    def _regroup(self, groups: Indexes) -> None:
        self._groups = groups
        self._wholes = RowGroups(self._model, np.arange(len(groups)), groups)
        self._sizes = np.bincount(groups, minlength=len(groups))

    def _keep(self, rows: IndexPairs, scores: Floats) -> None:
        self._rows, self._scores = rows.where(scores > _HOPELESS), scores[scores > _HOPELESS]
        self._pairs = self._rows.mapped(self._groups)
        self._seated = np.zeros(len(self._scores))
        if self._compete:
            # A group of several rows is a source of its own.
            own = self._row_sources.max() + 1 + np.arange(len(self._groups))
            sources = np.where(self._sizes > 1, own, self._row_sources)
            self._seated = self._seats.among(self._pairs, sources).weights(self._scores)

    def _log_odds(self, pairs: IndexPairs) -> Floats:
        log_odds = self._wholes.log_odds(pairs).round(6)
        return np.where(self._may_merge(pairs), log_odds, _IMPOSSIBLE)

    def _may_merge(self, pairs: IndexPairs) -> Flags:
        types, sources = pairs.through(self._types), self._sources
        allowed = np.equal(*types) | (np.minimum(*types) == 0)
        if self._compete:
            allowed &= np.array(
                [sources[a].isdisjoint(sources[b]) for a, b in pairs.tuples()], bool
            )
        return allowed

    def _links(self, links: Indexes, rivals: Floats | None = None) -> Links:
        rows, pairs = self._rows.where(links), self._pairs.where(links)
        rivals = self._rivals(links) if rivals is None else rivals
        return Links.joined(
            *(
                Links.of(rows.where(some), self._wholes.compare(pairs.where(some)), rivals[some])
                for some in pairs.batches()
            )
        )
