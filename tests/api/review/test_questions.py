import csv
import json

import pytest
from msgspec.structs import replace

import sameas
from sameas import Name, SameasError
from sameas.api.review import vectors
from sameas.api.review.cards import cards
from sameas.api.review.questions import next_questions

PEOPLE = {
    "a": "[Anna Kowalenko|person] chairs the harbour board.",
    "b": "[Adam Kowalenko|person] keeps the harbour accounts.",
    "c": "[A. Kowalenko|person] signed the harbour report.",
}


def asked(store, **options):
    return [{q.left.name, q.right.name} for q in store.questions(50, **options)]


def question(store, *names):
    return next(q for q in store.questions(50) if {q.left.name, q.right.name} == set(names))


@pytest.fixture
def store(project):
    project.ingest(**PEOPLE)
    return project.store


@pytest.mark.parametrize("extractor", ["joint", "ner", "rules"])
def test_two_engineering_notes_raise_the_sessions_table(project, extractor):
    project.ingest(
        {"extractor": extractor},
        a="The JWT decision affects the session store.",
        b="The rate limiter depends on the sessions table.",
    )
    found = project.store.questions()
    assert [{q.left.name, q.right.name} for q in found] == [{"session store", "sessions table"}]
    assert found[0].cosine < 0.85


def test_a_surname_that_a_model_took_for_a_company_is_asked_about(project):
    project.ingest(
        a="[Selma Okoro|person] chairs the board of [Tarn Quay|org]. [Okoro|org] was elected.",
        b="[Okoro Lines|location] lies near [Tarn Quay|org].",
    )
    assert asked(project.store, floor=1) == [{"Okoro", "Selma Okoro"}]


def test_meaning_raises_a_question_and_merges_nothing(project):
    project.ingest(a="[automobile]", b="[car]", c="[harbour]")
    assert len(project.entities()) == 3
    assert asked(project.store) == [{"automobile", "car"}]
    assert asked(project.store, floor=0.95) == []


def test_what_a_key_joined_or_a_veto_parts_is_never_asked(project):
    project.ingest(
        a="[ISO 27001] and [North Korea]", b="[ISO 27002] and [South Korea]", c="[ISO27001]"
    )
    assert asked(project.store) == []


def test_the_ask_cases_are_asked(shared, tmp_path):
    cases = map(json.loads, (shared / "cases" / "names.jsonl").read_text().splitlines())
    for number, case in enumerate(case for case in cases if "ask" in case["expect"]):
        store, text = sameas.open(tmp_path / f"{number}.db"), case.get("text")
        rows = [name | {"doc": "d" if text else f"d{at}"} for at, name in enumerate(case["names"])]
        ids = [row["entity_id"] for row in store.resolve(rows, documents=text and {"d": text}).rows]
        in_a_question = any(ids[0] in (q.left.id, q.right.id) for q in store.questions())
        if case["expect"] == "ask":
            assert len(set(ids)) == len(ids), case
        assert in_a_question or len(set(ids)) == 1, case


def test_two_pinned_entities_that_look_like_one_are_asked_about(project):
    project.ingest()
    project.store.separate(Name("Harrowfen Mills Ltd"), Name("Harrowfen Mills Limited"))
    project.ingest(a="[Harrowfen Mills Ltd]", b="[Harrowfen Mills Limited]")
    project.store.undo()
    project.ingest(c="[Ash]")
    assert project.store.questions()[0].score > 0.8
    assert [d.kind for d in project.store.drift().differences] == ["merge"]


def test_an_answer_settles_what_it_implies(store):
    store.separate("Anna Kowalenko", "Adam Kowalenko")
    assert len(asked(store)) == 2
    store.answer(question(store, "A. Kowalenko", "Anna Kowalenko"), "same")
    assert next_questions(store) == []


@pytest.mark.parametrize("reply", ["no", "skip", "related"])
def test_anything_but_a_verdict_only_sets_the_question_aside(project, store, reply):
    before, version = project.export(), store.status().version
    store.answer(question(store, "A. Kowalenko", "Anna Kowalenko"), reply)
    assert {"A. Kowalenko", "Anna Kowalenko"} not in asked(store)
    assert {"A. Kowalenko", "Anna Kowalenko"} in asked(store, again=True)
    assert (project.export(), store.status().version) == (before, version)
    assert store.merge("Anna Kowalenko", "A. Kowalenko").verdict


@pytest.mark.parametrize("name", ["A. Kowalenko", "Anna Kowalenko", "Dr Anna Kowalenko"])
def test_the_reviewer_picks_the_surviving_name(store, name):
    store.answer(question(store, "A. Kowalenko", "Anna Kowalenko"), "same", name=name)
    assert store.show("A. Kowalenko").name == store.show("Anna Kowalenko").name == name


def test_after_a_confirm_the_same_document_changes_and_asks_nothing(project):
    project.ingest(a="The [session store] serves the harbour board.")
    project.ingest(b="The harbour board reads the [sessions table].")
    assert project.store.answer(project.store.questions(document="b.md")[0], "same").verdict
    version = project.store.status().version
    assert project.ingest().version == version
    assert project.store.questions(document=project.folder / "b.md") == []


def test_an_answer_can_be_taken_back_before_the_graph_shows_it(store):
    first = store.questions()
    recorded = store.answer(first[0], "same")
    assert first[0] not in next_questions(store)
    store.undo(recorded.verdict)
    assert next_questions(store) == first


def test_an_out_of_date_answer_is_applied_rightly_or_refused(project, store):
    stale = question(store, "A. Kowalenko", "Anna Kowalenko")
    project.ingest(d="[Ash|person]")
    store.merge("Ash", "Anna Kowalenko")
    apart = store.separate("Ash", "A. Kowalenko")
    with pytest.raises(SameasError, match=apart.verdict):
        store.answer(stale, "same")
    store.undo()
    with pytest.raises(sameas.OutOfDate, match='merged into "Ash"') as refusal:
        store.answer(stale, "same")
    assert store.answer(refusal.value.question, "same").verdict
    assert store.show("A. Kowalenko").id == store.show("Ash").id
    assert store.answer(refusal.value.question, "same").verdict is None
    store.purge("c.md")
    with pytest.raises(SameasError, match="out of date"):
        store.answer(stale, "same")


def test_an_answer_given_while_an_ingest_runs_is_kept(project, store):
    waiting = question(store, "A. Kowalenko", "Anna Kowalenko")
    answers = []
    project.ingest(
        {"progress": lambda *_: answers.append(store.answer(waiting, "same"))}, d="[Ash]"
    )
    assert answers[0].verdict
    assert store.show("A. Kowalenko").id == store.show("Anna Kowalenko").id


def test_a_card_marks_the_name_and_lists_neighbours(project, store):
    project.ingest(a="[Anna Kowalenko|person] uses [Quillbase].")
    both = cards(store, question(store, "A. Kowalenko", "Anna Kowalenko"))
    card = next(card for card in both if card.entity.name == "Anna Kowalenko")
    assert card.sentences[0].sentence[slice(*card.sentences[0].at)] == "Anna Kowalenko"
    assert (
        [ref.name for ref in card.neighbours]
        == [r.target.name for r in card.relations]
        == ["Quillbase"]
    )


def test_a_new_document_shows_what_it_connected_to(project, store):
    project.ingest(d="[ANNA KOWALENKO|person] met [Ash].")
    found = store.connections("d.md")
    assert [(link.entity.name, link.names) for link in found.connected] == [
        ("Anna Kowalenko", ["ANNA KOWALENKO"])
    ]
    assert [ref.name for ref in found.new] == ["Ash"]


def test_near_misses_lie_under_the_floor_and_can_be_merged(project):
    words = ["doctor", "physician", "nurse", "harbour", "port", "violin", "tulip", "granite"]
    project.ingest(a=" ".join(f"[{word}]" for word in words))
    misses = project.store.near_misses("harbour")
    assert len(misses) == 5
    assert misses[0].right.name == "port"
    assert all(miss.cosine < 0.85 for miss in misses)
    project.store.answer(misses[0], "same")
    assert project.entities()["harbour"] == {"harbour", "port"}


def test_without_the_model_the_other_questions_still_come(store, monkeypatch, caplog):
    def offline():
        raise SameasError("No connection.")

    monkeypatch.setattr(vectors, "embedding_model", offline)
    assert {"A. Kowalenko", "Anna Kowalenko"} in asked(store)
    assert "No connection." in caplog.text


def test_calibrate_waits_for_enough_answers_then_recommends_a_floor(project, store):
    assert "too few" in store.calibrate().advice
    project.ingest(d=" ".join(f"[Tree {n}]" for n in range(48)))
    template = store.questions()[0]
    for n in range(24):
        cosine, reply = [(0.87, "same"), (0.82, "same"), (0.77, "no")][n % 3]
        names = Name(f"Tree {2 * n}"), Name(f"Tree {2 * n + 1}")
        left, right = (store.lookup(name.spelling) for name in names)
        store.answer(replace(template, left=left, right=right, names=names, cosine=cosine), reply)
    result = store.calibrate(apply=True)
    assert [(band.low, band.rate) for band in result.by_cosine] == [(0.85, 1), (0.8, 1), (0.75, 0)]
    assert result.recommended_floor == store.status().settings.floor == 0.8


def test_wishes_are_grouped_and_make_no_edge(project, store):
    store.wish("Anna Kowalenko", "Adam Kowalenko", "Sibling of")
    store.wish("A. Kowalenko", "Adam Kowalenko", "sibling of.")
    assert [(group.note, len(group.pairs)) for group in store.wishes()] == [("sibling of", 2)]
    assert project.records("edges") == []


def test_a_proposal_becomes_a_question_and_nothing_more(project):
    project.ingest(a="[violin] [granite]")
    before = project.export()
    assert project.store.propose("violin", "granite", by="assistant").verdict
    assert project.store.propose("granite", "violin").verdict is None
    assert project.store.questions()[0].reasons == ("proposed by assistant",)
    assert project.export() == before


def test_drift_lists_and_queues_what_a_fresh_start_would_do(project):
    project.ingest(a="[Jordan|person] [I.B.M.|org]", b="[Jordan|person]", c="[Jordan|location]")
    project.ingest(d="[Jordan|location] [IBM|org]", e="[Jordan|location]")
    result = project.store.drift(queue=True)
    assert [found.kind for found in result.differences] == ["merge", "rename", "split"]
    assert result.queued == 2
    assert any(q.joined for q in project.store.questions())
    assert project.store.drift(queue=True).queued == 0


def test_questions_go_out_and_answers_come_back_as_csv(project, store, tmp_path):
    project.ingest(d="[=cmd] and [granite]")
    store.propose("=cmd", "granite")
    file = tmp_path / "questions.csv"
    store.export_questions(store.questions(50), file)
    rows = list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))
    assert rows[0]["left"] == "'=cmd"
    replies = {"A. KowalenkoAnna Kowalenko": "Yes", "A. KowalenkoAdam Kowalenko": "apart"}
    with file.open("w", newline="") as saved:
        writer = csv.DictWriter(saved, list(rows[0]), delimiter=";")
        writer.writeheader()
        for row in rows:
            writer.writerow(
                row | {"answer": replies.get("".join(sorted([row["left"], row["right"]])), "")}
            )
    assert store.import_answers(file).recorded == 2
    assert store.show("A. Kowalenko").id == store.show("Anna Kowalenko").id
    assert store.import_answers(file).recorded == 0
    file.write_text(file.read_text().replace("Yes", "perhaps"))
    with pytest.raises(SameasError, match=r"line \d: 'perhaps'"):
        store.import_answers(file)


def test_a_list_of_aliases_covers_names_present_and_to_come(project, store, tmp_path):
    id = store.show("Adam Kowalenko").id
    store.separate("Anna Kowalenko", "Adam Kowalenko")
    file = tmp_path / "aliases.csv"
    file.write_text(
        "Alias,Canonical\nAdam Kowalenko,The Treasurer\nBig Blue,IBM\n"
        "Anna Kowalenko,Adam Kowalenko\n"
    )
    result = store.import_aliases(file)
    assert (result.recorded, len(result.refused)) == (2, 1)
    assert "line 4" in result.refused[0]
    project.ingest(d="[BIG BLUE|org]")
    assert store.show("BIG BLUE").name == "IBM"
    assert store.show(id).name == "The Treasurer"
    assert store.import_aliases(file).recorded == 0


def test_aliases_of_one_new_canonical_are_one_entity(project):
    project.ingest(a="[Ash|org] and [Birch]")
    (project.root / "aliases.csv").write_text("alias,canonical\nAsh,Wood\nBirch,Wood\nWood,Forest")
    assert project.store.import_aliases(project.root / "aliases.csv").recorded == 3
    assert project.entities() == {"Forest": {"Forest", "Wood", "Ash", "Birch"}}


def test_a_chosen_name_may_encode_its_accents_otherwise(tmp_path):
    store = sameas.open(tmp_path / "store.db")
    store.resolve(["Müller Bakery", "Northwind"], source="firms")
    store.propose("Northwind", "Müller Bakery")
    store.answer(store.questions(floor=1)[0], "same", name="Mu\u0308ller Bakery")
    assert store.show("Northwind").name == "Müller Bakery"
