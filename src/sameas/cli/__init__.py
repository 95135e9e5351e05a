"""The `sameas` command. Each command parses, calls an operation and prints."""

import atexit
import gc
import logging
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup, TyperOption

from sameas.cli import (
    evaluate,
    export,
    ingest,
    inspect,
    ledger,
    neo4j,
    resolve,
    review,
    schema,
    search,
    servers,
    verdicts,
)
from sameas.cli.output import complain, without_passwords, write_in_any_encoding
from sameas.core.errors import SameasError


class _Root(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _hide_types_of_flags(self)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except typer.TyperException as error:
            error.message = without_passwords(error.message)
            raise


def _hide_types_of_flags(command: Any) -> None:
    """Typer's help would show `<bool>` beside each, as if it took a value."""
    for parameter in (*command.params, command.get_help_option(typer.Context(command))):
        if isinstance(parameter, TyperOption) and parameter.is_flag:
            parameter.metavar = ""
    for subcommand in getattr(command, "commands", {}).values():
        _hide_types_of_flags(subcommand)


app = typer.Typer(
    cls=_Root, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
for module in (
    ingest,
    resolve,
    export,
    inspect,
    evaluate,
    search,
    review,
    verdicts,
    neo4j,
    servers,
):
    app.add_typer(module.app)
app.add_typer(schema.app, name="schema", rich_help_panel="Build")
app.add_typer(servers.tokens_app, name="tokens", rich_help_panel="Connect")
app.add_typer(ledger.app, name="ledger", rich_help_panel="Correct")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"sameas {version('sameas')}")
        raise typer.Exit


@app.callback()
def root(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the release.")
    ] = False,
) -> None:
    """A knowledge graph that stays in step with your documents, with one node for each thing."""


def main() -> None:
    # The collector would otherwise take a quarter of start-up, and walk everything again at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    write_in_any_encoding()
    notices = logging.getLogger("sameas")
    notices.addHandler(logging.StreamHandler())
    notices.setLevel(logging.INFO)
    # It warns of its own clean-up after a dropped connection, which the error explains better.
    logging.getLogger("psycopg").setLevel(logging.ERROR)
    try:
        app(prog_name="sameas")
    except SameasError as error:
        complain(str(error))
        sys.exit(2)
    except UnicodeEncodeError as error:
        complain(
            f"{error.object[error.start : error.end]!a} cannot be written as {error.encoding}. "
            "Check that the arguments use UTF-8."
        )
        sys.exit(2)
    except OSError as error:
        complain(f"{error}. Check that the disks have room, that of temporary files too.")
        sys.exit(2)
