"""The stored search index: exact after any history, erasable, and as cheap as the change."""

import random
from contextlib import suppress

import pytest
from sqlalchemy import Engine, delete, event, select

import sameas
from sameas import SameasError
from sameas.pipeline.search_index import index_contents
from sameas.search import indexing
from sameas.store import tables
from sameas.store.search import StoredSearchIndex, load_state
from sameas.store.sql import empty_tables

NAMES = ["Ida Roe", "IDA ROE", "Roe", "Acme", "Acme Inc", "Big Blue", "IBM", "Oslo", "Tom Pike"]
WORDS = ["winter", "harbour", "film", "bread", "steel", "paint", "river", "moon"]
QUERIES = [
    *NAMES,
    "winter film",
    "Who uses Acme steel, and what film is Ida Roe in?",
    "uses",
]


def text(rng):
    def sentence():
        one, other = rng.sample(NAMES, 2)
        words = " ".join(rng.choices(WORDS, k=rng.randint(1, 2)))
        return rng.choice([f"[{one}] uses [{other}].", f"The {words} of [{one}].", f"A {words}."])

    def section():
        title = rng.choice([*NAMES, *WORDS]) + rng.choice(["", " (film)", " at sea"])
        return f"# {title}\n\n" + " ".join(sentence() for _ in range(rng.randint(1, 3)))

    if rng.random() < 0.3:  # Twins tie, and have no mention by which to be noticed.
        return "A winter film."
    return "\n\n".join(section() for _ in range(rng.randint(1, 2)))


def change(project, rng):
    store, (one, other) = project.store, rng.sample(NAMES, 2)
    file = rng.choice(sorted(project.folder.iterdir()))
    steps = [
        (4, lambda: project.ingest(**{f"d{rng.randrange(20)}": text(rng)})),
        (2, lambda: project.ingest(**{file.stem: text(rng)})),
        (1, lambda: project.ingest(**{file.stem: None})),
        (3, lambda: store.merge(one, other)),
        (1, lambda: store.separate(one, other)),
        (2, lambda: store.split(one, documents=[f"docs/{file.name}"])),
        (2, lambda: store.rename(one, rng.choice(WORDS).title())),
        (1, lambda: store.ignore(one)),
        (2, lambda: store.retract(f"docs/{file.name}")),
        (3, store.undo),
        (0.4, lambda: store.purge(f"docs/{file.name}")),
    ]
    weights, actions = zip(*steps, strict=True)
    with suppress(SameasError):  # A name may be gone, or stand for two things.
        rng.choices(actions, weights)[0]()


def answers(store):
    some = [store.search(query, filter=sameas.Filter(path="d1*")) for query in QUERIES[-3:]]
    return some + [store.search(query, limit=limit) for limit, query in enumerate(QUERIES, 1)]


def contents(store):
    with store.reading() as tx:
        return list(index_contents(tx))


def state(store):
    with store.reading() as tx:
        return load_state(tx)


def indexed_anew(store, file):
    store.copy(file)
    copy = sameas.open(file)
    with copy.writing() as tx:
        empty_tables(tx, tables.SEARCH)
    return copy


@pytest.fixture
def indexed(monkeypatch):
    """The documents that are indexed."""
    ids, add = [], indexing.IndexUpdate.add
    monkeypatch.setattr(
        indexing.IndexUpdate, "add", lambda self, c, graph: ids.extend(c) or add(self, c, graph)
    )
    return ids


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_any_history_gives_the_hits_and_scores_of_a_new_index(project, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(indexing, "_BLOCK", 8)
    rng, by_difference = random.Random(seed), 0
    project.ingest(**{f"d{n}": text(rng) for n in range(0, 20, 2)})
    project.store.search("winter")
    for step in range(14):
        for _ in range(rng.randint(1, 3)):
            change(project, rng)
        new = indexed_anew(project.store, tmp_path / f"{step}.db")
        expected = answers(new)
        if step % 3 == 0:
            with project.store.writing():  # So that it cannot be saved.
                assert answers(sameas.open(project.store.name)) == expected
        assert answers(project.store) == expected
        assert contents(project.store) == contents(new)
        by_difference += state(project.store).built < state(project.store).version
    assert by_difference > 7
    assert not project.store.verify().differences


def test_a_change_indexes_only_what_it_touches(project, indexed):
    def indexes():
        indexed.clear()
        project.store.search("steel")
        return sorted(id.removeprefix("docs/") for id in indexed)

    project.ingest(a="# Big Blue\n\n[IBM] sells.", b="[IBM] buys.", c="[Big Blue].", d="Steel.")
    assert len(indexes()) == 4
    project.ingest(e="[IBM] melts steel.", d=None)
    assert indexes() == ["e.md"]
    project.store.rename("Big Blue", "Whale")
    assert indexes() == []
    assert project.store.search("whale").passages[0].document == "docs/c.md"
    project.store.merge("IBM", "Whale")
    assert indexes() in (["c.md"], ["a.md", "b.md", "e.md"])  # Whichever side changed its id.
    assert indexes() == []


def test_a_new_alias_indexes_no_other_document_again(project, indexed):
    project.ingest(a="# Acme Inc at sea\n\n[Acme] sails.", b="# Steel\n\n[Acme] melts.")
    project.store.search("steel")
    project.ingest(c="[Acme Inc] sells.")
    indexed.clear()
    project.store.search("steel")
    assert project.entities() == {"Acme": {"Acme", "Acme Inc"}}
    assert indexed == ["docs/c.md"]
    assert project.store.search("Acme Inc").total == 3


def test_the_first_search_after_an_add_reads_no_more_in_a_larger_store(project, monkeypatch):
    read, passages = [], StoredSearchIndex.passages
    monkeypatch.setattr(
        StoredSearchIndex, "passages", lambda s, n: read.extend(n) or passages(s, n)
    )

    def note(connection, cursor, statement, *_):
        read.append(statement)

    def line(id):
        return {"id": id, "text": "Acme melts steel.", "entities": [{"name": "Acme"}]}

    costs = []
    for size in 60, 600:
        project.store.add([line(f"{n:03}") for n in range(size)])
        project.store.search("steel")
        project.store.add(line(f"000 and {size}"))
        read.clear()
        event.listen(Engine, "before_cursor_execute", note)
        try:
            hits = project.store.search("steel of Acme", limit=3).passages
        finally:
            event.remove(Engine, "before_cursor_execute", note)
        costs.append(len(read))
    assert [hit.document.partition("/")[2] for hit in hits] == ["000", "000 and 60", "000 and 600"]
    assert costs[1] <= costs[0]


@pytest.mark.parametrize("erase", ["purge", "redact"])
@pytest.mark.parametrize("is_behind", [False, True])
def test_erased_text_leaves_the_index_at_once(project, erase, is_behind):
    def held():
        with project.store.reading() as tx:
            return "zanzibar" in repr([tx.execute(select(t)).all() for t in tables.SEARCH])

    project.ingest({"redact": []}, a="Write to zanzibar@example.com.", b="Bread.")
    project.store.search("bread")
    if is_behind:
        project.ingest(a="Write to nobody.")
    assert held()
    project.store.purge("docs/a.md") if erase == "purge" else project.ingest({"redact": ["emails"]})
    assert not held()
    assert project.store.search("zanzibar").passages == []
    assert not held()


def test_terms_and_titles_of_any_length_are_found(project):
    one, other = ("".join(random.Random(0).choices("bcdfgh", k=5000)) + end for end in "xz")
    project.ingest(a=f"---\ntitle: {one}\n---\nBread.", b="Flour.")
    project.store.search("bread")
    project.ingest(b=f"---\ntitle: {other}\n---\nFlour.")
    for query, document in (one, "docs/a.md"), (other, "docs/b.md"), (one, "docs/a.md"):
        assert [hit.document for hit in project.store.search(query).passages] == [document]


def test_verify_finds_a_damaged_index(project):
    project.ingest(a="Bread and salt.")
    project.store.search("bread")
    assert project.store.verify().identical
    with project.store.writing() as tx:
        tx.execute(delete(tables.search_postings).where(tables.search_postings.c.term == "salt"))
    assert [found.file for found in project.store.verify().differences] == ["search index"]
