"""The tables of the search index.

This module loads NumPy, so an operation imports it late.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Set
from hashlib import sha256

import msgspec
from sqlalchemy import ColumnElement, Connection, select

from sameas.graph.model import Entity
from sameas.search.indexing import (
    IndexedDocument,
    IndexedPassage,
    IndexUpdate,
    SearchState,
    passages_in,
)
from sameas.search.succession import TITLE
from sameas.store import tables
from sameas.store.graph import LONGEST_KEY, entities_by_id, entity_ids_by_key, every_key
from sameas.store.sql import as_json, delete_rows, empty_tables, insert_rows, select_rows

_LONGEST_TERM = 200
_decode_passage = msgspec.json.Decoder(IndexedPassage).decode
_postings, _passages = tables.search_postings.c, tables.search_passages.c
_documents = tables.search_documents.c
_STATE, _PASSAGES = select(tables.search_state.c.body), select(tables.search_passages)
_POSTINGS = select(tables.search_postings).order_by(_postings.term, _postings.block)


class StoredSearchIndex:
    """The index in a snapshot, seen through an update that need never be saved."""

    def __init__(self, tx: Connection, update: IndexUpdate, names: Set[str] | None = None) -> None:
        """Given what `load_names` gives, it does not ask the store for a name that is not there."""
        self._tx, self._update, self._names = tx, update, names

    def postings(self, terms: Collection[str]) -> dict[str, bytes]:
        possible = (t for t in terms if not _short(t).startswith(TITLE) or self._may_have(t))
        stored = {} if self._update.is_whole else _load_postings(self._tx, possible)
        applied, blocks = self._update.applied, self._update.postings
        return {t: found for t in terms if (found := applied(t, stored.get(t, b""), blocks))}

    def numbers(self, term: str) -> list[int]:
        return passages_in(self.postings([term]).get(term, b""))

    def passages(self, numbers: Collection[int]) -> dict[int, IndexedPassage]:
        new = self._update.passages
        found = {number: new[number] for number in numbers if number in new}
        old = (number for number in numbers if number not in new)
        rows = select_rows(self._tx, _PASSAGES, _passages.number, old)
        return found | {number: _decode_passage(body) for number, body in rows}

    def entities(self, ids: Collection[str]) -> dict[str, Entity]:
        return entities_by_id(self._tx, ids)

    def ids_that_may_bear(self, keys: Collection[str]) -> set[str]:
        ids = entity_ids_by_key(
            self._tx, set(filter(self._may_have, (k[:LONGEST_KEY] for k in keys)))
        )
        return set[str]().union(*ids.values())

    def documents(self) -> dict[str, int]:
        """The number of each document, which is that of its first passage."""
        update, query = self._update, select(_documents.id, _documents.first_passage)
        stored = {} if update.is_whole else dict(self._tx.execute(query).all())
        for document in update.removed:
            del stored[document.id]
        return stored | {document.id: document.numbers.start for document in update.documents}

    def _may_have(self, name: str) -> bool:
        return self._names is None or name in self._names


def load_names(tx: Connection) -> set[str]:
    """The key of every name, and the term of every title."""
    titles = select(_postings.term).where(_postings.term.startswith(TITLE))
    return every_key(tx).union(tx.scalars(titles).all())


def load_state(tx: Connection) -> SearchState:
    body = tx.scalar(_STATE)
    return msgspec.json.decode(body, type=SearchState) if body else SearchState()


def load_indexed(tx: Connection, documents: Iterable[str]) -> list[IndexedDocument]:
    rows = select_rows(tx, select(_documents.body), _documents.id, documents)
    return [msgspec.json.decode(body, type=IndexedDocument) for (body,) in rows]


def load_terms(tx: Connection) -> set[str]:
    bodies = tx.scalars(select(_documents.body))
    return {t for body in bodies for t in msgspec.json.decode(body, type=IndexedDocument).terms}


def save_update(tx: Connection, update: IndexUpdate) -> None:
    empty_tables(tx, tables.SEARCH if update.is_whole else [tables.search_state])
    insert_rows(tx, tables.search_state, [(update.state.version, as_json(update.state))])
    delete_rows(tx, _passages.number, update.gone)
    passages = ((number, as_json(passage)) for number, passage in update.passages.items())
    insert_rows(tx, tables.search_passages, passages)
    delete_rows(tx, _documents.id, (document.id for document in update.removed))
    documents = ((d.numbers.start, d.id, as_json(d)) for d in update.documents)
    insert_rows(tx, tables.search_documents, documents)
    for block, terms in update.changed_terms().items():
        stored = {} if update.is_whole else _load_postings(tx, terms, _postings.block == block)
        delete_rows(tx, _postings.term, map(_short, stored), _postings.block == block)
        new = ((t, update.applied(t, stored.get(t, b""), [block])) for t in sorted(terms))
        rows = ((_short(term), block, body) for term, body in new if body)
        insert_rows(tx, tables.search_postings, rows)


def _load_postings(
    tx: Connection, terms: Iterable[str], *only: ColumnElement[bool]
) -> dict[str, bytes]:
    wanted, blocks = {_short(term): term for term in terms}, defaultdict[str, list[bytes]](list)
    query = _POSTINGS.where(*only) if only else _POSTINGS
    for term, _, body in select_rows(tx, query, _postings.term, wanted):
        blocks[wanted[term]].append(body)
    return {term: b"".join(found) for term, found in blocks.items()}


def _short(term: str) -> str:
    """What any database can index."""
    return term if len(term) <= _LONGEST_TERM else f"={sha256(term.encode()).hexdigest()}"
