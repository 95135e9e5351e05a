"""What is particular to a store in a SQLite file."""

import logging
import sqlite3
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event
from sqlalchemy.exc import DBAPIError

from sameas.errors import SameasError
from sameas.store.waiting import WAIT_SECONDS, wait_until

log = logging.getLogger(__name__)


class SQLiteFile:
    def __init__(self, location: str | Path) -> None:
        self.name = str(location)
        self.path = Path(location).expanduser().resolve()
        self.files = [Path(f"{self.path}{end}") for end in ("", "-wal", "-shm", ".lock")]
        # No connection outlives its transaction, so there is nothing for a caller to close.
        self.engine: Engine = create_engine(
            URL.create("sqlite", database=str(self.path)),
            poolclass=NullPool,
            connect_args={"timeout": WAIT_SECONDS, "isolation_level": None},
            hide_parameters=True,
        )
        event.listen(self.engine, "connect", _configure)

    def exists(self) -> bool:
        return self.path.exists()

    def prepare(self) -> None:
        """Make ready for the first table."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self._cannot_write(error) from error
        with self.engine.connect() as connection:
            self._in_turn(connection, "PRAGMA journal_mode = WAL")

    def begin(self, connection: Connection, *, write: bool, wait: bool) -> None:
        if not write:
            connection.exec_driver_sql("BEGIN")
        elif wait:
            self._in_turn(connection, "BEGIN IMMEDIATE")
        elif not _at_once(connection, "BEGIN IMMEDIATE"):
            raise SameasError(f"Another writer holds {self.name}. Try again when it has finished.")

    @contextmanager
    def run_lock(self) -> Generator[None]:
        from filelock import FileLock, Timeout

        lock = FileLock(self.files[-1])
        try:
            lock.acquire(blocking=False)
        except Timeout:
            log.warning("Another run holds %s. Waiting for it to finish.", self.name)
            lock.acquire()
        except OSError as error:
            raise self._cannot_write(error) from error
        try:
            yield
        finally:
            lock.release()

    def compact(self, connection: Connection) -> None:
        self._in_turn(connection, "VACUUM")
        # The old pages stay for as long as a reader may want them.
        wait_until(
            lambda: not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar(),
            f"A reader holds an older version of {self.name}",
        )

    def explain(self, error: DBAPIError) -> str:
        if _code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return f"{error.orig}. Check that its disk has room, and run the command again."
        return (
            f"{error.orig}. Check that --store names a sameas store, that you may write to it, "
            "and that its disk has room."
        )

    def _in_turn(self, connection: Connection, statement: str) -> None:
        wait_until(lambda: _at_once(connection, statement), f"Another writer holds {self.name}")

    def _cannot_write(self, error: OSError) -> SameasError:
        return SameasError(
            f"Cannot write the store {self.name}: {error.strerror}. Choose another with --store."
        )


def _at_once(connection: Connection, statement: str) -> bool:
    connection.exec_driver_sql("PRAGMA busy_timeout = 0")
    try:
        connection.exec_driver_sql(statement)
    except DBAPIError as error:
        if _code(error) == sqlite3.SQLITE_BUSY:
            return False
        raise
    return True


def _code(error: DBAPIError) -> int:
    return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    # Deleted text must not linger in free pages.
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA cache_size = -196608")
