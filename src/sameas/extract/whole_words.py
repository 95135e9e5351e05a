"""Mending a classifier's spans, which stop at any punctuation inside a word."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from sameas.extract.found import Found
from sameas.extract.prose import Prose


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
        if mended and span.start < mended[-1].end:
            earlier = mended.pop()
            surer = max(earlier, span, key=lambda found: found.weight)
            span = surer._replace(start=earlier.start, end=span.end)
        mended.append(span)
    return mended
