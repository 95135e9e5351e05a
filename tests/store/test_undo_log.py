import pytest
from sqlalchemy import text

import sameas
from sameas.core.evidence import Content, Evidence
from sameas.store import migrations
from sameas.store.documents import evidence_with_notices, load_documents
from sameas.store.sql import as_json
from sameas.store.undo_log import UndoRecord, erase_undo, latest_undo_ids, load_undo, save_undo
from tests.store.release import make_tables_of_the_release


@pytest.fixture
def of_the_release(tmp_path, new_store, monkeypatch):
    """Runs statements in a store of the release's format, and opens that store afresh."""

    def made(*statements, **values):
        location = new_store() or tmp_path / "old.db"
        with monkeypatch.context() as patch:
            patch.setattr(migrations, "upgrade", make_tables_of_the_release)
            with sameas.open(location) as store, store.writing() as tx:
                for statement in statements:
                    tx.execute(text(statement), values)
        return sameas.open(location)

    return made


def test_what_the_release_saved_can_still_be_undone(of_the_release):
    store = of_the_release(
        "INSERT INTO saved_rows VALUES (1, 'b', 'db.t', 'older'), (2, 'a', 'db.t', 'newer')",
        "INSERT INTO saved_merges VALUES ('m1', 'graph/1', 'one'), ('m2', '', 'two')",
    )
    with store.writing() as tx:
        save_undo(tx, [UndoRecord("c", "db.t", "", "newest"), UndoRecord("m2", "", "", "two")])
        assert latest_undo_ids(tx, "db.t", 10) == ["c", "a", "b"]
        assert load_undo(tx, ["a", "b", "m1"], "db.t") == {"a": "newer", "b": "older"}
        assert load_undo(tx, ["a", "m1", "m2"]) == {"m1": "one", "m2": "two"}
        erase_undo(tx, ["graph/1"], ())
        assert latest_undo_ids(tx, "", 10) == ["m2"]


def test_what_the_release_guessed_is_still_reported(of_the_release):
    guessed = Evidence(Content("Öl", guessed_encoding="cp1252"))
    store = of_the_release(
        "INSERT INTO evidence VALUES ('k', 0, :guessed), ('l', 0, '{}')",
        "INSERT INTO documents VALUES ('d/a', 'd', '', '', '', 'k'), ('d/b', 'd', '', '', '', 'l')",
        guessed=as_json(guessed),
    )
    with store.reading() as tx:
        assert evidence_with_notices(tx, load_documents(tx).values()) == {"d/a": guessed}
