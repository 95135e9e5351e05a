"""The last step of every run that changes documents."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct
from sqlalchemy import Connection

from sameas.documents.redaction import redact_text
from sameas.evidence import Name
from sameas.graph.changes import Changes, Delta, T, delta
from sameas.ledger.entries import Entry
from sameas.operations.erasure import erase_and_run, redact_tables
from sameas.operations.run import run
from sameas.settings import Settings
from sameas.store.cache import forget_all
from sameas.store.documents import (
    FILES,
    Document,
    Source,
    delete_unused_evidence,
    load_corpus,
    load_documents,
    load_sources,
    replace_documents,
    save_source,
)
from sameas.store.history import Version, latest_version
from sameas.store.ledger import append_entries
from sameas.store.past import remember_versions
from sameas.store.purges import REDACTION, note_unfinished


class Tally(Struct, frozen=True):
    added: int = 0
    changed: int = 0
    removed: int = 0

    @staticmethod
    def of(differences: Delta[T]) -> "Tally":
        added = sum(old is None for old, _ in differences.values())
        removed = sum(new is None for _, new in differences.values())
        return Tally(added, len(differences) - added - removed, removed)


class Update(NamedTuple):
    """The documents that a run is responsible for, before and after it."""

    source: Source
    settings: Settings
    before: Mapping[str, Document]
    after: Mapping[str, Document]
    entries: Sequence[Entry] = ()
    """Lines for the ledger that hold only together with the documents, such as their schema."""


def commit(tx: Connection, update: Update) -> tuple[Version, Changes]:
    settings, before, after = update.settings, update.before, update.after
    last = latest_version(tx)
    if settings.redact <= last.settings.redact:
        return run(tx, settings, write_documents(tx, update))

    # Redaction is tighter, so whatever it takes from the text must go from everywhere else too.
    kept = [id for id, old in before.items() if id in after and after[id].digest == old.digest]
    held = _spellings(tx, kept)
    documents = write_documents(tx, update)
    documents = redact_tables(tx, settings) | documents
    gone = held - _spellings(tx, load_documents(tx, load_sources(tx)))

    def doomed(name: Name) -> bool:
        return name.spelling in gone or redact_text(name.spelling, settings.redact) != name.spelling

    forget_all(tx)
    if last.number:
        note_unfinished(tx, [REDACTION])
    return erase_and_run(tx, doomed, settings, documents)


def write_documents(tx: Connection, update: Update) -> Delta[str]:
    source, _, before, after, entries = update
    append_entries(tx, entries)
    documents = delta(_contents(before), _contents(after))
    remember_versions(tx, [before[id] for id in documents if id in before])
    save_source(tx, source)
    outdated = [id for id, document in before.items() if document != after.get(id)]
    replace_documents(tx, outdated, (d for id, d in after.items() if d != before.get(id)))
    if outdated or source.kind == FILES:  # Files are extracted ahead, perhaps by a killed run.
        delete_unused_evidence(tx)
    return documents


def _spellings(tx: Connection, documents: Iterable[str]) -> set[str]:
    corpus = load_corpus(tx, documents)
    return {mention.spelling for evidence in corpus.values() for mention in evidence.mentions}


def _contents(documents: Mapping[str, Document]) -> dict[str, str]:
    return {id: document.evidence_key for id, document in documents.items()}
