"""The commands that serve stores, and those that give a team its tokens."""

import os
import re
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

import sameas
from sameas.cli import options
from sameas.cli.command import Commands, Report, Store, with_shared_options
from sameas.cli.output import aligned, say
from sameas.core.errors import MissingExtra, SameasError

app = Commands("Connect")
tokens_app = Commands(help="Give people and programs tokens for `serve`, or take them back.")

_TOKENS = typer.Option("--tokens", envvar="SAMEAS_TOKENS", help="The file of a team's tokens.")
_NAMED = re.compile(r"([A-Za-z0-9][\w.-]*)=(.+)", re.ASCII)


@app.add
def serve(
    locations: Annotated[
        list[str] | None,
        typer.Option(
            "--store",
            metavar="[NAME=]STORE",
            help="A store. Repeat it for several. By default SAMEAS_STORE, or sameas.db.",
        ),
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any other than this needs --tokens.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(ge=0, le=65535, help="0 takes any that is free.")] = 8765,
    tokens: Annotated[Path | None, _TOKENS] = None,
    by: options.Author = None,
    workers: Annotated[
        int | None,
        typer.Option(ge=1, help="Processes. By default 1, and with --tokens one a core, up to 4."),
    ] = None,
) -> None:
    """Serve the review pages, an HTTP API and MCP: to you by a private link, or to a team."""
    try:
        from sameas.web.serving import serve
    except ImportError as error:
        raise MissingExtra("Serving", "web") from error

    def announce(link: str) -> None:
        say(f"Review at {link} (Ctrl-C stops it)")
        base = link.partition("?")[0] + ("stores/NAME/" if len(stores) > 1 else "")
        say(f"The API is described at {base}api/docs, and MCP is at {base}mcp.", dim=True)
        if tokens is None:  # No browser is started here, for the same reason.
            say(
                "On a shared machine, paste the link: a click shows it in the process list.",
                dim=True,
            )
        else:
            say(
                "This is plain HTTP. Beyond this machine, put a proxy with TLS before it.", dim=True
            )

    stores = _named_stores(locations or [os.environ.get("SAMEAS_STORE") or options.DEFAULT_STORE])
    workers = workers or (min(os.cpu_count() or 1, 4) if tokens else 1)
    with suppress(KeyboardInterrupt):
        serve(stores, announce, host=host, port=port, tokens=tokens, by=by, workers=workers)


def _named_stores(locations: list[str]) -> dict[str, str]:
    """A store with no NAME= is named after its file, or its database."""
    stores: dict[str, str] = {}
    for location in locations:
        # A file may have "=" in its name, and so has libpq's way to write a connection.
        is_whole = os.path.exists(location) or ("password=" in location and "://" not in location)  # noqa: PTH110
        named = None if is_whole else _NAMED.fullmatch(location)
        location = named[2] if named else location
        store = sameas.open(location)
        stem = re.sub(r"[^\w.-]+", "-", Path(store.name.partition("?")[0]).stem, flags=re.ASCII)
        name = named[1] if named else stem.strip(".-") or "store"
        if name in stores:
            raise SameasError(f"Two stores are named {name}. Name each, as in --store NAME=STORE.")
        stores[name] = location
    return stores


@app.add
def mcp(store: Store) -> None:
    """Let an assistant read the graph and propose merges, over MCP on standard input and output."""
    if find_spec("mcp") is None:
        raise MissingExtra("Serving an assistant", "mcp")
    from sameas.mcp.server import build_server, serve_standard_streams

    store.status()  # A wrong path is refused now, not at the assistant's every call.
    serve_standard_streams(build_server(store))


Holder = Annotated[str, typer.Argument(help="Who holds it. This name signs their verdicts.")]


@tokens_app.add
def add(
    name: Holder,
    tokens: Annotated[Path, _TOKENS],
    write: Annotated[bool, typer.Option("--write", help="Let it add and correct too.")] = False,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Open only this store. Repeatable.")
    ] = None,
) -> Report:
    """Make a token, and print it this once. The file keeps only its hash."""
    from sameas.web.tokens import TokenFile

    token = TokenFile(tokens).add(name, write=write, stores=only or ())
    yield {"name": name, "token": token}
    say(token)


@tokens_app.add
def revoke(name: Holder, tokens: Annotated[Path, _TOKENS]) -> Report:
    """End a token. A running server refuses it from the next request on."""
    from sameas.web.tokens import TokenFile

    TokenFile(tokens).revoke(name)
    yield {"revoked": name}
    say(f"Revoked the token of {name}.")


@tokens_app.command("list")
@with_shared_options
def list_tokens(tokens: Annotated[Path, _TOKENS]) -> Report:
    """List who has a token, and what each may do."""
    from sameas.web.tokens import TokenFile

    users = TokenFile(tokens).users().values()
    yield [user._asdict() for user in users]
    rows = (
        (u.name, "write" if u.may_write else "read", ", ".join(u.stores) or "every store")
        for u in users
    )
    for line in aligned(rows) or ["Nobody has a token."]:
        say(line)
