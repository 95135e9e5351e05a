"""Getting evidence for the documents that have none cached."""

from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from pathlib import Path

from sameas.documents.screening import kind_of
from sameas.errors import SameasError, Unreadable
from sameas.evidence import Content, Evidence
from sameas.operations.files.recipe import digest, read_bytes
from sameas.operations.files.work import Raw, Work
from sameas.operations.files.workers import run_jobs
from sameas.store.database import Database
from sameas.store.documents import Document, known_evidence, load_evidence, save_evidence

Progress = Callable[[int, int], None]
"""Told how much of the work is done, and how much there is, in bytes."""

Origin = Path | Document
"""A file to read, or a stored document whose text will do."""

_USUAL_TEXT_BYTES = 10_000


def extract_missing(
    store: Database,
    wanted: Iterable[tuple[Document, Origin]],
    work: Work,
    workers: int | None,
    progress: Progress | None,
) -> dict[str, SameasError | None]:
    """Extract each missing key once, and commit it at once, so that it survives a kill.

    Returns what went wrong for each key that was tried, or None.
    """
    jobs = {document.evidence_key: (document, origin) for document, origin in wanted}
    with store.reading() as tx:
        missing = jobs.keys() - known_evidence(tx, jobs)
    if not missing:
        return {}
    sizes = {key: _size(jobs[key][1]) for key in missing}
    # Largest first, or one big file at the end would leave the other cores idle.
    queue = sorted(missing, key=lambda key: (-sizes[key], jobs[key][0].id))
    loaders = ((key, partial(_load, store, *jobs[key])) for key in queue)

    tried: dict[str, SameasError | None] = {}
    done, total = 0, sum(sizes.values())
    progress = progress or (lambda _done, _total: None)
    progress(done, total)
    with closing(run_jobs(work, loaders, workers)) as outcomes:
        for key, outcome in outcomes:
            if isinstance(outcome, Evidence):
                with store.writing() as tx:
                    save_evidence(tx, {key: outcome})
            tried[key] = None if isinstance(outcome, Evidence) else outcome
            done += sizes[key]
            progress(done, total)
    return tried


def _size(origin: Origin) -> int:
    try:
        return origin.stat().st_size if isinstance(origin, Path) else _USUAL_TEXT_BYTES
    except OSError:
        return 0


def _load(store: Database, document: Document, origin: Origin) -> Raw | Content:
    if isinstance(origin, Document):
        with store.reading() as tx:
            return load_evidence(tx, origin.evidence_key).content
    data = read_bytes(origin)
    if digest(data) != document.digest:
        raise Unreadable("it changed while the run was reading it; ingest again")
    return Raw(data, kind_of(document.id))
