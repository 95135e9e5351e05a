"""A superseded document says so, and ranks under its successor."""

import pytest

from sameas import Filter
from tests.support import Structured, command

OLD = "Keep sessions in Memcached. Sessions expire daily."
NEW = "Move to Valkey."


def ranked(store, **options):
    hits = store.search("sessions", **options).passages
    short = lambda id: id.removeprefix("docs/").removesuffix(".md")  # noqa: E731
    return [(short(h.document), h.superseded, *map(short, h.superseded_by)) for h in hits]


def record(number, status, text, front=""):
    return f"{front}# ADR-{number}: Choice {number}\n\nStatus: {status}\n\n{text}"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (record(1, "Superseded by ADR-2", OLD), record(2, "Accepted", NEW)),
        (record(1, "Accepted", OLD), record(2, "Accepted", f"This supersedes ADR-1. {NEW}")),
        (f"---\nsuperseded_by: ./new.md\n---\n{OLD}", NEW),
        (f"---\nstatus: Replaced by Cache policy\n---\n{OLD}", f"# Cache policy\n\n{NEW}"),
        (OLD, f"---\nsupersedes: [gone, old]\n---\n{NEW}"),
    ],
    ids=["old-record", "new-record", "path", "title", "list"],
)
@pytest.mark.sqlite_file
def test_whichever_of_the_two_says_it(project, old, new):
    project.ingest({"extractor": Structured()}, old=old, new=new)
    assert ranked(project.store) == [("new", False), ("old", True, "new")]


def test_a_chain_is_newest_first_and_follows_edits(project):
    project.ingest(a=OLD, b=f"---\nreplaces: a.md\n---\n{NEW}", c="---\nreplaces: b.md\n---\nNone.")
    assert ranked(project.store) == [("c", False), ("b", True, "c"), ("a", True, "b")]
    project.ingest(a=f"---\nreplaces: c.md\n---\n{OLD}")
    assert len(ranked(project.store)) == 3  # A circle is cut.
    project.ingest(a=OLD, b=NEW)
    assert ranked(project.store) == [("a", False)]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("status: obsolete", "", True),
        ("superseded_by: n/a", "", False),
        ("status: not superseded", "", False),
        ("", "status: draft\nsupersedes: old.md", False),
    ],
)
@pytest.mark.sqlite_file
def test_with_no_successor_in_force(project, old, new, expected):
    project.ingest(old=f"---\n{old}\n---\n{OLD}", new=f"---\n{new}\n---\n{NEW}")
    assert ranked(project.store) == [("old", expected)]


def test_a_filter_hides_a_successor_and_what_only_it_says(project):
    only_old, options = Filter(path="old.md"), {"extractor": Structured()}
    project.ingest(options, old=record(1, "Accepted", OLD), new=record(2, "Supersedes ADR-1", NEW))
    assert ranked(project.store)[1] == ("old", True, "new")
    assert ranked(project.store, filter=only_old) == [("old", False)]
    project.ingest(options, old=record(1, "Superseded by ADR-2", OLD))
    assert ranked(project.store, filter=only_old) == [("old", True)]


@pytest.mark.sqlite_file
def test_the_command_says_so(project):
    project.ingest(old=f"---\ndate: 2020-01-02\nsuperseded_by: new\n---\n{OLD}", new=NEW)
    printed = command("search", "sessions", "--path", "*.md", cwd=project.root).stdout
    assert "2. docs/old.md  2020-01-02" in printed
    assert "Superseded by docs/new.md" in printed
