"""Finding the stored rows that a change makes stale, and building those again."""

from collections.abc import Sequence, Set

from sqlalchemy import Connection

from sameas.core.evidence import Name
from sameas.graph.build import Build, count_edges
from sameas.graph.completion import Declarations, infer_again, rejected_triples
from sameas.graph.model import Member, Redirect, Rows, Triple
from sameas.ledger.entries import (
    Entry,
    Founding,
    Join,
    Pin,
    Redecided,
    Retraction,
    Sighting,
    names_in,
)
from sameas.ledger.state import Ledger, Pins
from sameas.pipeline.corpus import schema_in, typed_corpus
from sameas.pipeline.find import around
from sameas.pipeline.rejections import documents_that_may_state, rejected_at
from sameas.store.documents import retracted_documents
from sameas.store.graph import (
    ALL_MENTIONS,
    BARE_EDGES,
    COUNTED_ENTITIES,
    MEMBERS,
    STATEMENTS,
    EdgeIndex,
    index_key,
    members_through,
    mentions_of,
)
from sameas.store.ledger import load_entries
from sameas.store.scopes import bearers_of


def documents_spoken_of(tx: Connection, lines: Sequence[Entry]) -> set[str]:
    """Those that the lines move, keep out or speak of a name in."""
    scopes = {name.scope for line in lines for name in names_in(line) if name.scope}
    retractions = (line for line in lines if isinstance(line, Retraction))
    marks = {mark for line in retractions for mark in (line.document, line.digest)}
    moved = (line.document for line in lines if isinstance(line, Sighting))
    return {*bearers_of(tx, scopes).values(), *retracted_documents(tx, marks), *moved}


def updated_rows(tx: Connection, documents: Set[str], lines: Sequence[Entry]) -> tuple[Rows, Rows]:
    """The stored rows that are stale, and those that take their place.

    `lines` are the ledger's that have come into force since the last version, or lost it.
    """
    pins = {line.name: line for line in lines if isinstance(line, Pin)}
    names = {name for line in lines for name in names_in(line)}
    # Only the ledger still has the pin that a retraction displaced.
    if redecided := [line.pin.name for line in lines if isinstance(line, Redecided)]:
        in_force = Ledger(load_entries(tx)).pins
        pins |= {name: in_force[name] for name in redecided if name in in_force}
        names.update(name for pin in pins.values() for name in names_in(pin))
    # A row is not changed by a name that joins it.
    documents = documents | documents_spoken_of(tx, [p for p in pins.values() if p.name.scope])
    declared = Declarations.of(schema_in(tx))
    while True:
        old, new, ledger = _build_part(tx, documents, names, pins, declared)
        was, now = (rejected_triples(ledger.in_force, r.members, declared) for r in (old, new))
        rejudged = (was ^ now) | rejected_triples(lines, old.members, declared)
        moved = _with_followers(tx, _moved(old.members, new.members))
        more_names = (moved | _erased_rivals(tx, new.members)) - names
        more_names -= {member.name for member in (*old.members, *new.members)}
        more_documents = {found.document for found in mentions_of(tx, moved)}
        more_documents = (more_documents | documents_that_may_state(tx, rejudged)) - documents
        if not (more_names or more_documents):
            return _with_edges(tx, old, new, declared, rejudged)
        names, documents = names | more_names, documents | more_documents


def _build_part(
    tx: Connection, documents: Set[str], names: Set[Name], new_pins: Pins, declared: Declarations
) -> tuple[Rows, Rows, Ledger]:
    corpus = typed_corpus(tx, documents)
    mentions = ALL_MENTIONS.where(tx, "document", documents)
    wanted = {*names, *(found.name for found in mentions)}
    for document, evidence in corpus.items():
        for name in evidence.names():
            wanted.update((name, name.within(evidence.scope_as(document))))
    members, ledger = around(tx, wanted, (e.scope_as(id) for id, e in corpus.items()))
    entities = COUNTED_ENTITIES.about(tx, {member.entity_id for member in members.values()})
    redirects = [Redirect(id, entity.id) for entity in entities for id in entity.merged_ids]
    statements = STATEMENTS.where(tx, "document", documents)
    old = Rows(mentions, statements, [*members.values()], entities, redirects, [])

    pins = {name: pin for name, m in members.items() if (pin := m.own_pin)} | dict(new_pins)
    joined = (m for name, m in members.items() if isinstance(pins.get(name), Join))
    retired = {member.name: member.retired_id for member in joined}
    return old, Build(corpus, pins, ledger, retired, old).rows(declared), ledger


def _moved(old: Sequence[Member], new: Sequence[Member]) -> set[Name]:
    """The names that came, went, changed entity, or began or ceased to be ignored."""
    before, after = ({(m.name, m.entity_id, m.ignored) for m in each} for each in (old, new))
    # A name that is joined through but has no row cannot show whether it moved.
    unknown = {m.pin.through for m in old if isinstance(m.pin, Join)} - {m.name for m in old}
    return unknown.union(name for name, _, _ in before ^ after)


def _with_followers(tx: Connection, names: Set[Name]) -> set[Name]:
    """A name takes along those that joined through it."""
    found = set[Name]()
    while names:
        found |= names
        names = {member.name for member in members_through(tx, names)} - found
    return found


def _erased_rivals(tx: Connection, members: Sequence[Member]) -> set[Name]:
    """A name that a verdict has cut loose must not take the id of one that was erased."""
    founded = {member.pin.id for member in members if isinstance(member.pin, Founding)}
    keys = map(index_key, {member.entity_id for member in members} - founded)
    return {member.name for member in MEMBERS.where(tx, "key", keys) if member.name.is_erased}


def _with_edges(
    tx: Connection, old: Rows, new: Rows, declared: Declarations, rejudged: Set[Triple]
) -> tuple[Rows, Rows]:
    triples = {statement.triple for statement in (*old.statements, *new.statements)}
    old.edges.extend(edge for edge in BARE_EDGES.about(tx, triples) if not edge.inferred)
    new.edges.extend(count_edges(new, old))
    before, after = ({edge.triple for edge in rows.edges} for rows in (old, new))
    rejected = rejected_at(tx, new.members, declared)
    stale, fresh = infer_again(
        after - before, before - after, declared, EdgeIndex(tx), rejudged, rejected
    )
    old.edges.extend(stale)
    new.edges.extend(fresh)
    return old, new
