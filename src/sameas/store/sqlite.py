"""What is particular to a store in a SQLite file."""

import logging
import os
import shutil
import sqlite3
import stat
import weakref
from collections.abc import Generator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from threading import Lock

from sqlalchemy import Connection, Engine, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from sameas.core.errors import SameasError
from sameas.export.files import PRIVATE_FILE
from sameas.store.waiting import WAIT_SECONDS, wait_until

log = logging.getLogger(__name__)


class SQLiteFile:
    def __init__(self, location: str | Path) -> None:
        self.name = str(location)
        self.path = Path(location).expanduser().resolve()
        self.files = [Path(f"{self.path}{end}") for end in ("", "-wal", "-shm", ".lock")]
        # No connection outlives its transaction, so there is nothing for a caller to close.
        self.engine: Engine = create_engine(
            "sqlite://", creator=self._connect, poolclass=NullPool, hide_parameters=True
        )
        self._copy: tuple[object, SQLiteFile] | None = None
        self._copying = Lock()

    def exists(self) -> bool:
        return self.path.exists()

    def is_read_only(self) -> bool:
        """Whether it exists, and cannot be written. Writing also makes files in its folder."""
        places = (self.path, self.path.parent)
        return self.exists() and not all(os.access(place, os.W_OK) for place in places)

    def prepare(self) -> None:
        """Make ready for the first table, or for a new format."""
        if self.is_read_only():
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._make_private()
        except OSError as error:
            raise self._cannot_write(error) from error
        with self.engine.connect() as connection:
            self._in_turn(connection, "PRAGMA journal_mode = WAL")

    @contextmanager
    def opened(self, *, write: bool) -> Generator["SQLiteFile"]:
        """The file for one transaction: this one, or a temporary copy if this is read-only.

        The copy takes what a reader has to write first, such as an upgrade of the format.
        """
        if not self.is_read_only():
            yield self
            return
        state = self._state()
        _, wal, shm, _ = self.files
        with self._copying:
            if self._copy and self._copy[0] != state:
                self._copy = None
            # SQLite cannot read a write-ahead log without making its index.
            if not self._copy and (write or (wal.exists() and not shm.exists())):
                self._copy = state, self._copied(state)
            file = self._copy[1] if self._copy else self
        is_unlocked = file is self and not wal.exists()
        try:
            yield file
        finally:
            if is_unlocked and self._state()[0] != state[0]:
                raise self._changed()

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

        lock = FileLock(self.files[-1], mode=stat.S_IMODE(self.path.stat().st_mode))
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

    def _connect(self) -> sqlite3.Connection:
        uri = self.path.as_uri()
        if self.is_read_only():
            # Without a log there is no writer, and no lock to take. `opened` sees if one comes.
            uri += "?mode=ro" if self.files[1].exists() else "?mode=ro&immutable=1"
        connection = sqlite3.connect(
            uri, WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )
        # Deleted text must not linger in free pages.
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA cache_size = -65536")
        return connection

    def _make_private(self) -> None:
        """Create the file for its owner alone. SQLite gives its side files the same mode."""
        with suppress(FileExistsError):
            os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, PRIVATE_FILE))
            self.path.chmod(PRIVATE_FILE)  # The umask may have taken the owner's rights too.
        # Others could use a store only if they could write to it, so the rest is the umask's doing.
        mode = stat.S_IMODE(self.path.stat().st_mode)
        if os.name == "posix" and mode & stat.S_IROTH and not mode & stat.S_IWOTH:
            mode &= 0o770 if mode & stat.S_IWGRP else 0o700
            with suppress(PermissionError):  # Only its owner may.
                for file in filter(Path.exists, self.files):
                    file.chmod(mode)
                log.warning("Any user could read %s. Its mode is now %o.", self.name, mode)

    def _state(self) -> list[object]:
        """What any write changes, of the file and of its log."""
        state: list[object] = [None, None]
        for index, file in enumerate(self.files[:2]):
            with suppress(FileNotFoundError):
                status = file.stat()
                state[index] = status.st_ino, status.st_size, status.st_mtime_ns
        return state

    def _copied(self, state: object) -> "SQLiteFile":
        log.info("%s is read-only, so a temporary copy is brought up to date.", self.name)
        try:
            copy = SQLiteFile(Path(mkdtemp(prefix="sameas-"), self.path.name))
            weakref.finalize(copy, shutil.rmtree, copy.path.parent, ignore_errors=True)
            for ours, theirs in zip(self.files[:2], copy.files, strict=False):
                with suppress(FileNotFoundError):
                    shutil.copyfile(ours, theirs)
                    theirs.chmod(PRIVATE_FILE)
        except OSError as error:
            raise SameasError(
                f"{self.name} is read-only, and must be copied to be brought up to date: "
                f"{error.strerror}. Set TMPDIR to a folder with room for it."
            ) from error
        if self._state() != state:
            raise self._changed()
        return copy

    def _changed(self) -> SameasError:
        return SameasError(f"{self.name} was changed while it was read. Run the command again.")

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
