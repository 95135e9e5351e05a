"""Handing out the work on each document, with only a few documents in flight."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from typing import Protocol

from sameas.core.cluster import current_cluster
from sameas.core.errors import SameasError, Unreadable
from sameas.sources.files.processes import Processes
from sameas.sources.files.work import READING_SECONDS, Input, Outcome, Raw, Work
from sameas.text.limits import MB

Job = tuple[str, Callable[[], Input]]
"""A key, and how to load the input. It is loaded late, so few are in memory at once."""

BYTES_IN_FLIGHT = 500 * MB


class Pool(Protocol):
    def slots(self) -> int:
        """How many documents to have in flight. A cluster's number can change."""
        ...

    def submit(self, document: Input) -> Future[Outcome]: ...

    def outcome(self, done: Future[Outcome]) -> Outcome:
        """Raises where the fault is not the document's, which ends the run."""
        ...


def run_jobs(
    work: Work, jobs: Iterable[Job], workers: int | None, worth: int | None = None
) -> Generator[tuple[str, Outcome]]:
    """Yield each job's outcome as it finishes. With 0 workers, work in this process.

    Without a number, there is one for each core, up to as many as the jobs are `worth`.
    """
    cluster = current_cluster()
    if workers == 0 and cluster is None:
        for key, load in jobs:
            given = _loaded(load)
            yield key, work.outcome(given) if isinstance(given, Input) else given
        return
    work = work._replace(reading_seconds=READING_SECONDS)
    if cluster is None:
        pool = _ThisMachine(work, workers, worth)
    else:
        from sameas.sources.files.cluster import ClusterPool

        pool = ClusterPool(cluster, work)
    with closing(pool):
        yield from _in_pool(pool, jobs)


def warm_up(work: Work, workers: int | None) -> None:
    """Load the parser and the model where the next job will run."""
    sample = Input(Raw(b"Ida Roe works for Halden Robotics in Oslo.", "markdown"))
    list(run_jobs(work, [("", lambda: sample)], workers))


def _in_pool(pool: Pool, jobs: Iterable[Job]) -> Generator[tuple[str, Outcome]]:
    flying: dict[Future[Outcome], tuple[str, int]] = {}

    def is_full(size: int) -> bool:
        held = sum(each for _, each in flying.values())
        return len(flying) >= pool.slots() or held + size > BYTES_IN_FLIGHT

    def landed(seconds: float) -> Generator[tuple[str, Outcome]]:
        for future in wait(flying, seconds, FIRST_COMPLETED).done:
            yield flying.pop(future)[0], pool.outcome(future)

    for key, load in jobs:
        if not isinstance(given := _loaded(load), Input):
            yield key, given
            continue
        document = given.document
        size = len(document.data if isinstance(document, Raw) else document.text)
        while flying and is_full(size):
            yield from landed(1)
        flying[pool.submit(given)] = key, size
        yield from landed(0)
    while flying:
        yield from landed(1)
        pool.slots()  # A cluster says so if it has no worker left.


def _loaded(load: Callable[[], Input]) -> Input | Unreadable:
    try:
        return load()
    except Unreadable as error:
        return error


class _ThisMachine:
    def __init__(self, work: Work, workers: int | None, worth: int | None) -> None:
        self._work, self._processes = work, Processes()
        cores = self._processes.cores()
        self._slots = workers or min(cores, worth or cores)
        self._threads = ThreadPoolExecutor(self._slots)

    def slots(self) -> int:
        return self._slots

    def submit(self, document: Input) -> Future[Outcome]:
        work = self._work
        return self._threads.submit(self._processes.run, work.outcome, document, READING_SECONDS)

    def outcome(self, done: Future[Outcome]) -> Outcome:
        if error := done.exception():
            raise SameasError(
                f"Cannot hand work to a worker process: {error} "
                "With --workers 0, it is all done in this one."
            ) from error
        return done.result()

    def close(self) -> None:
        self._processes.close()
        self._threads.shutdown(cancel_futures=True)
