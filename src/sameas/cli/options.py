"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, TypedDict

import typer

DEFAULT_STORE = "sameas.db"

Location = Annotated[
    str, typer.Option("--store", envvar="SAMEAS_STORE", help="A SQLite file, or a PostgreSQL URL.")
]
Json = Annotated[bool, typer.Option("--json", help="Report as JSON.")]
Entity = Annotated[str, typer.Argument(help="An entity, by id or by name.")]
AllowRemovals = Annotated[
    bool, typer.Option("--allow-removals", help="Go on even if most of the source is gone.")
]
Workers = Annotated[
    int | None, typer.Option(ge=0, help="Worker processes. By default, one for each core.")
]
Author = Annotated[
    str | None, typer.Option("--by", help="Who decides. By default SAMEAS_AUTHOR, or your login.")
]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Encoding of text that is not Unicode. Default: guessed."),
]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace the output even if something in it is lost.")
]
Timeout = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS",
        envvar="SAMEAS_TIMEOUT",
        help="How long to wait for an endpoint's answer. By default 120, and 30 for a judge.",
    ),
]
Out = Annotated[
    Path | None,
    typer.Option("--out", "-o", help="Where to write the rows, in any format, or the graph."),
]
Apply = Annotated[
    bool, typer.Option("--apply", help="Write to Neo4j, or what --all plans. Else print the plan.")
]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Print what would happen, and change nothing.")
]
Column = Annotated[
    str | None, typer.Option(metavar="COLUMN", rich_help_panel="Columns with other names")
]
NameColumns = Annotated[
    list[str] | None,
    typer.Option(
        metavar="COLUMNS",
        help="In a file it may be several, in order: first,last. By default it is found.",
        rich_help_panel="Columns with other names",
    ),
]


class Signed(TypedDict, total=False):
    by: Author
    note: Annotated[str, typer.Option(help="Why, for the log.")]
