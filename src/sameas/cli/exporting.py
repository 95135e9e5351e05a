"""The commands that take in the whole graph: write it out, or sum it up."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import sameas
from sameas.cli import options
from sameas.cli.output import report, say

if TYPE_CHECKING:
    from sameas.operations.export import ExportReport

app = typer.Typer()


@app.command(rich_help_panel="Build")
def export(
    folder: Annotated[Path, typer.Argument(help="Where to write the files.")],
    format: Annotated[str, typer.Option(help="The format of the files.")] = "jsonl",
    store: options.StoreOption = options.DEFAULT_STORE,
    json: options.JsonOption = False,
) -> None:
    """Write the graph as sorted files."""
    report(sameas.open(store).export(folder, format=format), json, _print_export)


def _print_export(result: "ExportReport") -> None:
    say(f"Wrote version {result.version} to {result.folder}:", bold=True)
    for file, records in result.files.items():
        say(f"  {records:>9,}  {file}")
