"""The commands that correct the graph: verdicts on entities, and taking documents out."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from sameas.cli.command import Commands, Report, Store
from sameas.cli.options import Entity, Signed
from sameas.cli.output import MOST_LINES, counted, plain, say, section
from sameas.core.errors import SameasError

if TYPE_CHECKING:
    from sameas.pipeline.verdicts import Recorded

app = Commands("Correct")

Documents = Annotated[
    list[str], typer.Argument(help="Documents by id or path, or a whole table or other source.")
]


def recorded(result: "Recorded") -> Report:
    yield result
    if result.verdict is None:
        say("That stands already. Nothing was recorded.")
        return
    for statement in result.statements:
        say(f"Recorded: {statement}.")
    say(f"This is verdict {result.verdict}.", dim=True)


@app.add
def merge(store: Store, signed: Signed, survivor: Entity, other: Entity) -> Report:
    """Say that two entities are one. The first keeps its id and name."""
    return recorded(store.merge(survivor, other, **signed))


@app.add
def separate(store: Store, signed: Signed, one: Entity, other: Entity) -> Report:
    """Say that two entities, or two names of one entity, are different things."""
    return recorded(store.separate(one, other, **signed))


@app.add
def split(
    store: Store,
    signed: Signed,
    entity: Entity,
    name: Annotated[list[str] | None, typer.Option(help="A name that leaves. Repeatable.")] = None,
    document: Annotated[
        list[str] | None, typer.Option(help="A document whose mentions leave. Repeatable.")
    ] = None,
) -> Report:
    """Make a new entity of some of an entity's names, or of its mentions in some documents."""
    return recorded(store.split(entity, names=name or (), documents=document or (), **signed))


@app.add
def rename(
    store: Store,
    signed: Signed,
    entity: Entity,
    name: Annotated[str, typer.Argument(help="What to call it.")],
) -> Report:
    """Give an entity another name. It keeps its id."""
    return recorded(store.rename(entity, name, **signed))


@app.add
def retype(
    store: Store,
    signed: Signed,
    entity: Entity,
    type: Annotated[str, typer.Argument(help="Its type.")],
) -> Report:
    """Give an entity another type. It keeps its id."""
    return recorded(store.retype(entity, type, **signed))


@app.add
def ignore(store: Store, signed: Signed, entity: Entity) -> Report:
    """Say that something is not an entity. Its mentions and edges leave the graph."""
    return recorded(store.ignore(entity, **signed))


@app.add
def reject(
    store: Store,
    signed: Signed,
    source: Entity,
    type: Annotated[str, typer.Argument(help="The edge's type, such as WORKS_FOR.")],
    target: Entity,
) -> Report:
    """Say that an edge is wrong. It leaves the graph, with all that was inferred from it."""
    return recorded(store.reject(source, type, target, **signed))


@app.add
def undo(
    store: Store,
    signed: Signed,
    verdict: Annotated[str | None, typer.Argument(help="Its id. By default, the latest.")] = None,
) -> Report:
    """Take back a verdict, and with it all that followed from it."""
    return recorded(store.undo(verdict, **signed))


@app.add
def log(
    store: Store,
    entity: Annotated[str | None, typer.Argument(help="Only those on this entity.")] = None,
) -> Report:
    """Every verdict, with its author and time, newest first."""
    acts = store.log(entity)
    yield acts
    if not acts:
        say("No verdicts yet.")
    for act in acts:
        mark = "  (undone)" if act.undone else "  (not applied)" if act.lapsed else ""
        say(f"{act.id}  {act.at}  {act.by}{mark}", bold=True)
        lines = act.statements[:MOST_LINES]
        if more := len(act.statements) - len(lines):
            lines.append(f"… and {more:,} more; --json lists them all")
        for line in (*lines, *([f"Note: {act.note}"] if act.note else [])):
            say(f"  {line}", dim=act.undone)
        if act.lapsed:
            say(f"  No document has {' or '.join(act.lapsed)} now.")


@app.add
def retract(store: Store, signed: Signed, documents: Documents) -> Report:
    """Keep documents out of the graph, though their files remain. It can be undone."""
    return recorded(store.retract(documents, **signed))


@app.add
def purge(
    store: Store,
    documents: Documents,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> Report:
    """Erase all that only these documents ever held. It cannot be undone."""
    if not yes:
        plan = store.purge(documents, dry_run=True)
        named, more = plan.documents[:MOST_LINES], len(plan.documents) - MOST_LINES
        named += [f"{more:,} more documents"] if more > 0 else []
        warning = f"This erases {', '.join(named)} and {counted(plan.names, 'name')} for good."
        if not (sys.stdin.isatty() and typer.confirm(plain(f"{warning} Go on?"), err=True)):
            raise SameasError(f"{warning} Nothing was erased; pass --yes to go on.")
    result = store.purge(documents)
    yield result
    say(f"Version {result.version}: {counted(result.names, 'name')} erased.", bold=True)
    section("Purged, and kept out from now on", result.documents)
    say("\nThe files themselves, backups and earlier exports are yours to delete.", dim=True)
