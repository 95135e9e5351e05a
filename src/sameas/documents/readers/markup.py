"""The few Markdown marks that every reader writes, since extractors find terms by them."""

import re
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

from sameas.documents.limits import MAX_CHARACTERS, enforce

CODE_FONT = re.compile(
    r"courier|consol|mono(?!type)|menlo|monaco|nimbusmon|cmtt|sftt|code|verbatim", re.IGNORECASE
)
"""Names of fonts and character styles that set code apart."""


def one_line(text: str) -> str:
    return " ".join(text.split())


def heading(text: str, level: int = 1) -> str:
    return f"{'#' * min(level, 6)} {one_line(text)}" if text.strip() else ""


def list_item(text: str) -> str:
    return f"- {text.strip()}" if text.strip() else ""


def code(text: str) -> str:
    """Put backticks around text, inside any spaces at its ends."""
    term = text.strip()
    return text.replace(term, f"`{term}`") if term and "`" not in term else text


def inline(runs: Iterable[tuple[str, bool]]) -> str:
    """Join (text, is code) runs. Where all of it is code, the font marks nothing out."""
    merged = [
        ("".join(text for text, _ in group), is_code)
        for is_code, group in groupby(runs, key=itemgetter(1))
    ]
    has_prose = any(text.strip() for text, is_code in merged if not is_code)
    return "".join(code(text) if is_code and has_prose else text for text, is_code in merged)


def row(cells: Iterable[str]) -> str:
    return " | ".join(filter(None, map(one_line, cells)))


def table(rows: Iterable[Iterable[str]]) -> str:
    """A line for each row. One of a single cell stands apart, lest it be taken for prose."""
    lines = (line if " | " in line else f"\n{line}\n" for line in map(row, rows) if line)
    return _join(lines, "\n").replace("\n\n\n", "\n\n").strip()


def paragraphs(blocks: Iterable[str]) -> str:
    return _join(filter(None, map(str.strip, blocks)), "\n\n")


def _join(parts: Iterable[str], separator: str) -> str:
    """Stop at the limit, as a small file can repeat a long string without end."""
    kept: list[str] = []
    length = 0
    for part in parts:
        length += len(part)
        enforce(length, MAX_CHARACTERS, "characters of text")
        kept.append(part)
    return separator.join(kept)
