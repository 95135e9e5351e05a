"""The review page. It parses, calls an operation and renders."""

import secrets
import socket
from collections.abc import Callable

from sameas.core.errors import MissingExtra, SameasError
from sameas.library import Store
from sameas.pipeline.run import catch_up

HOST = "127.0.0.1"


def serve(store: Store, port: int, by: str | None, ready: Callable[[str], None]) -> None:
    """Serve until interrupted. Port 0 takes any that is free; `ready` is told the link."""
    try:
        import uvicorn

        from sameas.web.guard import Gate
        from sameas.web.server import create_app
        from sameas.web.users import User
    except ImportError as error:
        raise MissingExtra("The review page", "web") from error

    store.questions(1)  # The first takes a while, and the page should open at once.
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise SameasError(
            f"Cannot listen on port {port}: {error.strerror}. Try --port 0."
        ) from error
    with listener:
        port = listener.getsockname()[1]
        token = secrets.token_hex(24)
        app = create_app({"": store}, Gate(port, {token: User(by, may_write=True)}))
        # A log of requests would hold the token.
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False))
        ready(f"http://{HOST}:{port}/?token={token}")
        try:
            server.run([listener])
        finally:
            catch_up(store)
