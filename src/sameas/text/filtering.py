"""Testing documents against a filter."""

import datetime
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate

from sameas.core.dates import document_date, is_within, parse_date
from sameas.core.errors import SameasError
from sameas.core.evidence import Evidence
from sameas.core.fields import split_items
from sameas.core.filter import Filter, Value
from sameas.core.scope import key_of, source_of
from sameas.text import gitignore

# A name with an "@" could pass for somebody else's address, so it is not a name to match.
_MAILBOX = re.compile(r"(?:(?P<name>[^<>@]*+)|[^<>]*+)<(?P<address>[^\s<>@]++@[^\s<>]++)>")


class Conditions:
    """A filter that has been checked, in two parts: what an id shows, and what needs the head."""

    def __init__(self, filter: Filter) -> None:
        self._sources = None if filter.source is None else set(_listed(filter.source))
        self._paths = None if filter.path is None else list(map(_pattern, _listed(filter.path)))
        self._where = [(_plain(k), set(map(_plain, _listed(v)))) for k, v in filter.where.items()]
        self._since, self._until = _bound("since", filter.since), _bound("until", filter.until)
        if not is_within(self._since, "", self._until):
            raise SameasError(f"The period ends ({self._until}) before it begins ({self._since}).")
        self.need_head = bool(self._where or self._since or self._until)

    def admit_id(self, id: str) -> bool:
        if self._sources is not None and source_of(id) not in self._sources:
            return False
        if not self._paths:
            return self._paths is None
        entries = [*_entries(id), *_entries(key_of(id))]
        matching = [p for p in self._paths if any(map(p.matches, entries))]
        is_wanted = bool(matching) or all(pattern.negated for pattern in self._paths)
        return is_wanted and not any(pattern.negated for pattern in matching)

    def admit_head(self, id: str, head: Evidence) -> bool:
        if not all(wanted.intersection(_values(head, key)) for key, wanted in self._where):
            return False
        if not (self._since or self._until):
            return True
        date = document_date(id, head)
        return date is not None and is_within(date, self._since, self._until)


def _values(head: Evidence, key: str) -> Iterable[str]:
    """A field as a whole, or each item of a list. A mailbox gives its name and address too."""
    values: list[str] = []
    for name, value in head.metadata.items():
        is_list, plain = name in head.content.lists, _plain(name)
        if plain == key:
            values += split_items(value) if is_list else [value]
        elif is_list and key.startswith(f"{plain}."):  # Its items read "name: Ida Roe".
            inner = (item.partition(": ") for item in split_items(value))
            values += (its for field, _, its in inner if f"{plain}.{_plain(field)}" == key)
    if key == "title" and not values:
        return [_plain(head.content.title)]
    for mailbox in filter(None, [*map(_MAILBOX.fullmatch, values)]):
        values += (mailbox["name"] or "").strip().strip('"'), mailbox["address"]
    return map(_plain, filter(None, values))


def _entries(path: str) -> list[str]:
    """The folders that lead to a file, and the file."""
    return [*accumulate(f"{folder}/" for folder in path.split("/")[:-1]), path]


def _pattern(line: str) -> gitignore.IgnorePattern:
    negation, rest = ("!", line[1:]) if line.startswith("!") else ("", line)
    try:
        found = gitignore.pattern(negation + re.sub(r"^\./", "/", re.sub("^#", r"\\#", rest)))
    except (ValueError, re.error):
        found = None
    if found is None:
        raise SameasError(f'"{line}" is no pattern for a path. Write one such as runbooks/*.md.')
    return found


def _bound(name: str, text: str) -> str:
    with suppress(ValueError):  # Programs write an open end as 0001-01-01 or 9999-12-31.
        return datetime.date.fromisoformat(text).isoformat()
    date = parse_date(text) if text else ""
    # A date that is cut back to its year was ambiguous.
    if date is None or (len(date) == 4 and text.strip() != date):
        raise SameasError(f'Cannot tell the date "{text}" ({name}). Write it as 2024-03-15.')
    return date


def _listed(values: Value | Sequence[Value]) -> list[str]:
    return [str(values)] if isinstance(values, str | int) else list(map(str, values))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text.casefold()).split())
