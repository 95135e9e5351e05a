"""`sameas resolve` for a table of mentions in PostgreSQL."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

import sameas
from sameas.cli import options
from sameas.cli.command import Outcome, Report, column_options
from sameas.cli.output import aligned, counted, say, say_count, section, suggest
from sameas.cli.run_options import Run, print_run
from sameas.core.errors import SameasError

if TYPE_CHECKING:
    from sameas.sources.postgres.model import MentionsReport, Migration, UndoReport

_ROLES = "id", "doc", "type", "name", "confidence", "run", "alias", "canonical"
Option = partial(typer.Option, rich_help_panel="A table of mentions in PostgreSQL")


def resolve(
    location: str,
    columns: Annotated[dict[str, str], column_options(*_ROLES)],
    table: Annotated[str, Option(help="TABLE, or SCHEMA.TABLE.")] = "entity_mentions",
    op_id: Annotated[
        str | None, Option("--run", metavar="OP_ID", help="Resolve the rows of this run.")
    ] = None,
    everything: Annotated[
        bool, Option("--all", help="Plan merges among the canonicals that exist.")
    ] = False,
    apply: options.Apply = False,
    undo: Annotated[
        str | None, Option(metavar="CHANGE", help="Put back the rows that a change wrote.")
    ] = None,
    prepare: Annotated[
        bool, Option("--prepare", help="Create the extension and indexes that make runs fast.")
    ] = False,
    print_sql: Annotated[
        bool, Option("--print-sql", help="Print what --prepare would run, as a migration.")
    ] = False,
    scope: Annotated[
        str | None, Option(metavar="COLUMN", help="Resolve each of its tenants by itself.")
    ] = None,
    aliases: Annotated[
        str | None,
        Option(metavar="TABLE", help="By default entity_aliases, if it exists. '' for none."),
    ] = None,
    store: str | None = None,
    *,
    run: Run,
) -> Report:
    """Resolve a PostgreSQL table of mentions in place. By default the store is in that database."""
    dry_run = run.get("dry_run")
    if [op_id is not None, everything, undo is not None, prepare or print_sql].count(True) != 1:
        raise SameasError(
            "Give one of --run OP_ID, --all, --undo CHANGE, --prepare or --print-sql."
        )
    if apply and (dry_run or not everything):
        raise SameasError("--apply writes what --all plans. Give it with --all, and no --dry-run.")
    if op_id is None and any(map(run.get, ("judge", "policy", "redact", "weights", "cluster"))):
        raise SameasError("--judge, --policy, --redact, --weights and --cluster go with --run.")
    if dry_run and undo is not None:
        raise SameasError("--undo has no plan to print. Leave out --dry-run.")
    mentions = sameas.MentionsTable(
        location, table, columns=columns, scope=scope, aliases=aliases, store=store
    )
    if op_id is not None:
        return _resolved(mentions.resolve(op_id, **run))
    if everything:
        return _resolved(mentions.merge_all(apply=apply))
    if undo is not None:
        return _undone(mentions.undo(undo))
    return _as_sql(mentions.migration()) if print_sql or dry_run else _prepared(mentions.prepare())


def _resolved(result: "MentionsReport") -> Report:
    yield result
    be = "" if result.applied else "would be "
    say(
        f"{result.table}: of {counted(result.rows, 'row')}, {result.updated:,} {be}renamed "
        f"and {len(result.collapsed):,} {be}collapsed.",
        bold=True,
    )
    say_count("Left alone, as the name is blank or holds a secret", result.skipped, "row")
    renamed = (
        (f"{r.name} → {r.canonical}", f"{r.type} {r.tenant}", counted(r.rows, "row"), r.reason)
        for r in result.renamed
    )
    section("Names", aligned(renamed))
    collapsed = [
        f"row {c.id} ({c.name}) into row {c.survivor}, in document {c.doc}"
        for c in result.collapsed
    ]
    section("Collapsed", collapsed)
    cascades = [f"{c.table}: {counted(c.rows, 'row')} {be}{c.action}" for c in result.cascades]
    section("A DELETE cascades to", cascades, None)
    print_run({}, result.judged)
    if not result.applied:
        say("\nNothing was written.")
    elif result.change:
        say(f"\nThe old rows are saved. To put them back: --undo {result.change}")
    if result.applied and result.doubtful:
        suggest(result.store, ("review", f"decide {counted(result.doubtful, 'doubtful pair')}"))


def _undone(result: "UndoReport") -> Report:
    yield Outcome(result, failed=result.left)
    say(f"{result.table}: put back {counted(result.restored, 'row')}.", bold=True)
    say_count("Left alone, as they have changed since", result.left, "row")


def _as_sql(result: "Migration") -> Report:
    yield result
    say("-- Makes `sameas resolve` fast." if result.statements else "-- Nothing is lacking.")
    for statement in result.statements:
        say(f"{statement};")


def _prepared(result: "Migration") -> Report:
    yield result
    say(f"{result.table} {'is' if result.statements else 'was already'} prepared.", bold=True)
    section("Ran", result.statements)
