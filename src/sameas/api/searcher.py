"""What an open store holds in memory between the searches of one version. Threads share it.

This module loads NumPy, so an operation imports it late.
"""

from functools import partial
from itertools import count
from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from sqlalchemy import Connection

from sameas.api.passage_vectors import as_matrix, dense_vectors, embedding_model
from sameas.core.progress import Progress
from sameas.models.embedder import embed_alone
from sameas.pipeline.search_index import FilteredIndex, catch_up_index
from sameas.pipeline.visible import Visible
from sameas.search.index import Memory, SearchIndex
from sameas.search.indexing import EVERY_PASSAGE, SearchState, passages_in
from sameas.search.ranking import Meaning
from sameas.store.cache import Cached
from sameas.store.database import Database
from sameas.store.history import Version, latest_version, try_writing
from sameas.store.search import StoredSearchIndex, load_names, load_state, save_update
from sameas.store.sql import as_json

_MOST_FILTERS = 16
_ENTITIES_PER_SEARCH = 1000
"""To read the names of so many entities costs about what one search spends on looking names up."""
_MOST_ENTITIES = 200_000


class _View(NamedTuple):
    """What is kept for one filter."""

    state: SearchState
    passing: NDArray[np.bool_]
    tested: dict[str, bool]
    memory: Memory


class Searcher:
    """The index of one version. It saves the update if it can, and is right either way."""

    def __init__(self, store: Database, tx: Connection, last: "Searcher | None") -> None:
        self.version, self.stored = latest_version(tx), load_state(tx)
        self._update = update = catch_up_index(tx, self.stored)
        state = update.state
        is_saved = state == self.stored or try_writing(store, tx, self._save)
        # A number that is saved stands for the same text until the index is built anew.
        self._numbering = (state.recipe, state.built) if is_saved else None
        self._vectors: dict[int, Cached] = {}
        if last and last._numbering == (state.recipe, state.built):
            self._vectors = last._vectors
        self._meaning: Meaning | None = None
        self._memory: Memory = {}
        self._names: set[str] | None = None
        self._searches = count(1)
        self._views: dict[str, _View] = {}
        """The latest to be used comes last."""
        self._embedding, self._filtering = Lock(), Lock()

    @property
    def is_empty(self) -> bool:
        return not any(self._update.state.sizes)

    def index(self, seen: Visible) -> SearchIndex:
        entities = self.version.totals.entities
        if (
            next(self._searches) == 2 + entities // _ENTITIES_PER_SEARCH
            and entities < _MOST_ENTITIES
        ):
            self._names = load_names(seen.tx)
        whole, state = StoredSearchIndex(seen.tx, self._update, self._names), self._update.state
        if seen.is_whole:
            return SearchIndex(state, whole, self._memory)
        name = as_json(seen.filter)
        view = self._views.get(name) or _view(whole, state, seen)
        with self._filtering:
            others = [item for item in self._views.items() if item[0] != name]
            self._views = dict([*others[1 - _MOST_FILTERS :], (name, view)])
        tables = FilteredIndex(whole, Visible(seen.tx, seen.filter, view.tested), view.passing)
        return SearchIndex(view.state, tables, view.memory)

    def meaning(
        self, store: Database, tx: Connection, index: SearchIndex, progress: Progress | None
    ) -> Meaning:
        """The vectors of the passages that the index shows."""
        with self._embedding:
            self._meaning = whole = self._meaning or self._embedded(store, tx, progress)
        if index.size == len(whole.numbers):
            return whole
        numbers = passages_in(index.tables.postings([EVERY_PASSAGE]).get(EVERY_PASSAGE, b""))
        return Meaning(whole.embed, numbers, whole.passages[np.isin(whole.numbers, numbers)])

    def _embedded(self, store: Database, tx: Connection, progress: Progress | None) -> Meaning:
        embed = partial(embed_alone, embedding_model())
        index = StoredSearchIndex(tx, self._update)
        numbers = index.numbers(EVERY_PASSAGE)
        held = {number: self._vectors[number] for number in numbers if number in self._vectors}
        new = index.passages([number for number in numbers if number not in held])
        passages = [found.passage for found in new.values()]
        others = (vector.key for vector in held.values())
        held |= zip(new, dense_vectors(store, tx, passages, progress, others), strict=True)
        self._vectors = held
        return Meaning(embed, numbers, as_matrix(map(held.__getitem__, numbers)))

    def _save(self, tx: Connection) -> None:
        if load_state(tx) == self.stored:  # Else another reader has just done it.
            save_update(tx, self._update)


def _view(whole: StoredSearchIndex, state: SearchState, seen: Visible) -> _View:
    numbers = whole.documents()
    shown, passing = seen.documents(numbers), np.zeros(state.next_number, bool)
    passing[[numbers[id] for id in shown]] = True
    sizes = FilteredIndex(whole, seen, passing).sizes()
    return _View(replace(state, sizes=sizes), passing, {id: id in shown for id in numbers}, {})


class _Loaded:
    """The searchers of one store. A thread's snapshot may be older than another's, so two stay."""

    def __init__(self) -> None:
        self.searchers: tuple[Searcher, ...] = ()
        self.building = Lock()

    def find(self, version: Version, stored: SearchState) -> Searcher | None:
        return next((s for s in self.searchers if (s.version, s.stored) == (version, stored)), None)


_loaded: WeakKeyDictionary[Database, _Loaded] = WeakKeyDictionary()


def searcher(store: Database, tx: Connection) -> Searcher:
    """The one for the version and the stored index that the snapshot `tx` shows."""
    loaded, wanted = _loaded.setdefault(store, _Loaded()), (latest_version(tx), load_state(tx))
    if found := loaded.find(*wanted):
        return found
    with loaded.building:
        if not (found := loaded.find(*wanted)):
            found = Searcher(store, tx, next(iter(loaded.searchers), None))
            loaded.searchers = found, *loaded.searchers[:1]
        return found
