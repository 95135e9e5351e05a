"""The commands that search passages and walk edges."""

from itertools import groupby
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Annotated

import typer

from sameas.cli import options
from sameas.cli.command import Commands, Report, Store
from sameas.cli.filters import Filters, blaming_a_misspelt, spelling_hint
from sameas.cli.inspect import quoted, with_grounds
from sameas.cli.options import Entity
from sameas.cli.output import counted, one_line, plain, print_json, progress_bar, say, section
from sameas.core.errors import SameasError
from sameas.core.filter import Filter

if TYPE_CHECKING:
    from sameas.api.search import Results
    from sameas.api.show import ShownRelation
    from sameas.api.walks import SharedSentences

app = Commands("Search")

_WIDTH = 100

_Shared = Annotated[
    bool,
    typer.Option("--shared-sentences", help="Also step between names that share a sentence."),
]


@app.add
def search(
    store: Store,
    filter: Filters,
    query: Annotated[str | None, typer.Argument(help="A question, words or a name.")] = None,
    queries: Annotated[
        Path | None,
        typer.Option(help="A file with a `query` on each JSON line. Answers are JSON lines too."),
    ] = None,
    limit: Annotated[int, typer.Option(ge=1, help="How many passages for each query.")] = 10,
    dense: Annotated[
        bool, typer.Option("--dense", help="Match by meaning too. First embeds what is new.")
    ] = False,
    rerank: Annotated[
        bool, typer.Option("--rerank", help="Have a cross-encoder read the best passages.")
    ] = False,
    json: options.Json = False,
) -> None:
    """The passages that answer a query, with their documents."""
    from sameas.api.search import read_queries

    if (query is None) == (queries is None):
        raise SameasError('Give either a query, as in `sameas search "…"`, or --queries FILE.')
    hint = None
    for text in read_queries(queries) if queries else [query or ""]:
        with progress_bar("Embedding") as progress:
            found = store.search(
                text, limit=limit, dense=dense, rerank=rerank, filter=filter, progress=progress
            )
        if not found.passages and hint is None and (hint := spelling_hint(store, filter)):
            typer.echo(plain(hint), err=True)
        if json or queries:
            print_json(found)
        elif found.passages:
            _print_results(found)
        elif found.suggestions:
            say("No passage matches. These entities have a name like it:")
            for entity in found.suggestions:
                say(f"  {entity}")
        elif filter == Filter():
            say("No passage matches. Try other words, or --dense to match by meaning.")
        elif not hint:
            say("No passage matches in the documents that pass the filter. Try without it.")


def _print_results(results: "Results") -> None:
    for rank, hit in enumerate(results.passages, 1):
        date = f"  {hit.date}" if hit.date else ""
        say(f"{rank}. {one_line(hit.document)}{date}  ({hit.score:.2f})", bold=True)
        if hit.superseded:
            successors = one_line(", ".join(hit.superseded_by))
            say(f"   Superseded{successors and ' by '}{successors}", bold=True)
        if hit.via:
            say(f"   reached through {one_line(hit.via.name)}", dim=True)
        for block in filter(str.strip, hit.text.split("\n\n")):
            say(fill(one_line(block), _WIDTH, initial_indent="   ", subsequent_indent="   "))
        say()
    if (rest := results.total - len(results.passages)) > 0:
        say(f"{counted(rest, 'more passage')} found. --limit shows more.", dim=True)


@app.add
def neighbours(
    store: Store,
    entity: Entity,
    filter: Filters,
    depth: Annotated[int, typer.Option(ge=1, help="How many edges to walk.")] = 1,
    shared_sentences: _Shared = False,
) -> Report:
    """The entities around one, with the edges that lead to them and their sentences."""
    with blaming_a_misspelt(store, filter):
        found = store.neighbours(
            entity, depth=depth, shared_sentences=shared_sentences, filter=filter
        )
    yield found
    say(found.entity, bold=True)
    if not found.neighbours and shared_sentences:
        say("It has no edges, and no sentence names it with another entity.")
    elif not found.neighbours:
        say("It has no edges. --shared-sentences finds the entities that are named with it.")
    for distance, ring in groupby(found.neighbours, lambda neighbour: neighbour.distance):
        steps = (step for each in ring for step in (*each.relations, *each.shared_sentences))
        section(f"{counted(distance, 'hop')} away", list(map(_step, steps)))


@app.add
def path(
    store: Store, start: Entity, end: Entity, filter: Filters, shared_sentences: _Shared = False
) -> Report:
    """A shortest chain of edges between two entities, with the sentences that state them."""
    with blaming_a_misspelt(store, filter):
        route = store.path(start, end, shared_sentences=shared_sentences, filter=filter)
    yield route
    if not route.connected:
        links = "edges or shared sentences" if shared_sentences else "edges"
        say(f"No chain of {links} connects {route.start} and {route.end}.")
        if not shared_sentences:
            say("--shared-sentences also steps between names that are mentioned together.")
    elif not route.hops:
        say(f"Both are the same entity: {route.start}.")
    else:
        say(f"{route.start.name} to {route.end.name}: {counted(len(route.hops), 'hop')}", bold=True)
        for hop in route.hops:
            say(f"  {_step(hop)}")


def _step(step: "ShownRelation | SharedSentences") -> str:
    from sameas.api.show import ShownRelation

    if isinstance(step, ShownRelation):
        return with_grounds(step)
    names = " and ".join(entity.name for entity in step.entities)
    sentences = counted(len(step.evidence), "sentence")
    return f"{names} share {sentences}  (no edge)\n      {quoted(step.evidence[0])}"
