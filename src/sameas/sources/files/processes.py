"""Processes that can die without harm. Each document is worked on in one, here or on a cluster."""

import faulthandler
import os
import signal
import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from multiprocessing import resource_tracker
from typing import Any, TypeVar

from sameas.core.errors import Unreadable
from sameas.sources.files.work import Outcome

T = TypeVar("T")

_IDLE_SECONDS = 60
_FEEDER_SECONDS = 2


class SpareProcess:
    """Keeps one process from each run for the next, which so finds the model loaded."""

    def __init__(self) -> None:
        self.executors: list[Any] = []

    @contextmanager
    def lent(self) -> Generator[None]:
        """To the runs within."""
        token = _spare.set(self)
        try:
            yield
        finally:
            _spare.reset(token)

    def close(self) -> None:
        while self.executors:
            _stop(self.executors.pop())


_spare = ContextVar[SpareProcess | None]("spare process", default=None)


class Processes:
    """One for each thread that is in `run`, so that a crash is known to be that of one file."""

    def __init__(self) -> None:
        # loky, unlike multiprocessing, does not run the caller's script again in each worker.
        self._loky: Any = import_module("loky")
        self._lock = threading.Lock()
        self._closed = False
        self._spare = _spare.get()
        self._idle: list[Any] = []
        if self._spare:
            self._idle, self._spare.executors = self._spare.executors, []
        self._all = [*self._idle]

    def cores(self) -> int:
        return self._loky.cpu_count()

    def run(self, task: Callable[[T], Outcome], document: T, reading_seconds: float) -> Outcome:
        """A process that dies is tried once more, as it may have been killed from outside."""
        for _ in range(2):
            started = time.monotonic()
            if (outcome := self._try(task, document)) is not None:
                return outcome
            if time.monotonic() - started >= reading_seconds:
                break
        return Unreadable(
            f"its worker crashed, ran out of memory or spent over {reading_seconds} s reading it; "
            "check that it opens, or split it into smaller files"
        )

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._spare and self._idle:
                self._spare.executors.append(kept := self._idle.pop())
                self._all.remove(kept)
            while self._all:
                _stop(self._all.pop())

    def _try(self, task: Callable[[T], Outcome], document: T) -> Outcome | None:
        executor = None
        try:
            with self._lock, _deaf_to_ctrl_c():
                if self._closed:
                    return None
                executor = self._idle.pop() if self._idle else self._start()
                future: Future[Outcome] = executor.submit(_quietly, task, document)
            outcome = future.result()
        except BrokenExecutor:
            with self._lock:
                if executor and executor in self._all:
                    self._all.remove(executor)
                    _stop(executor)
            return None
        self._idle.append(executor)
        return outcome

    def _start(self) -> Any:
        idle = None if self._spare else _IDLE_SECONDS
        options = {"timeout": idle, "initializer": _serve, "initargs": [os.getpid()]}
        self._all.append(self._loky.ProcessPoolExecutor(1, **options))
        return self._all[-1]


def _stop(executor: Any) -> None:
    """Kill its process, and wait for the thread that feeds it, as loky does not.

    If Python exits while that thread frees its semaphores, loky warns of a leak.
    """
    feeder = getattr(getattr(executor, "_call_queue", None), "_thread", None)
    executor.shutdown(kill_workers=True)
    if feeder:
        feeder.join(_FEEDER_SECONDS)


@contextmanager
def _deaf_to_ctrl_c() -> Generator[None]:
    """A process inherits this, which covers the time until it can ignore the signal itself."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # Starting it unblocks the signal.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _quietly(task: Callable[[T], Outcome], document: T) -> Outcome:
    """A crash is reported with the name of its file, and needs no dump of the stack."""
    faulthandler.disable()
    return task(document)
