"""The commands that work on Neo4j."""

from collections.abc import Generator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Annotated, TypedDict

import typer
from msgspec.structs import asdict

from sameas.cli import options
from sameas.cli.command import Commands, Outcome, Report, Store
from sameas.cli.output import aligned, complain, counted, one_line, say, say_count, section, tallied
from sameas.cli.run_options import Run, print_run, showing_progress

if TYPE_CHECKING:
    pass

app = Commands("Connect")

_NOT_MOVED_BACK = "Not moved back, as deleted or rewritten since the merge"

Url = Annotated[
    str, typer.Argument(help="bolt://HOST:PORT/DATABASE. Set NEO4J_USERNAME and NEO4J_PASSWORD.")
]
Option = partial(typer.Option, rich_help_panel="A graph in Neo4j")
Property = Annotated[
    str | None, typer.Option(metavar="PROPERTY", rich_help_panel="Properties with other names")
]


@contextmanager
def _partial_work_is_no_refusal() -> Generator[None]:
    from sameas.sources.neo4j.bolt import Unfinished

    try:
        yield
    except Unfinished as error:
        complain(str(error))
        raise typer.Exit(1) from error


@app.add
def sync(store: Store, url: Url, allow_removals: options.AllowRemovals = False) -> Report:
    """Bring a Neo4j database in step with the graph."""
    with _partial_work_is_no_refusal():
        result = store.sync(url, allow_removals=allow_removals)
    yield result
    state = "is now" if result.changed else "was already"
    say(f"{result.database} {state} in step with version {result.version}.", bold=True)
    counts = {
        "Entities": asdict(result.entities)
        | {"merged": result.merged, "restored": result.restored},
        "Documents": asdict(result.documents),
        "Edges": asdict(result.edges),
        "Mentions": asdict(result.mentions),
    }
    for line in aligned((part, words) for part, c in counts.items() if (words := tallied(c))):
        say(f"  {line}")
    if result.moved_edges:
        say(f"Merges moved {counted(result.moved_edges, 'edge')} that others made.")
    say_count(_NOT_MOVED_BACK, result.missing_edges, "edge")


class NodeOptions(TypedDict, total=False):
    apply: options.Apply
    restore: Annotated[bool, Option("--restore", help="Take back every merge that was applied.")]
    unite: Annotated[
        list[str], Option(metavar="PROPERTY", help="A text in which to keep both nodes' values.")
    ]
    key_property: Property
    name_property: Property
    type_property: Property
    description_property: Property


def resolve(
    store: Store,
    location: str,
    label: Annotated[str, Option(help="The label of the nodes to resolve. Required.")],
    run: Run,
    given: NodeOptions,
) -> Report:
    """Find the duplicates among a Neo4j graph's nodes, and merge them there."""
    with _partial_work_is_no_refusal(), showing_progress(run):
        result = store.resolve_neo4j(location, label=label, **given, **run)
    yield Outcome(result, failed=result.judged and result.judged.failed)
    nodes, entities = counted(result.nodes, "node"), counted(result.entities, "entity")
    say(f"{result.label} at {result.database}: {nodes}, {entities}.", bold=True)
    read = ", ".join(f"{part} from {name}" for part, name in result.properties.items() if name)
    say(f"Source {result.source}, version {result.version}; {read}.")
    print_run(run, result.judged)
    say_count("Left alone, as the name is empty, ignored or holds a secret", result.unnamed, "node")
    merges = [
        one_line(f'"{duplicate.name}" → "{merge.name}": {duplicate.reason}')
        for merge in result.merges
        for duplicate in merge.duplicates
    ]
    section("Restored" if result.applied else "To restore", list(map(one_line, result.restored)))
    section("Merged" if result.applied else "To merge", merges)
    say()
    if not merges and not result.restored:
        say("Nothing to change in Neo4j.")
    elif not result.applied:
        say("Neo4j is unchanged. Overrule a merge with `sameas separate A B`, then pass --apply.")
    elif merges:
        merged, moved = counted(len(merges), "node"), counted(result.moved_edges, "edge")
        say(f"Merged {merged} and moved {moved}. `--restore --apply` takes every merge back.")
    else:
        say(f"Restored {counted(len(result.restored), 'node')}.")
    say_count(_NOT_MOVED_BACK, result.missing_edges, "edge")
