"""A change is decided from its neighbourhood, as it would be from the whole store."""

import random
from contextlib import suppress
from itertools import product

import pytest
from msgspec.structs import replace

from sameas import Name, SameasError
from sameas.core.evidence import Hyperlink, Span
from sameas.core.settings import Policy, Settings
from sameas.ledger.entries import Endings, Join, Rule
from sameas.ledger.state import Ledger
from sameas.matching import usage
from sameas.matching.decide import decide
from sameas.matching.index import Index
from sameas.pipeline import neighbourhood
from sameas.pipeline.apply import commit
from sameas.pipeline.corpus import typed_corpus
from sameas.pipeline.neighbourhood import stored_index
from sameas.pipeline.update import stage
from sameas.sources.protocol import Edition
from sameas.store import tables
from sameas.store.documents import StoredSource
from sameas.store.ledger import load_entries
from tests.matching.names.resolving import document
from tests.matching.names.test_endings import INFLECTED
from tests.pipeline.test_graph_update import counting_steps
from tests.support import Project

SOURCE = StoredSource("notes", "facts", "")
RECORDS = ["ADR 1: Use cron", "ADR 1: Keep logs", "ADR 2: Drop FTP"]
ORGS = ["Harrowfen Mills", "Tellmark Shipping", "Office of Tides", "Orlund Steel"]


def any_name(rng):
    org, person = rng.choice(ORGS), f"{rng.choice(['Ida', 'Ivo'])} {rng.choice(['Roe', 'Okoro'])}"
    initials = "".join(word[0] for word in org.split()).upper()
    orgs = org, org.upper(), f"{org} Ltd", f"The {org}", org[:-1], org.split()[0], initials
    people = person, person.split()[1], f"Dr {person}", person.replace(" ", " B. "), person.lower()
    cited = *RECORDS, "ADR 1", "ADR-1", "ADR 2", "decision record 2"
    spellings, type = rng.choice(
        [(orgs, "organisation"), (people, "person")] * 2 + [(cited, "work")]
    )
    return rng.choice(spellings), rng.choice([type] * 6 + ["product", ""])


def any_document(rng):
    own = [(rng.choice(RECORDS), "work")] if rng.random() < 0.2 else []
    found = document(own + [any_name(rng) for _ in range(rng.randint(1, 5))])
    links = tuple(
        Hyperlink(Span(m.start, m.end), f"https://example.com/{rng.choice(ORGS)}")
        for m in found.mentions
        if rng.random() < 0.3
    )
    content = replace(found.content, hyperlinks=links)
    return replace(
        found, content=content, guessed_types=True, guesser="joint:1", own_names=(0,) * len(own)
    )


def put(store, corpus, *, whole=False):
    with store.writing() as tx:
        documents = {f"notes/{id}": e for id, e in corpus.items()}
        commit(tx, stage(tx, Edition(SOURCE, documents, None if whole else ()), Settings()))


@pytest.fixture
def decided(monkeypatch):
    """Holds each decision on a neighbourhood to the whole store's, and lists its new pins."""
    pins, decide_change = [], neighbourhood.decide_change

    def checked(tx, documents, entries):
        if decision := decide_change(tx, documents, entries):
            whole = decide(typed_corpus(tx), Ledger(load_entries(tx)), Policy.PINNED)
            assert set(decision.new) == set(whole.new)
            pins.extend(decision.new)
        return decision

    monkeypatch.setattr(neighbourhood, "decide_change", checked)
    return pins


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
def test_a_neighbourhood_gives_the_pins_of_the_whole_store(project, decided, seed):
    rng, store, corpus = random.Random(seed), project.store, {}
    for _ in range(50):
        id, one, other = f"{rng.choice('ab')}/{rng.randrange(9)}", *(any_name(rng) for _ in "ab")
        if not corpus or rng.random() < 0.65:
            corpus[id] = any_document(rng)
            corpus.pop(rng.choice([*corpus, *[""] * 40]), None)
            put(store, corpus, whole=True)
            continue
        verdicts = [
            lambda a, b: store.merge(Name(*a), Name(*b)),
            lambda a, b: store.separate(Name(*a), Name(*b)),
            lambda a, _: store.split(a[0], documents=[f"notes/{rng.choice([*corpus])}"]),
            lambda a, _: store.ignore(Name(*a)),
            lambda a, b: store.retype(Name(*a), b[1]),
            lambda *_: store.undo(),
        ]
        with suppress(SameasError):
            rng.choice(verdicts)(one, other)
    assert {Rule.KEY, Rule.TYPE, Rule.SCORE} <= {p.rule for p in decided if isinstance(p, Join)}


@pytest.mark.sqlite_file
@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2))])
def test_names_join_rows_from_a_neighbourhood_as_from_the_whole_store(project, decided, seed):
    rng, store, corpus = random.Random(seed), project.store, {}
    for step in range(16):
        if step % 6 == 0:
            column, names = f"vat {'abc'[step // 6]}", [any_name(rng) for _ in range(6)]
            rows = [
                {"name": name, "type": rng.choice([type, ""]), column: f"GB{rng.randrange(10**9)}"}
                for name, type in names
            ]
            store.resolve(rows, source=column[-1])
        else:
            corpus[str(step)] = any_document(rng)
            put(store, corpus, whole=True)
            store.questions(floor=1)
    assert Rule.ACROSS in {pin.rule for pin in decided if isinstance(pin, Join)}
    assert store.verify().identical


def test_the_stored_index_scores_as_one_in_memory_where_terms_and_uses_are_many(project):
    given = ["".join(letters).title() + "a" for letters in product("bdkmr", "aeiou", "lnst", "ov")]
    names = [(f"{first} Okoro", "person") for first in given]
    corpus = {str(at): document([name, ("Okoro", "person")]) for at, name in enumerate(names)}
    corpus |= {
        f"lone{at}": document([("Okoro", "person"), names[at]]) for at in range(usage.SAMPLE)
    }
    for start in range(0, len(corpus), 45):
        put(project.store, dict([*corpus.items()][start : start + 45]))
    put(
        project.store,
        {"alone": document([("Okoro", "person")]), "b": document([("B. Okoro", "person")])},
    )
    asked = [Name(*name) for name in (*names[::40], ("Okoro", "person"), ("B. Okoro", "person"))]
    with project.store.reading() as tx:
        whole = Index.of(typed_corpus(tx), Ledger(load_entries(tx)).pins).matcher()
        stored = stored_index(tx).matcher()
        assert sorted(stored.matches(asked)) == sorted(whole.matches(asked)) != []
        pairs = list(product(asked[:2], asked[-2:]))
        assert stored.reasons(pairs) == whole.reasons(pairs)


def test_endings_are_frozen_in_the_ledger_and_stem_a_later_name(project, decided):
    put(project.store, {str(at): document([name]) for at, name in enumerate(INFLECTED)})
    for spelling in ("Brezova", "Brezovou"):
        put(project.store, {spelling: document([(spelling, "location")])})
    with project.store.reading() as tx:
        assert sum(isinstance(line, Endings) for line in load_entries(tx)) == 1
    assert [pin.name.spelling for pin in decided] == ["Brezova", "Brezovou"]
    assert project.entities()["Brezova"] == {"Brezova", "Brezovou"}
    assert project.store.verify().identical


def ledger_of_the_release(project, corpus, file):
    """The ledger that the corpus gives, but with no line of endings."""
    put(project.store, corpus)
    project.store.export_ledger(file)
    lines = file.read_text().splitlines(keepends=True)
    file.write_text("".join(line for line in lines if '"kind":"endings"' not in line))
    return file


@pytest.mark.parametrize("at_once", [False, True])
def test_a_ledger_without_endings_learns_them_from_its_documents(tmp_path, at_once):
    corpus = {str(at): document([name]) for at, name in enumerate(INFLECTED)}
    file = ledger_of_the_release(Project(tmp_path / "old"), corpus, tmp_path / "ledger.jsonl")
    store, new = Project(tmp_path / "new").store, {"new": document([("Brezova", "location")])}
    store.import_ledger(file)
    for documents in [corpus | new] if at_once else [corpus, new]:
        put(store, documents)
    assert store.lookup("Brezovou", "location").name == "Brezova"


def test_a_line_of_endings_does_not_part_two_ledgers_with_the_same_pins(tmp_path):
    corpus = {str(n): document([(f"Site{n}", "")]) for n in range(20)}
    theirs, ours = Project(tmp_path / "theirs"), Project(tmp_path / "ours")
    for project in theirs, ours:
        put(project.store, corpus)
    more = {"new": document([("Orlund", "")])}
    done = ours.store.import_ledger(ledger_of_the_release(theirs, more, tmp_path / "ledger.jsonl"))
    assert (done.pins, done.pins_left_out) == (1, 0)


@pytest.mark.parametrize("table", [tables.indexed_names, tables.uses], ids=str)
def test_verify_finds_a_damaged_index(project, table):
    put(project.store, {"a": document([("Ida Roe", "person")])})
    with project.store.writing() as tx:
        tx.execute(table.delete())
    assert [found.file for found in project.store.verify().differences] == [f"{table} table"]


def test_a_store_that_holds_only_an_imported_ledger_verifies(project, tmp_path):
    put(project.store, {"a": document([("Ida Roe", "person")])})
    project.store.export_ledger(file := tmp_path / "ledger.jsonl")
    store = Project(tmp_path / "new").store
    store.import_ledger(file)
    assert store.verify().identical


def test_a_new_name_beside_a_hub_costs_the_same_whatever_its_size(tmp_path):
    def cost(size):
        store, hub = Project(tmp_path / str(size)).store, [("Ida Roe", "person"), ("Roe", "person")]
        put(store, {str(n): document([*hub, (f"Site{n}", "")]) for n in range(size)})
        with counting_steps() as steps:
            assert store.lookup("Dr Ida Roe", "person").name == "Ida Roe"
            put(store, {"new": document([("Ida B. Roe", "person"), ("Roe", "person")])})
        return len(steps)

    assert cost(700) <= 1.2 * cost(70)
