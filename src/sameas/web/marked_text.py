"""A document's text, cut into the names that are marked and the stretches between them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sameas.api.documents import DocumentText
from sameas.graph.model import Ref

_PART = 30_000
"""The characters after which a part ends with its line."""


class Piece(NamedTuple):
    start: int
    text: str
    entity: Ref | None = None


def parts_of(document: DocumentText, picked: str) -> list[list[Piece]]:
    """The pieces, a page at a time. Of two names at one place, that of `picked` is marked."""
    parts: list[list[Piece]] = [[]]
    for piece in _pieces(document, picked):
        length = piece.start - parts[-1][0].start if parts[-1] else 0
        if length > _PART and (length > 2 * _PART or parts[-1][-1].text.endswith("\n")):
            parts.append([])
        parts[-1].append(piece)
    return parts


def first_named(parts: Sequence[Sequence[Piece]], id: str, at: int) -> tuple[int, Piece | None]:
    """The entity's first name from an offset on, and the number of its part."""
    for number, part in enumerate(parts, 1):
        for piece in part:
            if piece.start >= at and piece.entity and piece.entity.id == id:
                return number, piece
    return 1, None


def _pieces(document: DocumentText, picked: str) -> Iterator[Piece]:
    text, reached = document.text, 0
    marks = sorted(
        (start, named.entity.id != picked, -end, named.entity)
        for named in document.entities
        for start, end in named.places
    )
    for start, _, minus_end, entity in marks:
        # A name that starts within another keeps what is left of it.
        if (start := max(start, reached)) < -minus_end:
            yield from _lines(text, reached, start)
            yield Piece(start, text[start:-minus_end], entity)
            reached = -minus_end
    yield from _lines(text, reached, len(text))


def _lines(text: str, start: int, end: int) -> Iterator[Piece]:
    for line in text[start:end].splitlines(keepends=True):
        yield Piece(start, line)
        start += len(line)
