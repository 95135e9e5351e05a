"""Cleaning what is stored of names that must not be kept."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace
from sqlalchemy import Connection

from sameas.documents.redaction import MARKER
from sameas.graph.changes import Changes, Delta, Outline
from sameas.ledger.entries import names_in
from sameas.ledger.erasure import erase_names
from sameas.operations.tables.evidence import redacted, stored_document
from sameas.settings import Settings
from sameas.store.documents import (
    FILES,
    delete_unused_evidence,
    load_corpus,
    load_documents,
    load_sources,
    save_documents,
    save_evidence,
)
from sameas.store.history import rewrite_changes
from sameas.store.ledger import load_entries, rewrite_entries


def names_held(tx: Connection, documents: Iterable[str] | None = None) -> set[str]:
    corpus = load_corpus(tx, documents)
    return {mention.spelling for evidence in corpus.values() for mention in evidence.mentions}


def redact_tables(tx: Connection, settings: Settings) -> Delta[str]:
    """Redact the rows that are stored, as they have no file to be read from again."""
    tables = [source.name for source in load_sources(tx).values() if source.kind != FILES]
    documents = load_documents(tx, tables)
    changed: Delta[str] = {}
    for id, evidence in load_corpus(tx, documents).items():
        if (clean := redacted(evidence, settings.redact)) != evidence:
            document = stored_document(id, documents[id].source, clean)
            save_evidence(tx, {document.evidence_key: clean})
            save_documents(tx, [document], ())
            changed[id] = documents[id].evidence_key, document.evidence_key
    delete_unused_evidence(tx)
    return changed


def erase_from_ledger(tx: Connection, doomed: Callable[[str], bool]) -> None:
    entries = load_entries(tx)
    names = {name for entry in entries for name in names_in(entry) if doomed(name.spelling)}
    rewrite_entries(tx, entries, erase_names(entries, names))


def erase_from_history(tx: Connection, doomed: Callable[[str], bool]) -> None:
    def clean(outline: Outline | None) -> Outline | None:
        return outline and Outline(
            MARKER if doomed(outline.name) else outline.name,
            outline.type,
            tuple(alias for alias in outline.aliases if not doomed(alias)),
        )

    def scrub(changes: Changes) -> Changes:
        entities = {id: (clean(old), clean(new)) for id, (old, new) in changes.entities.items()}
        return replace(changes, entities=entities)

    rewrite_changes(tx, scrub)
