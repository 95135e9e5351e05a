"""An answer to a question that has gone out of date is applied, or refused with what changed."""

import pytest

import sameas
from sameas import OutOfDate
from sameas.api.review.cards import cards
from sameas.cli import terminal_review
from tests.samples import firms, save


@pytest.fixture
def store(project):
    project.ingest(a="[Ash] stands.", b="[Birch] leans.", c="[Cedar] falls.")
    project.store.propose("Ash", "Birch")
    return project.store


@pytest.fixture
def shown(store):
    return store.questions(1, floor=1)[0]


def answer_elsewhere(store, shown, reply, **options):
    """As the page does: the graph does not show it yet."""
    return store.answer(shown, reply, by="tom", **options).verdict


def test_a_name_for_a_pair_that_was_merged_meanwhile_is_applied(store, shown):
    answer_elsewhere(store, shown, "same")
    assert store.answer(shown, "same").verdict is None
    recorded = store.answer(shown, "same", name="Rowan")
    assert store.show("Birch").name == "Rowan"
    assert store.answer(shown, "same", name="Rowan").verdict is None
    store.undo(recorded.verdict)
    assert store.show("Birch").name == "Ash"


@pytest.mark.sqlite_file
@pytest.mark.parametrize(
    ("theirs", "reply", "name"),
    [("Ash", "no", None), ("Ash", "apart", None), ("Birch", "same", None), ("Elm", "same", "Yew")],
)
def test_another_answer_to_a_merged_pair_is_refused(store, shown, theirs, reply, name):
    verdict = answer_elsewhere(store, shown, "same", name=theirs)
    with pytest.raises(OutOfDate, match=f'merged, under the name "{theirs}".*{verdict}, by tom'):
        store.answer(shown, reply, name=name)
    assert store.log()[0].id == verdict


@pytest.mark.sqlite_file
@pytest.mark.parametrize("side", ["Ash", "Birch"])
@pytest.mark.parametrize(("change", "said"), [("merge", "merged into"), ("rename", "renamed")])
def test_a_side_that_became_something_else_is_asked_about_again(store, shown, side, change, said):
    store.merge("Cedar", side) if change == "merge" else store.rename(side, "Cedar")
    for attempt in (store.answer, lambda *reply: store.answer_batch([reply])):
        with pytest.raises(OutOfDate, match=f'"{side}" has been {said} "Cedar"') as refusal:
            attempt(shown, "same")
    assert store.show("Ash").id != store.show("Birch").id
    again = refusal.value.question
    assert "Cedar" in (again.left.name, again.right.name)
    store.answer(again, "same")
    assert store.show("Ash").name == store.show("Birch").name == again.left.name


@pytest.mark.sqlite_file
def test_apart_holds_for_what_a_side_has_merged_into(store, shown):
    store.merge("Cedar", "Birch")
    assert store.answer(shown, "apart").verdict
    assert store.separate("Ash", "Cedar").verdict is None


def test_an_ignored_side_does_not_take_the_other_with_it(project, store, shown):
    ignored = store.ignore("Birch").verdict
    with pytest.raises(OutOfDate, match=f'"Birch" has been ignored .verdict {ignored}') as refusal:
        store.answer(shown, "same")
    assert refusal.value.question is None
    assert "Ash" in project.entities()


@pytest.mark.sqlite_file
def test_the_terminal_says_what_changed_and_asks_again(store, monkeypatch, capsys):
    def keys():
        store.merge("Cedar", "Birch")
        yield from ("y", "y", "", "")

    typed = keys()
    monkeypatch.setattr(terminal_review, "_prompt", lambda _: next(typed))
    terminal_review.TerminalReview(store, None, 1, False, None).run()
    printed = capsys.readouterr()
    assert '"Birch" has been merged into "Cedar"' in printed.err
    assert 'Is "Ash" the same thing as "Cedar"?' in printed.out
    assert store.show("Cedar").name == "Ash"


@pytest.mark.sqlite_file
@pytest.mark.parametrize("name", ["Rowan Wood", "cedar"], ids=["new", "taken"])
def test_an_entity_that_was_renamed_in_review_is_found_by_that_name(project, store, shown, name):
    id = shown.left.id
    store.answer(shown, "same", name=name)
    assert store.show(name).id == store.lookup(name).id == id
    assert id in [entity.id for entity in store.entities(name[:4]).entities]
    assert "docs/a.md" in [hit.document for hit in store.search(name).passages]
    project.ingest(d="[Rowan Wood] grows.")
    assert (store.show("Rowan Wood").id == id) == (name == "Rowan Wood")


@pytest.mark.sqlite_file
def test_two_answers_that_give_one_name_do_not_merge_their_entities(project, store, shown):
    project.ingest(d="[Damson]")
    store.propose("Cedar", "Damson")
    for question in store.questions(2, floor=1):
        store.answer(question, "same", name="Tree")
    assert store.show("Ash").id != store.show("Cedar").id


@pytest.mark.sqlite_file
def test_a_table_names_a_merged_pair_once(store, shown, tmp_path):
    sides = {"left": "Ash", "right": "Birch", "left_id": shown.left.id, "right_id": shown.right.id}
    file = save(tmp_path / "answers.csv", [{**sides, "answer": "same", "name": "Rowan"}])
    store.merge("Ash", "Birch")
    assert store.import_answers(file).recorded == 1
    assert store.show("Birch").name == "Rowan"
    store.rename("Rowan", "Yew")
    assert store.import_answers(file).recorded == 0


def test_a_card_leads_with_the_row_that_was_scored(tmp_path):
    store = sameas.open(tmp_path / "store.db")
    rows = [{"id": f"r{at}", **row} for at, row in enumerate(firms(8))]
    rows.append({**rows[0], "id": "z9", "phone": "0113 496 0999"})
    store.resolve(rows, source="firms")
    rows[1] = {**rows[-1], "id": "r1", "name": rows[0]["name"].replace("Ltd", "Trading Ltd")}
    first, *_, last = store.resolve(rows, source="firms").rows
    assert first["entity_id"] == last["entity_id"]
    question = next(asked for asked in store.questions(5, floor=1) if not asked.joined)
    led_by = {card.sentences[0].document for card in cards(store, question)}
    assert led_by == {"firms/#z9", "firms/#r1"}
