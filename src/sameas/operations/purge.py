"""Erasing a document, in all its versions, for good."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from sameas.errors import SameasError
from sameas.evidence import Name
from sameas.graph.changes import Changes
from sameas.ledger.entries import Entry, Retraction, Tombstone
from sameas.ledger.state import tombstone_hash
from sameas.operations.erasure import erase_and_run
from sameas.operations.finding import find_document
from sameas.operations.free_space import clear_free_space
from sameas.operations.retract import pins_without
from sameas.operations.run import catch_up, schema_in
from sameas.operations.verdicts import listed
from sameas.schema.types import canonical_types
from sameas.store.cache import forget
from sameas.store.database import Database
from sameas.store.documents import (
    Document,
    delete_source,
    delete_unused_evidence,
    load_corpus,
    load_documents,
    load_sources,
    replace_documents,
    save_source,
)
from sameas.store.graph import EDGES, MEMBERS
from sameas.store.history import latest_version, rewrite_changes
from sameas.store.ledger import append_entries, load_entries, rewrite_entries
from sameas.store.past import PastVersion, load_past, replace_past
from sameas.store.purges import is_unfinished, note_unfinished
from sameas.store.saved_merges import forget_merges
from sameas.store.saved_rows import forget_changes


class PurgeReport(Struct, frozen=True):
    documents: list[str]
    """Those named, with their copies and the ids that they had before a rename."""
    names: int
    """How many names no other document ever held."""
    version: int | None
    """None for a dry run."""


class _Target(NamedTuple):
    ids: set[str]
    digests: set[str]
    held: set[Name]
    only_held: set[Name]

    def dooms(self, name: Name) -> bool:
        return name.scope in self.ids or name.within("") in self.only_held


def purge(store: Database, documents: str | Iterable[str], *, dry_run: bool = False) -> PurgeReport:
    """Erase all that only these documents ever held, and keep them out. It cannot be undone."""
    catch_up(store)
    asked = [str(document) for document in listed(documents)]
    with store.reading() as tx:
        # What an interrupted purge has deleted can no longer be found.
        resumed = {text for text in asked if is_unfinished(tx, text)}
        asked = [text for text in asked if text not in resumed]
        if dry_run:
            target = _target(tx, asked)
            return PurgeReport(sorted(target.ids | resumed), len(target.only_held), None)
    with store.run_lock():
        _clear_free_space(store)
        with store.writing() as tx:
            target = _target(tx, asked)
            if asked:
                _erase(tx, target)
                note_unfinished(tx, asked)
            version = latest_version(tx).number
        _clear_free_space(store)
    return PurgeReport(sorted(target.ids | resumed), len(target.only_held), version)


def _clear_free_space(store: Database) -> None:
    try:
        clear_free_space(store)
    except SameasError as error:
        raise SameasError(
            f"{error} What was purged is out of the graph, but may linger in the store's free "
            "space until this purge is run again."
        ) from error


def _target(tx: Connection, texts: Iterable[str]) -> _Target:
    stored, past = load_documents(tx, load_sources(tx)), load_past(tx)
    ids = _with_copies_and_former_ids({find_document(tx, text) for text in texts}, stored, past)
    versions = past + [
        PastVersion(
            id, stored[id].digest, frozenset(Name(m.spelling, m.type) for m in found.mentions)
        )
        for id, found in load_corpus(tx, stored).items()
    ]
    # An old version that another document still has, as of a template, is that one's too.
    digests = {v.digest for v in versions if v.id in ids}
    digests -= {document.digest for id, document in stored.items() if id not in ids}
    ours = {name for v in versions if v.id in ids for name in v.names}
    theirs = {
        name for v in versions if not (v.id in ids or v.digest in digests) for name in v.names
    }

    types = canonical_types({name.type for name in ours | theirs}, schema_in(tx))
    held, others = ({Name(n.spelling, types[n.type]) for n in names} for names in (ours, theirs))
    return _Target(ids, digests, held, held - others | _left_unsupported(tx, held, others))


def _with_copies_and_former_ids(
    ids: set[str], stored: Mapping[str, Document], past: Collection[PastVersion]
) -> set[str]:
    contents = {stored[id].digest for id in ids & stored.keys()}
    contents |= {v.digest for v in past if v.id in ids and v.id not in stored}
    ids |= {id for id, document in stored.items() if document.digest in contents}
    while True:
        contents |= {version.digest for version in past if version.id in ids}
        former = {v.id for v in past if v.digest in contents and v.id not in stored} - ids
        if not former:
            return ids
        ids |= former


def _left_unsupported(tx: Connection, held: set[Name], others: set[Name]) -> set[Name]:
    """The names that people gave to entities which only these documents had."""
    members = MEMBERS.all(tx)
    going = {m.entity_id for m in members if m.name.within("") in held}
    going -= {m.entity_id for m in members if m.name.within("") in others}
    return {m.name for m in members if m.entity_id in going and not m.name.scope}


def _erase(tx: Connection, target: _Target) -> None:
    stored = load_documents(tx, load_sources(tx))
    mentioned = {m.entity_id for m in MEMBERS.all(tx) if m.name.within("") in target.held}
    append_entries(tx, pins_without(tx, target.ids))
    _remove_documents(tx, target)
    forget_changes(tx, {name.spelling for name in target.only_held})

    entries = load_entries(tx)
    rewrite_entries(tx, entries, [None if _retracts(e, target) else e for e in entries])
    hashes = sorted(map(tombstone_hash, target.ids | target.digests))
    append_entries(tx, [Tombstone(tuple(hashes))])
    removed = {id: (stored[id].evidence_key, None) for id in target.ids & stored.keys()}
    erase_and_run(tx, target.dooms, latest_version(tx).settings, dict(removed))

    standing = {(e.source, e.type, e.target) for e in EDGES.where(tx, "source", mentioned)}

    def may_be_theirs(edge: tuple[str, str, str] | None) -> bool:
        return edge is not None and edge not in standing and not mentioned.isdisjoint(edge[::2])

    def scrub(changes: Changes) -> Changes:
        return replace(
            changes,
            documents={id: d for id, d in changes.documents.items() if id not in target.ids},
            edges={id: e for id, e in changes.edges.items() if not any(map(may_be_theirs, e))},
        )

    rewrite_changes(tx, scrub)


def _remove_documents(tx: Connection, target: _Target) -> None:
    replace_documents(tx, target.ids, ())
    delete_unused_evidence(tx)
    forget(tx, target.ids)
    forget_merges(tx, target.ids)
    past = load_past(tx)
    touched = {v.id for v in past if v.id in target.ids or v.digest in target.digests}
    kept = [v for v in past if v.id in touched - target.ids and v.digest not in target.digests]
    replace_past(tx, touched, kept)
    for name, source in load_sources(tx).items():
        problems = tuple(p for p in source.problems if p.document not in target.ids)
        if f"{name}/{name}" in target.ids and not load_documents(tx, [name]):
            delete_source(tx, name)  # It was that one file, and bears its name.
        else:
            save_source(tx, replace(source, problems=problems))


def _retracts(entry: Entry, target: _Target) -> bool:
    return isinstance(entry, Retraction) and entry.document in target.ids
