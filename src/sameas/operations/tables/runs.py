"""A run over a table, in a store or without one."""

from collections.abc import Iterable, Mapping, Sequence, Set
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from sameas.evidence import Corpus
from sameas.graph.build import build
from sameas.graph.model import Entity, Mentions, Ref
from sameas.ledger.state import Ledger
from sameas.matching.decide import decide
from sameas.matching.rows import is_content_scope
from sameas.operations.committing import commit
from sameas.operations.handing_in import settings_for_handing_in, stage
from sameas.operations.judging import Judged, Judging, consult
from sameas.operations.run import schema_in
from sameas.operations.sources import guard_removals, source_for
from sameas.operations.tables.evidence import Place, TableEvidence
from sameas.operations.tables.request import ColumnRole, Request
from sameas.schema import Schema, default_schema
from sameas.schema.types import canonical_types, with_canonical_types
from sameas.settings import Settings
from sameas.store.database import Database
from sameas.store.documents import (
    Source,
    count_documents,
    load_corpus,
    load_documents,
    load_sources,
)
from sameas.store.graph import MENTIONS, entities_by_id

_IN_MEMORY = "rows"


class Outcome(NamedTuple):
    entities: list[Ref | None]
    """For each row."""
    columns: list[ColumnRole]
    version: int | None = None
    source: str | None = None
    earlier_ids: Set[str] = frozenset()
    """The entities that the source had before."""
    touched_ids: Set[str] = frozenset()
    judged: Judged | None = None


def resolve_alone(request: Request, settings: Settings) -> Outcome:
    rows, roles = request.evidence(settings.redact)
    schema, ledger = default_schema(), Ledger()
    corpus = with_canonical_types(rows.under(_IN_MEMORY), schema)
    graph = build(corpus, decide(corpus, ledger, settings.policy).pins, ledger)
    entities = _row_entities(rows.places, _IN_MEMORY, graph.mentions, graph.entities, schema)
    return Outcome(entities, roles)


def resolve_in_store(
    store: Database,
    request: Request,
    path: Path | None,
    name: str | None,
    policy: str | None,
    redact: Iterable[str] | None,
    allow_removals: bool,
    judging: Judging | None,
) -> Outcome:
    """The caller holds the run lock."""
    with store.writing() as tx:
        settings, sources = settings_for_handing_in(tx, policy, redact), load_sources(tx)
        rows, roles = request.evidence(settings.redact)
        name = name or _continued_source(tx, sources, rows, path)
        source = source_for(sources, path or Path(name or _IN_MEMORY), "table", name)
        corpus = rows.under(source.name)

        earlier = MENTIONS.where(tx, "document", load_documents(tx, [source.name]))
        if not allow_removals:
            had = {found.name.spelling for found in earlier}
            kept = {place[1].spelling for place in rows.places if place}
            kept.update(found.name.spelling for found in earlier if found.document in corpus)
            guard_removals(source, len(had - kept), len(had), "names")
        update, places = stage(tx, source, corpus, settings), rows.places
    del rows, corpus  # The run reads them from the store, and a large table needs the room.

    judged = judging and consult(store, update, judging)
    with store.writing() as tx:
        version, changes = commit(tx, update)
        schema = schema_in(tx)
        mentions = MENTIONS.where(tx, "document", update.after)
        entities = entities_by_id(tx, (found.entity_id for found in mentions)).values()

    touched = {m.entity_id for m in (*earlier, *mentions) if m.document in changes.documents}
    return Outcome(
        _row_entities(places, source.name, mentions, entities, schema),
        roles,
        version.number,
        source.name,
        {found.entity_id for found in earlier},
        touched | changes.entities.keys(),
        judged,
    )


def _continued_source(
    tx: Connection, sources: Mapping[str, Source], rows: TableEvidence, path: Path | None
) -> str | None:
    """The source of which this table is the next edition, under whatever file name."""
    tables = [source for source in sources.values() if source.kind == "table"]
    if not tables or any(source.location == str(path) for source in tables):
        return None
    likeness: dict[str, float] = {}
    for source in tables:
        if count_documents(tx, source.name) > 2 * len(rows.places):
            continue
        old = _marks(load_corpus(tx, load_documents(tx, [source.name])))
        new = _marks(rows.under(source.name))
        # A small extract of a table must not replace it, though a table may well grow.
        if len(old & new) * 2 >= len(old) > 0:
            likeness[source.name] = len(old & new) / len(old | new)
    return max(likeness, key=likeness.__getitem__, default=None)


def _marks(corpus: Corpus) -> set[tuple[object, ...]]:
    """What two editions of one table have in common, even where values differ."""
    return {
        (*evidence.record.cells, mention.spelling)
        if evidence.record and is_content_scope(id)
        else (id, mention.spelling)
        for id, evidence in corpus.items()
        for mention in evidence.mentions
    }


def _row_entities(
    places: Sequence[Place],
    source: str,
    mentions: Iterable[Mentions],
    entities: Iterable[Entity],
    schema: Schema,
) -> list[Ref | None]:
    refs = {entity.id: entity.ref for entity in entities}
    found = {(m.document, m.name.spelling, m.name.type): refs[m.entity_id] for m in mentions}
    types = canonical_types({place[1].type for place in places if place}, schema)
    return [
        place and found.get((f"{source}/{place[0]}", place[1].spelling, types[place[1].type]))
        for place in places
    ]
