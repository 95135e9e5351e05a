import csv
import shutil
from contextlib import suppress
from random import Random

import pytest

import sameas


def members():
    """Invented people. Most have a second row, with slips and gaps."""
    random = Random(1)

    def word():
        return "".join(
            random.choice("bdklmnprst") + random.choice("aeiou") for _ in range(3)
        ).title()

    given, surnames, towns = ([word() for _ in range(count)] for count in (25, 40, 12))
    for number in range(400):
        row = {
            "name": f"{random.choice(given)} {random.choice(surnames)}",
            "town": random.choice(towns),
            "born": f"{random.randrange(1950, 2000)}-0{random.randrange(1, 10)}-1{number % 10}",
            "trade": random.choice(["smith", "baker", "clerk", "nurse", "pilot", "mason"]),
        }
        yield row | {"id": f"{number}-a"}
        gaps = {column: "" for column in ("town", "born", "trade") if random.random() < 0.6}
        name = row["name"] if random.random() < 0.5 else f"{row['name'][0]}. {row['name'][7:]}"
        yield row | gaps | {"id": f"{number}-b", "name": name}


@pytest.fixture(scope="module")
def resolved(tmp_path_factory):
    with sameas.open(tmp_path_factory.mktemp("rows") / "store.db") as store:
        store.resolve(list(members()), source="club")
        store.questions(floor=1)
    return store.name


@pytest.fixture
def store(resolved, tmp_path):
    return sameas.open(shutil.copy(resolved, tmp_path))


def test_a_reviewer_who_is_bolder_than_the_model_teaches_it(store, tmp_path):
    asked = [question for question in store.questions(500, floor=1) if not question.joined]
    like = store.batch(asked[0], floor=1)
    assert like.difference.startswith("rows of club; for: name")
    assert len(like.questions) > 1
    for question in asked[::3]:
        with suppress(sameas.SameasError):  # An earlier answer has settled it.
            store.answer(question, "same" if question.score > 0.15 else "apart")
    before = store.status().entities
    learned = store.learn()
    assert [(f.subject, f.corrects_scores) for f in learned.findings] == [("rows of club", True)]
    assert store.status().entities == before - len(learned.joins) < before

    rows = [*members(), *(row | {"id": f"{row['id']}2", "born": ""} for row in members())]
    store.resolve(rows[:900], source="club")
    assert store.verify().identical
    store.purge("club")
    store.export_ledger(file := tmp_path / "ledger.jsonl")
    assert b"trade" not in file.read_bytes()


def test_a_weak_join_is_asked_about_and_parted_through_a_spreadsheet(store, tmp_path):
    weak = [question for question in store.questions(500, floor=1) if question.joined]
    assert weak
    assert all(question.score <= 0.9 for question in weak)
    store.export_questions(weak, file := tmp_path / "questions.csv")
    rows = list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))
    assert any(row["left"] == row["right"] for row in rows)
    with file.open("w", newline="") as saved:
        writer = csv.DictWriter(saved, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"answer": "apart"} for row in rows)
    before = store.status().entities
    assert store.import_answers(file).recorded == len(weak)
    assert store.status().entities == before + len(weak)
