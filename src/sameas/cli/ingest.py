"""The commands that build the graph from documents, and check it."""

import signal
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypedDict

import typer
from msgspec.structs import replace

from sameas.cli import options
from sameas.cli.command import Commands, Outcome, Report, Store
from sameas.cli.file_report import print_files
from sameas.cli.output import (
    counted,
    plain,
    print_json,
    progress_bar,
    say,
    section,
    suggest,
    tallied,
)
from sameas.cli.run_options import Run, print_run
from sameas.core.settings import FileRules

if TYPE_CHECKING:
    from sameas.api.schemas import FreezeReport
    from sameas.sources.files.source import IngestReport
    from sameas.sources.protocol import Tally

app = Commands("Build")


class FolderOptions(TypedDict, total=False):
    include: Annotated[
        list[str],
        typer.Option(
            metavar="PATTERN",
            help="Read only what matches, as in .gitignore. A path that is spelled out is read "
            "even if it is ignored. Repeat it for more; `none` clears them. Kept.",
        ),
    ]
    exclude: Annotated[
        list[str],
        typer.Option(
            metavar="PATTERN",
            help="Leave out what matches, as in .gitignore. Repeat it for more; `none` clears "
            "them. Kept.",
        ),
    ]
    read_as: Annotated[
        list[str],
        typer.Option(
            metavar="SUFFIX=KIND",
            help="Read another suffix, as in .md.erb=markdown. Repeat it for more; `none` clears "
            "them. Kept.",
        ),
    ]
    encoding: Annotated[
        str,
        typer.Option(
            help="The encoding of text that is not Unicode, such as cp1250. By default, or after "
            "`none`, it is guessed. Kept."
        ),
    ]
    extractor: Annotated[
        str, typer.Option(help="joint (the default), ner, rules, gliner2 or llm. Kept.")
    ]
    model: Annotated[
        str,
        typer.Option(
            help="For joint, english or multilingual. For ner or gliner2, a hub name or a folder. "
            "For llm, the model to ask. Kept."
        ),
    ]
    endpoint: Annotated[
        str,
        typer.Option(
            metavar="URL",
            help="For llm: an OpenAI-compatible endpoint. Its key comes from SAMEAS_API_KEY. Kept.",
        ),
    ]
    timeout: options.Timeout
    schema: Annotated[Path, typer.Option(metavar="FILE", help="A schema in TOML, to freeze. Kept.")]
    workers: options.Workers


@app.add
def ingest(
    store: Store,
    folder: Annotated[Path, typer.Argument(help="A folder of documents, or one file.")],
    run: Run,
    given: FolderOptions,
    watch: Annotated[
        bool, typer.Option("--watch", help="Go on, and take in each file as it is saved.")
    ] = False,
    json: options.Json = False,
) -> Report:
    """Bring the graph in step with a folder. Options marked "Kept" hold for later runs."""
    if watch:
        _watch(store, folder, run, given, json)
        raise typer.Exit
    with progress_bar("Extracting") as progress:
        run["progress"] = progress
        result = store.ingest(folder, **given, **run)
    yield Outcome(result, failed=result.failed or (result.judged and result.judged.failed))
    say(f"{_describe_files(result)}; {result.extracted:,} extracted.", bold=True)
    say(f"{describe_version(result)}, from {counted(result.totals.documents, 'document')}.")
    print_run(run, result.judged)
    print_files(result)
    if run.get("dry_run"):
        return
    suggest(
        store.name,
        ("diff", "what the last run changed"),
        ("show NAME", "an entity, with its names, relations and sentences"),
        ("review", "answer a few questions on what may be one thing"),
        ("export FOLDER", "the graph as JSON Lines"),
    )


def _watch(store: Store, folder: Path, run: Run, given: FolderOptions, json: bool) -> None:
    """A run is atomic, so a signal may end it at any point."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    first_run = ExitStack()
    bar = first_run.enter_context(progress_bar("Extracting"))
    is_first = True

    def progress(done: int, total: int) -> None:
        if is_first:
            bar(done, total)

    run["progress"] = progress
    reports = store.watch(folder, **given, **run)
    with suppress(KeyboardInterrupt), first_run, closing(reports):
        for result in reports:
            first_run.close()
            if json:
                print_json(result)
            else:
                say(f"{time.strftime('%X')} {_describe_files(result)}. {describe_version(result)}.")
                print_run(run, result.judged)
                print_files(result if is_first else replace(result, file_rules=FileRules()))
            if is_first:
                typer.echo(f"Watching {plain(folder)}. Ctrl-C stops.", err=True)
            is_first = False


def _describe_files(result: "IngestReport") -> str:
    counts = ("added", "changed", "removed", "unchanged", "skipped", "failed")
    files = tallied({count: getattr(result, count) for count in counts})
    return f"{result.source}: {files or 'no files'}"


def describe_version(result: "IngestReport | FreezeReport") -> str:
    entities = counted(result.totals.entities, "entity") + _moved(result.entities)
    edges = counted(result.totals.edges, "edge") + _moved(result.edges)
    return f"Version {result.version} has {entities} and {edges}"


def _moved(tally: "Tally") -> str:
    listed = tallied({"new": tally.added, "changed": tally.changed, "gone": tally.removed})
    return listed and f" ({listed})"


@app.add
def verify(store: Store, workers: options.Workers = None) -> Report:
    """Rebuild in a scratch store, without caches, and compare byte for byte."""
    with progress_bar("Extracting again") as progress:
        result = store.verify(workers=workers, progress=progress)
    yield Outcome(result, failed=result.failed or not result.identical)
    verdict = "equals a rebuild, byte for byte" if result.identical else "differs from a rebuild"
    say(f"Version {result.version} {verdict}; {result.extracted:,} extracted again.", bold=True)
    for found in result.differences:
        lines = [f"stored:  {found.stored[:300]}", f"rebuilt: {found.rebuilt[:300]}"]
        section(f"{found.file}, line {found.line}", lines)
    stored = [f"{document}: {why}" for document, why in result.not_extracted.items()]
    section("Taken from the stored evidence", stored)
    section("Failed in the last run", [f"{p.document}: {p.reason}" for p in result.failed], None)
