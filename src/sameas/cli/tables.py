"""`sameas resolve` for a table in a file."""

from functools import partial
from pathlib import Path
from typing import Annotated, TypedDict

import typer

from sameas.cli import options
from sameas.cli.command import Outcome, Report, StoreOrNone, column_options
from sameas.cli.output import aligned, counted, say, say_count, section
from sameas.cli.run_options import Run, print_run, showing_progress

_ROLES = "name", "id", "type", "doc", "start", "end", "description", "source"
Option = partial(typer.Option, rich_help_panel="A table in a file")


class TableOptions(TypedDict, total=False):
    out: options.Out
    golden: Annotated[Path, Option(help="Write one record for each entity.")]
    report: Annotated[Path, Option(metavar="FILE.html", help="Write a picture of the model.")]
    documents: Annotated[Path, Option(help="A table of `id` and `text` that mentions come from.")]
    match_on: Annotated[list[str], Option(metavar="COLUMNS", help="Match on these and the name.")]
    ignore: Annotated[list[str], Option(metavar="COLUMNS", help="Give these no weight.")]
    unique_within: Annotated[
        str, Option(metavar="COLUMN", help="Rows that share its value are never duplicates.")
    ]
    sheet: Annotated[str, Option(help="Which sheet of a workbook.")]
    encoding: options.Encoding
    overwrite: options.Overwrite


def resolve(
    store: StoreOrNone,
    location: str,
    run: Run,
    given: TableOptions,
    columns: Annotated[dict[str, str], column_options(*_ROLES)],
) -> Report:
    """Give each row of a table an entity id and a canonical name."""
    from sameas.api.resolve import resolve

    with showing_progress(run):
        result = resolve(
            store, Path(location), columns=columns, return_rows=False, **given, **run
        ).report
    yield Outcome(result, failed=result.judged and result.judged.failed)
    say(f"{counted(result.rows, 'row')}, {counted(result.entities, 'entity')}.", bold=True)
    if result.source is not None:
        say(
            f"Source {result.source}, version {result.version}: "
            f"{result.new:,} new, {result.changed:,} changed, {result.gone:,} gone."
        )
    print_run(run, result.judged)
    if result.sheet:
        say(f"Read the sheet {result.sheet}.")
    say_count("No name, so matched on the other columns", result.nameless, "row")
    say_count("No entity, as the name is empty or ignored", result.unnamed, "row")
    say_count("No entity, as it was purged", result.purged, "row")
    say_count("Went by content, as the id has changed or was reused", result.by_content, "row")
    say_count("Passed over, above the header", result.above_header, "row")
    section("Columns", aligned((c.column, c.role, c.why) for c in result.columns), None)
    if run.get("dry_run"):
        return
    out, golden = given.get("out"), given.get("golden")
    say()
    say(f"Wrote the rows to {out}." if out else "Pass -o FILE to get the rows with their ids.")
    if golden:
        say(f"Wrote the golden records to {golden}; {result.conflicts:,} list conflicts.")
    if report := given.get("report"):
        say(f"Wrote the report to {report}.")
