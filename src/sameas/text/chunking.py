"""Text as sentences and passages, by offset."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any
from zlib import crc32

import sentencex  # pyright: ignore[reportMissingTypeStubs]

from sameas.core.evidence import Span
from sameas.text.layout import HEADING, LIST_MARKER, blocks, code_blocks

PASSAGE_LENGTH = 1_200
"""The most characters in a passage of several sentences. The average has about 850."""
FILLED_LENGTH = 1_000
LONGEST_SENTENCE = 5_000

_TRIMMED = re.compile(r"\S(?:.*\S)?", re.DOTALL)
# sentencex never splits inside a quotation, so one stray mark would run a paragraph together.
_QUOTE_OR_WRAP = re.compile(r'["“”„‘«»「」『』\n]')
_CLOSING = re.compile(r"""(?:["”’'」』)*_]| ?»)*""")
# The last alternative is the dot within a name, as in "SHOP.IO".
_GOES_ON = re.compile(r"(?<!\.)\s+[a-z]|\s*[.,;:!?]+(?!\w)|(?<=\w\.)[A-Z]{2}")
# What sentencex lacks of the abbreviations that lead to a name. Case tells "Ms." from "20 ms."
_LEADS_ON = re.compile(r"\b(?:Ms|Mx|Amb|Assoc|Atty|Cllr|Ft|approx)\.\Z")

_boundaries: Callable[[str, str], list[dict[str, Any]]] = vars(sentencex)["get_sentence_boundaries"]


def split_sentences(text: str) -> tuple[Span, ...]:
    """Trimmed spans that do not overlap, and together hold all that is not blank."""
    sentences: list[Span] = []
    for block, is_prose in blocks(text):
        start = block.start
        for end in _sentence_ends(text, block, is_prose):
            if trimmed := _TRIMMED.search(text, start, end):
                sentences.append(Span(*trimmed.span()))
            start = end
    return tuple(sentences)


def group_passages(text: str, sentences: Sequence[Span]) -> tuple[Span, ...]:
    """Runs of whole sentences, cut by their content, so that an edit moves only the cuts near it.

    The gaps between sentences are closed from the weakest to the strongest, wherever the result
    fits. Filling passages from the top would let one new sentence move every later cut.
    """
    pieces = list(_unbroken(text, sentences, PASSAGE_LENGTH))
    spans = [span for span, _ in pieces]
    gaps = [
        (_strength_of_gap(text, before, after) if not follows_heading else 0, at)
        for at, ((before, follows_heading), (after, is_heading)) in enumerate(pairwise(pieces))
        if follows_heading or not is_heading  # A heading starts a passage, with what it heads.
    ]
    last_of = {at: at for at in range(len(spans))}
    first_of = dict(last_of)
    for _, at in sorted(gaps):
        first, last = first_of[at], last_of[at + 1]
        if spans[last].end - spans[first].start <= PASSAGE_LENGTH:
            del last_of[at + 1]
            first_of[last], last_of[first] = first, last
    return tuple(Span(spans[first].start, spans[last].end) for first, last in last_of.items())


def _strength_of_gap(text: str, before: Span, after: Span) -> int:
    """Paragraphs are further apart than lines, and lines than sentences. A hash breaks ties."""
    breaks = min(text.count("\n", before.end, after.start), 2)
    return (1 + breaks) << 32 | crc32(text[after.start : after.end].encode(errors="replace"))


def filled_passages(text: str, sentences: Sequence[Span]) -> tuple[Span, ...]:
    """Passages that are filled from the top. Ledgers hold digests of evidence that was cut so."""
    passages: list[Span] = []
    after_heading = False
    for piece, is_heading in _unbroken(text, sentences, FILLED_LENGTH):
        fits = passages and piece.end - passages[-1].start <= FILLED_LENGTH
        if fits and (after_heading or not is_heading):
            passages[-1] = Span(passages[-1].start, piece.end)
        else:
            passages.append(piece)
        after_heading = is_heading
    return tuple(passages)


class GrowingText:
    """A text that grows by lines, each of which is one sentence."""

    def __init__(self, text: str) -> None:
        self._parts, self._length = [text], len(text)
        self.sentences = list(split_sentences(text))

    @property
    def text(self) -> str:
        return "".join(self._parts)

    def write(self, line: str) -> Span:
        self._parts.append(f"\n\n{line}" if self._length else line)
        self._length += len(self._parts[-1])
        self.sentences.append(Span(self._length - len(line), self._length))
        return self.sentences[-1]


def _unbroken(text: str, sentences: Sequence[Span], longest: int) -> Iterator[tuple[Span, bool]]:
    """Each sentence, or each code block that fits in a passage, with whether it is a heading."""
    code = list(code_blocks(text))

    def block_of(sentence: Span) -> Span | None:
        before = bisect_right(code, sentence.start, key=attrgetter("start"))
        return code[before - 1] if before and sentence.start < code[before - 1].end else None

    for block, members in groupby(sentences, block_of):
        if block is None:
            yield from ((each, HEADING.match(text, each.start) is not None) for each in members)
        else:
            lines = list(members)
            whole = Span(lines[0].start, lines[-1].end)
            fits = whole.end - whole.start <= longest
            yield from ((piece, False) for piece in ([whole] if fits else lines))


def _sentence_ends(text: str, block: Span, is_prose: bool) -> Iterator[int]:
    """Look at one window at a time, which bounds both the work and a sentence's length."""
    marker = LIST_MARKER.match(text, block.start, block.end)
    start = marker.end() if marker else block.start
    while True:
        window = text[start : min(start + LONGEST_SENTENCE, block.end)]
        ends = list(_inner_ends(window)) if is_prose else []
        if start + len(window) == block.end:
            yield from (start + end for end in [*ends, len(window)])
            return
        # What follows the last end is cut short, and may have misled the splitter.
        ends = ends[:-1] or ends or [_least_harmful_cut(window)]
        yield from (start + end for end in ends)
        start += ends[-1]


def _inner_ends(prose: str) -> Iterator[int]:
    """Where each sentence but the last one ends."""
    found = _boundaries("en", _QUOTE_OR_WRAP.sub(" ", prose))
    for sentence in found[:-1]:
        end = sentence["start_index"] + len(sentence["text"].rstrip())
        end = closing.end() if (closing := _CLOSING.match(prose, end)) else end
        if end and not _GOES_ON.match(prose, end) and not _LEADS_ON.search(prose, end - 8, end):
            yield end


def _least_harmful_cut(window: str) -> int:
    cuts = (window.rfind(mark, len(window) // 2) + 1 for mark in ".|;,\n ")
    return next(filter(None, cuts), len(window))
