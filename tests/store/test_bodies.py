"""What a row leaves out of what it holds comes back."""

import pytest
from msgspec.structs import astuple, replace

from sameas.core.digests import digest_of
from sameas.core.evidence import Evidence, Mention, Name
from sameas.graph.model import CountedEntity, Entity, Member, Mentions
from sameas.ledger.entries import Founding, Join, Reason, Rule
from sameas.store.bodies import (
    counted_entity_of,
    entity_body,
    entity_of,
    entry_body,
    entry_of,
    evidence_of,
    lone_name_body,
    member_body,
    member_of,
    mentions_body,
    mentions_in_row,
)
from sameas.store.usual_reasons import USUAL_REASONS

ASH = Name("Ash", "org")
LOCAL = Name("Ash", "org", "notes/a.md", "acme")
FOUNDER = Member(ASH, "e1", 1, Founding(ASH, "e1", "org"))
WHY = (
    Reason("other", "smaller effects", -0.5),
    Reason("city", "both in Rye"),
    Reason(*USUAL_REASONS[0], 0.0),
)
SCORED = Join(ASH, LOCAL, Rule.SCORE, WHY, 0.9)
ALONE = CountedEntity("e1", "Ash", "org", (), (), 1, 1, (), ASH, (("Ash", False, 1),))


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"pin": None},
        {"pin": SCORED},
        {"pin": SCORED, "name": LOCAL},
        {"entity_id": "e2"},
        {"pin": Founding(ASH, "e1", "person")},
        {"pin": Founding(ASH, "e1", "org", "joint:1")},
        {"name": LOCAL, "pin": Founding(LOCAL, "e1", "org")},
        {"name": LOCAL, "pin": Join(LOCAL, ASH, Rule.LOCAL), "covered": Founding(LOCAL, "e3")},
        {"mentions": 0, "retired_id": "e4", "ignored": True, "judged": True},
    ],
    ids=lambda changes: "-".join(changes),
)
def test_a_member_comes_back(changes):
    member = replace(FOUNDER, **changes)
    assert member_of(member.entity_id, member_body(member)) == member


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"name": "Ash Ltd"},
        {"type": "person"},
        {"first_name": LOCAL},
        {"spellings": ()},
        {"mentions": 3, "documents": 2, "spellings": (("Ash", False, 2), ("Ash", True, 1))},
        {"aliases": ("ASH",), "local_names": ("A",), "merged_ids": ("e2",)},
    ],
    ids=lambda changes: "-".join(changes),
)
def test_an_entity_comes_back(changes):
    entity = replace(ALONE, **changes)
    assert counted_entity_of(entity.id, entity_body(entity)) == entity
    assert entity_of(entity.id, entity_body(entity)) == Entity(*astuple(entity)[:-1])


@pytest.mark.parametrize("name", [ASH, LOCAL, ASH.within("notes/a.md"), ASH.within("notes/b.md")])
@pytest.mark.parametrize("offsets", [(), ((None, None),), ((0, 3), (None, None))])
def test_mentions_come_back(name, offsets):
    mentions = Mentions("notes/a.md", name, "e1", offsets)
    assert mentions_in_row("notes/a.md", "e1", mentions_body(mentions)) == mentions


@pytest.mark.parametrize(
    "line",
    [
        Founding(ASH, "e1", "org"),
        Founding(LOCAL, "e1", "org"),
        Founding(ASH, "e1", "person"),
        Founding(ASH, "e1", "org", "joint:1"),
        Join(LOCAL, ASH, Rule.LOCAL),
        SCORED,
    ],
)
def test_a_line_of_the_ledger_comes_back(line):
    assert entry_of(entry_body(line)) == line


def test_a_name_that_is_its_own_entity_is_spelled_once_in_each_row():
    assert member_body(FOUNDER) == entity_body(ALONE) == b'["Ash","org"]'


def test_a_lone_name_comes_back_as_evidence():
    body = lone_name_body(Name("Ash", "org", tenant="acme"))
    assert evidence_of(body) == Evidence(mentions=(Mention("Ash", "org"),), tenant="acme")


def test_the_numbers_of_reasons_keep_their_meaning():
    assert digest_of(USUAL_REASONS[:231]) == "9899ae5646ee59d89516d5613f11601f"
