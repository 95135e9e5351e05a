"""A version's changes come back whole, however many parts they are stored in."""

from sameas.graph.changes import Changes
from sameas.store import history
from sameas.store.history import load_changes, rewrite_changes

FIRMS = ["Ash", "Birch", "Cedar", "Damson", "Elm"]


def test_changes_in_several_parts_are_read_and_rewritten_whole(project, monkeypatch):
    monkeypatch.setattr(history, "BATCH", 2)
    store = project.store
    store.resolve(FIRMS, source="firms")
    store.resolve([*FIRMS, "Fir"], source="firms")
    with store.writing() as tx:
        first, second = load_changes(tx, 0, 2)
        assert sorted(new.name for _, new in first.entities.values()) == FIRMS
        assert (len(first.documents), len(second.documents)) == (5, 1)
        rewrite_changes(tx, lambda part: Changes({}, part.entities))
        assert load_changes(tx, 0, 1) == [Changes({}, first.entities)]
