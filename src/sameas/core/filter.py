"""Which documents a reader is to see."""

from collections.abc import Iterable

from msgspec import Struct

from sameas.core.errors import SameasError

Value = str | int | bool


class Filter(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A document passes if it meets every field that is given.

    Of a list, any one item will do, so an empty list lets nothing pass.
    """

    where: dict[str, Value | list[Value]] = {}
    """Values of front matter, mail headers or cells, by key. A list there matches by any item."""
    source: str | list[str] | None = None
    """The name of a source."""
    path: str | list[str] | None = None
    """A pattern as in .gitignore, for the path within the source or for the document's id."""
    since: str = ""
    """The earliest date, such as 2024, 2024-03 or 2024-03-15. Undated documents do not pass."""
    until: str = ""
    """The latest date, which is included: 2024-03 reaches to the end of March."""


def where_of(conditions: Iterable[str]) -> dict[str, Value | list[Value]]:
    """A filter's `where` from conditions that are written as KEY=VALUE."""
    where: dict[str, list[Value]] = {}
    for condition in conditions:
        key, _, value = (part.strip() for part in condition.partition("="))
        if not (key and value):
            raise SameasError(f'"{condition}" is no condition. Write KEY=VALUE, as in team=search.')
        where.setdefault(key, []).append(value)
    return {**where}
