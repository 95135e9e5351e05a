"""A watch, on the real file system's events."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager

import pytest

import sameas
from sameas import SameasError
from sameas.store import waiting
from tests.support import Marked

pytestmark = pytest.mark.sqlite_file


@contextmanager
def watching(store, path):
    """Gives a function that runs the watch until the graph has just these names."""
    stop = threading.Event()
    patience = threading.Timer(60, stop.set)
    patience.start()

    def until(*names):
        for report in reports:
            entities = store.changes(kinds="entity").changes
            if {line.name for line in entities if line.op == "upsert"} == {*names}:
                return report
        pytest.fail(f"The graph never had just {names}.")

    with closing(store.watch(path, stop=stop, extractor=Marked(), workers=0)) as reports:
        try:
            yield until
        finally:
            patience.cancel()


def test_it_follows_what_editors_and_people_do(project):
    folder, store = project.folder, sameas.open(project.folder / "inside.db")
    project.write(a="[Ash]", keep="[Oak]")
    (folder / ".real").write_text("[Oak]")
    (folder / "link.md").symlink_to(".real")
    with watching(store, folder) as until:
        assert until("Ash", "Oak").added == 3

        (folder / ".a.md.swp").write_text("[Alder]")
        (folder / ".a.md.swp").replace(folder / "a.md")
        report = until("Alder", "Oak")
        assert (report.changed, report.unchanged) == (1, 0)
        assert store.search("alder").passages[0].document == "docs/a.md"

        (folder / "new/deep").mkdir(parents=True)
        (folder / "new/deep/b.md").write_text("[Birch]")
        until("Alder", "Birch", "Oak")
        (folder / "new").rename(folder / "old")
        assert until("Alder", "Birch", "Oak").removed == 1
        (folder / "old/deep/b.md").write_text("[Beech]")
        until("Alder", "Beech", "Oak")

        (folder / "bad.docx").write_text("not a Word file")
        assert [p.document for p in until("Alder", "Beech", "Oak").problems] == ["docs/bad.docx"]
        (folder / ".gitignore").write_text("old/\nbad.docx")
        until("Alder", "Oak")
        (folder / ".real").write_text("[Linden]")
        until("Alder", "Linden", "Oak")
        (folder / os.fsdecode(b"\xff.md")).write_text("[Fir]")
        until("Alder", "Fir", "Linden", "Oak")
    again = store.ingest(folder, extractor=Marked(), workers=0)
    assert (again.added, again.changed, again.removed) == (0, 0, 0)


def test_it_follows_patterns_above_the_folder_and_a_folder_that_is_replaced(project):
    (project.root / ".git").mkdir()
    project.write(a="[Ash]", b="[Birch]")
    with watching(project.store, project.folder) as until:
        until("Ash", "Birch")
        (project.root / ".gitignore").write_text("b.md")
        until("Ash")
        shutil.rmtree(project.folder)
        project.folder.mkdir()
        project.write(a="[Alder]")
        until("Alder")
        project.write(c="[Cedar]")
        until("Alder", "Cedar")


def test_it_follows_one_file_that_is_saved_by_renaming(project):
    project.write(a="[Ash]")
    with watching(project.store, project.folder / "a.md") as until:
        until("Ash")
        for name in "Alder", "Aspen":
            project.write(draft=f"[{name}]")
            (project.folder / "draft.md").replace(project.folder / "a.md")
            until(name)


def test_a_change_is_tried_again_when_the_store_was_busy(project, monkeypatch, caplog):
    monkeypatch.setattr(waiting, "WAIT_SECONDS", 0)
    holding = threading.Event()

    def hold():
        with sameas.open(project.store.name).writing():
            holding.set()
            deadline = time.monotonic() + 30
            while "try again" not in caplog.text and time.monotonic() < deadline:
                time.sleep(0.02)

    project.write(a="[Ash]")
    with watching(project.store, project.folder) as until:
        until("Ash")
        threading.Thread(target=hold).start()
        holding.wait()
        project.write(a="[Alder]")
        until("Alder")
    assert "Another writer holds" in caplog.text


def test_only_the_first_run_raises(project, tmp_path):
    for path, options, why in [
        (project.folder, {"dry_run": True}, "cannot be a dry run"),
        (project.folder, {"extractor": "none such"}, "no built-in extractor"),
        (tmp_path / "absent", {}, "Cannot read"),
    ]:
        with pytest.raises(SameasError, match=why):
            next(project.store.watch(path, **options))


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM], ids=lambda each: each.name)
def test_the_command_keeps_one_worker_and_ends_cleanly(project, ending):
    import psutil

    project.write(a="Ida Roe joined Halden Robotics.")
    arguments = ["ingest", "docs", "--watch", "--json", "--extractor=rules"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "-m", "sameas", *arguments]
    with subprocess.Popen(command, cwd=project.root, **pipes) as process:
        try:
            assert json.loads(process.stdout.readline())["added"] == 1
            children = psutil.Process(process.pid).children()
            project.write(a="Tom Pike joined Halden Robotics.")
            assert json.loads(process.stdout.readline())["changed"] == 1
            assert psutil.Process(process.pid).children() == children != []
            process.send_signal(ending)
            _, said = process.communicate(timeout=30)
        finally:
            process.kill()
    assert (process.returncode, said) == (0, "Watching docs. Ctrl-C stops.\n")
    assert project.store.search("Tom Pike").passages
