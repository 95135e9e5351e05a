"""Finding entities by a name that is not quite theirs, and reading documents."""

import pytest

import sameas
from sameas.core.filter import Filter
from tests.support import command

NAMES = "Kafka", "Anna Kowalenko", "Halden Shipping", "Großmann & Söhne", "東京電力", "100% Juice"


@pytest.fixture
def store(project):
    project.store.add({"id": "names", "entities": [{"name": name} for name in NAMES]})
    return project.store


def test_an_unknown_name_gets_suggestions(store):
    for typed, meant in {
        "Kakfa": "Kafka",
        "Cafka": "Kafka",
        "Kowalenko, Anna": "Anna Kowalenko",
        "Ana Kovalenko": "Anna Kowalenko",
        "hald": "Halden Shipping",
        "The Halden Shipping Company": "Halden Shipping",
        "Grosman und Sohne": "Großmann & Söhne",
        "東京": "東京電力",
        "100%": "100% Juice",
    }.items():
        assert [found.name for found in store.entities(typed).entities] == [meant], typed
        for call in (store.show, store.neighbours, store.ignore):
            with pytest.raises(sameas.SameasError, match=f"Did you mean:\n.* {meant} ") as refusal:
                call(typed)
            assert [ref.name for ref in refusal.value.suggestions] == [meant]
    assert store.entities("Zanzibar").total == store.entities("_").total == 0


@pytest.mark.sqlite_file
def test_a_search_says_what_it_left_out_or_suggests_names(project):
    project.ingest(a="# Queues\n\nWe run [Kafka].", b="[Kafka] is slow, and it is old too.")
    assert [ref.name for ref in project.store.search("Kakfa").suggestions] == ["Kafka"]
    assert "like it:\n  Kafka" in command("search", "Kakfa", cwd=project.root).stdout
    printed = command("search", "Kafka queues", "--limit", 1, cwd=project.root).stdout
    assert printed.endswith(
        "Queues\n   We run [Kafka].\n\n1 more passage found. --limit shows more.\n"
    )


def test_a_hidden_alias_suggests_nothing(store):
    store.add({"id": "plan", "entities": [{"name": "Nightjar"}]}, source="board")
    store.merge("Kafka", "Nightjar")
    assert store.entities("Nightjra").entities[0].name == "Kafka"
    public = Filter(source="facts")
    assert store.entities("Nightjra", filter=public).total == 0
    assert store.entities("Kakfa", filter=public).entities[0].aliases == ()
    with pytest.raises(sameas.SameasError) as refusal:
        store.show("Nightjra", filter=public)
    assert refusal.value.suggestions == []


def test_a_document_is_read_in_parts_until_it_is_retracted(project):
    project.ingest(a="[Halden] uses [Kafka]. Later [Halden] left.", b="Nothing.")
    store = project.store
    whole, part = store.document("a.md"), store.document("docs/a.md", start=14, length=8)
    assert [(e.entity.name, [whole.text[a:b] for a, b in e.places]) for e in whole.entities] == [
        ("Halden", ["Halden", "Halden"]),
        ("Kafka", ["Kafka"]),
    ]
    assert (part.text, part.end, part.characters) == ("[Kafka].", 22, len(whole.text))
    assert [each.entity.name for each in part.entities] == ["Kafka"]

    store.retract("docs/a.md")
    assert [each.id for each in store.documents().documents] == ["docs/b.md"]
    with pytest.raises(sameas.SameasError, match="no document"):
        store.document("docs/a.md")


def test_added_text_is_extracted_once_and_never_with_its_secrets(project):
    store, extractor = project.store, project.extractor
    text = "[Halden] uses [Kafka], whose password: hunter2hunter2 is kept in the vault by the door."
    given = [{"id": "a", "text": text}, {"id": "b", "text": "[Redis]", "entities": [{"name": "R"}]}]
    assert store.add(given, extract=extractor).edges.added == 1
    [call] = extractor.calls()
    assert "hunter2" not in call
    assert store.lookup("Redis") is None

    assert store.add(given, extract=extractor).unchanged == 2
    assert not store.verify().differences
    store.purge("facts/a")
    assert store.add({"id": "again", "text": text}, extract=extractor).purged == 1
    assert extractor.calls() == []
