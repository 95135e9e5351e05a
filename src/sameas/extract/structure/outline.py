"""A document's headings and fields, to be looked up by what they are called."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sameas.core.evidence import Content, Span
from sameas.core.fields import field_lines, words_of_key
from sameas.extract.prose import HIDDEN, Prose

_HEADING = re.compile(r"^(#{1,6})[ \t]++(.*\S)", re.MULTILINE)


class Section(NamedTuple):
    name: str
    """Folded: in lower case, and less its numbering and punctuation."""
    level: int
    heading: Span
    body: Span
    """Up to the next heading of any level."""


class DocumentOutline:
    def __init__(self, content: Content) -> None:
        self.content = content
        has_fence = "```" in content.text or "~~~" in content.text
        self._prose = Prose(content.text, ()).text if has_fence else content.text

    def is_code(self, offset: int) -> bool:
        return self._prose[offset] == HIDDEN

    @cached_property
    def sections(self) -> list[Section]:
        text = self.content.text
        headings = [found for found in _HEADING.finditer(text) if not self.is_code(found.start())]
        ends = [*(found.start() for found in headings[1:]), len(text)]
        return [
            Section(folded(found[2]), len(found[1]), Span(*found.span(2)), Span(found.end(), end))
            for found, end in zip(headings, ends, strict=False)
        ]

    def fields(self, name: re.Pattern[str]) -> Iterator[str]:
        """What stands under this name: in front matter, on a line at the top, or in a section."""
        text = self.content.text
        yield from (value for _, value in self.front_matter(name))
        yield from (value for key, value in field_lines(text) if name.fullmatch(folded(key)))
        for section in self.sections:
            if name.fullmatch(section.name):
                yield text[section.body.start : section.body.end].strip()

    def has(self, name: re.Pattern[str]) -> bool:
        return next(self.fields(name), None) is not None

    def front_matter(self, name: re.Pattern[str]) -> list[tuple[str, str]]:
        """The keys and values of the fields that have this name."""
        return [item for item in self.content.metadata.items() if name.fullmatch(folded(item[0]))]


def is_language(words: str) -> bool:
    """Whether they hold no address, and nothing that was redacted."""
    return HIDDEN not in Prose(words, ()).text


def folded(name: str) -> str:
    return " ".join(words_of_key(name))
