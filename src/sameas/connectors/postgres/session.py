"""Statements on a user's tables. Every value is a parameter, and every name is quoted."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import contextmanager
from typing import Any, cast

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from sameas.connectors.postgres.server import explain
from sameas.errors import MissingExtra, SameasError

try:
    import psycopg
except ImportError as error:
    raise MissingExtra("PostgreSQL", "postgres") from error

# Lookups in batches look costly to the planner, which would spend longer compiling than running.
# The user's table is found by the user's search path, and its triggers count on that too.
_SETTINGS = """
    SET LOCAL jit = off; SET LOCAL work_mem = '128MB'; SET LOCAL extra_float_digits = 3;
    SET LOCAL maintenance_work_mem = '256MB';
    SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL search_path TO DEFAULT
"""


def quoted(*names: str) -> str:
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)


class Session:
    """One transaction. Parameters are $1, $2 and so on, so a % in a name is nothing special."""

    def __init__(self, tx: Connection) -> None:
        connection = cast(psycopg.Connection[Any], tx.connection.driver_connection)
        self._cursor = psycopg.RawCursor(connection)
        self._first_path = self.value("SHOW search_path")
        self.execute(_SETTINGS)

    def execute(self, statement: str, *parameters: object) -> None:
        self._cursor.execute(statement.encode(), parameters or None)

    def rows(self, query: str, *parameters: object) -> list[Any]:
        self.execute(query, *parameters)
        return self._cursor.fetchall()

    def value(self, query: str, *parameters: object) -> Any:
        return next((row[0] for row in self.rows(query, *parameters)), None)

    def each(self, statement: str, rows: Sequence[Sequence[object]]) -> int:
        """Run a statement for each row, in order. Return how many rows that wrote."""
        self._cursor.executemany(statement.encode(), rows)
        return self._cursor.rowcount if rows else 0

    def copy(self, table: str, types: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        with self._cursor.copy(f"COPY {table} FROM STDIN (FORMAT BINARY)".encode()) as copy:
            copy.set_types(types)
            for row in rows:
                copy.write_row(row)

    @contextmanager
    def for_the_store(self) -> Generator[None]:
        """Lend the transaction back to a store that shares it, and so needs its own search path."""
        self.execute("SELECT set_config('search_path', $1, true)", self._first_path)
        yield
        self.execute("SET LOCAL search_path TO DEFAULT")


@contextmanager
def explaining_errors(subject: str) -> Generator[None]:
    try:
        yield
    except (psycopg.Error, DBAPIError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        fix = "Check --table, --run and the column options against the table's definition."
        raise SameasError(f"Cannot use {subject}: {explain(cause, fix)}") from None
