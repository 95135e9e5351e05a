"""What is particular to a store in a PostgreSQL schema."""

import logging
import time
from collections.abc import Generator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Dialect, Text, func, inspect, select, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.schema import CreateSchema

from sameas.connectors.postgres.server import Server, explain, hashed
from sameas.errors import SameasError

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.1
# A transaction sits idle while the graph is built, and another holds the run lock all the while.
_SETTINGS = text("""
    SELECT set_config('search_path', quote_ident(:schema), true),
           set_config('idle_in_transaction_session_timeout', '0', true)
""")


class PostgresSchema:
    """Every setting and every lock lasts for one transaction, so a pooler changes nothing."""

    def __init__(self, location: str) -> None:
        self.server = Server(location)
        self.name = self.server.name
        self.files: list[Path] = []
        self.engine = self.server.engine
        self.engine.dialect.colspecs = {**self.engine.dialect.colspecs, Text: _TextWithNul}

    def exists(self) -> bool:
        with self.engine.begin() as connection:
            return self._exists(connection)

    def prepare(self) -> None:
        """Make ready for the first table."""
        with self.engine.begin() as connection:
            self.begin(connection, write=True, wait=True)
            # Not IF NOT EXISTS, which needs a privilege even where there is nothing to do.
            if not self._exists(connection):
                connection.execute(CreateSchema(self.server.schema))

    def begin(self, connection: Connection, *, write: bool, wait: bool) -> None:
        if not write:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        connection.execute(_SETTINGS, {"schema": self.server.schema})
        if write and wait:
            connection.execute(select(func.pg_advisory_xact_lock(self._key("write"))))
        elif write and not self._try_lock(connection, "write"):
            raise SameasError(f"Another writer holds {self.name}. Try again when it has finished.")

    @contextmanager
    def run_lock(self) -> Generator[None]:
        # Waiting inside a transaction would take from a pooler a session that the holder needs.
        with ExitStack() as held:
            if not self._take_run_lock(held):
                log.warning("Another run holds %s. Waiting for it to finish.", self.name)
                while not self._take_run_lock(held):
                    time.sleep(_POLL_SECONDS)
            yield

    def compact(self, connection: Connection) -> None:
        quote = connection.dialect.identifier_preparer.quote
        for table in inspect(connection).get_table_names(self.server.schema):
            # ANALYZE replaces the sample of values that the planner keeps.
            name = f"{quote(self.server.schema)}.{quote(table)}"
            connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {name}")

    def explain(self, error: DBAPIError) -> str:
        return explain(error.orig, "Check that --store names a sameas store.")

    def _take_run_lock(self, held: ExitStack) -> bool:
        connection = held.enter_context(self.engine.connect())
        connection.execute(_SETTINGS, {"schema": self.server.schema})
        taken = self._try_lock(connection, "run")
        if not taken:
            held.close()
        return taken

    def _try_lock(self, connection: Connection, purpose: str) -> bool:
        return bool(connection.scalar(select(func.pg_try_advisory_xact_lock(self._key(purpose)))))

    def _key(self, purpose: str) -> int:
        return hashed(purpose, self.server.schema)

    def _exists(self, connection: Connection) -> bool:
        query = text("SELECT has_schema_privilege(oid, 'USAGE') FROM pg_namespace WHERE nspname=:n")
        usable = connection.scalar(query, {"n": self.server.schema})
        if usable is False:
            raise SameasError(
                f"This role may not use the store {self.name}. Grant it USAGE on the schema "
                f"{self.server.schema} and the use of its tables, or connect as their owner."
            )
        return bool(usable)


class _TextWithNul(Text):
    """PostgreSQL's text cannot hold NUL, so that and the escape go in as the escape and a digit."""

    def bind_processor(self, dialect: Dialect) -> Any:
        return _escape

    def result_processor(self, dialect: Dialect, coltype: object) -> Any:
        return _unescape


def _escape(value: str | None) -> str | None:
    return value and value.replace("\x01", "\x011").replace("\x00", "\x010")


def _unescape(value: str | None) -> str | None:
    return value and value.replace("\x010", "\x00").replace("\x011", "\x01")
