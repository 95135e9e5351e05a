"""A real Dask scheduler and two worker processes, on 127.0.0.1."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest

import sameas
from sameas import SameasError
from sameas.core import cluster as cluster_module
from sameas.core import partitions
from sameas.core.errors import MissingExtra
from sameas.core.versions import READING, STAGES, Stage
from sameas.matching import sparse_search
from sameas.matching.names import comparison
from sameas.sources.files import cluster as extraction
from tests.hardening.extractors import Cued, Parochial
from tests.hardening.forking import Mishap, run
from tests.matching.records.tables import customers
from tests.support import Project, exported

ROOT = Path(__file__).parents[2]
LOOPBACK = ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--no-dashboard"]
TEXTS = {f"d{n}": f"[Ash {n}] uses [Birch {n % 3}]." + " More." * (20 - n) for n in range(20)}
RECORDS = [{column: it for column, it in row.items() if column != "is"} for row in customers(400)]
NAMES = [{"name": row["name"]} for row in RECORDS]


@contextmanager
def dask(program, *arguments, folder):
    command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments, *LOOPBACK]
    paths = os.pathsep.join([str(ROOT), str(Path(sameas.__file__).parents[1])])
    with (
        (folder / "log").open("a") as log,
        subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | {"PYTHONPATH": paths, "DASK_TEMPORARY_DIRECTORY": str(folder)},
            stderr=log,
            start_new_session=True,
        ) as process,
    ):
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def scheduler(folder):
    file = folder / "scheduler.json"
    with dask("scheduler", "--port=0", f"--scheduler-file={file}", folder=folder) as process:
        while not (file.exists() and file.read_text().endswith("}")):
            assert process.poll() is None, (folder / "log").read_text()
            time.sleep(0.05)
        yield json.loads(file.read_text())["address"], process


@pytest.fixture(scope="module")
def staffed(tmp_path_factory):
    """Gives a client once there are two workers. A test may have killed one."""
    from distributed import Client

    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:
        address, _ = stack.enter_context(scheduler(folder))
        client, workers = stack.enter_context(Client(address, set_as_default=False)), {}

        def with_two_workers():
            for nanny in ("--nanny", "--no-nanny"):
                if nanny not in workers or workers[nanny].poll() is not None:
                    worker = dask("worker", address, "--nthreads=1", nanny, folder=folder)
                    workers[nanny] = stack.enter_context(worker)
            client.wait_for_workers(2, timeout=120)
            return client

        yield with_two_workers


@pytest.fixture
def client(staffed):
    return staffed()


@pytest.fixture
def cluster(client):
    return client.scheduler.address


def build(source, project, **options):
    """The export of a store that is made from this kind of source."""
    if source == "folder":
        texts = (" and ".join(f"[{row['name']}]" for row in NAMES[n::4]) for n in range(4))
        project.ingest(options, **{f"d{n}": text for n, text in enumerate(texts)})
    else:
        project.store.resolve(NAMES if source == "names" else RECORDS, **options)
    return project.export()


@contextmanager
def watched(client, folder, kill_at):
    """Each worker lists the partitions that it starts. The one that starts the `kill_at`th dies."""
    from distributed import WorkerPlugin

    class Watch(WorkerPlugin):
        def transition(self, key, start, finish, **_):
            if finish == "executing" and key.startswith("_partition"):
                with (folder / "partitions").open("a") as file:
                    print(os.getpid(), file=file)
                is_due = 0 < kill_at <= len((folder / "partitions").read_text().split())
                with suppress(FileExistsError):
                    if is_due and not (folder / "killed").mkdir():
                        os.kill(os.getpid(), signal.SIGKILL)

    client.register_plugin(Watch(), name="watch")
    try:
        yield
    finally:
        client.unregister_worker_plugin("watch")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "kill_at"),
    [("names", 0), ("records", 0), ("folder", 0), ("names", 9), ("records", 1), ("folder", 3)],
)
def test_matching_gives_the_local_bytes_even_if_a_worker_is_killed(
    source, kill_at, client, cluster, tmp_path, monkeypatch
):
    here = build(source, Project(tmp_path / "here"))
    # Many partitions for so few rows, which also shows that their size changes nothing.
    monkeypatch.setattr(sparse_search, "_BATCH", 64)
    monkeypatch.setattr(comparison, "_CANDIDATES_AT_ONCE", 128)
    with watched(client, tmp_path, kill_at):
        there = build(source, Project(tmp_path / "there"), cluster=cluster)
    assert there == here
    assert len(set((tmp_path / "partitions").read_text().split())) >= 2
    assert (tmp_path / "killed").exists() == bool(kill_at)


@pytest.mark.slow
def test_resolve_takes_a_cluster(client, cluster, tmp_path):
    table = tmp_path / "names.jsonl"
    table.write_text("".join(json.dumps(row) + "\n" for row in NAMES))
    with watched(client, tmp_path, kill_at=0):
        for out, options in (("here.csv", []), ("there.csv", ["--cluster", cluster])):
            ended = run(["resolve", table, "--no-store", "-o", tmp_path / out, *options], Mishap())
            assert ended.status == 0, ended.errors
            assert (tmp_path / "partitions").exists() == bool(options)
    assert (tmp_path / "there.csv").read_bytes() == (tmp_path / "here.csv").read_bytes()


@pytest.mark.slow
def test_the_command_gives_the_local_bytes(cluster, tmp_path):
    corpus, there = ROOT / "examples/corpus", tmp_path / "there.db"
    arguments = ["ingest", corpus, "--extractor=rules", "--cluster", cluster, "--store", there]
    ended = run(arguments, Mishap())
    assert ended.status == 0, ended.errors
    here = sameas.open(tmp_path / "here.db")
    assert here.ingest(corpus, extractor="rules", workers=0).totals.edges
    assert exported(sameas.open(there), tmp_path) == exported(here, tmp_path)


@pytest.mark.slow
def test_other_code_or_another_model_on_a_worker_is_refused(cluster, tmp_path, monkeypatch):
    project = Project(tmp_path)
    with pytest.raises(SameasError, match="extractor or model differs"):
        project.ingest({"cluster": cluster, "extractor": Parochial()}, a="[Ash]")

    monkeypatch.setitem(STAGES, "READING", Stage(READING.number + 1))
    for module in (extraction, partitions):
        monkeypatch.setattr(module, "installation", cluster_module.installation.__wrapped__)
    differs = r"has sameas \S+ \(code \w+\), and this machine has"
    with pytest.raises(SameasError, match=differs):
        project.ingest({"cluster": cluster})
    with pytest.raises(SameasError, match=differs):
        project.store.resolve(NAMES, cluster=cluster)
    assert project.extractor.calls() == []
    assert project.store.status().version == 0


@pytest.mark.slow
def test_a_killed_worker_changes_no_byte_and_a_crash_fails_one_file(cluster, tmp_path):
    project = Project(tmp_path)
    (project.folder / "crash.txt").write_text("[Elm]" * 100)
    texts = TEXTS | {"d10": f"{TEXTS['d10']} Now kill the parent."}
    report = project.ingest({"cluster": cluster, "extractor": Cued(folder=tmp_path)}, **texts)
    assert (tmp_path / "parent.killed").exists()
    assert len(list(tmp_path.glob("*.pid"))) >= 2
    assert [problem.document for problem in report.problems] == ["docs/crash.txt"]
    (project.folder / "crash.txt").unlink()
    assert project.export() == project.rebuild()


@pytest.mark.slow
@pytest.mark.parametrize("source", ["folder", "names"])
def test_a_cluster_without_workers_says_so_and_a_lost_scheduler_ends_the_run(
    source, tmp_path, caplog
):
    project = Project(tmp_path)
    with scheduler(tmp_path) as (address, process):

        def kill_when_waiting(record):
            process.kill()
            return True

        cluster_module.log.addFilter(kill_when_waiting)
        try:
            with pytest.raises(SameasError, match="Lost the Dask scheduler"):
                build(source, project, cluster=address)
        finally:
            cluster_module.log.removeFilter(kill_when_waiting)
    assert "has no worker" in caplog.text
    assert project.store.status().version == 0


@pytest.mark.slow
@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{port}", "htp://127.0.0.1:{port}", ""])
def test_an_address_that_leads_nowhere(tmp_path, monkeypatch, address):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        options = {"cluster": address.format(port=deaf.getsockname()[1])}
        with pytest.raises(SameasError, match="Cannot reach a Dask scheduler"):
            Project(tmp_path).ingest(options, a="[Ash]")
        with pytest.raises(SameasError, match="Cannot reach a Dask scheduler"):
            sameas.resolve(NAMES, **options)


def test_the_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(MissingExtra, match=r"\[cluster\]"):
        Project(tmp_path).ingest({"cluster": ""}, a="[Ash]")
