"""Bringing the search index up to a version, from the changes that the versions record.

This module loads NumPy, so an operation imports it late.
"""

from collections.abc import Collection, Iterator

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from sqlalchemy import Connection

from sameas.core.versions import SEARCH_INDEX
from sameas.pipeline.garbage_collection import collector_paused
from sameas.pipeline.visible import Visible
from sameas.search.indexing import (
    EVERY_PASSAGE,
    POSTING,
    IndexUpdate,
    SearchState,
)
from sameas.store.documents import load_in_graph
from sameas.store.graph import graph_of_documents, load_graph
from sameas.store.history import latest_version, touched_since
from sameas.store.search import StoredSearchIndex, load_indexed, load_state, load_terms


@collector_paused()
def catch_up_index(tx: Connection, stored: SearchState) -> IndexUpdate:
    """What the stored index lacks of the version in the snapshot. Nothing is written."""
    version, recipe = latest_version(tx).number, SEARCH_INDEX.version
    if (stored.recipe, stored.version) == (recipe, version):
        return IndexUpdate(stored, ())
    touched = touched_since(tx, stored.version) if stored.recipe == recipe else None
    if touched is None:
        update = IndexUpdate(SearchState(recipe, version, version), None)
        update.add(load_in_graph(tx), load_graph(tx))
    else:
        stale = touched.documents
        update = IndexUpdate(replace(stored, version=version), load_indexed(tx, stale))
        update.add(load_in_graph(tx, stale), graph_of_documents(tx, stale))
    return update


class FilteredIndex:
    """The index as it would be if the store held only the documents that pass a filter."""

    def __init__(self, whole: StoredSearchIndex, seen: Visible, passing: NDArray[np.bool_]) -> None:
        """`passing` says of each document's number whether it passes."""
        self._whole, self._passing = whole, passing
        self.passages, self.ids_that_may_bear = whole.passages, whole.ids_that_may_bear
        self.entities = seen.entities

    def postings(self, terms: Collection[str]) -> dict[str, bytes]:
        found = ((t, np.frombuffer(p, POSTING)) for t, p in self._whole.postings(terms).items())
        kept = ((term, each[self._passing[each["document"]]].tobytes()) for term, each in found)
        return {term: packed for term, packed in kept if packed}

    def sizes(self) -> tuple[int, ...]:
        every = np.frombuffer(self.postings([EVERY_PASSAGE]).get(EVERY_PASSAGE, b""), POSTING)
        return int(self._passing.sum()), len(every), int(every["length"].sum())


def index_contents(tx: Connection) -> Iterator[object]:
    """All that a search would read, numbered as in a first build, so that two indexes compare."""
    update = catch_up_index(tx, load_state(tx))
    index = StoredSearchIndex(tx, update)
    found = index.passages(index.numbers(EVERY_PASSAGE))
    in_order = sorted(found, key=lambda number: (found[number].passage.document, number))
    places = {number: place for place, number in enumerate(in_order)}
    yield update.state.sizes
    yield from (replace(found[number], siblings=None) for number in in_order)
    terms = load_terms(tx).union(*update.postings.values())
    for term, packed in sorted(index.postings(terms).items()):
        postings = np.frombuffer(packed, POSTING).tolist()
        yield term, sorted((places.get(d, -1), places.get(n, -1), *r) for d, n, *r in postings)
