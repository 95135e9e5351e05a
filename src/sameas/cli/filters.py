"""The options that choose which documents a command sees."""

from typing import Annotated, Any

import typer

from sameas.cli.command import Group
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
