"""An ingest of only the paths that changed gives what one of the whole folder gives."""

import json
import os
import random
import shutil
from pathlib import Path

import pytest

import sameas
from sameas import SameasError
from sameas.sources.files import plan
from sameas.store.answers import documents_with_answers, save_answer
from sameas.store.documents import load_documents, load_sources
from tests.support import Marked, exported

FOLDERS = ["", "", "a/", "a/b/", "a0/", "c/", ".hidden/", "vendor/", "ida@example.com/"]
NAMES = ["x.md", "y.md", "a", "p.png", "bad.docx", "t.facts.jsonl", "tom@example.com.md"]
SWITCHES = [".gitignore", ".gitignore", "pyvenv.cfg", "modules.txt", ".git/info/exclude"]


def put(file, text):
    """In the place of whatever is in its way."""
    for folder in file.parents:
        if folder.is_file():
            folder.unlink()
    remove(file)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def remove(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def change(root, rng):
    """Change something, and give the paths that a watcher would be sure to report."""
    entries = sorted(root.rglob("*"))
    act = rng.choice(["write"] * 4 + ["switch"] + ["remove", "rename"] * bool(entries))
    if act in ("remove", "rename"):
        old, new = rng.choice(entries), root / rng.choice(["a", "c", "z.md", ".hidden"])
        if act == "remove" or old.is_relative_to(new):
            remove(old)
            return [old]
        remove(new)
        return [old, old.rename(new)]
    file = root / rng.choice(FOLDERS) / rng.choice(SWITCHES if act == "switch" else NAMES)
    name = f"Name{rng.randrange(5)}"
    if act == "switch":
        text = rng.choice(["x.md", "b/", "*", "*\n!y.md"])
    elif file.suffix == ".jsonl":
        text = rng.choice([json.dumps({"id": name, "entities": [{"name": name}]})] * 3 + ["{"])
    else:
        text = rng.choice([f"[{name}] uses [Ash]."] * 4 + ["", " "])
    made = [folder for folder in file.parents if not folder.is_dir()]
    put(file, text)
    return [file, *made]


def state(store):
    with store.reading() as tx:
        return load_documents(tx), load_sources(tx)["docs"].problems


def test_any_changes_give_what_a_whole_ingest_gives(project, new_store):
    seed = os.environ.get("SEED", bool(new_store()))
    rng, whole = random.Random(seed), sameas.open(project.root / "whole.db")
    options = {"extractor": Marked(), "workers": 0, "allow_removals": True}
    for store in project.store, whole:
        store.ingest(project.folder, redact=["emails"], **options)
    for _ in range(30):
        paths = [path for _ in range(rng.randint(1, 3)) for path in change(project.folder, rng)]
        report = project.store.ingest(project.folder, only=paths, **options)
        expected = whole.ingest(project.folder, **options)
        for count in "version", "added", "changed", "removed":
            assert getattr(report, count) == getattr(expected, count), paths
        assert state(project.store) == state(whole), paths
    assert project.export() == exported(whole, project.root)


@pytest.fixture
def opened(monkeypatch):
    names, read_bytes = [], plan.read_bytes
    monkeypatch.setattr(
        plan, "read_bytes", lambda path: names.append(path.name) or read_bytes(path)
    )
    return names


@pytest.mark.sqlite_file
@pytest.mark.parametrize("ignored", ["", "docs/*\n!docs/.gitkeep"], ids=["plain", "all ignored"])
def test_no_other_file_is_read(project, opened, ignored):
    (project.root / ".git").mkdir()
    (project.root / ".gitignore").write_text(ignored)
    project.ingest(a="[Ash]", b="[Birch]", c="")
    opened.clear()
    report = project.ingest({"only": "a.md"}, a="[Alder]", b="[Beech], which it was not told of")
    assert (opened, report.changed, report.unchanged, report.problems) == (["a.md"], 1, 0, ())
    assert set(project.entities()) == {"Alder", "Birch"}
    assert [problem.document for problem in state(project.store)[1]] == ["docs/c.md"]


@pytest.mark.sqlite_file
@pytest.mark.parametrize(
    "options",
    [{"exclude": ["b.md"]}, {"extractor": Marked(version="2")}, {"redact": ["emails"]}],
    ids=["rules", "extractor", "redaction"],
)
def test_new_settings_reach_every_file(project, options):
    project.ingest(a="[Ash]", b="[Birch]")
    project.ingest({"only": ["a.md"], **options}, a="[Alder]", c="[Cedar]")
    assert {"Alder", "Cedar"} <= set(project.entities())


@pytest.mark.sqlite_file
def test_tighter_redaction_reaches_the_names_of_skipped_files(project):
    project.ingest(**{"ida@example.com": ""})
    project.ingest({"only": ["a.md"], "redact": ["emails"]}, a="[Ash]")
    assert "example.com" not in str(state(project.store))


@pytest.mark.sqlite_file
def test_removals_are_weighed_against_the_whole_source(project):
    project.ingest(a="[Ash]", b="[Birch]")
    guarded = {"allow_removals": False}
    assert project.ingest({"only": ["a.md"], **guarded}, a=None).removed == 1
    assert project.ingest({"only": ["b.md", "c.md"], **guarded}, b=None, c="[Birch]").added == 1
    with pytest.raises(SameasError, match="remove 1 of the 1 documents"):
        project.ingest({"only": ["c.md"], **guarded}, c=None)


@pytest.mark.sqlite_file
def test_a_folder_of_copies_may_go(project):
    project.ingest(**{f"n{n}": f"[Name{n}]" for n in range(11)})
    for copy in "one", "two":
        for file in project.folder.glob("*.md"):
            put(project.folder / "old" / copy / file.name, file.read_text())
    project.ingest({"only": ["old"]})
    remove(project.folder / "old")
    assert project.ingest({"only": ["old"], "allow_removals": False}).removed == 22


@pytest.mark.sqlite_file
def test_only_a_removed_file_loses_what_an_llm_said_of_it(project):
    project.ingest(a="[Ash]", b="[Birch]")
    with project.store.writing() as tx:
        for id in "docs/a.md", "docs/b.md":
            save_answer(tx, id, f"about {id}", b"{}")
    project.ingest({"only": ["a.md"]}, a=None)
    with project.store.reading() as tx:
        assert documents_with_answers(tx) == {"docs/b.md"}


@pytest.mark.sqlite_file
@pytest.mark.parametrize("path", ["../sameas.db", Path("/elsewhere/a.md")], ids=str)
def test_a_path_outside_the_folder_is_refused(project, path):
    with pytest.raises(SameasError, match="is not in"):
        project.ingest({"only": [path]})
