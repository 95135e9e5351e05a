"""A real PostgreSQL server, and a real pooler, on sockets in a folder of their own."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory

import psycopg

# The server refuses to run as root.
_OWNER = "postgres" if os.geteuid() == 0 else None
_PLACES = [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)), "/usr/sbin"]

PASSWORD = "quince-4711"
"""That of every role but `postgres`, which needs none."""
LINGUISTIC = "LOCALE_PROVIDER icu ICU_LOCALE 'en-US'"


def program(name):
    return shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *_PLACES]))


def sql(url, statement, *parameters):
    with psycopg.connect(url, autocommit=True, client_encoding="utf8") as connection:
        cursor = connection.execute(statement, parameters or None)
        return cursor.fetchall() if cursor.description else None


@dataclass(frozen=True)
class Server:
    folder: Path

    def url(self, database="postgres"):
        return f"postgresql://postgres@/{database}?host={self.folder}"

    def new_database(self, options=LINGUISTIC):
        name = f"db_{token_hex(4)}"
        sql(self.url(), f"CREATE DATABASE {name} TEMPLATE template0 {options}")
        return self.url(name)

    def new_store(self):
        """In a database that sorts text as a dictionary does, unlike SQLite."""
        return f"{self._stores}&schema=store_{token_hex(4)}"

    @cached_property
    def _stores(self):
        return self.new_database()

    def new_role(self, url):
        """A role with a password and no privileges, and `url` as that role would write it."""
        name = f"guarded_{token_hex(4)}"
        sql(self.url(), f"CREATE ROLE {name} LOGIN PASSWORD '{PASSWORD}'")
        return name, url.replace("postgres@", f"{name}:{PASSWORD}@")


@contextmanager
def running_server(*settings):
    with _folder() as folder:
        data = folder / "data"
        options = ["--username=postgres", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"]
        initdb = [program("initdb"), data, *options]
        subprocess.run(initdb, user=_OWNER, cwd=folder, check=True, capture_output=True)
        rules = ["all postgres trust", "all all scram-sha-256"]
        (data / "pg_hba.conf").write_text("".join(f"local {rule}\n" for rule in rules))
        server = Server(folder)
        flags = [f"--{setting}" for setting in ("listen_addresses=", *settings)]
        with _serving([program("postgres"), "-D", data, "-k", folder, *flags], server):
            yield server


@contextmanager
def running_pooler(server):
    """PgBouncer, lending out two connections a transaction at a time."""
    with _folder() as folder:
        (folder / "users").write_text('"postgres" ""\n')
        (folder / "pooler.ini").write_text(
            f"[databases]\n* = host={server.folder}\n"
            f"[pgbouncer]\nunix_socket_dir = {folder}\nlisten_port = 5432\n"
            f"auth_type = trust\nauth_file = {folder}/users\n"
            "pool_mode = transaction\ndefault_pool_size = 2\nserver_round_robin = 1\n"
        )
        pooler = Server(folder)
        with _serving([program("pgbouncer"), "pooler.ini"], pooler):
            yield pooler


@contextmanager
def _folder():
    # Not pytest's: a socket's path must be short, and the server's user must reach it.
    with TemporaryDirectory(prefix="sameas-", dir="/tmp") as folder:
        if _OWNER:
            shutil.chown(folder, _OWNER)
        yield Path(folder)


@contextmanager
def _serving(command, server):
    log = server.folder / "log"
    with (
        log.open("w") as output,
        subprocess.Popen(command, user=_OWNER, cwd=server.folder, stderr=output) as process,
    ):
        try:
            while not _answers(server):
                assert process.poll() is None, log.read_text()
                time.sleep(0.05)
            yield
        finally:
            process.send_signal(signal.SIGQUIT)


def _answers(server):
    try:
        return bool(sql(server.url(), "SELECT 1"))
    except psycopg.OperationalError:
        return False
