"""Printed lines back into paragraphs and headings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from unicodedata import east_asian_width

from sameas.documents.readers import markup

HYPHEN = "\x02"
"""How PDFium marks a hyphen at the end of a line."""

_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN_WORD = re.compile(rf"\b(\w*){HYPHEN}(?=(\w*))")
_ITEM = re.compile(r"[•◦▪■●○–*\uf0a7\uf0b7-]\s|•|\(?(?:\d{1,2}|[a-z])\)\s|\d{1,2}\.\s|\[\d+\]\s")
_FINISHED = re.compile(r"[.!?:。！？][\"”’)\d]*\s*$")
_LONGEST_HEADING = 150
_MOST_INTERRUPTIONS = 6


@dataclass(frozen=True, slots=True)
class Line:
    """A printed line. Positions are in points, from the bottom left of the page."""

    text: str
    size: float
    bold: bool
    left: float
    right: float
    bottom: float


def reflow(pages: Sequence[Sequence[Line]]) -> Iterator[str]:
    lines = list(_without_running_heads([_whole_lines(page) for page in pages]))
    looks: Counter[tuple[float, bool]] = Counter()
    for line in lines:
        looks[line.size, line.bold] += len(line.text)
    words = {word for line in lines for word in _unbroken_words(line.text)}
    for paragraph in _paragraphs(lines):
        text = _BROKEN_WORD.sub(lambda broken: _mend(broken, words), _join(paragraph))
        text = text.replace(HYPHEN, "-")
        [((body_size, body_is_bold), _)] = looks.most_common(1)
        size = paragraph[0].size / (body_size or 1)
        stands_out = size > 1.15 or (size > 0.95 and paragraph[0].bold and not body_is_bold)
        if stands_out and _could_be_heading(text):
            yield markup.heading(text, 1 if size > 1.25 else 2)
        else:
            yield markup.one_line(text)


def _could_be_heading(text: str) -> bool:
    has_word = re.search(r"[^\W\d]{2}", text) is not None
    return has_word and len(text) <= _LONGEST_HEADING and not text.rstrip().endswith((".", ","))


def _whole_lines(pieces: Sequence[Line]) -> list[Line]:
    """Rejoin the lines that PDFium breaks at a superscript or an accent."""
    lines: list[Line] = []
    for piece in pieces:
        if lines and _adjoins(last := lines[-1], piece):
            space = " " if piece.left - last.right > 0.15 * last.size else ""
            longer = max(last, piece, key=lambda line: len(line.text))
            text = last.text + space + piece.text
            lines[-1] = replace(longer, text=text, left=last.left, right=piece.right)
        else:
            lines.append(piece)
    return lines


def _adjoins(left: Line, right: Line) -> bool:
    size = max(left.size, right.size)
    return abs(left.bottom - right.bottom) < 0.7 * size and abs(right.left - left.right) < 2 * size


def _without_running_heads(pages: Sequence[Sequence[Line]]) -> Iterator[Line]:
    """Drop page numbers, and all but the first of a header or footer that pages repeat."""
    edges = [{*page[:1], *page[-1:]} for page in pages]
    repeats = Counter(head for edge in edges for head in set(map(_running_head, edge)))
    seen: set[tuple[str, int]] = set()
    for page, edge in zip(pages, edges, strict=True):
        for line in page:
            if line in edge and repeats[head := _running_head(line)] >= 3:
                if head in seen or not head[0]:
                    continue
                seen.add(head)
            yield line


def _running_head(line: Line) -> tuple[str, int]:
    """What stays the same from page to page: the height, and the text less a page number."""
    return re.sub(r"^\d+\b|\b\d+$", "", line.text.strip()), round(line.bottom)


def _paragraphs(lines: Sequence[Line]) -> list[list[Line]]:
    paragraphs: list[list[Line]] = []
    for line in lines:
        if paragraphs and _follows(paragraphs[-1], line):
            paragraphs[-1].append(line)
        elif interrupted := _interrupted(paragraphs, line):
            interrupted.append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _follows(paragraph: Sequence[Line], line: Line) -> bool:
    """Whether `line` is next in this paragraph: set alike, just below, and wrapped for room."""
    last = paragraph[-1]
    if not _same_size(last, line) or not 0 < last.bottom - line.bottom < 2.5 * line.size:
        return False
    if last.text.endswith(HYPHEN):
        return True
    if _ITEM.match(line.text):
        return False
    if line.text[0].islower():
        return True
    margin = max(other.right for other in (*paragraph[-2:], line))
    first_word = len(line.text.split()[0]) + 1
    needed = (line.right - line.left) * first_word / len(line.text)
    was_full = last.right + needed + line.size > margin and margin - last.left > 12 * line.size
    return was_full and last.bold == line.bold


def _interrupted(paragraphs: Sequence[list[Line]], line: Line) -> list[Line] | None:
    """The paragraph that `line` takes up after a column break, a footnote or a caption."""
    if _ITEM.match(line.text):
        return None
    for paragraph in reversed(paragraphs[-_MOST_INTERRUPTIONS:]):
        last = paragraph[-1]
        if _same_size(last, line) and last.bold == line.bold:
            was_full = len(paragraph) > 1 and last.right > paragraph[-2].right - 3 * last.size
            goes_on = line.text[0].islower() or (was_full and line.bottom > last.bottom)
            return paragraph if goes_on and not _FINISHED.search(last.text[-10:]) else None
    return None


def _same_size(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) <= 0.06 * one.size


def _join(paragraph: Sequence[Line]) -> str:
    wrapped = (
        above.text + _gap(above.text[-1], below.text[0]) for above, below in pairwise(paragraph)
    )
    return "".join(wrapped) + paragraph[-1].text


def _gap(before: str, after: str) -> str:
    """East Asian text wraps between any two characters, and other text at a space or dash."""
    is_east_asian = east_asian_width(before) in "WF" and east_asian_width(after) in "WF"
    return "" if is_east_asian or before in f"{HYPHEN}-—" else " "


def _unbroken_words(text: str) -> list[str]:
    words = _WORD.findall(text.lower())
    return words[:-1] if text.endswith(HYPHEN) else words


def _mend(broken: re.Match[str], words: set[str]) -> str:
    """Keep the hyphen of a compound, going by how the document spells its words elsewhere."""
    head, tail = broken.groups()
    if (head + tail).lower() in words:
        return head
    is_compound = (
        f"{head}-{tail}".lower() in words
        or not (head + tail).isalpha()
        or head[-1:].islower() != tail[:1].islower()
    )
    return f"{head}-" if is_compound else head
