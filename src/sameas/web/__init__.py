"""The server: pages, an HTTP API, MCP and reconciliation. Each parses, calls and renders."""

import logging
import secrets
import socket
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from sameas.core.errors import MissingExtra, SameasError
from sameas.library import Store
from sameas.pipeline.run import catch_up
from sameas.web.tokens import TokenFile
from sameas.web.users import User

log = logging.getLogger(__name__)

_THIS_MACHINE = ("127.0.0.1", "localhost")


def serve(
    stores: Mapping[str, Store],
    host: str,
    port: int,
    tokens: Path | None,
    by: str | None,
    ready: Callable[[str], None],
) -> None:
    """Serve until interrupted. Port 0 takes any that is free; `ready` is told the link.

    Without a file of `tokens`, the link has one of its own, whose verdicts are signed `by`.
    """
    try:
        import uvicorn

        from sameas.web.guard import Gate
        from sameas.web.server import create_app
    except ImportError as error:
        raise MissingExtra("Serving", "web") from error

    if tokens is None and host not in _THIS_MACHINE:
        raise SameasError(
            "--host opens the server to others, so it needs tokens. Make one with "
            "`sameas tokens add NAME --tokens FILE`, and pass --tokens FILE here too."
        )
    if tokens and by:
        raise SameasError("With --tokens, each token names its own author. Leave out --by.")
    own = secrets.token_hex(24)
    users = _team(tokens, stores) if tokens else {own: User(by, may_write=True)}
    for store in stores.values():
        _warm_up(store)
    with _listen(host, port) as listener:
        port = listener.getsockname()[1]
        app = create_app(stores, Gate(port, users))
        # A log of requests would hold tokens and keys.
        config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none")
        address = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
        ready(address if tokens else f"{address}?token={own}")
        try:
            uvicorn.Server(config).run([listener])
        finally:
            for store in stores.values():
                catch_up(store)


def _team(path: Path, stores: Mapping[str, Store]) -> TokenFile:
    file = TokenFile(path)
    if not (users := file.users().values()):
        raise SameasError(f"{path} has no tokens. Make one with `sameas tokens add NAME`.")
    for user in users:
        if not any(map(user.may_use, stores)):
            log.warning("The token of %s opens none of: %s.", user.name, ", ".join(stores))
    return file


def _warm_up(store: Store) -> None:
    """Refuse a store that is not there, and spare the first search the indexing."""
    store.status()
    log.info("Opening %s.", store.name)
    with suppress(SameasError):  # It may hold no text.
        store.search("index")


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        cause = getattr(error, "strerror", error)
        raise SameasError(
            f"Cannot listen on port {port} of {host}: {cause}. Try --port 0, or another --host."
        ) from error
    # asyncio leaves Nagle's algorithm on for a socket made so, which adds 40 ms to each answer.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
