"""A kill, a full disk or a dropped connection, at one write after another."""

import resource
import shutil
import signal
import subprocess
import sys
import time
from secrets import token_hex

import psycopg
import pytest

import sameas
from tests import postgres as servers
from tests.hardening.forking import DroppedConnection, FullDisk, Kill, Mishap, run
from tests.postgres import sql
from tests.store.release import FIRST_RELEASE, copy_store
from tests.support import EVERY_WRITE, Project, exported

pytestmark = pytest.mark.slow

TEXTS = {
    "a.md": "Ida Roe founded Harrowfen Mills. Harrowfen Mills acquired Kelpworks Marine.",
    "b.md": "Tom Vale joined Brightwater Group. Ida Roe met Tom Vale at Oakhurst Hall.",
    "secret.md": "Zorblax Quux joined Harrowfen Mills. Wombatry is his trade.",
}
SECRETS = (b"zorblax", b"wombatry", b"secret.md")
INGEST = ["--extractor=rules", "--workers=0"]


class Files:
    def __init__(self, root):
        self.root = root

    def new(self, like=None):
        path = self.root / f"{token_hex(4)}.db"
        return shutil.copy(like, path) if like else path

    def raw(self, location):
        return b"".join(f.read_bytes() for f in sameas.open(location).files if f.exists())


class Databases:
    def __init__(self, server):
        self.server = server

    def new(self, like=None):
        """An empty database, or a copy that takes the place of the last copy."""
        name = "copy" if like else f"db_{token_hex(4)}"
        sql(self.server.url(), f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
        template = sql(like, "SELECT current_database()")[0][0] if like else "template0"
        sql(self.server.url(), f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")
        return self.server.url(name)

    def raw(self, location):
        sql(location, "CHECKPOINT")
        query = "SELECT oid FROM pg_database WHERE datname = current_database()"
        folder = self.server.folder / "data/base" / str(sql(location, query)[0][0])
        return b"".join(file.read_bytes() for file in folder.iterdir())

    def settle(self):
        """A server that cannot write its log restarts."""
        while True:
            try:
                return sql(self.server.url(), "CHECKPOINT")
            except psycopg.OperationalError:
                time.sleep(0.05)


@pytest.fixture(scope="module")
def fragile(postgres):
    """A server of their own, as these tests crash it. `postgres` says if none is installed."""
    with servers.running_server("fsync=off", "autovacuum=off", "shared_buffers=8MB") as server:
        yield server


def ingest(folder, location):
    (folder / "a.md").write_text("Ida Roe founded Harrowfen Mills Ltd. She left Oakhurst Hall.")
    (folder / "new.md").write_text("Kelpworks Marine acquired Lantern Works.")
    return ["ingest", folder, *INGEST]


def merge(folder, location):
    return ["merge", "Brightwater Group", "Oakhurst Hall"]


def purge(folder, location):
    return ["purge", "secret.md", "--yes"]


def migration(folder, location):
    return ["status"]


def state(location, scratch):
    store = sameas.open(location)
    said = [act.statements for act in store.log()]
    return store.status().version, exported(store, scratch), said


def moments(writes, most):
    """The last few, around the commit, and others spread evenly."""
    if EVERY_WRITE:
        return range(1, writes + 1)
    return sorted({*range(1, writes, -(-writes // (most - 2))), writes - 1, writes})


@pytest.mark.parametrize("operation", [ingest, merge, purge, migration])
@pytest.mark.parametrize(
    ("database", "mishap", "most", "advice"),
    [
        pytest.param("sqlite", Kill, 12, None, id="sqlite-kill"),
        pytest.param("sqlite", FullDisk, 5, "disk has room", id="sqlite-full"),
        pytest.param("postgresql", Kill, 5, None, id="postgresql-kill"),
        pytest.param("postgresql", FullDisk, 3, "server", id="postgresql-full"),
        pytest.param("postgresql", DroppedConnection, 3, "server is running", id="postgresql-drop"),
    ],
)
def test_the_store_is_old_or_new_and_a_rerun_finishes(
    request, tmp_path, operation, database, mishap, most, advice
):
    is_file = database == "sqlite"
    stores = Files(tmp_path) if is_file else Databases(request.getfixturevalue("fragile"))
    folder = tmp_path / "docs"
    folder.mkdir()
    for name, text in TEXTS.items():
        (folder / name).write_text(text)
    first = stores.new()
    if operation is migration:
        copy_store(FIRST_RELEASE, first)
    else:
        sameas.open(first).ingest(folder, extractor="rules", workers=0)
        sameas.open(first).merge("Harrowfen Mills", "Kelpworks Marine")
    # Reading an old store brings it up to date, so a copy is read.
    old = state(stores.new(first), tmp_path)
    assert old[2]
    assert operation is not purge or all(word in stores.raw(first).lower() for word in SECRETS)
    arguments = operation(folder, first)

    def attempt(location, kind=Mishap, at=0):
        return run([*arguments, "--store", location], kind(at, "" if is_file else location))

    unharmed = stores.new(first)
    whole = attempt(unharmed)
    assert (whole.status, whole.errors) == (0, "")
    new = state(unharmed, tmp_path)
    assert all(statements in new[2] for statements in old[2])
    assert (new[1] == old[1]) is (operation is migration)

    struck = 0
    for at in moments(whole.writes, most):
        location = stores.new(first)
        ended = attempt(location, mishap, at)
        print(f"At write {at} of {whole.writes}: {ended}")
        struck += ended.status != 0 or bool(ended.errors)
        assert "Traceback" not in ended.errors
        if mishap is Kill:
            assert ended.status == -signal.SIGKILL
        elif ended.status:
            assert ended.status == 2
            assert ended.errors.startswith("Error: ")
            assert advice in ended.errors
        if not is_file:
            stores.settle()
        if mishap is Kill:
            assert state(location, tmp_path) in (old, new)
        else:
            is_done = ended.status == 0 or "out of the graph" in ended.errors
            assert state(location, tmp_path) == (new if is_done else old)

        if ended.status:
            again = attempt(location)
            assert again.status == 0, again.errors
            assert state(location, tmp_path) == new
        if operation is purge:
            raw = stores.raw(location).lower()
            assert [word for word in SECRETS if word in raw] == []
    assert struck


def test_no_room_for_temporary_files(tmp_path):
    Project(tmp_path).ingest(a="[Ash] uses [Birch]. " * 1000)
    done = subprocess.run(
        [sys.executable, "-m", "sameas", "verify"],
        cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr[:6]) == (2, "Error:")
    assert "room" in done.stderr
