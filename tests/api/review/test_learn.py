import shutil

import pytest
from typer.testing import CliRunner

import sameas
from sameas.cli import app
from sameas.ledger.entries import Apart, Asked, Correction, Same, Signature
from sameas.matching.learning.answers import Example
from sameas.matching.learning.fitting import cross_validate
from sameas.matching.learning.pairs import Corrector, WeighedPair
from tests.support import Project

FIRMS = [
    "Tarnwick",
    "Harrowfen",
    "Ashbymill",
    "Brockhurst",
    "Cullimore",
    "Dunmarrow",
    "Elderslie",
    "Fennimore",
    "Garrowby",
    "Hollinsend",
    "Ilkestow",
    "Jarrowmere",
    "Kestlerigg",
    "Lowthorpe",
    "Marbleden",
    "Netherby",
    "Oakhanger",
    "Pellingford",
    "Quarrendon",
    "Rushmoor",
]
ANSWERED, LEFT = FIRMS[:16], FIRMS[16:]


def documents(firm):
    """A firm's Depot is the firm, and its Museum is not. No shipped weight knows that."""
    names = {"": firm, "_depot": f"{firm} Depot", "_museum": f"Museum {firm}"}
    return {f"{firm}{part}": f"[{name}|org] is here." for part, name in names.items()}


def questions(store, **options):
    return {frozenset((q.left.name, q.right.name)): q for q in store.questions(500, **options)}


def teach(store, firms):
    asked = questions(store)
    for firm in firms:
        store.answer(asked[frozenset((firm, f"Museum {firm}"))], "apart")
        store.answer(asked[frozenset((firm, f"{firm} Depot"))], "same")


def together(store, firm, other):
    return store.show(firm).id == store.show(other).id


def ingested(project):
    texts = {name: text for firm in FIRMS for name, text in documents(firm).items()}
    project.ingest(**texts)
    return project


@pytest.fixture(scope="module")
def answered(tmp_path_factory):
    project = ingested(Project(tmp_path_factory.mktemp("answered")))
    teach(project.store, ANSWERED)
    project.store.status()
    project.store.close()
    return project


@pytest.fixture
def taught(answered, tmp_path):
    """A copy of the store. It reads the same folder, so a test must put that back as it was."""
    project = Project(tmp_path, shutil.copy(answered.root / "sameas.db", tmp_path))
    project.folder = answered.folder
    return project


def test_it_joins_what_is_like_the_yeses_and_can_be_undone(project):
    store = ingested(project).store
    teach(store, ANSWERED)
    before, ledger = project.export(), project.ledger().read_bytes()
    dry = store.learn(dry_run=True)
    assert (dry.verdict, project.ledger().read_bytes()) == (None, ledger)

    learned = store.learn()
    assert learned.joins == dry.joins
    assert {frozenset((j.survivor.name, j.other.name)) for j in learned.joins} == {
        frozenset((firm, f"{firm} Depot")) for firm in LEFT
    }
    checked = learned.findings[0].validation
    assert checked.loss_after < checked.loss_before
    (step,) = store.explain(LEFT[0], f"{LEFT[0]} Depot").steps
    assert step.rule == "learned"
    assert any('only one has "depot"' in reason.why for reason in step.reasons)
    assert store.verify(extractor=project.extractor).identical
    assert project.rebuild(project.ledger()) == project.export()

    version = store.status().version
    assert "no new answers" in store.learn().advice
    assert store.status().version == version
    store.undo()
    assert project.export() == before


def test_later_runs_score_with_the_correction(taught):
    store, new = taught.store, documents("Swaffield")
    lesson = store.learn().verdict
    ledger = taught.ledger()
    try:
        taught.ingest(**new)
        assert together(store, "Swaffield", "Swaffield Depot")
        assert not together(store, "Swaffield", "Museum Swaffield")
        (step,) = store.explain("Swaffield", "Swaffield Depot").steps
        assert any(reason.feature == "answers" for reason in step.reasons)
        assert taught.rebuild(ledger) == taught.export()
        store.undo(lesson)
        taught.ingest(**(later := documents("Thornaby")))
        new |= later
        assert not together(store, "Thornaby", "Thornaby Depot")
    finally:
        taught.write(**dict.fromkeys(new))


@pytest.mark.parametrize(
    ("reply", "joins"), [("apart", False), ("no", False), ("related", False), ("skip", True)]
)
def test_only_a_skip_leaves_a_pair_to_be_joined(taught, reply, joins):
    store, names = taught.store, (LEFT[0], f"{LEFT[0]} Depot")
    store.answer(questions(store)[frozenset(names)], reply)
    assert store.learn().findings[0].answers == 2 * len(ANSWERED) + (not joins)
    assert together(store, *names) == joins
    assert together(store, LEFT[1], f"{LEFT[1]} Depot")


def test_a_person_outranks_a_lesson(taught):
    store = taught.store
    store.rename(f"{LEFT[0]} Depot", "The Works")
    store.rename(LEFT[1], "The Yard")
    store.learn()
    assert store.show(LEFT[0]).name == "The Works"
    assert store.show(f"{LEFT[1]} Depot").name == "The Yard"
    store.separate(LEFT[2], f"{LEFT[2]} Depot")
    assert not together(store, LEFT[2], f"{LEFT[2]} Depot")
    assert store.verify(extractor=taught.extractor).identical


def test_a_purge_forgets_what_its_documents_taught(taught):
    store = taught.store
    store.learn()
    store.purge(f"{ANSWERED[0]}_depot.md")
    assert together(store, LEFT[0], f"{LEFT[0]} Depot")
    assert f"{ANSWERED[0]} Depot" not in taught.ledger().read_text()
    store.purge([f"{firm}_museum.md" for firm in FIRMS])
    assert not together(store, LEFT[0], f"{LEFT[0]} Depot")
    assert b"museum" not in (taught.root / "sameas.db").read_bytes().lower()
    assert store.verify(extractor=taught.extractor).identical


def test_answers_rank_the_next_questions_and_a_few_teach_nothing_for_good(project):
    store = ingested(project).store
    asked = questions(store)
    for firm in FIRMS[:4]:
        store.answer(asked[frozenset((firm, f"Museum {firm}"))], "same")
        store.answer(asked[frozenset((firm, f"{firm} Depot"))], "no")
    assert all("Museum" in q.left.name + q.right.name for q in store.questions(10))
    assert not any("Depot" in q.left.name + q.right.name for q in store.questions(10))
    assert "too few" in store.learn().advice
    assert len(store.log()) == 8


def test_answers_with_no_pattern_teach_nothing(tmp_path):
    store = sameas.open(tmp_path / "store.db")
    store.resolve(
        [f"{kind} {number}" for number, firm in enumerate(FIRMS) for kind in (firm, "Lot")]
    )
    for number, firm in enumerate(FIRMS):
        (store.merge if number % 2 else store.separate)(f"{firm} {number}", f"Lot {number}")
    learned = store.learn()
    assert (learned.verdict, learned.findings[0].validation.gains) == (None, False)


def test_a_correction_whose_joins_are_often_wrong_is_no_gain():
    def example(number):
        """Every other pair has a very high score, and half of those are a no."""
        is_lure, is_yes = number % 2, number % 4 == 1 or number in (0, 2, 4)
        names = sameas.Name(f"Ash {number}"), sameas.Name(f"Ash {number} {'Elm' * is_lure}Oak")
        signed, pair = Signature("v", "me", ""), WeighedPair.of(*names, 25 if is_lure else 0, ())
        return Example(pair, (Same if is_yes else Apart)(*names, signed, Asked()))

    checked = cross_validate("names", [example(number) for number in range(24)])
    assert checked.loss_after < checked.loss_before
    assert checked.would_join_rightly < 0.75 * checked.would_join
    assert not checked.gains


def test_a_term_that_a_correction_does_not_know_counts_for_nothing():
    model = Corrector(Correction("names", (("a feature that has gone", 5.0),), ()))
    pair = WeighedPair.of(sameas.Name("Ash"), sameas.Name("Elm"), 0, (("a new feature", 1),))
    assert model.chance(pair) == 0.5


def test_a_skip_gives_way_to_a_no_and_to_a_proposal(taught):
    store, (one, other) = taught.store, [frozenset((f, f"{f} Depot")) for f in LEFT[:2]]
    asked = questions(store)
    for names in (one, other):
        store.answer(asked[names], "skip")
    assert store.answer(asked[one], "no").verdict
    assert store.propose(*one).verdict is None
    assert store.propose(*other).verdict
    assert questions(store).keys() & {one, other} == {other}
    store.answer(asked[one], "same")
    assert store.calibrate().answers == 2 * len(ANSWERED) + 1


def test_the_commands(taught):
    def run(*arguments, input=None):
        arguments = (*arguments, "--store", taught.store.name)
        return CliRunner().invoke(app, arguments, input=input, catch_exceptions=False).stdout

    assert f"It would join {len(LEFT)} pairs" in run("learn", "--dry-run")
    assert "More questions are open" in run("questions", "--limit", "1")
    assert "learn --dry-run" in run("review", input="s\nq\n")
    assert f"Joined {len(LEFT)} pairs" in run("learn")
