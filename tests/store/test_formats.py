"""What each release stored opens whole. The fixtures are never written again."""

import json
import shutil
from pathlib import Path

import pytest

import sameas
from tests.support import exported

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("formats/*/store.sqlite"))
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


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


def test_its_store_opens_whole_and_goes_on(release, tmp_path, new_store):
    store = sameas.open(shutil.copy(release / "store.sqlite", tmp_path))
    if elsewhere := new_store():
        store.copy(elsewhere)
        store = sameas.open(elsewhere)
    files = exported(store, tmp_path) | {"ledger.jsonl": ledger_of(store, tmp_path)}
    for kept in release.glob("*.jsonl"):
        holds(files[kept.name], kept.read_bytes())
    assert "notes/bank.md" in str(store.diff(0))
    assert store.search("signed").passages[0].document == "notes/short.md"

    ash = store.show("Ash").id
    store.add({"id": "2", "entities": [{"name": "BIRCH"}]})
    assert store.show("BIRCH").id == ash
    store.undo(next(act.id for act in store.log() if "is retracted" in str(act)))
    assert [edge.source.name for edge in store.show("Fir").relations] == ["Fir"]


def test_its_ledger_imports_whole(release, tmp_path):
    store = sameas.open(tmp_path / "new.db")
    assert not store.import_ledger(release / "ledger.jsonl").conflicts
    holds(ledger_of(store, tmp_path), (release / "ledger.jsonl").read_bytes())
