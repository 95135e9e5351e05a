"""Kinds of fault that resolvers make, each run alone."""

import json

import pytest

from sameas.matching.keys import key
from tests.matching.names.resolving import document, entities, listed, matcher_of

PERSON, FIRM, PLACE, TERM = "person", "organisation", "location", "concept"


def holds(expect, names, text=None):
    corpus = {"text": document(names, text)} if text else listed(names)
    count = len(set(entities(corpus)))
    matcher, known = matcher_of(corpus)
    doubted = any(known[0] in match[:2] for match in matcher.matches(known))
    # One name under two types is asked about without being scored.
    asked = doubted or len({key(spelling) for spelling, _ in names}) == 1
    return {
        "same": count == 1,
        "apart": count == len(names),
        "ask": count == len(names) and asked,
        "same or ask": count == 1 or asked,
    }[expect]


CASES = {
    "digits differ": ("apart", FIRM, "Norrland Fund 2019", "Norrland Fund 2020"),
    "numeral differs": ("apart", FIRM, "Tessel Partners IV", "Tessel Partners VI"),
    "letter differs": ("apart", TERM, "vitamin D deficiency", "vitamin K deficiency"),
    "letter added": ("apart", TERM, "Ostrel vitamin", "Ostrel vitamin D"),
    "model code differs": ("apart", "product", "Korvat TM-6", "Korvat TMA-6"),
    "one word differs": ("apart", TERM, "coastal data upload rules", "coastal data download rules"),
    "one word swapped": ("apart", FIRM, "Manchester City", "Manchester United"),
    "last word added": ("apart", FIRM, "Apple", "Apple Music"),
    "first word added": ("apart", PLACE, "Guinea", "New Guinea"),
    "words reversed": ("apart", TERM, "data model", "model data"),
    "lookalike": ("apart", PLACE, "Slovakia", "Slovenia"),
    "qualifier differs": ("apart", PERSON, "Ida Roe (painter)", "Ida Roe (senator)"),
    "generations differ": ("apart", PERSON, "Otis Varga II", "Otis Varga III"),
    "one generation": ("ask", PERSON, "Otis Vargason", "Otis Vargason Jr."),
    "generation punctuated": ("same", PERSON, "Otis Varga, Sr.", "Otis Varga Sr"),
    "non-Latin": ("apart", PLACE, "Цех 4", "Док 4"),
    "marks that matter": ("apart", PERSON, "सरल मेहता", "सरला मेहता"),
    "symbols that matter": ("apart", "product", "Halden Stream", "Halden Stream+"),
    "only the legal form": ("apart", FIRM, "ООО «Кедровик»", "ООО «Янтарник»"),
    "legal form spelled out": ("same", FIRM, "Dunmarrow Corp.", "Dunmarrow Corporation"),
    "legal form left out": ("same", FIRM, "Dunmarrow Tiles", "Dunmarrow Tiles GmbH"),
    "legal form in Chinese": ("same", FIRM, "岳桐电子有限公司", "岳桐电子"),
    "legal forms differ": ("apart", FIRM, "Dunmarrow AG", "Dunmarrow Ltd"),
    "case and accents": ("same", FIRM, "Crédit Lozère", "CREDIT LOZERE"),
    "spacing": ("same", TERM, "load_shedding", "load shedding"),
    "character variants": ("same", "product", "ソラノＺ９", "ソラノZ9"),
    "place in brackets": ("same", FIRM, "Harbour Senate (Tarn)", "Harbour Senate of Tarn"),
    "surname added": ("ask", PERSON, "Mei Lan", "Mei Lan Ho"),
    "plural": ("same", TERM, "access policy", "access policies"),
    "regional spelling": ("same", TERM, "colour normalisation", "color normalization"),
    "numeral spelled out": ("same", "event", "Harbour Games IV", "Harbour Games 4"),
    "plural surname": ("apart", PERSON, "Petra Field", "Petra Fields"),
    "feminine name": ("apart", PERSON, "Daniel Rothko", "Daniela Rothko"),
    "acronym": ("same or ask", FIRM, "HRWA", "Highland Rivers and Wetlands Agency"),
    "title": ("same", PERSON, "Prof. Selma Okoro", "Selma Okoro"),
    "surname first": ("same", PERSON, "Okoro, Selma", "Selma Okoro"),
    "initial": ("same or ask", PERSON, "S. Okoro", "Selma Okoro"),
    "nickname": ("same or ask", PERSON, "Bob Tarrant", "Robert Tarrant"),
    "typing slip": ("same or ask", FIRM, "Wexmoor Insurance", "Wexmoor Insurnace"),
    "transliteration": ("same or ask", PERSON, "Irina Belova", "Ирина Белова"),
    "chain of people": ("ask", PERSON, "M. Dravec", "Milan Dravec", "Marta Dravec"),
    "chain of firms": ("ask", FIRM, "Orlund", "Orlund Foods", "Orlund Steel"),
}  # fmt: skip


@pytest.mark.parametrize("in_prose", [False, True], ids=["list", "prose"])
@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_kind_of_fault(case, in_prose):
    expect, type, *spellings = case
    text = " and ".join(spellings) if in_prose else None
    assert holds(expect, [(spelling, type) for spelling in spellings], text)


@pytest.mark.parametrize("kind", [kind for kind, case in CASES.items() if case[0] == "apart"])
def test_untyped_names_stay_apart_too(kind):
    assert holds("apart", [(spelling, "") for spelling in CASES[kind][2:]])


def test_types_block():
    assert holds("apart", [("Adelaide Ltd", FIRM), ("Adelaide", PERSON)])


def test_the_shared_cases(shared):
    cases = map(json.loads, (shared / "cases" / "names.jsonl").read_text("utf-8").splitlines())
    failed = [
        case
        for case in cases
        if not holds(
            case["expect"], [(n["name"], n["type"]) for n in case["names"]], case.get("text")
        )
    ]
    assert failed == []


@pytest.mark.parametrize(("explained", "joins"), [(1, False), (3, True)])
@pytest.mark.parametrize(("full", "short", "type"), [
    ("Selma Okoro", "Okoro", PERSON),
    ("Harbour Pilots", "HP", FIRM),
])  # fmt: skip
def test_one_document_does_not_make_a_short_form_an_alias(full, short, type, explained, joins):
    corpus = {f"a{at}": document([(full, type), (short, type)]) for at in range(explained)}
    found = entities(corpus | {"b": document([(short, type)])})
    assert found[0] == found[1]
    assert (found[-1] == found[0]) is joins


def test_a_surname_does_not_tie_a_family_together():
    family = [("Milan Dravec", PERSON), ("Olga Dravec", PERSON), ("Dravec", PERSON)]
    assert len(set(entities({"a": document(family)}))) == 3
