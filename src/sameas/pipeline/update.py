"""What a run is about to do to the documents, and writing that down."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection

from sameas.core.digests import digest_of
from sameas.core.evidence import Corpus, Evidence
from sameas.core.packed import part_of, with_ids, without_lone_names
from sameas.core.progress import steps
from sameas.core.settings import Settings
from sameas.graph.changes import Delta, PackedDelta, delta
from sameas.ledger.entries import Entry
from sameas.ledger.state import Ledger
from sameas.matching.matcher import Match
from sameas.matching.row_identity import FollowedRows, follow_rows, sighting_of
from sameas.pipeline.moved_texts import follow_texts
from sameas.sources.protocol import Edition
from sameas.sources.purged import is_purged
from sameas.sources.redaction import redacted_documents
from sameas.store.documents import (
    FILES,
    Document,
    StoredSource,
    delete_unused_evidence,
    documents_by_id,
    load_corpus,
    load_documents,
    replace_documents,
    retracted_documents,
    save_evidence,
    save_source,
    take_saved_ahead,
)
from sameas.store.ledger import append_entries, load_entries, load_exclusions
from sameas.store.past_documents import move_past, remember_versions
from sameas.store.scopes import scopes_of
from sameas.text.chunking import FILLED_LENGTH, filled_passages

_NO_ROWS = FollowedRows([], {}, set(), 0)


class Update(NamedTuple):
    """The documents that a run is responsible for, before and after it."""

    source: StoredSource
    settings: Settings
    before: Mapping[str, Document]
    after: Mapping[str, Document]
    entries: Sequence[Entry] = ()
    """Lines for the ledger that hold only together with the documents, such as their schema."""
    rescoped: Mapping[str, str] = {}
    """The new scope of each row that has not kept its old one."""
    admitted: Mapping[str, Evidence] = {}
    """The documents that were handed in, less those that were purged."""
    rows: FollowedRows = _NO_ROWS
    doubts: Sequence[Match] = ()

    def leaving(self) -> list[str]:
        """The stored documents that it changes or removes."""
        return [id for id, old in self.before.items() if old != self.after.get(id)]


def stored_document(id: str, source: str, evidence: Evidence) -> Document:
    """Its digest does not follow how passages are cut now, as purges and retractions go by it."""
    key = digest = digest_of(evidence.as_given())
    if len(text := evidence.content.text) > FILLED_LENGTH:
        filled = replace(evidence, passages=filled_passages(text, evidence.sentences))
        digest = digest_of(filled.as_given())
    return Document(id, source, digest, "", "", key)


def redacted_edition(edition: Edition, settings: Settings) -> Corpus:
    if edition.is_redacted:
        return edition.documents
    clean = redacted_documents(edition.source.kind, edition.documents, settings.redact)
    return dict(steps(clean, len(edition.documents), 0.2))


def stage(tx: Connection, edition: Edition, settings: Settings) -> Update:
    """Store an edition's evidence, which changes nothing until the update is committed."""
    source, corpus = edition.source, redacted_edition(edition, settings)
    if edition.gone is None:
        before = load_documents(tx, [source.name])
    else:
        before = documents_by_id(tx, {*corpus, *edition.extracted, *edition.gone})
    purged = load_exclusions(tx).tombstones
    given = {id: stored_document(id, source.name, evidence) for id, evidence in corpus.items()}
    for id, document in list(given.items()) if purged else ():
        if document != before.get(id) and (
            purged.has(document.digest) or is_purged(purged, id, corpus[id])
        ):
            del given[id]
    changed = {id for id, document in given.items() if document != before.get(id)}

    followed = _NO_ROWS
    if rows := {id: e for id, e in without_lone_names(corpus).items() if e.record and id in given}:
        unchanged = None if changed else followed._replace(earlier=scopes_of(tx, rows))
        followed = unchanged or _follow(tx, rows, before)
    for id in followed.purged & changed:
        del given[id]

    keys = {id: document.evidence_key for id, document in given.items() if id in changed}
    save_evidence(tx, with_ids(corpus, keys))
    moves = ((followed.earlier.get(line.document), line.scope) for line in followed.sightings)
    rescoped = {old: new for old, new in moves if old and old != new}
    staying = () if edition.gone is None else before.keys() - set(edition.gone)
    after = {**{id: before[id] for id in staying}, **given, **edition.extracted}
    admitted = corpus if len(given) == len(corpus) else part_of(corpus, given)
    entries = [*edition.entries, *followed.sightings]
    return Update(source, settings, before, after, entries, rescoped, admitted, followed)


def _follow(tx: Connection, rows: Corpus, stored: Mapping[str, Document]) -> FollowedRows:
    ledger = Ledger(load_entries(tx))
    # A store of format 0.1.0 holds rows that its ledger has not seen.
    unseen = load_corpus(tx, stored.keys() - ledger.sightings.by_document.keys())
    lines = [sighting_of(id, row) for id, row in unseen.items() if row.record]
    append_entries(tx, lines)
    for line in lines:
        ledger.sightings.add(line)
    return follow_rows(rows, ledger)


def write_documents(tx: Connection, update: Update) -> Delta[str]:
    source, _, before, after, entries, rescoped, *_ = update
    documents = delta(_contents(before), _contents(after))
    leaving = {id: before[id] for id in documents if id in before}
    if leaving:
        # Verdicts of format 0.1.0 have no sketch of their text, and this is the last chance.
        follow_texts(tx, retracted_documents(tx, load_exclusions(tx).retracted) & leaving.keys())
    remember_versions(tx, list(leaving.values()))
    move_past(tx, rescoped)
    append_entries(tx, entries)
    save_source(tx, source)
    outdated = update.leaving()
    replace_documents(tx, outdated, (d for id, d in after.items() if d != before.get(id)))
    ahead = take_saved_ahead(tx) if source.kind == FILES else ()
    delete_unused_evidence(tx, [*ahead, *(before[id].evidence_key for id in outdated)])
    if documents:
        follow_texts(tx, documents)
    return PackedDelta(documents)


def _contents(documents: Mapping[str, Document]) -> dict[str, str]:
    return {id: document.evidence_key for id, document in documents.items()}
