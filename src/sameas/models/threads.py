"""Sharing a model's work between the cores. Each run of a graph takes one thread."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def on_every_core(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """The result for each item, in order."""
    if len(items) < 2:
        return [*map(work, items)]
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return [*threads.map(work, items)]
