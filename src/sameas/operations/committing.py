"""The last step of every run that changes documents."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct
from sqlalchemy import Connection

from sameas.documents.redaction import redact_text
from sameas.graph.changes import Changes, Delta, T, delta
from sameas.operations.erasure import (
    erase_from_history,
    erase_from_ledger,
    names_held,
    redact_tables,
)
from sameas.operations.run import run
from sameas.settings import Settings
from sameas.store.cache import forget_all
from sameas.store.documents import (
    Document,
    Source,
    delete_unused_evidence,
    save_documents,
    save_source,
)
from sameas.store.history import Version, latest_version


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


def commit(tx: Connection, update: Update) -> tuple[Version, Changes]:
    settings, before, after = update.settings, update.before, update.after
    if settings.redact <= latest_version(tx).settings.redact:
        return run(tx, settings, _write_documents(tx, update))

    # Redaction is tighter, so whatever it takes from the text must go from everywhere else too.
    kept = [id for id, old in before.items() if id in after and after[id].digest == old.digest]
    held = names_held(tx, kept)
    documents = _write_documents(tx, update)
    documents = redact_tables(tx, settings) | documents
    gone = held - names_held(tx)

    def doomed(spelling: str) -> bool:
        return spelling in gone or redact_text(spelling, settings.redact) != spelling

    erase_from_ledger(tx, doomed)
    result = run(tx, settings, documents)
    erase_from_history(tx, doomed)
    forget_all(tx)
    return result


def _write_documents(tx: Connection, update: Update) -> Delta[str]:
    source, _, before, after = update
    save_source(tx, source)
    changed = [document for id, document in after.items() if document != before.get(id)]
    save_documents(tx, changed, before.keys() - after.keys())
    delete_unused_evidence(tx)
    return delta(_contents(before), _contents(after))


def _contents(documents: Mapping[str, Document]) -> dict[str, str]:
    return {id: document.evidence_key for id, document in documents.items()}
