"""The options that choose which documents a command sees."""

import shlex
from collections.abc import Generator
from contextlib import contextmanager
from typing import Annotated, Any, cast

import typer

from sameas.cli.command import Group, Store
from sameas.cli.output import one_line
from sameas.core.errors import NotFound
from sameas.core.filter import Filter, where_of


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="Only some documents")


def _filter(
    where: Annotated[
        list[str] | None,
        _option("KEY=VALUE", "By front matter or a mail header. Repeat a key for either value."),
    ] = None,
    source: Annotated[list[str] | None, _option("NAME", "By source. Repeat it for more.")] = None,
    path: Annotated[
        list[str] | None, _option("GLOB", "By path, as in .gitignore. Repeat it for more.")
    ] = None,
    since: Annotated[
        str | None, _option("DATE", "Dated then or later: 2024, 2024-03 or 2024-03-15.")
    ] = None,
    until: Annotated[str | None, _option("DATE", "Dated then or earlier.")] = None,
) -> Filter:
    return Filter(where_of(where or ()), source or None, path or None, since or "", until or "")


Filters = Annotated[Filter, Group(_filter)]


def spelling_hint(store: Store, filter: Filter) -> str:
    """The options to give instead, if a misspelt key or source lets no document pass."""
    if not (meant := store.suggest_filter(filter)):
        return ""
    words = ["--source", str(meant.source)] if meant.source != filter.source else []
    for key in sorted(meant.where.keys() - filter.where.keys()):
        values = cast(list[str], meant.where[key])  # As `where_of` made them.
        words += (word for value in values for word in ("--where", f"{key}={value}"))
    return f"No document passes the filter. Did you mean {one_line(shlex.join(words))}?"


@contextmanager
def blaming_a_misspelt(store: Store, filter: Filter) -> Generator[None]:
    """An entity that is not found may only be hidden by a slip in the filter."""
    try:
        yield
    except NotFound:
        if hint := spelling_hint(store, filter):
            raise NotFound(hint) from None
        raise
