"""Running the work on each document in processes that can die without harm."""

import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from importlib import import_module
from typing import Any

from sameas.errors import SameasError, Unreadable
from sameas.evidence import Content, Evidence
from sameas.operations.files.work import READING_SECONDS, Raw, Work

Job = tuple[str, Callable[[], Raw | Content]]
"""A key, and how to load the input. It is loaded late, so few are in memory at once."""

Outcome = Evidence | SameasError


def run_jobs(
    work: Work, jobs: Iterable[Job], workers: int | None
) -> Generator[tuple[str, Outcome]]:
    """Yield each job's outcome as it finishes. With 0 workers, work in this process."""
    if workers == 0:
        for key, load in jobs:
            yield key, _outcome(lambda load=load: work(load()))
        return

    # loky, unlike multiprocessing, does not run the caller's script again in each worker.
    loky: Any = import_module("loky")
    work = work._replace(reading_seconds=READING_SECONDS)
    workers = workers or int(loky.cpu_count())
    # One process to an executor, so that a crash is known to be that of one file.
    idle: list[Any] = []
    busy: dict[Future[Outcome], tuple[str, Any]] = {}

    def finished() -> Generator[tuple[str, Outcome]]:
        for future in wait(busy, return_when=FIRST_COMPLETED).done:
            key, executor = busy.pop(future)
            if isinstance(future.exception(), BrokenExecutor):
                executor.shutdown(kill_workers=True)
            else:
                idle.append(executor)
            yield key, _outcome(future.result)

    try:
        for key, load in jobs:
            try:
                document = load()
            except SameasError as error:
                yield key, error
                continue
            if len(busy) == workers:
                yield from finished()
            if not idle:
                idle.append(loky.ProcessPoolExecutor(1, initializer=_serve, initargs=[os.getpid()]))
            executor = idle.pop()
            busy[executor.submit(work, document)] = key, executor
        while busy:
            yield from finished()
    finally:
        for executor in (*idle, *(executor for _, executor in busy.values())):
            executor.shutdown(kill_workers=True)


def _outcome(compute: Callable[[], Outcome]) -> Outcome:
    try:
        return compute()
    except SameasError as error:
        return error
    except BrokenExecutor:
        return Unreadable(
            f"its worker crashed, ran out of memory or spent over {READING_SECONDS} s reading it; "
            "check that it opens, or split it into smaller files"
        )
    except Exception as error:
        return Unreadable(f"the extractor failed on it: {type(error).__name__}: {error}")


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
