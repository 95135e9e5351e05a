"""Taking documents out: retracting them, which can be undone, or erasing them for good."""

from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from sameas.api.review.learn import learn_again
from sameas.api.verdicts import listed
from sameas.core.errors import SameasError
from sameas.core.packed import part_of
from sameas.core.settings import Policy
from sameas.graph.changes import Changes, Delta
from sameas.ledger.entries import Pin, Redecided
from sameas.ledger.state import Ledger
from sameas.ledger.tombstones import Tombstones
from sameas.matching.unsupported_joins import decide_again
from sameas.pipeline.corpus import typed_corpus
from sameas.pipeline.erase import erase_and_run
from sameas.pipeline.find import find_documents, find_source
from sameas.pipeline.ledger_redaction import PurgedNames
from sameas.pipeline.lineage import Lineage
from sameas.pipeline.moved_texts import retractions
from sameas.pipeline.run import catch_up, run
from sameas.pipeline.verdicts import Recorded, append_verdicts, sign
from sameas.store.answers import drop_answers
from sameas.store.cache import forget
from sameas.store.database import Database
from sameas.store.documents import (
    delete_source,
    delete_unused_evidence,
    documents_by_id,
    load_documents,
    load_sources,
    past_ids,
    replace_documents,
    save_source,
)
from sameas.store.graph import EDGES, MEMBERS
from sameas.store.history import latest_version, rewrite_changes
from sameas.store.ledger import (
    append_entries,
    load_entries,
    load_exclusions,
    load_verdicts,
    rewrite_entries,
)
from sameas.store.past_documents import load_past, replace_past
from sameas.store.purges import clear_free_space, is_unfinished, note_unfinished
from sameas.store.scopes import scopes_of
from sameas.store.undo_log import erase_undo


def retract(
    store: Database, documents: str | Iterable[str], *, by: str | None = None, note: str = ""
) -> Recorded:
    """Keep documents out, through edits and moves. `undo` brings them back as they were."""
    catch_up(store)
    signed = sign(by, note)
    with store.writing() as tx:
        stored = load_documents(tx)
        ids: set[str] = set()
        for text in map(str, listed(documents)):
            if not (found := find_documents(tx, text) & stored.keys()):
                raise SameasError(f"{text} was removed already. To erase what is left, purge it.")
            ids |= found
        out = load_exclusions(tx).retracted
        lines = retractions(
            tx, (id for id, s in scopes_of(tx, ids).items() if s not in out), signed
        )
        digests = {line.digest for line in lines}
        leaving = {id: d.evidence_key for id, d in stored.items() if d.digest in digests}
        redecided = [Redecided(pin, signed) for pin in _pins_without(tx, leaving)] if lines else []
        recorded = append_verdicts(tx, [*lines, *redecided])
        run(tx, latest_version(tx).settings, {id: (key, None) for id, key in leaving.items()})
    return recorded


def _pins_without(tx: Connection, documents: Collection[str]) -> Sequence[Pin]:
    """Decide again the joins that rested on these documents. The other policies always do."""
    if latest_version(tx).settings.policy is not Policy.PINNED:
        return []
    corpus = typed_corpus(tx)
    staying = part_of(corpus, (id for id in corpus if id not in documents))
    leaving = part_of(corpus, (id for id in corpus if id in documents))
    weights = latest_version(tx).settings.weights
    return decide_again(staying, Ledger(load_entries(tx)), leaving, weights)


class PurgeReport(Struct, frozen=True):
    documents: list[str]
    """Those named, with their copies and the ids that they had before a move."""
    names: int
    """How many names no other document ever held."""
    version: int | None
    """None for a dry run."""


def purge(store: Database, documents: str | Iterable[str], *, dry_run: bool = False) -> PurgeReport:
    """Erase all that only these documents ever held, and keep them out. It cannot be undone."""
    catch_up(store)
    asked = [str(document) for document in listed(documents)]
    with store.reading() as tx:
        # What an interrupted purge has deleted can no longer be found.
        resumed = {text for text in asked if is_unfinished(tx, text)}
        asked = [text for text in asked if text not in resumed]
        if dry_run:
            target = _lineage(tx, asked)
            return PurgeReport(sorted(target.ids | resumed), len(target.only_held), None)

    with store.run_lock():
        finish_purges(store)
        with store.writing() as tx:
            target, verdicts = _lineage(tx, asked), load_verdicts(tx)
            if asked:
                erase(tx, target, _sources(tx, asked))
                note_unfinished(tx, asked)
        finish_purges(store)
    learn_again(store, verdicts)
    with store.reading() as tx:
        version = latest_version(tx).number
    return PurgeReport(sorted(target.ids | resumed), len(target.only_held), version)


def finish_purges(store: Database) -> None:
    try:
        clear_free_space(store)
    except SameasError as error:
        raise SameasError(
            f"{error} What was purged is out of the graph, but may linger in the store's free "
            "space until this purge is run again."
        ) from error


def _sources(tx: Connection, texts: Iterable[str]) -> set[str]:
    return {name for text in texts if (name := find_source(tx, text))}


def _lineage(tx: Connection, texts: Collection[str]) -> Lineage:
    past = {id for source in _sources(tx, texts) for id in past_ids(tx, source)}
    return Lineage(tx, {id for text in texts for id in find_documents(tx, text)}, past)


def erase(tx: Connection, target: Lineage, sources: Collection[str] = ()) -> None:
    """Erase the documents, and forget the `sources` that were purged whole."""
    stored = documents_by_id(tx, target.documents)
    mentioned = {m.entity_id for m in MEMBERS.all(tx) if m.name.unscoped() in target.held}
    append_entries(tx, [*_pins_without(tx, target.documents), target.tombstone()])
    _remove_documents(tx, target, sources)
    erase_undo(tx, target.ids, {name.spelling for name in target.only_held})

    removed: Delta[str] = {id: (document.evidence_key, None) for id, document in stored.items()}
    erase_and_run(tx, target.dooms, latest_version(tx).settings, removed)
    erase_from_notes(tx, load_exclusions(tx).tombstones)

    ids = target.ids | target.keys
    standing = {(e.source, e.type, e.target) for e in EDGES.where(tx, "source", mentioned)}

    def may_be_theirs(edge: tuple[str, str, str] | None) -> bool:
        return edge is not None and edge not in standing and not mentioned.isdisjoint(edge[::2])

    def scrub(changes: Changes) -> Changes:
        return replace(
            changes,
            documents={id: d for id, d in changes.documents.items() if id not in ids},
            edges={id: e for id, e in changes.edges.items() if not any(map(may_be_theirs, e))},
        )

    rewrite_changes(tx, scrub)


def erase_from_notes(tx: Connection, tombstones: Tombstones) -> None:
    """Take purged names out of what people wrote: notes, and the terms of a schema."""
    entries = load_entries(tx)
    rewrite_entries(tx, entries, list(map(PurgedNames(tx, tombstones).out_of, entries)))


def _remove_documents(tx: Connection, target: Lineage, sources: Collection[str]) -> None:
    ids = target.ids
    replace_documents(tx, target.documents, ())
    delete_unused_evidence(tx)
    forget(tx, ids)
    drop_answers(tx, ids)

    past = load_past(tx)
    touched = {v.id for v in past if v.id in target.keys or v.digest in target.digests}
    kept = [v for v in past if v.id in touched - target.keys and v.digest not in target.digests]
    replace_past(tx, touched, kept)

    for name, source in load_sources(tx).items():
        # A source of one file bears its name.
        if name in sources or (f"{name}/{name}" in ids and not load_documents(tx, [name])):
            delete_source(tx, name)
        else:
            problems = tuple(p for p in source.problems if p.document not in ids)
            save_source(tx, replace(source, problems=problems))
