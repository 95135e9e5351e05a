import random
from contextlib import contextmanager
from itertools import pairwise

import pytest
from sqlalchemy import delete, select

import sameas
from sameas import SameasError
from sameas.api.review import question_index, summary_reading
from sameas.api.review.question_index import QuestionIndex
from sameas.matching.questions import nearest
from sameas.pipeline.run import current
from sameas.store import tables
from tests.support import Marked

GIVEN = ["Anna", "Adam", "A.", "Ida", ""]
FAMILY = ["Kowalenko", "Kowalenka", "Roe", "Okoro"]
NAMES = [
    *(f"{given} {family}|person".strip() for given in GIVEN for family in FAMILY),
    *(f"{word} {kind}|org" for word in ("Tarn", "Harbour") for kind in ("Quay", "Mills", "Board")),
    *("Okoro|org", "TQ|org", "Tarn|location", "car", "automobile", "doctor", "physician", "port"),
]
WORDS = ["harbour", "report", "violin", "granite", "signed", "chairs", "uses", "and", "."]


@pytest.fixture
def small_limits(monkeypatch):
    """So that a few documents overflow blocks, samples and lists of neighbours."""
    monkeypatch.setattr(question_index, "LARGEST_BLOCK", 3)
    monkeypatch.setattr(summary_reading, "SAMPLED_DOCUMENTS", 2)
    monkeypatch.setattr(nearest, "_NEIGHBOURS", 3)


def text(rng):
    return " ".join(
        f"[{name}] {rng.choice(WORDS)}" for name in rng.sample(NAMES, rng.randint(1, 4))
    )


def change(project, rng):
    store, document = project.store, f"d{rng.randrange(20)}"
    one, other = (entity["id"] for entity in rng.sample(project.records("entities"), 2))
    match rng.choice(["write"] * 6 + ["remove", "answer"] * 2 + ["merge", "ignore", "undo", "out"]):
        case "write":
            project.ingest(**{document: text(rng)})
        case "remove" if (project.folder / f"{document}.md").exists():
            project.ingest(**{document: None})
        case "answer":
            store.answer(rng.choice(store.questions()), rng.choice(["same", "apart", "no"]))
        case "merge":
            store.merge(one, other)
        case "ignore":
            store.ignore(one)
        case "undo":
            store.undo()
        case "out":
            rng.choice([store.retract, store.purge])(f"{document}.md")


def stored(store):
    with store.reading() as tx:
        return [sorted(tx.execute(select(table))) for table in tables.QUESTIONS]


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_any_history_gives_the_questions_of_a_new_store(project, small_limits, seed):
    rng = random.Random(seed)
    project.ingest(**{f"d{at}": text(rng) for at in range(14)})
    for _ in range(25):
        project.store.questions()
        for _ in range(rng.randint(1, 2)):
            try:
                change(project, rng)
            except SameasError:
                continue
        with current(project.store) as tx:
            updated, built = (QuestionIndex(project.store, tx, anew=x) for x in (False, True))
            assert updated.summaries.all() == built.summaries.all()
            assert list(updated.ranked()) == list(built.ranked())

    rebuilt = sameas.open(project.root / "rebuilt.db")
    rebuilt.import_ledger(project.ledger())
    rebuilt.ingest(project.folder, extractor=Marked(), workers=0)
    assert project.store.questions(500) == rebuilt.questions(500) != []
    assert project.store.near_misses(limit=500) == rebuilt.near_misses(limit=500) != []


def test_questions_about_rows_follow_their_table(project):
    rows = [
        {"id": str(at), "name": f"{given} {family}", "city": city, "born": str(1950 + at % 7)}
        for at, (given, family, city) in enumerate(
            (g, f, c) for g in GIVEN[:4] for f in FAMILY for c in ("Oslo", "Lyon")
        )
    ]
    project.ingest(a="[Ash] and [Birch]")
    seen = []
    for table in (None, rows[:20], rows, rows[10:]):
        if table:
            project.store.resolve(table, source="people", allow_removals=True)
        seen.append(project.store.questions(100, floor=1))
        assert project.store.verify().identical
    assert all(later and later != earlier for earlier, later in pairwise(seen))


def test_a_reader_does_not_wait_for_a_writer(project):
    project.ingest(a="[Anna Kowalenko|person]", b="[Adam Kowalenko|person]")
    project.store.questions(floor=1)
    project.ingest(c="[A. Kowalenko|person]")
    before = stored(project.store)
    with project.store.writing():
        while_locked = project.store.questions(floor=1)
    assert stored(project.store) == before
    assert len(while_locked) >= 2
    assert project.store.questions(floor=1) == while_locked
    assert stored(project.store) != before


@pytest.mark.parametrize("options", [{}, {"document": "b.md"}])
def test_a_doubtful_score_is_asked_about_where_every_block_overflows(project, monkeypatch, options):
    monkeypatch.setattr(question_index, "LARGEST_BLOCK", 1)
    project.ingest(a="[Mira Okafor|person] left.", b="[Okafor|person] came.")
    (question,) = project.store.questions(floor=1, **options)
    assert stored(project.store)[0] == []
    assert f"score {question.score:.2f}" in question.reasons[0]


def test_a_purge_leaves_no_question(project):
    project.ingest(a="[Anna Kowalenko|person]", b="[Adam Kowalenko|person] [Kowalenko|person]")
    assert project.store.questions()
    assert all(stored(project.store))
    project.store.purge("b.md")
    assert not any(stored(project.store))


def test_verify_finds_a_lost_question(project):
    project.ingest(a="[Anna Kowalenko|person]", b="[Kowalenko|person]")
    assert project.store.questions(floor=1)
    assert project.store.verify().identical
    with project.store.writing() as tx:
        tx.execute(delete(tables.questions))
    assert [found.file for found in project.store.verify().differences] == ["questions"]


@contextmanager
def rows_read(monkeypatch):
    counted = []
    load = question_index.BufferedTable.load
    with monkeypatch.context() as patch:
        patch.setattr(
            question_index.BufferedTable,
            "load",
            lambda table, ids: counted.append(len(ids)) or load(table, ids),
        )
        yield counted


@pytest.mark.sqlite_file
def test_an_update_reads_no_more_in_a_larger_store(project, monkeypatch):
    rng, costs = random.Random(0), []

    def word():
        return "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(4)).title()

    for size, family in ((20, "Kowalenko"), (200, "Okoro")):
        project.ingest(**{f"d{size}-{at}": f"[{word()} {word()}] [Hub]" for at in range(size)})
        project.store.questions(floor=1)
        project.ingest(**{family: f"[Ida {family}] uses [Hub]. So does [Eve {family}]."})
        with rows_read(monkeypatch) as counted:
            project.store.questions(floor=1)
        costs.append(sum(counted))
    assert 0 < costs[1] <= 1.5 * costs[0]
