"""Lists that are shown a page at a time, with their totals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar
from urllib.parse import urlencode

from fastapi import Request

T = TypeVar("T")

Fetch = Callable[[int], tuple[Sequence[T], int]]
"""Gives the page of items that starts at an offset, and how many there are in all."""


@dataclass(frozen=True)
class Paged(Generic[T]):
    items: Sequence[T]
    total: int
    number: int
    size: int
    request: Request
    parameter: str
    """That of the address which holds the page's number."""

    @property
    def pages(self) -> int:
        return _pages(self.total, self.size)

    @property
    def start(self) -> int:
        return (self.number - 1) * self.size

    def address(self, number: int) -> str:
        return "?" + urlencode({**self.request.query_params, self.parameter: number})


def fetch_page(
    request: Request, fetch: Fetch[T], size: int, parameter: str = "page", default: int = 1
) -> Paged[T]:
    """A page past the end, as one that a correction has emptied, gives way to the last."""
    asked = request.query_params.get(parameter, "")[:9]
    number = max(int(asked), 1) if asked.isdecimal() else default
    items, total = fetch((number - 1) * size)
    if number > _pages(total, size):
        number = _pages(total, size)
        items, total = fetch((number - 1) * size)
    return Paged(items, total, number, size, request, parameter)


def page_of(
    request: Request, whole: Sequence[T], size: int, parameter: str = "page", default: int = 1
) -> Paged[T]:
    return fetch_page(
        request, lambda at: (whole[at : at + size], len(whole)), size, parameter, default
    )


def _pages(total: int, size: int) -> int:
    return max(-(-total // size), 1)
