"""Mending a classifier's spans, which stop at any punctuation inside a word."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from sameas.extract.found import Found
from sameas.extract.prose import Prose

_UNSURE = 0.6


def whole_words(prose: Prose, spans: Iterable[Found]) -> list[Found]:
    """Widen "I.B" to "I.B.M." and "AT" to "AT&T", joining the spans that then meet."""
    tokens = [token for sentence in prose.sentence_tokens for token in sentence]
    starts, ends = [token.start for token in tokens], [token.end for token in tokens]
    mended: list[Found] = []
    for span in spans:
        first, last = bisect_right(ends, span.start), bisect_left(starts, span.end) - 1
        if first > last:
            continue
        span = span._replace(start=starts[first], end=ends[last])
        if mended and _are_one(prose, mended[-1], span):
            earlier = mended.pop()
            surer = max(earlier, span, key=lambda found: found.weight)
            span = surer._replace(start=earlier.start, end=span.end)
        mended.append(span)
    return mended


def _are_one(prose: Prose, earlier: Found, later: Found) -> bool:
    """They share a word, or stand side by side and the model is unsure of one: "Hugging Face"."""
    side_by_side = later.start == earlier.end + 1 and prose.text[earlier.end] == " "
    return later.start < earlier.end or (
        side_by_side and min(earlier.weight, later.weight) < _UNSURE
    )
