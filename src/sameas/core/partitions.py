"""Mapping a pure function over partitions: in threads, or on the run's cluster."""

import ctypes
import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any, TypeVar

from sameas.core.cluster import Cluster, check_installation, current_cluster, installation
from sameas.core.progress import steps

Part = TypeVar("Part")
T = TypeVar("T")

_MOST_THREADS = 4


def map_partitions(work: Callable[[Part], T], parts: Sequence[Part], share: float = 0) -> list[T]:
    """The result for each part, in order. `share` is what it counts for in the run's progress.

    `work` holds the data that all parts read, as a bound method or a `partial` does, and reaches
    each worker once. Cut the parts by size or content, so that no result depends on the workers.
    """
    if parts and (cluster := current_cluster()):
        return list(steps(_on_cluster(cluster, work, parts), len(parts), share))
    if len(parts) < 2:
        return [work(part) for part in parts]
    # NumPy, SciPy and RapidFuzz let go of the interpreter, so large parts run side by side.
    _give_back_free_memory()
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
        results = list(steps(threads.map(work, parts), len(parts), share))
    _give_back_free_memory()
    return results


def _give_back_free_memory() -> None:
    """The GNU allocator keeps what a thread has freed, where no other thread can use it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _on_cluster(cluster: Cluster, work: Callable[[Part], T], parts: Sequence[Part]) -> Iterator[T]:
    shared = cluster.keep(_SharedWork, installation(), pickle.dumps(work, pickle.HIGHEST_PROTOCOL))
    tasks = deque(cluster.submit(_partition, shared, pickle.dumps(part)) for part in parts)
    while tasks:
        yield cluster.result(tasks.popleft())


class _SharedWork:
    """It passes from worker to worker as bytes, and each that is fit unpickles it once."""

    def __init__(self, release: dict[str, str], packed: bytes) -> None:
        self._release, self._packed = release, packed

    def __reduce__(self) -> tuple[Any, ...]:
        return _SharedWork, (self._release, self._packed)

    @cached_property
    def work(self) -> Callable[[Any], Any]:
        check_installation(self._release)
        return pickle.loads(self._packed)


def _partition(shared: _SharedWork, part: bytes) -> Any:
    return shared.work(pickle.loads(part))
