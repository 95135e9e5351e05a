import pytest
from typer.testing import CliRunner

from sameas import SameasError
from sameas.cli import app

FIRMS = ["Tarn Quay", "Harrow Fen", "Ashby Mill"]


@pytest.fixture
def store(project):
    texts = {f"a{at}": f"[{firm}|org] trades." for at, firm in enumerate(FIRMS)}
    texts |= {f"b{at}": f"[{firm} Depot|org] opened." for at, firm in enumerate(FIRMS)}
    project.ingest(c="[Anna Kowalenko|person] [Adam Kowalenko|person]", **texts)
    project.ingest(d="[A. Kowalenko|person]")
    return project.store


def depots(store):
    first = next(q for q in store.questions(50, floor=1) if q.left.name in FIRMS)
    return store.batch(first, floor=1)


def test_questions_that_differ_in_the_same_way_are_one_batch(store):
    found = depots(store)
    assert found.difference == 'only one has "depot"'
    assert {min(q.left.name, q.right.name) for q in found.questions} == set(FIRMS)


def test_a_batch_is_one_verdict(project, store):
    before, questions = project.entities(), depots(store).questions
    recorded = store.answer_batch(zip(questions, ["same", "apart", "same"], strict=True))
    assert len(project.entities()) == len(before) - 2
    assert [act.id for act in store.log()] == [recorded.verdict]
    store.undo()
    assert project.entities() == before


def test_a_batch_with_a_refused_reply_records_nothing(store):
    questions = depots(store).questions
    store.answer(questions[-1], "apart")
    with pytest.raises(SameasError, match="contradicts"):
        store.answer_batch((question, "same") for question in questions)
    assert len(store.log()) == 1


def test_the_terminal_takes_the_numbers_of_those_that_are_the_same(project, store):
    questions = depots(store).questions
    store.propose(questions[0].left.id, questions[0].right.id)
    arguments = "review", "--floor", "1", "--store", store.name
    shown = CliRunner().invoke(app, arguments, input="b\n9\n1 3\nq\n").stdout
    assert 'with 2 more like it (only one has "depot")' in shown
    joined = [len(names) for name, names in project.entities().items() if "Depot" in str(names)]
    assert sorted(joined) == [1, 2, 2]
