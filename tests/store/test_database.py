import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import func, insert, select

import sameas
from sameas import SameasError
from sameas.store import tables


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def test_evidence_that_nothing_uses_is_deleted(project):
    project.ingest(a="[Ash]", b="[Birch]")
    project.ingest(a="[Alder]", b=None)
    with project.store.reading() as tx:
        assert tx.scalar(select(func.count()).select_from(tables.evidence)) == 1


def test_each_of_many_small_writes_commits_by_itself_and_holds_no_lock_between(project):
    def keys():
        with project.store.reading() as tx:
            return sorted(tx.scalars(select(tables.extracted_ahead)))

    def write(transaction, key):
        with transaction as tx:
            tx.execute(insert(tables.extracted_ahead).values(key=key))

    with project.store.writing_often() as writing:
        write(writing(), "a")
        assert keys() == ["a"]
        write(project.store.writing(wait=False), "b")
        with pytest.raises(SameasError, match="Cannot use the store"):
            write(writing(), "a")
        write(writing(), "c")
    assert keys() == ["a", "b", "c"]


def newer(path):
    with sameas.open(path).writing():
        pass
    execute(path, "UPDATE alembic_version SET version_num = '9999'")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (newer, "newer release"),
        (lambda path: execute(path, "CREATE TABLE customers (name)"), "not a sameas store"),
        (lambda path: path.write_text("name,city\n" * 100), "not a database"),
    ],
)
@pytest.mark.sqlite_file
def test_what_is_not_ours_to_read_is_refused_untouched(project, tmp_path, make, cause):
    path = tmp_path / "other" / "given.db"
    path.parent.mkdir()
    make(path)
    before = path.read_bytes()
    for use in (sameas.open(path).status, lambda: sameas.open(path).ingest(project.folder)):
        with pytest.raises(SameasError, match=cause):
            use()
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == {path: before}


def test_reading_creates_no_store(tmp_path):
    with pytest.raises(SameasError, match="no store"):
        sameas.open(tmp_path / "typo.db").status()
    assert list(tmp_path.iterdir()) == []
