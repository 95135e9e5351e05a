"""A source whose evidence is handed in, not extracted: a table, a graph, a user's own facts."""

from collections.abc import Iterable

from sqlalchemy import Connection

from sameas.errors import SameasError
from sameas.evidence import Corpus
from sameas.graph.changes import Changes
from sameas.operations.committing import Update, commit
from sameas.operations.configuring import changed_settings
from sameas.operations.tables.evidence import stored_document
from sameas.settings import Settings
from sameas.store.documents import FILES, Source, load_documents, load_sources, save_evidence
from sameas.store.history import Version, latest_version
from sameas.store.ledger import load_exclusions


def settings_for_handing_in(
    tx: Connection, policy: str | None = None, redact: Iterable[str] | None = None
) -> Settings:
    old = latest_version(tx).settings
    settings = changed_settings(old, policy=policy, redact=redact)
    if settings.redact != old.redact and any(s.kind == FILES for s in load_sources(tx).values()):
        raise SameasError("This store also holds documents. Change its redaction with `ingest`.")
    return settings


def hand_in(
    tx: Connection, source: Source, corpus: Corpus, settings: Settings, *, whole: bool = True
) -> tuple[Version, Changes]:
    """Make `corpus` the source's documents, or add it to them if it is not the `whole`.

    Its ids start with the source's name and a slash, and it is redacted already. The caller
    holds the run lock.
    """
    return commit(tx, stage(tx, source, corpus, settings, whole=whole))


def stage(
    tx: Connection, source: Source, corpus: Corpus, settings: Settings, *, whole: bool = True
) -> Update:
    """Store the evidence, which changes nothing until the update is committed."""
    before, exclusions = load_documents(tx, [source.name]), load_exclusions(tx)
    documents = (stored_document(id, source.name, evidence) for id, evidence in corpus.items())
    given = {d.id: d for d in documents if not exclusions.has_purged(d.id, d.digest)}
    new = {d.evidence_key: corpus[id] for id, d in given.items() if d != before.get(id)}
    save_evidence(tx, new)
    return Update(source, settings, before, given if whole else before | given)
