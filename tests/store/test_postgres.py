"""What is particular to a store in PostgreSQL. Tests that use `project` cover the rest."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from secrets import token_hex

import pytest

import sameas
from sameas import SameasError
from sameas.api.copy import copy
from sameas.core.evidence import Evidence, Mention
from sameas.core.settings import Settings
from sameas.pipeline.apply import commit
from sameas.pipeline.update import stage
from sameas.sources.protocol import Edition
from sameas.store.cache import Cached, load_cached, save_cached
from sameas.store.documents import StoredSource
from sameas.store.history import latest_version
from tests.postgres import LINGUISTIC, PASSWORD, sql
from tests.support import Project, command, exported

TEXTS = {
    "a": "[Zeta] uses [alpha]. [Émile] uses [Ωmega]. [_x] uses [東京].",
    "B": '[ZETA] uses [O\'Neil "Q" `x` 100%]. [I.B.M.] uses [IBM].',
}


def filled(project):
    project.ingest(**TEXTS)
    project.store.merge("Zeta", "alpha", by="ida")
    return project


@pytest.mark.parametrize("collation", [LINGUISTIC, "LOCALE 'C'", "LOCALE 'C' ENCODING SQL_ASCII"])
def test_the_export_is_that_of_sqlite_whatever_the_collation(postgres, tmp_path, collation):
    there = filled(Project(tmp_path / "there", postgres.new_database(collation)))
    assert there.export() == filled(Project(tmp_path / "here")).export()


def test_it_keeps_to_a_schema_of_its_own(postgres, tmp_path):
    url = postgres.new_database()
    sql(url, "CREATE TABLE documents AS SELECT 'theirs' AS id")
    Project(tmp_path / "one", url).ingest(a="[Ash]")
    odd = Project(tmp_path / "two", f"{url}&schema=Odd%20%22%25:x%D0%AF")
    odd.ingest(a="[Birch]")
    assert set(odd.entities()) == {"Birch"}
    assert sql(url, "SELECT * FROM documents") == [("theirs",)]
    schemas = sql(url, "SELECT schemaname FROM pg_tables WHERE tablename = 'ledger' ORDER BY 1")
    assert schemas == [('Odd "%:xЯ',), ("sameas",)]
    with pytest.raises(SameasError, match="not a sameas store"):
        Project(tmp_path / "three", f"{url}&schema=public").ingest(a="[Ash]")


def test_reading_creates_no_schema(postgres):
    url = postgres.new_database()
    with pytest.raises(SameasError, match="no store"):
        sameas.open(url).status()
    assert not sql(url, "SELECT FROM pg_namespace WHERE nspname = 'sameas'")


def test_nul_and_very_long_values_come_back_whole(postgres, tmp_path):
    long = "".join(token_hex(8) for _ in range(600))
    docs = ("a\0b", "a\x010b", long)
    evidence = Evidence(mentions=tuple(map(Mention, ("x\0y", "\0", long))))
    corpus = {f"given/{doc}": evidence for doc in docs}
    stores = sameas.open(postgres.new_store()), sameas.open(tmp_path / "here.db")
    for store in stores:
        with store.writing() as tx:
            for _ in range(2):
                edition = Edition(StoredSource("given", "table", ""), corpus)
                assert commit(tx, stage(tx, edition, Settings())).version.number == 1
            save_cached(tx, "kind", [Cached(key, b"\0", key) for key in docs])
            save_cached(tx, "kind", (), only=docs[1:])
            assert load_cached(tx, "kind", docs) == dict.fromkeys(docs[1:], b"\0")
        assert store.show("x\0y").name == "x\0y"
    assert exported(stores[0], tmp_path) == exported(stores[1], tmp_path)


def test_a_writer_that_will_not_wait_is_refused_and_a_reader_is_not(project):
    project.ingest(a="[Ash]")
    with project.store.writing():
        with pytest.raises(SameasError), project.store.writing(wait=False):
            pass
        assert project.store.status().version == 1


def test_a_snapshot_stays_put(project):
    project.ingest(a="[Ash]")
    with project.store.reading() as tx:
        assert latest_version(tx).number == 1
        project.ingest(b="[Birch]")
        assert latest_version(tx).number == 1


def test_runs_take_turns_through_a_pooler_with_fewer_sessions_than_runs(postgres, pooler, tmp_path):
    direct = postgres.new_database()
    pooled = direct.replace(str(postgres.folder), str(pooler.folder))
    start = threading.Barrier(4)

    def run(name):
        start.wait()
        return sameas.open(pooled).resolve([name], source=name).report.version

    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(run, ["Ash", "Birch", "Cedar", "Elm"])) == [1, 2, 3, 4]
    assert not sql(direct, "SELECT FROM pg_locks WHERE locktype = 'advisory'")
    assert sql(pooled, "SHOW search_path") == [('"$user", public',)]


def test_a_copy_there_and_back_keeps_graph_ledger_and_history(postgres, tmp_path):
    first = filled(Project(tmp_path))
    url = postgres.new_store()
    assert copy(first.store, url).version == 2
    copy(sameas.open(url), tmp_path / "back.db")
    before = first.export(), first.ledger().read_bytes(), first.store.diff()
    for location in (url, tmp_path / "back.db"):
        first.store = sameas.open(location)
        assert (first.export(), first.ledger().read_bytes(), first.store.diff()) == before
        assert first.ingest().extracted == 0
        first.store.undo()
        assert "alpha" in first.entities()


@pytest.mark.slow
@pytest.mark.parametrize("way", ["purge", "tighter redaction"])
def test_erasure_leaves_no_trace_in_the_files_of_the_database(postgres, tmp_path, way):
    url = postgres.new_database()
    project = Project(tmp_path, url)
    project.ingest(a="[Ash]", secret="[zorblax@example.org] uses [Ash].")

    def files_with_the_name():
        sql(url, "CHECKPOINT")
        files = (postgres.folder / "data/base" / str(oid)).iterdir()
        return [file.name for file in files if b"zorblax" in file.read_bytes().lower()]

    [(oid,)] = sql(url, "SELECT oid FROM pg_database WHERE datname = current_database()")
    assert files_with_the_name()
    project.store.purge("secret.md") if way == "purge" else project.ingest({"redact": ["emails"]})
    assert files_with_the_name() == []


def test_a_copy_overwrites_nothing(project, tmp_path):
    project.ingest(a="[Ash]")
    other = filled(Project(tmp_path / "other"))
    for source in (other.store, project.store):
        with pytest.raises(SameasError, match="not empty"):
            copy(source, project.store.name)
    assert set(project.entities()) == {"Ash"}


@pytest.mark.slow
def test_the_password_is_never_shown_or_kept(postgres, tmp_path):
    admin = postgres.new_database()
    role, url = postgres.new_role(admin)
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.md").write_text("Ida Roe founded Harrowfen Mills.")
    ingest = ("ingest", "docs", "--extractor=rules", "--workers=0")

    refused = command(*ingest, "--store", url, cwd=tmp_path)
    assert refused.returncode == 2
    assert "permission denied for database" in refused.stderr
    sql(admin, f"CREATE SCHEMA sameas AUTHORIZATION {role}")
    steps = [ingest, ("status", "--json"), ("export", "out"), ("copy", "copy.db")]
    runs = [command(*step, "--store", url, cwd=tmp_path) for step in steps]
    assert [run.returncode for run in runs] == [0] * 4
    assert role in json.loads(runs[1].stdout)["store"]
    assert not any(PASSWORD in run.stdout + run.stderr for run in (refused, *runs))
    files = [*(tmp_path / "out").iterdir(), tmp_path / "copy.db"]
    assert not any(PASSWORD.encode() in file.read_bytes() for file in files)


@pytest.mark.parametrize(
    ("verb", "url"),
    [
        ("status", "postgresql://ida:hush@/app?host=."),
        ("ingest", "postgresql://ida:hush@/app?host=."),
        ("resolve", "user=ida password=hush"),
    ],
)
def test_a_url_in_the_wrong_place_is_quoted_without_its_password(tmp_path, verb, url):
    done = command(verb, url, cwd=tmp_path)
    assert (done.returncode, "ida" in done.stderr, "hush" in done.stderr) == (2, True, False)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://ida:hush@/postgres?host={down}", "server is running"),
        ("postgres://ida@/postgres?host={down}&password=hush", "server is running"),
        ("postgresql://ida:hush@/postgres?host={up}", "password authentication failed"),
        ("postgresql://postgres:hush@/typo?host={up}", '"typo" does not exist'),
        ("postgresql://ida:x@hush@/postgres?host={down}", "write @ as %40"),
        ("postgresql://:5432/postgres?host={down}&user=ida@work&password=hush", "write @ as %40"),
        ("postgresql://ida@/postgres?host={down}&PASSWORD=hush", "invalid connection option"),
        ("postgresql://ida:hush/postgres?host={down}", "not of the form"),
        ("mysql://ida:hush@/db?host={down}", "SQLite file, or a URL"),
        ("host={down} password=hush", "SQLite file, or a URL"),
    ],
)
def test_a_url_that_leads_nowhere_gives_the_cause_without_the_password(
    postgres, tmp_path, url, cause
):
    with pytest.raises(SameasError, match=cause) as refusal:
        sameas.open(url.format(up=postgres.folder, down=tmp_path)).status()
    assert "hush" not in f"{refusal.value} {refusal.value.__cause__}"
