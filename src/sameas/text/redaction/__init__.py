"""Removes secrets and personal details from text.

There are two steps. `shapes` finds what shows by its own form: keys, addresses, numbers. It looks
for every kind, and the setting only picks the finds to replace. Then `assignments`, `conventions`
and `tables` find the values that their surroundings show to be secrets. They read the text with a
marker in place of every shape, wanted or not, so they cannot tell what was redacted before. Hence
redacting in steps gives the same text as redacting at once, and again changes nothing.
"""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from urllib.parse import unquote

from msgspec.structs import replace

from sameas.core.evidence import Content, Hyperlink, Span
from sameas.core.settings import Redaction
from sameas.text.redaction import assignments, conventions, labels, shapes, tables
from sameas.text.redaction.masking import MARKER, Masked, Range, merged
from sameas.text.redaction.patterns import any_of, lower

__all__ = ["MARKER", "redact", "redact_field", "redact_text", "redacted_spans"]

_MOST_ROUNDS = 5
_CUE = re.compile(any_of(labels.CUES | conventions.CUES))


def redact(content: Content, kinds: Collection[Redaction], masked: Masked | None = None) -> Content:
    """`masked` is its text, if the caller has masked that already."""
    masked = masked or Masked(content.text, redacted_spans(content.text, kinds))
    metadata = {
        _redacted_name(name, frozenset(kinds)): redact_field(name, value, kinds)
        for name, value in content.metadata.items()
    }
    return replace(
        content,
        text=masked.text,
        title=redact_text(content.title, kinds),
        metadata=metadata,
        lists=tuple(_redacted_name(name, frozenset(kinds)) for name in content.lists),
        hyperlinks=tuple(_harmless_links(content.hyperlinks, masked, kinds)),
    )


def redact_text(text: str, kinds: Collection[Redaction]) -> str:
    return Masked(text, spans).text if (spans := redacted_spans(text, kinds)) else text


def redact_field(name: str, value: str, kinds: Collection[Redaction]) -> str:
    """A cell or a field of metadata, whose name can be what shows it to be a secret."""
    clean = redact_text(value, kinds)
    if Redaction.SECRETS not in kinds or not (label := _label(name)):
        return clean
    if tables.needs_under(label) is not None:
        return MARKER if tables.is_secret_under(label, _without_shapes(clean)) else clean
    prefix = f"{label}: "  # As in a header such as Cookie.
    spans = redacted_spans(prefix + clean, {Redaction.SECRETS})
    inside = [(start - len(prefix), end - len(prefix)) for start, end in spans]
    return Masked(clean, [span for span in inside if span[0] >= 0]).text


def redacted_spans(text: str, kinds: Collection[Redaction]) -> list[Range]:
    """What each marker takes the place of, from left to right."""
    if not kinds or not text:
        return []
    found = shapes.find(text)
    spans = [shape.range for shape in found if not shape.kinds.isdisjoint(kinds)] if found else []
    if Redaction.SECRETS in kinds and _CUE.search(lower(text)):
        spans += _secrets_in_context(text, [shape.range for shape in found])
    return spans and [(start, end) for start, end in merged(spans) if text[start:end] != MARKER]


def _secrets_in_context(text: str, hidden: list[Range]) -> list[Range]:
    """Taking out one value can bring a label next to another, so look until nothing is new."""
    secrets: list[Range] = []
    for _ in range(_MOST_ROUNDS):
        masked = Masked(text, merged(hidden + secrets))
        found = merged([*secrets, *map(masked.source_of, _values_in(masked.text))])
        if found == secrets:
            break
        secrets = found
    return secrets


def _values_in(text: str) -> Iterator[Range]:
    yield from conventions.find(text)
    if found := list(labels.find(text)):
        yield from assignments.find(text, found)
        yield from tables.find(text, found)


def _without_shapes(text: str) -> str:
    return Masked(text, [shape.range for shape in shapes.find(text)]).text


@lru_cache(maxsize=1024)
def _redacted_name(name: str, kinds: frozenset[Redaction]) -> str:
    """Every row of a table repeats the headings."""
    return redact_text(name, kinds)


@lru_cache(maxsize=1024)
def _label(name: str) -> str:
    """A field's name as the second step reads it, or nothing if no rule looks for such a name."""
    return _without_shapes(name) if _CUE.search(lower(name)) else ""


def _harmless_links(
    links: Collection[Hyperlink], masked: Masked, kinds: Collection[Redaction]
) -> Iterator[Hyperlink]:
    """A link goes if anything in its words or its target does, as one often repeats the other."""
    for link in links:
        place, targets = (link.span.start, link.span.end), {link.target, unquote(link.target)}
        if not (masked.is_cut(*place) or any(redacted_spans(each, kinds) for each in targets)):
            yield replace(link, span=Span(*masked.moved(*place)))
