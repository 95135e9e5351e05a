"""A filter chooses documents, and nothing of the others comes out."""

import json
import random

import pytest

import sameas
from sameas import Filter, SameasError
from tests.support import Marked, command

MAIL = """From: "Roe, Ida" <ida@example.com>
To: Pike, Tom <tom@example.com>; ops@example.com
Subject: Outage
Cc: "tom@example.com" <eve@example.net>
Message-ID: <a1@example.com>
Date: Tue, 5 Mar 2024 10:00:00 +0000

[Acme] is down.
"""
FILES = {
    "adr/one.md": "---\ntags: [db, Cache]\nteam: core\ndate: 3 May 2021\n---\n[Acme] stores.",
    "adr/old/two.md": "---\nfor: Acme, Inc.\ntags:\n - dbx\n - Sales, EMEA\nteam: web\n---\n"
    + "[Acme] serves. "
    + "It is long. " * 150,
    "2023-07-01-three.md": "---\nsite: Zu\u0308rich\nauthors:\n - {name: Bo Lin, team: web}\n"
    " - name: Cy Ng\n---\n[Acme] sails.",
    "four.eml": MAIL,
}


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    root = tmp_path_factory.mktemp("shelf")
    for name, text in FILES.items():
        (root / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "docs" / name).write_text(text)
    store = sameas.open(root / "sameas.db")
    store.ingest(root / "docs", extractor=Marked(), workers=0)
    fields = {"team": "core", "tags": ["Sales", 'CN="a",OU=b'], "level": 3, "draft": False}
    fields |= {"for": "Acme", "by": ["Big Corp", "Pike, Tom <tom@example.com>"]}
    five = {"id": "five", "text": "Acme pays.", "metadata": fields | {"owner": None}}
    store.add(five | {"entities": [{"name": "Acme"}]}, source="crm")
    return root


def short(ids):
    return {n for n in ("one", "two", "three", "four", "five") if any(n in id for id in ids)}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"where": {"team": "core"}}, "one five"),
        ({"where": {"Team": ["CORE", "web"]}}, "one two five"),
        ({"where": {"team": "core", "tags": "cache"}}, "one"),
        ({"where": {"tags": "db"}}, "one"),
        ({"where": {"tags": "Sales, EMEA"}}, "two"),
        ({"where": {"tags": "Sales"}}, "five"),
        ({"where": {"tags": 'cn="a",ou=b', "level": "3", "draft": "false"}}, "five"),
        ({"where": {"level": [2, 3], "draft": False}}, "five"),
        ({"where": {"for": "Acme"}}, "five"),
        ({"where": {"for": "Acme, Inc."}}, "two"),
        ({"where": {"by": "Pike, Tom"}}, "five"),
        ({"where": {"from": "ida@example.com", "message-id": "a1@example.com"}}, "four"),
        ({"where": {"from": "Roe, Ida", "to": "ops@example.com", "subject": "outage"}}, "four"),
        ({"where": {"authors.name": "Cy Ng", "site": "Z\u00fcrich"}}, "three"),
        ({"source": "crm"}, "five"),
        ({"source": ["crm", "docs"], "path": "*.eml"}, "four"),
        ({"path": "adr/*.md"}, "one"),
        ({"path": "./adr"}, "one two"),
        ({"path": "docs/adr/**"}, "one two"),
        ({"path": ["!old/", "*.md"]}, "one three"),
        ({"path": "!adr/"}, "three four five"),
        ({"since": "2023"}, "three four"),
        ({"since": "0001-01-01", "until": "9999-12-31"}, "one three four"),
        ({"until": "July 2023"}, "one three"),
        ({"since": "2024-03-05", "until": "2024-03-05"}, "four"),
    ],
    ids=str,
)
def test_which_documents_pass(shelf, options, expected):
    store, only = sameas.open(shelf / "sameas.db"), Filter(**options)
    assert short(store.show("Acme", filter=only).documents) == set(expected.split())
    hits = store.search("Acme", filter=only).passages
    assert short([hit.document for hit in hits]) == set(expected.split())


@pytest.mark.parametrize(
    "options",
    [
        {"source": []},
        {"path": []},
        {"where": {"team": []}},
        {"where": {"absent": "core"}},
        {"where": {"for": "Inc."}},
        {"where": {"tags": "db, cache"}},
        {"where": {"by": ["Pike", "Big"]}},
        {"where": {"from": "Roe"}},
        {"where": {"to": ["Pike", "Tom"]}},
        {"where": {"authors.team": "Bo Lin"}},
        {"where": {"cc": "tom@example.com"}},
    ],
    ids=str,
)
def test_an_empty_choice_or_a_part_of_a_value_lets_nothing_pass(shelf, options):
    store = sameas.open(shelf / "sameas.db")
    assert store.lookup("Acme", filter=Filter(**options)) is None
    assert store.search("Acme", filter=Filter(**options)).passages == []


@pytest.mark.parametrize(
    ("filter", "message"),
    [
        (Filter(since="soon"), "Cannot tell the date"),
        (Filter(until="03/04/2024"), "Cannot tell the date"),
        (Filter(since="2024", until="2023-12"), "before it begins"),
        (Filter(path=""), "no pattern"),
        (Filter(where="team=core"), "no filter"),
        ({"team": "core"}, "no filter"),
    ],
    ids=str,
)
def test_a_bad_filter_is_refused(shelf, filter, message):
    with pytest.raises(SameasError, match=message):
        sameas.open(shelf / "sameas.db").show("Acme", filter=filter)


def test_the_commands_take_filters(shelf):
    options = "--where", "team=web", "--where", "team=core", "--source", "docs", "--until", "2022"
    shown = json.loads(command("show", "Acme", *options, "--json", cwd=shelf).stdout)
    assert shown["documents"] == ["docs/adr/one.md"]
    assert "KEY=VALUE" in command("neighbours", "Acme", "--where", "team", cwd=shelf).stderr


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (Filter({"taem": "web"}), Filter({"team": "web"})),
        (Filter({"tag": "db"}, "dcos"), Filter({"tags": "db"}, "docs")),
        (Filter({"Team": "web"}), None),
        (Filter({"team": "wbe"}), None),
        (Filter({"team": "web"}, "crm"), None),
        (Filter(source="wiki"), None),
        # Only a document that the other conditions hide has this key, or is in this source.
        (Filter({"team": "web", "levle": "3"}), None),
        (Filter({"team": "web"}, "crn"), None),
    ],
    ids=str,
)
def test_a_misspelt_key_or_source_gets_a_suggestion(shelf, given, meant):
    assert sameas.open(shelf / "sameas.db").suggest_filter(given) == meant


@pytest.mark.parametrize("name", ["search", "show"])
def test_the_commands_give_the_suggestion(shelf, name):
    done = command(name, "Acme", "--where", "taem=web", "--source", "dcos", "--json", cwd=shelf)
    assert "Did you mean --source docs --where team=web?" in done.stderr


OPEN = Filter(where={"audience": "all"})


def stated(id, audience, date, text, *relations, names=(), type=None):
    return {
        "id": id,
        "title": text.partition(" ")[0],
        "text": text,
        "metadata": {"audience": audience, "date": date},
        "entities": [{"name": name, "type": type} for name in names],
        "relations": [dict(zip(("source", "type", "target"), r, strict=True)) for r in relations],
    }


PUBLIC = [
    stated("p1", "all", "2021-01-05", "Kite is part of Lark.", ("Kite", "PART_OF", "Lark")),
    stated("p2", "all", "2022-06-01", "Kite stays part of Lark.", ("Kite", "PART_OF", "Lark")),
    stated("p3", "all", "2022", "Lark is part of Wren.", ("Lark", "PART_OF", "Wren")),
    stated("p4", "all", "2022", "Swift and Dove winter apart.", names=["Swift", "Dove"]),
]
SECRET = [
    stated("s1", "board", "1999", "Zanzibar is part of Lark.", ("Zanzibar", "PART_OF", "Lark")),
    stated("s2", "board", "2030", "Wren is part of Swift.", ("Wren", "PART_OF", "Swift")),
    stated("s3", "board", "2030", "Dove and Kite winter at Zebu.", names=["Dove", "Kite", "Zebu"]),
]


def answers(store, filter):
    def answer(operation, *arguments, **options):
        try:
            return operation(*arguments, **options, filter=filter)
        except SameasError as error:
            return str(error)

    for name in "Kite", "Lark", "Wren", "Swift", "Dove", "Zanzibar", "Zanz", "Zebu", "Zeb", "Kit":
        yield answer(store.lookup, name)
        yield answer(store.show, name)
        yield answer(store.search, name).passages
        yield answer(store.search, name).suggestions
        yield answer(store.search, f"Where does {name} winter, and what is it part of?").passages
        for shared in False, True:
            yield answer(store.neighbours, name, depth=3, shared_sentences=shared)
            yield answer(store.path, "Dove", name, shared_sentences=shared)


def test_nothing_of_a_hidden_document_comes_out(project):
    store = project.store
    store.add(SECRET)
    store.add(PUBLIC)
    store.merge("Zanzibar", "Kite")
    store.rename("Kite", "Zanzibar")
    assert (store.show("Kite").name, store.path("Kite", "Swift").connected) == ("Zanzibar", True)
    assert store.show("Kite", filter=OPEN).name == "Kite"
    beside_secrets = list(answers(store, OPEN))
    assert store.search("Zanzibar", filter=OPEN).total == 0
    assert "zanzibar" not in repr([a for a in beside_secrets if not isinstance(a, str)]).lower()

    for id in "s1", "s2", "s3":
        store.retract(f"facts/{id}")
    assert list(answers(store, OPEN)) == beside_secrets


@pytest.mark.parametrize("seed", range(3))
def test_edges_are_inferred_from_the_visible_documents_alone(project, monkeypatch, seed):
    monkeypatch.setattr("sameas.graph.completion.MOST_CHAINS", 3)
    store, chance = project.store, random.Random(seed)
    names = ["Kite", "Lark", "Wren", "Swift", "Dove", "Heron", "Owl", "Crow"]
    types = "PART_OF", "PART_OF", "PART_OF", "MARRIED_TO", "CHILD_OF", "PARENT_OF"
    pairs = (chance.sample(names, 2) for _ in range(28))
    edges = [(one, chance.choice(types), other) for one, other in pairs]
    store.add(stated("names", "all", "2020", "Birds.", names=names))
    store.add(stated(f"p{n}", "all", "2020", "So.", e) for n, e in enumerate(edges[:16]))
    rejected = next(r for name in names for r in store.show(name).relations if r.premises[1:])
    store.reject(rejected.source.id, rejected.type, rejected.target.id)
    alone = [store.show(name).relations for name in names]
    store.add(stated("secret", "board", "2020", "So.", *edges[16:]))
    assert [store.show(name).relations for name in names] != alone
    assert [store.show(name, filter=OPEN).relations for name in names] == alone


def test_a_merged_name_stays_hidden_when_its_document_has_gone(project):
    store = project.store
    store.add(PUBLIC + SECRET)
    store.merge("Kite", "Zanzibar")
    store.retract("facts/s1")
    assert store.show("Kite").aliases == ("Zanzibar",)
    assert store.show("Kite", filter=OPEN).aliases == ()
    assert store.search("Zanzibar", filter=OPEN).total == 0


def test_a_name_that_a_person_gave_is_shown(project):
    project.store.add(PUBLIC + SECRET)
    project.store.rename("Kite", "Red Kite")
    assert project.store.show("red kite", filter=OPEN).name == "Red Kite"


def test_an_edge_says_when_it_was_first_and_last_stated(project):
    def edges(**options):
        relations = project.store.show("Kite", filter=Filter(**options)).relations
        return [(r.target.name, r.first_stated, r.last_stated) for r in relations]

    project.store.add(PUBLIC)
    assert edges() == [("Lark", "2021-01-05", "2022-06-01"), ("Wren", None, None)]
    assert edges(until="2021") == [("Lark", "2021-01-05", "2021-01-05")]
    project.store.add(PUBLIC[1] | {"metadata": {"date": "2025-01-01"}})
    assert edges()[0] == ("Lark", "2021-01-05", "2025-01-01")
