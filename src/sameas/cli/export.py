"""The commands that write a store out: as files, as a feed of changes, or as another store."""

from pathlib import Path
from typing import Annotated

import typer

from sameas.cli import options
from sameas.cli.command import Commands, Report, Store
from sameas.cli.output import counted, progress_bar, say
from sameas.export.files import json_line

Vectors = Annotated[
    list[str] | None,
    typer.Option(metavar="KINDS", help="Add vectors for each passage: dense, sparse, tokens."),
]
_PAGE = 500
_PAGE_WITH_VECTORS = 64

app = Commands("Build")


@app.add
def export(
    store: Store,
    folder: Annotated[Path, typer.Argument(help="Where to write the files.")],
    format: Annotated[str, typer.Option(help="jsonl, csv, parquet or graphml.")] = "jsonl",
    vectors: Vectors = None,
    overwrite: options.Overwrite = False,
) -> Report:
    """Write the graph as sorted files, in place of an earlier export."""
    with progress_bar("Embedding") as progress:
        result = store.export(
            folder, format=format, vectors=vectors or (), overwrite=overwrite, progress=progress
        )
    yield result
    say(f"Wrote version {result.version} to {result.folder}:", bold=True)
    for file, records in result.files.items():
        say(f"  {records:>9,}  {file}")


@app.add
def changes(
    store: Store,
    since: Annotated[
        str, typer.Option(metavar="VERSION", help="A version, or a line's cursor. 0 gives all.")
    ] = "0",
    kind: Annotated[
        list[str] | None, typer.Option(metavar="KINDS", help="Only: passage, entity, edge.")
    ] = None,
    vectors: Vectors = None,
    limit: Annotated[int | None, typer.Option(ge=1, help="Stop after this many lines.")] = None,
    json: Annotated[bool, typer.Option("--json", help="It prints JSON either way.")] = False,
) -> None:
    """Print the passages, entities and edges to upsert and delete, as JSON lines."""
    size, printed = _PAGE_WITH_VECTORS if vectors else _PAGE, 0
    while True:
        most = min(size, limit - printed) if limit else size
        feed = store.changes(since, kinds=kind or (), vectors=vectors or (), limit=most)
        typer.echo(b"".join(map(json_line, feed.changes)), nl=False)
        since, printed = feed.cursor, printed + len(feed.changes)
        if not feed.more or printed == limit:
            break
    rest = "There are more" if feed.more else f"That is all up to version {feed.version}"
    typer.echo(f"{counted(printed, 'change')}. {rest}. Go on with --since {since}", err=True)


@app.add
def copy(
    store: Store,
    target: Annotated[str, typer.Argument(help="A new SQLite file, or a PostgreSQL URL.")],
) -> Report:
    """Copy the store, with its ledger and history, to a new one."""
    result = store.copy(target)
    yield result
    say(f"Copied version {result.version} to {result.target}.", bold=True)
    say(f"{counted(result.rows, 'row')}; {result.source} is as it was.")
