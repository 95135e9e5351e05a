"""Opening a store, and its transactions."""

import os
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from sqlalchemy import Connection, inspect, select
from sqlalchemy.exc import DBAPIError

from sameas.core.errors import SameasError, StoreUnavailable
from sameas.store import migrations
from sameas.store.postgres import PostgresSchema
from sameas.store.sqlite import SQLiteFile


class Database:
    """A store. Nothing is touched until the first transaction, and only a write creates it."""

    def __init__(self, location: str | Path | None = None) -> None:
        location = location or os.environ.get("SAMEAS_STORE") or "sameas.db"
        is_url = "://" in str(location) or "password=" in str(location)
        self._backend = PostgresSchema(str(location)) if is_url else SQLiteFile(location)
        self._checked = False
        self.name = self._backend.name
        """Where it is, less any password."""
        self.files = self._backend.files

    @contextmanager
    def reading(self) -> Generator[Connection]:
        """A snapshot: one version throughout, whatever is written meanwhile."""
        self._check(create=False)
        with self._transaction(write=False) as connection:
            yield connection

    @contextmanager
    def writing(self, *, wait: bool = True) -> Generator[Connection]:
        """All or nothing. It waits for another writer, or else is refused at once."""
        self._check(create=True)
        with self._transaction(write=True, wait=wait) as connection:
            yield connection

    @contextmanager
    def writing_often(self) -> Generator[Callable[[], AbstractContextManager[Connection]]]:
        """A `writing` for many small transactions, which share one connection.

        Each survives a kill. On SQLite a power cut may undo the last ones, but never half of one.
        """
        self._check(create=True)
        backend = self._backend

        @contextmanager
        def writing() -> Generator[Connection]:
            with self._explaining_errors(), connection.begin():
                backend.begin(connection, write=True, wait=True)
                yield connection

        with self._explaining_errors(), backend.engine.connect() as connection:
            if isinstance(backend, SQLiteFile):
                with connection.begin():
                    connection.exec_driver_sql("PRAGMA synchronous = NORMAL")
            yield writing

    @contextmanager
    def catching_up(self) -> Generator[Connection]:
        """A write that a reader needs first. A read-only store takes it in a temporary copy."""
        self._check(create=False)
        with self._transaction(write=True) as connection:
            yield connection

    @contextmanager
    def run_lock(self) -> Generator[None]:
        """Held by the one run that may change documents. Verdicts and readers go on beside it."""
        self._check(create=True)
        with self._explaining_errors(), self._backend.run_lock():
            yield

    def exists(self) -> bool:
        return self._checked or self._revision() is not None

    def is_in(self, database: str) -> bool:
        """Whether its transactions can reach the other tables of that PostgreSQL database."""
        backend = self._backend
        return isinstance(backend, PostgresSchema) and backend.server.database == database

    def compact(self) -> None:
        """Write the store anew, so that nothing deleted lingers in its free space."""
        with self._explaining_errors(), self._backend.engine.connect() as connection:
            self._backend.compact(connection.execution_options(isolation_level="AUTOCOMMIT"))

    def close(self) -> None:
        self._backend.engine.dispose()

    @contextmanager
    def _transaction(self, *, write: bool, wait: bool = True) -> Generator[Connection]:
        backend = self._backend
        is_file = isinstance(backend, SQLiteFile)
        with (
            backend.opened(write=write) if is_file else nullcontext(backend) as opened,
            self._explaining_errors(),
            opened.engine.begin() as connection,
        ):
            opened.begin(connection, write=write, wait=wait)
            yield connection

    @contextmanager
    def _explaining_errors(self) -> Generator[None]:
        try:
            yield
        except DBAPIError as error:
            raise StoreUnavailable(
                f"Cannot use the store {self.name}: {self._backend.explain(error)}"
            ) from error

    def _check(self, *, create: bool) -> None:
        read_only = isinstance(self._backend, SQLiteFile) and self._backend.is_read_only()
        if read_only and create:
            raise SameasError(
                f"The store {self.name}, or its folder, is read-only. To change it, copy it "
                "elsewhere with `sameas copy`, and name the copy with --store."
            )
        if self._checked:
            return
        revision = self._revision()
        if revision is None and not create:
            raise SameasError(
                f"There is no store at {self.name}. "
                "Make one with `sameas ingest FOLDER`, or name another with --store."
            )
        if revision != migrations.REVISIONS[-1]:
            with self._explaining_errors():
                self._backend.prepare()
            with self._transaction(write=True) as connection:
                migrations.upgrade(connection)
        self._checked = not read_only  # A temporary copy is upgraded, and may be dropped.

    def _revision(self) -> str | None:
        """The format of the store, or None if it is empty. Refuse one that is not ours to read."""
        with self._explaining_errors():
            if not self._backend.exists():
                return None
        with self._transaction(write=False) as connection:
            tables = set(inspect(connection).get_table_names())
            if not tables:
                return None
            if not tables >= {migrations.STAMP.name, "ledger"}:
                raise SameasError(
                    f"{self.name} is a database, but not a sameas store. Name another with --store."
                )
            revision = connection.scalar(select(migrations.STAMP))
        if revision not in migrations.REVISIONS:
            raise SameasError(
                f"{self.name} was written by a newer release of sameas (format {revision}; this "
                f"one reads up to {migrations.REVISIONS[-1]}). Upgrade sameas to open it."
            )
        return revision
