"""Which rows of the change feed a run has changed.

The run itself notes them. A reader could not: it may be unable to write, and a row that it had
handed out would then never be deleted.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeVar

from msgspec.structs import replace
from sqlalchemy import Connection

from sameas.core.batches import batched
from sameas.core.evidence import Corpus
from sameas.export.feed import labels_of
from sameas.graph.build import with_evidence
from sameas.graph.enrichment import enrich
from sameas.graph.model import Graph, Mentions, Rows, Statement
from sameas.graph.row_ids import edge_id
from sameas.store.documents import load_in_graph
from sameas.store.feed import FeedEntry, append_to_feed, passage_entries
from sameas.store.graph import MENTIONS, graph_of_documents
from sameas.store.sql import as_json, row_key

Row = TypeVar("Row", Mentions, Statement)

_AT_ONCE = 500


def note_whole_build(
    tx: Connection, version: int, left: Rows, came: Rows, corpus: Corpus, rows: Rows
) -> None:
    """`left` and `came` are the rows that it changed, and `rows` all that it built."""
    texts = {id for id, evidence in corpus.items() if evidence.passages}
    mentions = _by_document((found for found in rows.mentions if found.entity_id), texts)
    statements = _by_document(rows.statements, texts)
    entities = {entity.id: entity for entity in rows.entities if texts}
    edges = {edge.triple: edge for edge in rows.edges if texts}

    def passages_of(batch: Sequence[str]) -> Iterator[FeedEntry]:
        found = [each for id in batch for each in mentions[id]]
        stated = [each for id in batch for each in statements[id]]
        cited = with_evidence({edges[each.triple] for each in stated}, stated)
        graph = Graph([entities[each.entity_id] for each in found], [], found, cited, [])
        return _passages({id: corpus[id] for id in batch}, graph)

    passages = chain.from_iterable(map(passages_of, batched(sorted(texts), _AT_ONCE)))
    _note(tx, version, left, came, _differing(passage_entries(tx, None), passages))


def _by_document(rows: Iterable[Row], documents: Iterable[str]) -> dict[str, list[Row]]:
    found: dict[str, list[Row]] = {id: [] for id in documents}
    for row in rows if found else ():
        if row.document in found:
            found[row.document].append(row)
    return found


def note_update(
    tx: Connection, version: int, left: Rows, came: Rows, documents: Collection[str]
) -> None:
    """`documents` were built again. A renamed entity changes the headers of others too."""
    names = {entity.id: entity.name for entity in left.entities}
    renamed = (e.id for e in came.entities if names.get(e.id, e.name) != e.name)
    stale = {*documents, *(found.document for found in MENTIONS.where(tx, "entity_id", renamed))}
    texts = {id: evidence for id, evidence in load_in_graph(tx, stale).items() if evidence.passages}
    passages = _passages(texts, graph_of_documents(tx, texts))
    _note(tx, version, left, came, _differing(passage_entries(tx, stale), passages))


def _note(
    tx: Connection, version: int, left: Rows, came: Rows, passages: Iterable[FeedEntry]
) -> None:
    def in_order() -> Iterator[FeedEntry]:
        """In this order, no row of a version refers to an entity that is missing."""
        deletes: list[FeedEntry] = []
        for entry in chain(_entities(left, came), _edges(left, came), passages):
            if entry.subject:
                yield entry
            else:
                deletes.append(entry)
        yield from reversed(deletes)

    append_to_feed(tx, version, in_order())


def _passages(corpus: Corpus, graph: Graph) -> Iterator[FeedEntry]:
    labels = {id: labels_of(id, evidence) for id, evidence in corpus.items()}
    for passage in enrich(corpus, graph):
        row = replace(passage, start=0, end=0), labels[passage.document]
        yield FeedEntry("passage", passage.id, passage.document, row_key(row))


def _differing(before: Iterable[FeedEntry], after: Iterable[FeedEntry]) -> Iterator[FeedEntry]:
    old = {entry.id: entry for entry in before}  # At once, as the feed is about to be written.

    def entries() -> Iterator[FeedEntry]:
        yield from (entry for entry in after if old.pop(entry.id, None) != entry)
        yield from (FeedEntry("passage", id) for id in sorted(old))

    return entries()


def _entities(left: Rows, came: Rows) -> Iterator[FeedEntry]:
    before, after = ({e.id: e for e in rows.entities} for rows in (left, came))
    for id in sorted(before | after):
        old, new = before.get(id), after.get(id)
        if not (old and new and old.exported == new.exported):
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
