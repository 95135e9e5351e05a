"""Which rows of the change feed a run has changed.

The run itself notes them. A reader could not: it may be unable to write, and a row that it had
handed out would then never be deleted.
"""

from collections.abc import Collection, Iterable, Iterator

from msgspec.structs import replace
from sqlalchemy import Connection

from sameas.core.evidence import Corpus
from sameas.export.feed import labels_of
from sameas.graph.changes import delta
from sameas.graph.enrichment import enrich
from sameas.graph.model import Rows, Statement
from sameas.graph.row_ids import edge_id
from sameas.store.documents import load_in_graph
from sameas.store.feed import FeedEntry, append_to_feed, passage_entries
from sameas.store.graph import MENTIONS, graph_of_documents
from sameas.store.sql import as_json, batched, row_key

_AT_ONCE = 1000


def note_whole_build(tx: Connection, version: int, left: Rows, came: Rows, corpus: Corpus) -> None:
    """`left` and `came` are the rows that it changed."""
    texts = [id for id, evidence in corpus.items() if evidence.passages]
    _note(tx, version, left, came, _differing(passage_entries(tx, None), _passages(tx, texts)))


def note_update(
    tx: Connection, version: int, left: Rows, came: Rows, documents: Collection[str]
) -> None:
    """`documents` were built again. A renamed entity changes the headers of others too."""
    names = {entity.id: entity.name for entity in left.entities}
    renamed = (e.id for e in came.entities if names.get(e.id, e.name) != e.name)
    stale = {*documents, *(found.document for found in MENTIONS.where(tx, "entity_id", renamed))}
    _note(tx, version, left, came, _differing(passage_entries(tx, stale), _passages(tx, stale)))


def _note(
    tx: Connection, version: int, left: Rows, came: Rows, passages: Iterable[FeedEntry]
) -> None:
    entries = [*_entities(left, came), *_edges(left, came), *passages]
    # In this order, no row of a version refers to an entity that is missing.
    upserts = [entry for entry in entries if entry.subject]
    deletes = [entry for entry in reversed(entries) if not entry.subject]
    append_to_feed(tx, version, upserts + deletes)


def _passages(tx: Connection, documents: Iterable[str]) -> Iterator[FeedEntry]:
    for batch in batched(sorted(documents), _AT_ONCE):
        texts = {id: found for id, found in load_in_graph(tx, batch).items() if found.passages}
        labels = {id: labels_of(id, evidence) for id, evidence in texts.items()}
        for passage in enrich(texts, graph_of_documents(tx, texts)):
            row = replace(passage, start=0, end=0), labels[passage.document]
            yield FeedEntry("passage", passage.id, passage.document, row_key(row))


def _differing(before: Iterable[FeedEntry], after: Iterable[FeedEntry]) -> Iterator[FeedEntry]:
    old = {entry.id: entry for entry in before}
    yield from (entry for entry in after if old.pop(entry.id, None) != entry)
    yield from (FeedEntry("passage", id) for id in sorted(old))


def _entities(left: Rows, came: Rows) -> Iterator[FeedEntry]:
    before, after = ({e.id: e.exported for e in rows.entities} for rows in (left, came))
    for id, (_, new) in delta(before, after).items():
        yield FeedEntry("entity", id, id if new else "")


def _edges(left: Rows, came: Rows) -> Iterator[FeedEntry]:
    before, after = ({edge.triple for edge in rows.edges} for rows in (left, came))
    was, now = (set(map(_unplaced, rows.statements)) for rows in (left, came))
    restated = {statement.triple for statement in was ^ now}
    gone = before - after
    for triple in sorted(before | after | restated):
        yield FeedEntry("edge", edge_id(triple), "" if triple in gone else as_json(triple))


def _unplaced(statement: Statement) -> Statement:
    evidence = (replace(cited, start=0, end=0) for cited in statement.evidence)
    return replace(statement, evidence=tuple(evidence))
