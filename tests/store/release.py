"""Stores in the format of release 0.1.0, whose tables that release's own migrations make."""

import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData

from sameas.store.postgres import PostgresSchema
from sameas.store.sqlite import SQLiteFile

FIRST_RELEASE = Path(__file__).parent / "formats" / "0.1.0"
MIGRATIONS = FIRST_RELEASE / "migrations"


def make_tables_of_the_release(connection):
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "sameas.store:migrations")
    config.set_main_option("version_locations", str(MIGRATIONS))
    config.set_main_option("path_separator", "newline")
    command.upgrade(config, "head")


@contextmanager
def unmigrated(location):
    """A connection to a store, in whatever format it has."""
    backend = PostgresSchema(location) if "://" in location else SQLiteFile(location)
    backend.prepare()
    with backend.engine.begin() as connection:
        backend.begin(connection, write=True, wait=True)  # A dead writer's lock is waited out.
        yield connection
    backend.engine.dispose()


def tables_of(connection):
    tables = MetaData()
    tables.reflect(connection)
    return tables.tables


def copy_store(release, location):
    """Copies the release's store, still in its format, to a file or an empty database."""
    if "://" not in str(location):
        Path(location).touch(0o600)
        return shutil.copyfile(release / "store.sqlite", location)
    fixture = f"{(release / 'store.sqlite').as_uri()}?immutable=1"
    with closing(sqlite3.connect(fixture, uri=True)) as old, unmigrated(location) as connection:
        old.row_factory = sqlite3.Row
        make_tables_of_the_release(connection)
        for name, table in tables_of(connection).items():
            rows = list(map(dict, old.execute(f"SELECT * FROM {name}")))
            if rows and name != "alembic_version":
                connection.execute(table.insert(), rows)
    return location
