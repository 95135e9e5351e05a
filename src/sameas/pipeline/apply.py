"""The one run that every source goes through: read, redact, judge, commit, write back."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypedDict, Unpack

from sqlalchemy import Connection

from sameas.core.cluster import on_cluster
from sameas.core.errors import SameasError
from sameas.core.progress import Progress, reporting, step
from sameas.core.settings import JUDGE_BUDGET, Settings
from sameas.graph.build import Build
from sameas.ledger.entries import Entry
from sameas.ledger.state import Ledger
from sameas.matching.decide import decide
from sameas.pipeline.judge import Judge, consult
from sameas.pipeline.lapsed_verdicts import report_lapses
from sameas.pipeline.redact_store import commit_and_redact, is_tighter
from sameas.pipeline.run import AtHand, catch_up, run
from sameas.pipeline.settings import ExtractorChoice, changed_settings, schema_for_run
from sameas.pipeline.update import Update, redacted_edition, stage, write_documents
from sameas.schema import default_schema
from sameas.schema.types import with_canonical_types
from sameas.sources.naming import guard_removals
from sameas.sources.protocol import Applied, Report, RunContext, Source
from sameas.store.database import Database
from sameas.store.documents import FILES, TABLE, load_sources
from sameas.store.history import latest_version
from sameas.store.ledger import load_exclusions
from sameas.store.purges import run_that_may_redact


class RunOptions(TypedDict, total=False):
    """The options that every source takes. Settings that are left out stay as they were."""

    source: str | None
    """The source's name in the store."""
    policy: str | None
    redact: Iterable[str] | None
    weights: str | Path | None
    allow_removals: bool
    judge: Judge | None
    judge_budget: int
    dry_run: bool
    """Report what would happen, but commit nothing, write nothing back and ask no judge."""
    cluster: str | None
    """The address of a Dask scheduler, whose workers extract and match."""
    progress: Progress | None


def apply(
    store: Database | None,
    source: Source[Report],
    options: RunOptions,
    toml: str | None = None,
    **extractor: Unpack[ExtractorChoice],
) -> Report:
    """Bring the store in step with a source in one version, which freezes `toml` as the schema."""
    if unknown := options.keys() - RunOptions.__optional_keys__:
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    # Files take all their time in extraction, which reports its own progress.
    progress = None if source.kind == FILES else options.get("progress")
    with reporting(progress), on_cluster(options.get("cluster")):
        if store is None:
            return _apply_in_memory(source, options)
        if not options.get("dry_run") or store.exists():
            return _apply_in_store(store, source, options, toml, extractor)
        with TemporaryDirectory(prefix="sameas-") as folder:
            scratch = Database(Path(folder, "scratch.db"))
            with scratch.writing():
                pass
            return _apply_in_store(scratch, source, options, toml, extractor)


def _apply_in_store(
    store: Database,
    source: Source[Report],
    options: RunOptions,
    toml: str | None,
    extractor: ExtractorChoice,
) -> Report:
    is_dry, back = options.get("dry_run", False), source.write_back
    with run_that_may_redact(store):
        catch_up(store)  # The judge's examples and the warnings of lapses are read from the graph.
        context, freezing = _context(store, source.kind, options, toml, extractor)
        source.prepare(context)

        def staged(tx: Connection) -> Update:
            with step(0.05):
                edition = source.read(tx, context)
            with step(0.05):
                update = stage(tx, edition, context.settings)
            if (losses := edition.losses) and not context.allow_removals:
                guard_removals(edition.source, *losses(update.rows) if callable(losses) else losses)
            return update._replace(entries=[*freezing, *update.entries], doubts=edition.doubts)

        judged = None
        if (judge := options.get("judge")) is not None and not is_dry:
            judged = consult(store, staged, judge, options.get("judge_budget", JUDGE_BUDGET))
        with store.writing() as tx:
            applied = commit(tx, staged(tx))._replace(judged=judged)
            report = source.report(applied, context)
            if is_dry:
                tx.rollback()
                return report
            if back and back.before_commit:
                return back.write(report)
        return back.write(report) if back else report


def commit(tx: Connection, update: Update) -> Applied:
    """Write a staged update, and the version that shows it. The caller holds the run lock."""
    source, settings, admitted = update.source, update.settings, update.admitted
    by_content = update.rows.by_content
    # Only a table's evidence is sure to be as the store would give it back.
    at_hand = AtHand(admitted if source.kind == TABLE else {}, [])
    with step(0.9), report_lapses(tx, update.leaving()):
        if is_tighter(tx, update):
            version, changes = commit_and_redact(tx, update)
        else:
            documents = write_documents(tx, update)
            del update  # Matching needs the room.
            version, changes = run(tx, settings, documents, at_hand=at_hand)
    return Applied(tx, source.name, admitted, version, changes, None, by_content, at_hand.mentions)


def _settings(old: Settings, options: RunOptions, **extractor: Unpack[ExtractorChoice]) -> Settings:
    given = options.get("policy"), options.get("redact"), options.get("weights")
    return changed_settings(old, *given, **extractor)


def _context(
    store: Database, kind: str, options: RunOptions, toml: str | None, extractor: ExtractorChoice
) -> tuple[RunContext, Sequence[Entry]]:
    """Also gives the ledger's line for the schema, if that is a new one."""
    with store.reading() as tx:
        old, sources = latest_version(tx).settings, load_sources(tx)
        (schema, freezing), purged = schema_for_run(tx, toml), load_exclusions(tx).tombstones
    new = _settings(old, options, **extractor)
    has_files = any(source.kind == FILES for source in sources.values())
    if new.redact != old.redact and has_files and kind != FILES:
        raise SameasError("This store also holds documents. Change its redaction with `ingest`.")
    if sources and options.get("dry_run") and kind == FILES and not old.redact <= new.redact:
        raise SameasError("A dry run keeps what it extracts, so it cannot loosen redaction.")
    name, allowed = options.get("source"), options.get("allow_removals", False)
    progress = options.get("progress")
    return RunContext(store, new, schema, sources, purged, name, allowed, progress), freezing


def _apply_in_memory(source: Source[Report], options: RunOptions) -> Report:
    if options.get("judge") is not None:
        raise SameasError("A judge's answers are kept in a store. Resolve with one.")
    settings = _settings(Settings(), options)
    context = RunContext(None, settings, default_schema())
    source.prepare(context)
    with step(0.12):
        edition = source.read(None, context)
    corpus = with_canonical_types(redacted_edition(edition, settings), context.schema)
    ledger = Ledger(edition.entries)
    with step(0.85):
        policy, weights, reasons = settings.policy, settings.weights, source.reports_reasons
        pins = decide(corpus, ledger, policy, weights, reasons=reasons).pins
    with step(0.6):
        graph = Build(corpus, pins, ledger)
    report = source.report(Applied(graph, edition.source.name, corpus), context)
    back = source.write_back
    return back.write(report) if back and not options.get("dry_run") else report
