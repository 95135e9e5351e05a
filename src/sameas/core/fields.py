"""A document's fields: front matter, mail headers, and "Name: value" lines at its top."""

import re
from collections.abc import Iterable, Iterator

TOP = 1_500
"""Fields that are written in the text stand within so many characters of its start."""

_FIELD_LINE = re.compile(
    r"^[-*|> \t]*+([^\W\d][\w -]{0,30}?)[ \t]*+[:|][ \t]*+([^\n|]++)", re.MULTILINE
)
_SHORT_SECTION = re.compile(r"^#{1,6}[ \t]++([\w .-]{1,30}+):?\n++(?!#)(.++)", re.MULTILINE)
_ITEM = re.compile(r'(?:^|,)\s*+(?:"((?:[^"]|"")*+)"\s*+(?=,|$)|((?:"[^"]*+"|[^,])*+))')


def field_lines(text: str) -> Iterator[tuple[str, str]]:
    """The names and values of the "Name: value" lines and the table's rows at the top."""
    return ((found[1], found[2].strip()) for found in _FIELD_LINE.finditer(text, 0, TOP))


def fields_at_top(text: str) -> Iterator[tuple[str, str]]:
    """Those, and each short heading with the line under it."""
    yield from field_lines(text)
    yield from ((found[1], found[2]) for found in _SHORT_SECTION.finditer(text, 0, TOP))


def words_of_key(key: str) -> list[str]:
    """In lower case, however they were joined: lastUpdated, last_updated or "2. Last updated"."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key).lower())


def join_items(items: Iterable[str]) -> str:
    """A list is stored with commas, so an item that has a comma or a quote is quoted, as in CSV."""
    quoted = ('"' + i.replace('"', '""') + '"' if "," in i or '"' in i else i for i in items)
    return ", ".join(filter(None, quoted))


def split_items(value: str) -> list[str]:
    """It also reads a mail's list of recipients, in which a name with a comma is quoted."""
    return [quoted.replace('""', '"') or plain.strip() for quoted, plain in _ITEM.findall(value)]
