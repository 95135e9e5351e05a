"""Several processes at one store."""

import json
import time

import pytest

import sameas
from sameas import SameasError
from sameas.store import waiting
from tests.hardening.forking import start
from tests.postgres import sql
from tests.support import Marked, Project, exported

ROUNDS = 6
PAIRS = [("Ash", "Birch"), ("Cedar", "Elm"), ("Fir", "Gorse"), ("Hazel", "Ivy"), ("Oak", "Pine")]


def ingester(location, folder):
    """Each round gives every file the same new number, so half a version would mix two."""
    folder.mkdir()
    for round in range(ROUNDS):
        for file in "abc":
            text = f"[{folder.name} {round}] uses [Yew]. File {file}."
            (folder / f"{file}.md").write_text(text)
        assert not sameas.open(location).ingest(folder, extractor=Marked(), workers=0).failed


def reviewer(location, root):
    ids = [sameas.open(location).merge(*pair).verdict for pair in PAIRS]
    (root / "acknowledged").write_text(json.dumps(ids))


def reader(location, root):
    seen = 0
    while not (seen and (root / "finished").exists()):
        files = exported(sameas.open(location), root)
        entities, mentions, edges = (
            [json.loads(line) for line in files[f"{name}.jsonl"].splitlines()]
            for name in ("entities", "mentions", "edges")
        )
        ids = {entity["id"] for entity in entities}
        assert ids == {mention["entity_id"] for mention in mentions}
        assert ids >= {edge[end] for edge in edges for end in ("source", "target")}
        for source in ("north", "south"):
            names = [m["name"] for m in mentions if m["name"].startswith(source)]
            assert names == names[:1] * 3
        seen += 1
        time.sleep(0.05)


@pytest.mark.slow
def test_two_ingests_a_reviewer_and_readers(project, tmp_path):
    project.ingest(trees=" ".join(f"[{name}]." for pair in PAIRS for name in pair))
    location = project.store.name
    readers = [start(reader, location, tmp_path) for _ in range(2)]
    writers = [start(ingester, location, tmp_path / name) for name in ("north", "south")]
    writers.append(start(reviewer, location, tmp_path))
    for process in writers:
        process.join()
    (tmp_path / "finished").touch()
    for process in readers:
        process.join()
    assert [process.exitcode for process in (*readers, *writers)] == [0] * 5

    acknowledged = json.loads((tmp_path / "acknowledged").read_text())
    assert [act.id for act in reversed(project.store.log())] == acknowledged
    last = {f"{source} {ROUNDS - 1}" for source in ("north", "south")}
    assert project.entities() == {n: {n} for n in (*last, "Yew")} | {a: {a, b} for a, b in PAIRS}
    assert project.store.verify(extractor=Marked(), workers=0).identical


def first_user(location, name, moment):
    time.sleep(max(moment - time.time(), 0))
    sameas.open(location).resolve([name], source=name)


@pytest.mark.slow
def test_several_runs_create_one_store(project):
    names = ["Ash", "Birch", "Cedar", "Elm"]
    start(int).join()  # The first fork takes a while.
    moment = time.time() + 0.5
    runs = [start(first_user, project.store.name, name, moment) for name in names]
    assert [run.join() or run.exitcode for run in runs] == [0] * 4
    assert sorted(project.entities()) == names


@pytest.mark.slow
def test_a_run_that_loses_its_lock_commits_nothing(postgres, tmp_path):
    """Or it would commit documents whose evidence the next run had deleted as unused."""
    url = postgres.new_database()
    first, second = Project(tmp_path / "first", url), Project(tmp_path / "second", url)
    second.write(b="[Birch]")

    def overtake(done, total):
        if done == total:
            ours = "application_name = 'sameas' AND datname = current_database()"
            sql(url, f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {ours}")
            second.ingest({"source": "second"})

    with pytest.raises(SameasError, match="run the command again"):
        first.ingest({"progress": overtake}, a="[Ash]")
    assert set(first.entities()) == {"Birch"}
    first.ingest()
    assert set(first.entities()) == {"Ash", "Birch"}


def test_a_purge_is_not_finished_while_a_reader_can_see_the_text(project, monkeypatch):
    monkeypatch.setattr(waiting, "WAIT_SECONDS", 0.2)
    project.ingest(a="[Ash]", secret="[Zorblax]")
    with project.store.reading() as tx:
        tx.exec_driver_sql("SELECT count(*) FROM versions").all()
        with pytest.raises(SameasError, match="may linger"):
            project.store.purge("secret.md")
    monkeypatch.undo()
    assert project.store.purge("secret.md").version == 2
    assert not any(b"Zorblax" in file.read_bytes() for file in project.store.files if file.exists())
