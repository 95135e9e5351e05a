"""How far a run has come, for whoever asked to be told.

A long step says what share of the remaining work it usually is, so it need not know what else the
run does, and progress never goes back. Outside `reporting`, nothing here has any effect.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[int, int], None]
"""Told how much of the work is done, and how much there is."""

_WHOLE = 1000
_REPORTS_IN_A_LOOP = 50


@dataclass
class _Meter:
    progress: Progress
    done: float = 0
    end: float = _WHOLE
    """Where the innermost step will have come to."""

    def after(self, share: float) -> float:
        return self.done + share * (self.end - self.done)

    def reach(self, done: float) -> None:
        if int(done) > int(self.done):
            self.progress(int(done), _WHOLE)
        self.done = max(done, self.done)


_meter = ContextVar[_Meter | None]("meter", default=None)


@contextmanager
def reporting(progress: Progress | None) -> Generator[None]:
    """Tell `progress` of the block's steps, in thousandths."""
    token = _meter.set(meter := _Meter(progress) if progress else None)
    try:
        if meter:
            meter.progress(0, _WHOLE)
        yield
        if meter:
            meter.reach(_WHOLE)
    finally:
        _meter.reset(token)


@contextmanager
def step(share: float) -> Generator[None]:
    """The block, or the function, is this share of what is left of the step around it."""
    if not (meter := _meter.get()):
        yield
        return
    outer, meter.end = meter.end, meter.after(share)
    try:
        yield
        meter.reach(meter.end)
    finally:
        meter.end = outer


def steps(items: Iterable[T], count: int, share: float) -> Iterator[T]:
    """The `count` items, which together are this share of what is left."""
    meter = _meter.get()
    return _metered(meter, items, count, share) if meter and count and share else iter(items)


def _metered(meter: _Meter, items: Iterable[T], count: int, share: float) -> Iterator[T]:
    start, end, between = meter.done, meter.after(share), count // _REPORTS_IN_A_LOOP + 1
    for done, item in enumerate(items):
        if done % between == 0:
            meter.reach(start + (end - start) * done / count)
        yield item
    meter.reach(end)
