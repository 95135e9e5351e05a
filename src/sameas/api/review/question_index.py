"""Bringing the stored questions up to date with the graph, by difference.

The difference is worked out in memory, from a snapshot, and is written only if that is possible at
once. So a reader gets the right questions without the right to write, and never waits.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import partial
from heapq import merge
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from sameas.api.review.summary_reading import Summaries, read_summaries
from sameas.api.review.vectors import NameVectors, require_model
from sameas.core.errors import SameasError
from sameas.core.scope import source_of
from sameas.core.versions import QUESTIONS
from sameas.graph.changes import Touched
from sameas.ledger.entries import is_link
from sameas.matching.across.names import indexed_rows
from sameas.matching.across.namesakes import core_key
from sameas.matching.questions.across import between_names_and_rows, between_tables
from sameas.matching.questions.blocking import LARGEST_BLOCK, BlockKey, blocking_keys
from sameas.matching.questions.candidates import Candidate
from sameas.matching.questions.nearest import SHARDS, Nearest, by_cosine, cosine, reindex
from sameas.matching.questions.pairs import EntityPair
from sameas.matching.questions.rows import row_candidates
from sameas.matching.questions.summaries import Summary
from sameas.pipeline.corpus import typed_corpus
from sameas.pipeline.garbage_collection import collector_paused
from sameas.pipeline.neighbourhood import stored_index
from sameas.store import tables
from sameas.store.database import Database
from sameas.store.documents import load_in_graph
from sameas.store.graph import MEMBERS, pins_above
from sameas.store.history import latest_version, touched_since, try_writing
from sameas.store.questions import (
    BufferedTable,
    StoredQuestion,
    best_questions,
    questions_about,
    replace_questions,
)
from sameas.store.sql import empty_tables, row_key

MOST_EMBEDDED = 50_000
"""Each is compared with every other, so among more entities only a sample gets a vector."""
_ROWS = 0
"""Stands for one entity of every question about rows. The key of its left name is the other."""


class _State(Struct, frozen=True):
    """What the stored questions were made from."""

    recipe: int = 0
    floor: float = 0
    version: int = 0
    basis: int = 0
    row_sources: frozenset[str] = frozenset()


class QuestionIndex:
    """The candidate questions of the snapshot `tx`. `anew` disregards what is stored."""

    def __init__(
        self, store: Database, tx: Connection, floor: float | None = None, *, anew: bool = False
    ) -> None:
        self._tx, self._version = tx, latest_version(tx)
        self.floor = float(self._version.settings.floor if floor is None else floor)
        if not 0 < self.floor <= 1:
            raise SameasError(f"A floor of {floor} is no cosine. Give one above 0, and up to 1.")
        entities = self._version.totals.entities
        # One entity in so many gets a vector. A floor of 1 needs no model.
        self._thinning = entities // MOST_EMBEDDED + 1 if self.floor < 1 < entities else 0
        recipe = row_key((QUESTIONS.version, self.floor, self._thinning))
        was = _state_in(tx)
        touched = touched_since(tx, was.version) if was.recipe == recipe and not anew else None

        self._stored = tx if touched else None
        self.summaries = BufferedTable(self._stored, tables.question_summaries, Summary)
        self._blocks = BufferedTable(self._stored, tables.question_blocks, list[int])
        self._signs = BufferedTable(self._stored, tables.question_signs, bytes)
        self._vectors = NameVectors(store, tx)
        self._outdated = set[int]()
        """The entities whose stored questions give way to `_new`."""
        self._new: list[StoredQuestion] = []
        if touched and was.version == self._version.number:
            return
        if self._thinning and was.floor == 1:
            require_model()  # Before any work, as it may still be out of reach.
        with collector_paused():
            self._update_names(touched)
            row_sources = self._update_rows(was, touched)
            if row_sources:
                self._update_names_of_rows()
            now = _State(recipe, self.floor, self._version.number, self._version.basis, row_sources)
            self._new.sort()
            if not anew:
                try_writing(store, tx, partial(self._save, was, now))

    def ranked(self, entities: Iterable[str] | None = None) -> Iterator[Candidate]:
        """Best first: all, or those about some entities and about any row."""
        new, stored = self._new, best_questions(self._tx)
        if entities is not None:
            ids = {_ROWS, *map(row_key, entities)}
            new = [q for q in new if q.one in ids or q.other in ids]
            stored = questions_about(self._tx, ids)
        kept = (q for q in stored if self._outdated.isdisjoint((q.one, q.other)))
        return (q.candidate() for q in merge(new, kept if self._stored else ()))

    def pairs(self, ids: Set[int]) -> Iterator[tuple[int, int, EntityPair]]:
        """Each pair that shares a block and holds one of these entities, once."""
        keys = {id: self._keys(id, summary) for id, summary in self.summaries.load(ids).items()}
        blocks = self._blocks.load({at for its in keys.values() for at in its})
        small = {at: holders for at, holders in blocks.items() if len(holders) <= LARGEST_BLOCK}
        summaries = self.summaries.load({id for holders in small.values() for id in holders})
        vectors = self._vectors.of(summaries)
        for id, its in keys.items():
            shared: defaultdict[int, dict[BlockKey, int]] = defaultdict(dict)
            for at in its.keys() & small.keys():
                for other in small[at]:
                    if other > id or other not in ids:
                        shared[other][its[at]] = len(small[at])
            for other, sizes in shared.items():
                known = id in vectors and other in vectors
                meaning = cosine(vectors[id], vectors[other]) if known else None
                yield id, other, EntityPair(summaries[id], summaries[other], sizes, meaning)

    def _update_names(self, touched: Touched | None) -> None:
        """From the graph to summaries, to neighbours in meaning, to blocks, to pairs."""
        old, new = read_summaries(self._tx, touched, self.summaries, self._thinning)
        self.summaries.changes |= dict.fromkeys(old) | new
        for id, nearest in self._find_nearest(old, new).items():
            (summary,) = self.summaries.load([id]).values()
            old |= {} if id in new else {id: summary}
            self.summaries.changes[id] = new[id] = replace(summary, nearest=nearest)
        for id in [id for id, summary in new.items() if summary == old.get(id)]:
            del old[id], new[id], self.summaries.changes[id]

        self._outdated = {*old, *new, *self._update_blocks(old, new)}
        for one, other, pair in self.pairs(self._outdated):
            if pair.is_worth_asking(self.floor):
                self._new.append(StoredQuestion.of(one, other, pair.candidate(self.floor)))
        for id, summary in self.summaries.load(self._outdated).items():
            self._new += (StoredQuestion.of(id, id, recheck) for recheck in summary.rechecks)

    def _find_nearest(self, old: Summaries, new: Summaries) -> dict[int, Nearest]:
        """The neighbours in meaning of each entity for which they may have changed."""
        before, after = (
            {(id, s.embedded) for id, s in its.items() if s.embedded} for its in (old, new)
        )
        if before == after:
            return {}
        vectors = self._vectors.of(
            {id: new[id] for id, _ in after - before}, every=not self._stored
        )
        coming = {
            id: (row_key(new[id].first_name.tenant), vector) for id, vector in vectors.items()
        }
        shards = self._signs.load(range(SHARDS)).values()
        neighbours, changed = reindex(shards, (id for id, _ in before - after), coming)
        self._signs.changes |= changed
        vectors = self._vectors.of(self.summaries.load(set(neighbours).union(*neighbours.values())))
        return {id: by_cosine(id, others, vectors) for id, others in neighbours.items()}

    def _update_blocks(self, old: Summaries, new: Summaries) -> set[int]:
        """Return the members of the blocks that changed, unless those were and are too large."""
        moves: defaultdict[int, set[int]] = defaultdict(set)
        for id in {*old, *new}:
            for at in self._keys(id, old.get(id)).keys() ^ self._keys(id, new.get(id)).keys():
                moves[at].add(id)
        blocks, reached = self._blocks.load(moves), set[int]()
        for at, moved in moves.items():
            before = blocks.get(at, [])
            self._blocks.changes[at] = after = sorted(moved.symmetric_difference(before))
            if min(len(before), len(after)) <= LARGEST_BLOCK:
                reached.update(before)
        return reached

    def _keys(self, id: int, summary: Summary | None) -> dict[int, BlockKey]:
        if summary is None:
            return {}
        tenant = summary.first_name.tenant
        return {row_key((tenant, *key)): key for key in blocking_keys(id, summary, self.floor)}

    def _update_rows(self, was: _State, touched: Touched | None) -> frozenset[str]:
        """Rank all rows again if one of them has changed. Return the sources that have rows."""
        tx = self._tx
        if touched and was.basis == self._version.basis:
            return was.row_sources
        if touched:
            places = chain(touched.documents, (name.scope for name in touched.names))
            has_row = any(e.record for e in load_in_graph(tx, touched.documents).values())
            if was.row_sources.isdisjoint(map(source_of, places)) and not has_row:
                return was.row_sources
        rows = {id: evidence for id, evidence in typed_corpus(tx).items() if evidence.record}
        members = sorted(MEMBERS.all(tx) if rows else (), key=lambda member: member.name)
        pins = {m.name: m.pin for m in members if m.pin and not is_link(m.pin)}
        self._outdated.add(_ROWS)
        found = chain(row_candidates(rows, pins), between_tables(rows, pins))
        self._new += (StoredQuestion.of(_ROWS, row_key(c.left), c) for c in found)
        return frozenset(
            source_of(place) for id, e in rows.items() for place in (id, e.scope_as(id))
        )

    def _update_names_of_rows(self) -> None:
        """Pair the changed entities' names with rows, or all names if the rows have changed."""
        every = _ROWS in self._outdated
        summaries = self.summaries.all() if every else self.summaries.load(self._outdated)
        names = [name for summary in summaries.values() for name in summary.names]
        if not names:
            return
        rows = indexed_rows(stored_index(self._tx).usage, names)
        borne = (name for name in names if core_key(name.spelling) in rows)
        pins = pins_above(self._tx, chain(borne, *rows.values()))
        for id, candidate in between_names_and_rows(summaries, rows, pins):
            self._new.append(StoredQuestion.of(id, _ROWS, candidate))

    def _save(self, was: _State, now: _State, tx: Connection) -> None:
        if _state_in(tx) != was:  # Another reader came first.
            return
        if not self._stored:
            empty_tables(tx, tables.QUESTIONS)
        state = BufferedTable(self._stored, tables.question_state, _State)
        state.changes[0] = now
        for table in (state, self.summaries, self._blocks, self._signs):
            table.write(tx)
        replace_questions(tx, self._outdated, self._new)


def stored_floor(tx: Connection) -> float:
    """The floor that the stored questions were made with, or 0 if none were asked for yet."""
    return _state_in(tx).floor


def _state_in(tx: Connection) -> _State:
    return BufferedTable(tx, tables.question_state, _State).load([0]).get(0, _State())
