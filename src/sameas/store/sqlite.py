"""What is particular to a store in a SQLite file."""

import logging
import sqlite3
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event
from sqlalchemy.exc import DBAPIError

from sameas.errors import SameasError

log = logging.getLogger(__name__)

# A write lasts as long as one build of the graph.
_WAIT_SECONDS = 600


class SQLiteFile:
    def __init__(self, location: str | Path) -> None:
        self.name = str(location)
        self.path = Path(location).expanduser().resolve()
        self.files = [Path(f"{self.path}{end}") for end in ("", "-wal", "-shm", ".lock")]
        # No connection outlives its transaction, so there is nothing for a caller to close.
        self.engine: Engine = create_engine(
            URL.create("sqlite", database=str(self.path)),
            poolclass=NullPool,
            connect_args={"timeout": _WAIT_SECONDS, "isolation_level": None},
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
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")

    def begin(self, connection: Connection, *, write: bool, wait: bool) -> None:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {_WAIT_SECONDS * 1000 * wait}")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")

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
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {_WAIT_SECONDS * 1000}")
        connection.exec_driver_sql("VACUUM")
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def explain(self, error: DBAPIError) -> str:
        return (
            f"{error.orig}. Check that --store names a sameas store, that you may write to it, "
            "and that its disk has room."
        )

    def _cannot_write(self, error: OSError) -> SameasError:
        return SameasError(
            f"Cannot write the store {self.name}: {error.strerror}. Choose another with --store."
        )


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    # Deleted text must not linger in free pages.
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA cache_size = -65536")
