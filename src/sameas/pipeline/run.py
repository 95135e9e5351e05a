"""A run: decide, build, and write the difference as one version."""

from collections.abc import Generator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec.structs import astuple, replace
from sqlalchemy import Connection

from sameas.core.evidence import Corpus
from sameas.core.progress import step
from sameas.core.settings import Policy, Settings
from sameas.core.versions import BUILD, REDACTION
from sameas.graph.build import Build, count_edges
from sameas.graph.changes import Changes, Delta, Touched
from sameas.graph.completion import Declarations, infer, rejected_triples
from sameas.graph.model import NO_ROWS, Mentions, Rows
from sameas.ledger.entries import (
    Entry,
    Judgement,
    Pin,
    Redecided,
    Remark,
    Retraction,
    Sighting,
    TextSeen,
    Tombstone,
    Undo,
    Verdict,
)
from sameas.matching.decide import decide
from sameas.matching.matcher import Match
from sameas.pipeline.corpus import schema_in, typed_corpus, whole_corpus
from sameas.pipeline.feed import note_update, note_whole_build
from sameas.pipeline.garbage_collection import collector_paused
from sameas.pipeline.graph_update import documents_spoken_of, updated_rows
from sameas.pipeline.neighbourhood import are_first_pins, decide_change, pin_all, pin_change
from sameas.store.database import Database
from sameas.store.graph import write_graph
from sameas.store.history import Totals, Version, add_version, latest_version
from sameas.store.ledger import (
    entries_after,
    last_position,
    load_acts,
    load_for_deciding,
    shapes_graph_after,
)
from sameas.store.sql import empty_tables
from sameas.store.tables import QUESTIONS, SEARCH

_ALWAYS_FEW = 50


class AtHand(NamedTuple):
    """What a whole build and its caller hand each other, so that neither reads it back."""

    corpus: Corpus
    """Documents, just as they are stored."""
    mentions: list[Mentions]
    """A whole build adds those of these documents."""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@collector_paused()
def run(
    tx: Connection,
    settings: Settings,
    documents: Delta[str],
    *,
    force: bool = False,
    redactor: str | None = None,
    at_hand: AtHand | None = None,
) -> tuple[Version, Changes]:
    """Bring the graph in step with what `tx` holds. If it is in step, make no version.

    `force` makes everything anew, as must follow an erasure.
    """
    last = latest_version(tx)
    if not (documents or force) and settings == last.settings and _is_current(tx, last):
        return last, Changes()
    if force:  # These may be behind, and so hold text that was erased. A reader fills them anew.
        empty_tables(tx, (*SEARCH, *QUESTIONS))
    number = basis = last.number + 1
    if force or (lines := _lines_if_local(tx, last, settings, documents)) is None:
        changes, totals, touched = _build_all(tx, settings, last, at_hand or AtHand({}, []))
    else:
        stale = {*documents, *documents_spoken_of(tx, lines)}
        lines += pin_change(tx, stale, lines)
        changes, totals, touched = _build_part(tx, *updated_rows(tx, stale, lines), last)
        if not documents and all(map(_leaves_pins_and_documents, lines)):
            basis = last.basis
    changes = replace(changes, documents=documents)
    redactor = redactor or (last.redactor if last.number else REDACTION.version)
    built = last_position(tx), BUILD.number, totals, basis
    version = Version(number, now(), settings, *built, redactor, last.feed_start or number)
    add_version(tx, version, changes, touched)
    return version, changes


def doubts_of(tx: Connection, settings: Settings, documents: Delta[str]) -> Sequence[Match]:
    """The pairs that `run` would leave open, likeliest first. The caller rolls `tx` back."""
    if (lines := _lines_if_local(tx, latest_version(tx), settings, documents)) is not None:
        changed = {*documents, *documents_spoken_of(tx, lines)}
        if decision := decide_change(tx, changed, lines, doubts=True):
            return decision.doubts
    corpus, ledger = typed_corpus(tx), load_for_deciding(tx)
    return decide(corpus, ledger, settings.policy, settings.weights, doubts=True).doubts


def _lines_if_local(
    tx: Connection, last: Version, settings: Settings, documents: Delta[str]
) -> list[Entry] | None:
    """The ledger's new lines and those that they undo, or None if all must be built again.

    Only pins keep a change local, and where much has changed a whole build is quicker. Some
    lines, such as a new schema, may reach any document.
    """
    few = len(documents) <= max(_ALWAYS_FEW, last.totals.documents // 5)
    same_rules = (settings, BUILD.number) == (last.settings, last.builder)
    if not (few and same_rules and last.number > 0 and settings.policy is Policy.PINNED):
        return None
    lines = entries_after(tx, last.ledger_position)
    pins = [line for line in lines if isinstance(line, Pin)]
    if not (
        all(isinstance(line, Verdict | Judgement | Sighting | Tombstone | Pin) for line in lines)
        and len(pins) <= len(documents)
        and are_first_pins(tx, pins)
    ):
        return None
    undone = load_acts(tx, (line.verdict for line in lines if isinstance(line, Undo)))
    return [line for line in (*lines, *undone.verdicts) if not isinstance(line, Remark)]


def _build_all(
    tx: Connection, settings: Settings, last: Version, at_hand: AtHand
) -> tuple[Changes, Totals, None]:
    with step(0.02):
        corpus = whole_corpus(tx, at_hand.corpus)
    rows = _all_rows(tx, settings, corpus)
    with step(0.75):
        left, came = write_graph(tx, rows, None)
    unknown_to_feed = (left, came) if last.feed_start else (NO_ROWS, rows)
    note_whole_build(tx, last.number + 1, *unknown_to_feed, corpus, rows)
    totals = Totals(*_sizes(rows))
    theirs = at_hand.corpus
    at_hand.mentions.extend(m for m in rows.mentions if m.entity_id and m.document in theirs)
    for each in (left, came, rows):  # The room is needed for the changes.
        each.members.clear()
        each.mentions.clear()
    return Changes.of(left, came), totals, None


def _all_rows(tx: Connection, settings: Settings, corpus: Corpus) -> Rows:
    ledger = load_for_deciding(tx)
    decision = pin_all(tx, corpus, ledger, settings)
    declared, retired = Declarations.of(schema_in(tx)), {p.name: p.id for p in decision.retired}
    with step(0.25):
        rows = Build(corpus, decision.pins, ledger, retired).rows(declared)
    asserted = count_edges(rows)
    rejected = rejected_triples(ledger.in_force, rows.members, declared)
    return rows._replace(edges=asserted + infer(asserted, declared, rejected))


def _build_part(
    tx: Connection, old: Rows, new: Rows, last: Version
) -> tuple[Changes, Totals, Touched]:
    """Put the new rows in place of the old."""
    left, came = write_graph(tx, new, old)
    documents = old.documents | new.documents
    note_update(tx, last.number + 1, left, came, documents)
    sizes = zip(astuple(last.totals), _sizes(new), _sizes(old), strict=True)
    totals = Totals(*(stored + added - removed for stored, added, removed in sizes))
    return Changes.of(left, came), totals, Touched.of(documents, left, came)


def _leaves_pins_and_documents(line: Entry) -> bool:
    return isinstance(line, Verdict | TextSeen) and not isinstance(line, Retraction | Redecided)


def _sizes(rows: Rows) -> tuple[int, ...]:
    mentions = sum(entity.mentions for entity in rows.entities)
    return len(rows.documents), len(rows.entities), mentions, len(rows.edges)


def catch_up(store: Database) -> None:
    """Apply the verdicts that were committed after the last build, as after a crash."""
    with store.reading() as tx:
        behind = _is_behind(tx)
    if behind:
        with store.catching_up() as tx:
            run(tx, latest_version(tx).settings, {})


@contextmanager
def current(store: Database) -> Generator[Connection]:
    """A snapshot in which the graph shows every verdict."""
    with store.reading() as tx:
        if not _is_behind(tx):
            yield tx
            return
    catch_up(store)
    with store.reading() as tx:
        yield tx


def _is_behind(tx: Connection) -> bool:
    last = latest_version(tx)
    return last.number > 0 and not _is_current(tx, last)


def _is_current(tx: Connection, version: Version) -> bool:
    return version.builder == BUILD.number and not shapes_graph_after(tx, version.ledger_position)
