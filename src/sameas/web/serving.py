"""Running the server: its socket, and the processes that answer on it."""

import gc
import logging
import multiprocessing
import secrets
import signal
import socket
import threading
from collections.abc import Callable, Generator, Mapping
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from queue import Queue

import uvicorn

from sameas.core.errors import SameasError
from sameas.library import Store
from sameas.pipeline.run import catch_up
from sameas.web.guard import Gate
from sameas.web.server import create_app
from sameas.web.tokens import TokenFile
from sameas.web.users import User

log = logging.getLogger(__name__)

_THIS_MACHINE = ("127.0.0.1", "localhost")
_IDLE_SECONDS = 65
"""Longer than a proxy keeps an idle connection, so that it never uses one that is closing."""
_SECONDS_TO_RESTART = 1


def serve(
    locations: Mapping[str, str],
    ready: Callable[[str], None],
    *,
    host: str,
    port: int,
    tokens: Path | None,
    by: str | None,
    workers: int,
) -> None:
    """Serve the named stores until interrupted. `ready` is told the link.

    Without a file of `tokens`, the link has one of its own, whose verdicts are signed `by`.
    """
    if tokens is None and host not in _THIS_MACHINE:
        raise SameasError(
            "--host opens the server to others, so it needs tokens. Make one with "
            "`sameas tokens add NAME --tokens FILE`, and pass --tokens FILE here too."
        )
    if tokens and by:
        raise SameasError("With --tokens, each token names its own author. Leave out --by.")
    own = secrets.token_hex(24)
    users = _team(tokens, locations) if tokens else {own: User(by, may_write=True)}
    stores = _opened(locations)
    with _listen(host, port) as listener:
        gate = Gate(listener.getsockname()[1], users)
        address = f"http://[{host}]:{gate.port}/" if ":" in host else f"http://{host}:{gate.port}/"
        server = _server(stores, gate)
        try:
            with _other_workers(workers - 1, locations, gate, listener):
                ready(address if tokens else f"{address}?token={own}")
                server.run([listener])
        finally:
            for store in stores.values():
                catch_up(store)


def _team(path: Path, stores: Mapping[str, str]) -> TokenFile:
    file = TokenFile(path)
    if not (users := file.users().values()):
        raise SameasError(f"{path} has no tokens. Make one with `sameas tokens add NAME`.")
    for user in users:
        if not any(map(user.may_use, stores)):
            log.warning("The token of %s opens none of: %s.", user.name, ", ".join(stores))
    return file


def _opened(locations: Mapping[str, str]) -> dict[str, Store]:
    """Refuse a store that is not there, and spare the first search the indexing."""
    stores = {name: Store(location) for name, location in locations.items()}
    for store in stores.values():
        log.info("Opening %s.", store.name)
        catch_up(store)
        with suppress(SameasError):  # It may hold no text.
            store.search("index")
    return stores


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        cause = getattr(error, "strerror", error)
        raise SameasError(
            f"Cannot listen on port {port} of {host}: {cause}. Try --port 0, or another --host."
        ) from error
    # asyncio leaves Nagle's algorithm on for a socket made so, which can add 40 ms to an answer.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _server(stores: Mapping[str, Store], gate: Gate) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(stores, gate),
        log_level="warning",
        access_log=False,  # It would hold the link's token and reconciliation keys.
        ws="none",
        timeout_keep_alive=_IDLE_SECONDS,
    )
    config.load()
    gc.freeze()  # Or a request would now and then wait for a walk over all that is imported.
    return uvicorn.Server(config)


@contextmanager
def _other_workers(
    count: int, locations: Mapping[str, str], gate: Gate, listener: socket.socket
) -> Generator[None]:
    """Python answers on one core in each process. A thread keeps each of the others running."""
    context = multiprocessing.get_context("spawn")
    stopped, stop = context.Pipe(duplex=False)  # Closing `stop` wakes every thread.
    started: Queue[bool] = Queue()

    def keep_running() -> None:
        is_first = True
        while True:
            ours, theirs = context.Pipe()
            worker = context.Process(target=_work, args=(theirs, locations, gate, listener))
            with ours:  # A worker ends when its pipe to this process closes.
                is_ready = False
                with suppress(EOFError, OSError):
                    with theirs:
                        worker.start()
                    is_ready = ours in wait([ours, stopped]) and bool(ours.recv())
                if is_first:
                    started.put(is_ready)
                if is_ready:
                    wait([ours, stopped])
            if worker.pid:
                worker.join()
            if (is_first and not is_ready) or stopped.poll(_SECONDS_TO_RESTART):
                return
            log.warning("A worker ended with status %s. Starting another.", worker.exitcode)
            is_first = False

    keepers = [threading.Thread(target=keep_running) for _ in range(count)]
    try:
        for keeper in keepers:
            keeper.start()
        if not all(started.get() for _ in keepers):
            raise SameasError("A worker did not start. Try --workers 1.")
        yield
    finally:
        stop.close()
        for keeper in filter(threading.Thread.is_alive, keepers):
            keeper.join()


def _work(
    parent: Connection, locations: Mapping[str, str], gate: Gate, listener: socket.socket
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the first process's to report.
    server = _server(_opened(locations), gate)

    def follow_parent() -> None:
        with suppress(EOFError, OSError):
            parent.send("ready")
            parent.recv()
        server.should_exit = True

    threading.Thread(target=follow_parent, daemon=True).start()
    server.run([listener])
