"""What each release stored opens whole. The fixtures are never written again."""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp

import pytest
from sqlalchemy import inspect

import sameas
from sameas.ledger.tombstones import tombstone_hash
from sameas.store.answers import answers_of
from sameas.store.cache import forget_all
from sameas.store.purges import is_unfinished
from tests.store.dying import first_use
from tests.store.release import copy_store, tables_of, unmigrated
from tests.support import EVERY_WRITE, exported

ROOT = Path(__file__).parents[2]
RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("formats/*/store.sqlite"))
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
INDEXES = {
    "sqlite": "SELECT name, sql FROM sqlite_master WHERE type = 'index'",
    "postgresql": """
        SELECT relname, relreplident, split_part(pg_get_indexdef(indexrelid), 'USING', 2)
        FROM pg_class LEFT JOIN pg_index ON indrelid = oid
        WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace""",
}


def holds(now, then):
    """Every line of `then`, in order. A later release may add fields."""
    now, then = ([json.loads(line) for line in text.splitlines()] for text in (now, then))
    assert then
    assert [
        {field: new[field] for field in old} for new, old in zip(now, then, strict=True)
    ] == then


def ledger_of(store, scratch):
    store.export_ledger(scratch / "ledger.jsonl")
    return (scratch / "ledger.jsonl").read_bytes()


def contents(location):
    with unmigrated(location) as connection:
        return {
            name: sorted(map(repr, connection.exec_driver_sql(f"SELECT * FROM {name}")))
            for name in inspect(connection).get_table_names()
        }


@pytest.fixture
def old_store(release, tmp_path, new_store):
    """Gives the location of one more copy of the release's store, still in its format."""

    def old_store():
        return copy_store(release, new_store() or f"{mkdtemp(dir=tmp_path)}/store.sqlite")

    return old_store


def assert_whole(store, release, scratch):
    files = exported(store, scratch) | {"ledger.jsonl": ledger_of(store, scratch)}
    for kept in release.glob("*.jsonl"):
        holds(files[kept.name], kept.read_bytes())


def test_its_store_opens_whole_and_goes_on(release, tmp_path, old_store):
    store = sameas.open(old_store())
    assert_whole(store, release, tmp_path)
    assert "notes/bank.md" in str(store.diff(0))
    assert store.search("signed").passages[0].document == "notes/short.md"

    ash = store.show("Ash").id
    store.add({"id": "2", "entities": [{"name": "BIRCH"}]})
    assert store.show("BIRCH").id == ash
    store.undo(next(act.id for act in store.log() if "is retracted" in str(act)))
    assert [edge.source.name for edge in store.show("Fir").relations] == ["Fir"]


def test_a_judge_of_the_very_first_run_is_shown_the_stored_sentences(release, old_store):
    shown = {}

    class Judge:
        def decide(self, left, right):
            shown.update({side.name: side.examples for side in (left, right)})
            return "unsure"

    new = {"id": "2", "entities": [{"name": "Ana Kowalenko", "type": "person"}]}
    sameas.open(old_store()).add(new, judge=Judge())
    assert shown["A. Kowalenko"] == ("[A. Kowalenko|person] signed for [Cedar].",)


def test_its_store_gets_the_tables_of_a_new_one(release, tmp_path, old_store, new_store):
    def layout(location):
        with sameas.open(location).writing() as tx:
            found = inspect(tx)
            columns = {
                (table, column["name"], str(column["type"]), column["nullable"])
                for (_, table), its in found.get_multi_columns().items()
                for column in its
            }
            return columns, set(tx.exec_driver_sql(INDEXES[tx.dialect.name]))

    assert layout(old_store()) == layout(new_store() or tmp_path / "new.db")


def test_what_its_cache_could_not_recompute_is_kept(release, old_store):
    location = old_store()
    rows = [
        ("answers", "a request", "notes/bank.md", b"an answer"),
        ("unfinished purge", "any", "-", b""),
        ("unfinished purge", tombstone_hash("notes/gone.md"), "-", b""),
    ]
    with unmigrated(location) as connection:
        connection.execute(tables_of(connection)["cache"].insert().values(rows))
    with sameas.open(location).writing() as tx:
        forget_all(tx)
        assert answers_of(tx, "notes/bank.md") == {"a request": b"an answer"}
        assert is_unfinished(tx, "notes/gone.md")


def test_its_store_is_copied_whole(release, tmp_path, new_store):
    target = new_store() or tmp_path / "copy.db"
    sameas.open(shutil.copy(release / "store.sqlite", tmp_path)).copy(target)
    assert_whole(sameas.open(target), release, tmp_path)


@pytest.mark.slow
def test_its_migration_survives_a_kill_before_any_write(release, tmp_path, old_store):
    location, undisturbed = old_store(), old_store()
    old = contents(location)
    program = [sys.executable, "-m", "tests.store.dying", location]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(program, cwd=ROOT, **pipes) as dying:

        def is_killed_at(step):
            print(step, file=dying.stdin, flush=True)
            status = int(dying.stdout.readline())
            assert status in (0, -signal.SIGKILL)
            return status != 0

        stride = 1 if EVERY_WRITE else 5
        committed, step, kills_in_the_old_format = old, 1, 0
        while is_killed_at(step):
            left = contents(location)
            if left["alembic_version"] == old["alembic_version"]:
                assert left == old
                kills_in_the_old_format += 1
            # After a commit, the next run has only the rest to do.
            committed, step = left, step + stride if left == committed else 1

    assert kills_in_the_old_format * stride >= 20
    store = sameas.open(location)
    assert first_use(store) == first_use(sameas.open(undisturbed))
    assert_whole(store, release, tmp_path)
    assert store.verify(workers=0).identical


def test_its_ledger_imports_whole(release, tmp_path):
    store = sameas.open(tmp_path / "new.db")
    assert not store.import_ledger(release / "ledger.jsonl").conflicts
    holds(ledger_of(store, tmp_path), (release / "ledger.jsonl").read_bytes())
