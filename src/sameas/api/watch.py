"""Keeping the graph in step with a folder as its files are saved."""

import logging
import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path
from threading import Event
from typing import Any

from sameas.api.ingest import ingest
from sameas.core.errors import SameasError
from sameas.extract import extractor_for
from sameas.extract.protocol import ByPassage
from sameas.pipeline.corpus import schema_in
from sameas.pipeline.run import current
from sameas.sources.files.llm_calls import TextOnly
from sameas.sources.files.processes import SpareProcess
from sameas.sources.files.source import IngestReport
from sameas.sources.files.work import Work
from sameas.sources.files.workers import warm_up
from sameas.store.database import Database
from sameas.store.documents import Problem
from sameas.store.history import latest_version
from sameas.text import exclusion
from sameas.text.screening import root_of

log = logging.getLogger(__name__)

_EVERY_RUN = {
    "timeout",
    "workers",
    "cluster",
    "allow_removals",
    "judge",
    "judge_budget",
    "progress",
}
"""The store keeps the other options. Given again, they would undo what others have set since."""
_FIRST_PAUSE, _LONGEST_PAUSE = 1, 60


def watch(
    store: Database, path: str | Path, *, stop: Event | None = None, **options: Any
) -> Generator[IngestReport]:
    """Ingest a folder, and then each change to it, until `stop` is set or the loop is left.

    It takes the options of `ingest`, and yields the report of the first run and of each that has
    something new to tell. Only the first run raises: a later one is logged, and tried again.
    """
    from sameas.sources.files.watching import changed_paths

    if options.get("dry_run"):
        raise SameasError("A watch cannot be a dry run. Try the dry run first, without --watch.")
    root = root_of(Path(path).expanduser())
    spare, changes = SpareProcess(), changed_paths(root, store.files, stop)
    with closing(spare), closing(changes):
        if next(changes, None) is None:
            return
        with spare.lent():
            first = ingest(store, root, **options)
            _warm_up(store, options)
        _update_search_index(store)
        yield first

        later = {name: value for name, value in options.items() if name in _EVERY_RUN}
        later["source"] = first.source
        if not isinstance(extractor := options.get("extractor"), str):
            later["extractor"] = extractor
        told = set(first.problems)
        for report in _runs(store, root, changes, spare, later):
            if _has_news(report, told):
                yield report
            told.update(report.problems)


def _runs(
    store: Database,
    root: Path,
    changes: Iterator[set[Path]],
    spare: SpareProcess,
    options: Mapping[str, Any],
) -> Iterator[IngestReport]:
    """The paths of a run that fails wait for the next change, or for a pause that doubles."""
    waiting, pause, due, complaint = set[Path](), _FIRST_PAUSE, 0.0, ""
    for paths in changes:
        waiting |= paths
        if not (paths or (waiting and time.monotonic() >= due)):
            continue
        try:
            with spare.lent():
                report = ingest(store, root, only=waiting, **options)
        except (SameasError, OSError) as error:
            if complaint != str(error):
                log.warning("%s The watch goes on, and will try again.", complaint := str(error))
            due, pause = time.monotonic() + pause, min(2 * pause, _LONGEST_PAUSE)
            continue
        if complaint:
            log.info("The watch has caught up.")
        waiting, pause, complaint = set[Path](), _FIRST_PAUSE, ""
        _update_search_index(store)
        yield report


def _has_news(report: IngestReport, told: set[Problem]) -> bool:
    """An editor's hidden files come and go all day, and a log file grows with each report."""
    skipped = (p for p in report.problems if p not in told and p.reason not in exclusion.REASONS)
    return any((report.added, report.changed, report.removed, report.failed, *skipped))


def _warm_up(store: Database, options: Mapping[str, Any]) -> None:
    """Otherwise the first file to be saved would wait for a worker to start and load its model."""
    if options.get("cluster"):
        return
    with store.reading() as tx:
        settings, schema = latest_version(tx).settings, schema_in(tx)
    own = options.get("extractor")
    extractor = extractor_for(settings, schema) if own is None or isinstance(own, str) else own
    is_local_model = issubclass(type(extractor), ByPassage)  # An LLM's answers cost money.
    work = Work(extractor if is_local_model else TextOnly(), settings.redact)
    warm_up(work, options.get("workers"))


def _update_search_index(store: Database) -> None:
    """So that no search has to. If this fails, the next search does it."""
    from sameas.api.searcher import searcher

    with suppress(SameasError), current(store) as tx:
        searcher(store, tx)
