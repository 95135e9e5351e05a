"""The change feed: the rows to write and delete to bring a copy up to date."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, get_args

import msgspec
from sqlalchemy import Connection

from sameas.api.export import VECTORS, chosen
from sameas.core.errors import SameasError
from sameas.export.feed import (
    Change,
    EdgeUpsert,
    EntityUpsert,
    Feed,
    Kind,
    PassageUpsert,
    Quotation,
    labels_of,
)
from sameas.graph.enrichment import enrich
from sameas.graph.model import Triple
from sameas.graph.row_ids import edge_id
from sameas.pipeline.run import current
from sameas.store.database import Database
from sameas.store.documents import load_in_graph
from sameas.store.feed import FeedEntry, Position, feed_after
from sameas.store.graph import edges_by_triple, entities_by_id, graph_of_documents
from sameas.store.history import Version, latest_version

KINDS: tuple[str, ...] = get_args(Kind)
_CURSOR = re.compile(r"([0-9]{1,9})(?::([0-9]{1,9}))?")
_UPSERTS = {"passage": PassageUpsert, "entity": EntityUpsert, "edge": EdgeUpsert}
_MOST = 10**9
_START_AGAIN = "Empty your copy, and ask for the changes since 0."

Fields = dict[str, tuple[Any, ...]]
"""The fields of each row, by its id."""


def changes(
    store: Database,
    since: int | str = 0,
    *,
    kinds: str | Sequence[str] = (),
    vectors: str | Sequence[str] = (),
    limit: int | None = None,
) -> Feed:
    """The passages, entities and edges that have changed, each once and as it is now.

    `since` is a version, or the `cursor` of an earlier answer. From 0 comes every row.
    `kinds` keeps only some of passage, entity and edge. `vectors` names those to add to each
    passage: dense, sparse, tokens. `limit` is the most changes to give.
    """
    start = _position(since)
    kinds, vectors = chosen(kinds, KINDS, "kind") or KINDS, chosen(vectors, VECTORS, "vector")
    if limit is not None and limit < 1:
        raise SameasError(f"The limit is {limit}. Give 1 or more.")
    with current(store) as tx:
        latest = latest_version(tx)
        _check_covered(start, latest)
        found = feed_after(tx, start, kinds, limit and min(limit, _MOST) + 1)
        page, more = found[:limit], len(found) > len(found[:limit])
        written = [entry for _, entry in page if entry.subject]
        rows = {
            **_entities(tx, [entry for entry in written if entry.kind == "entity"]),
            **_edges(tx, [entry for entry in written if entry.kind == "edge"]),
            **_passages(store, tx, [e for e in written if e.kind == "passage"], vectors),
        }
    lines = [_line(at, entry, rows.get(entry.id, ())) for at, entry in page]
    return Feed(lines, lines[-1].cursor if more else str(latest.number), more, latest.number)


def _position(since: int | str) -> Position:
    if not (match := _CURSOR.fullmatch(str(since))):
        raise SameasError(
            f"{since!r} is no place in the feed. Give a version, or a cursor such as 7:120."
        )
    return Position(*(int(number) for number in match.groups() if number))


def _check_covered(start: Position, latest: Version) -> None:
    if start.version > latest.number:
        raise SameasError(
            f"This store has no version {start.version}: its latest is {latest.number}. "
            f"Is it another store, or one that was made anew? {_START_AGAIN}"
        )
    if 0 < start.version < latest.feed_start:
        raise SameasError(
            f"The feed starts at version {latest.feed_start}. Version {start.version} was made by "
            f"an earlier release of sameas, which gave passages other ids. {_START_AGAIN}"
        )


def _line(at: Position, entry: FeedEntry, fields: tuple[Any, ...]) -> Change:
    if entry.subject:
        return _UPSERTS[entry.kind](entry.kind, "upsert", entry.id, at.version, str(at), *fields)
    return Change(entry.kind, "delete", entry.id, at.version, str(at))


def _entities(tx: Connection, entries: Sequence[FeedEntry]) -> Fields:
    found = entities_by_id(tx, (entry.id for entry in entries))
    return {id: entity.exported for id, entity in found.items()}


def _edges(tx: Connection, entries: Sequence[FeedEntry]) -> Fields:
    triples = (msgspec.json.decode(entry.subject, type=Triple) for entry in entries)
    fields = Fields()
    for triple, e in edges_by_triple(tx, triples).items():
        quoted = tuple(Quotation(cited.document, cited.sentence) for cited in e.evidence)
        support = quoted, e.inferred, e.premises, e.confidence, e.first_stated, e.last_stated
        fields[edge_id(triple)] = e.source, e.type, e.target, *support
    return fields


def _passages(
    store: Database, tx: Connection, entries: Sequence[FeedEntry], kinds: Sequence[str]
) -> Fields:
    ids, corpus = {e.id for e in entries}, load_in_graph(tx, {entry.subject for entry in entries})
    passages = [p for p in enrich(corpus, graph_of_documents(tx, corpus)) if p.id in ids]
    vectors: Iterable[dict[str, object] | None] = [None] * len(passages)
    if kinds and passages:
        from sameas.api.passage_vectors import named_vectors

        vectors = named_vectors(store, tx, passages, kinds, others=None)
    labels = {id: labels_of(id, evidence) for id, evidence in corpus.items()}
    return {
        p.id: (p.document, p.title, *labels[p.document], p.text, p.header, p.entity_ids, vector)
        for p, vector in zip(passages, vectors, strict=True)
    }
