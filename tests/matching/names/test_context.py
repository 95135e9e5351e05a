"""What the rest of the corpus says of a name: definitions, neighbours and relations."""

import pytest
from msgspec.structs import replace

from sameas.core.evidence import Name, Relation, Span
from sameas.matching.neighbours import mark_of, marks_in, neighbours_in
from sameas.text.chunking import split_sentences
from tests.matching.names.resolving import document, entities, matcher_of

SOFTWARE = "technology"


def prose(text, *spellings, type=SOFTWARE):
    found = document([(spelling, type) for spelling in spellings], text)
    return replace(found, sentences=split_sentences(text))


def users_of(name, count):
    return {f"use{at}": prose(f"Site {at} runs on {name}.", name) for at in range(count)}


@pytest.mark.parametrize(("full", "short"), [
    pytest.param("Tarn Compute Cloud", "TCC", id="initials"),
    pytest.param("Amazon Wharf Sheds", "AWS", id="a-known-variant-of-one-word"),
])  # fmt: skip
def test_one_definition_of_an_acronym_holds_in_every_document(full, short):
    defining = prose(f"We chose {full}. It is {short} from here on.", full, short)
    assert len(set(entities({"a": defining} | users_of(short, 30)))) == 1


def test_an_acronym_with_two_definitions_takes_neither():
    fulls = "Tarn Compute Cloud", "Tidal Chart Cache"
    corpus = {full: prose(f"{full} (TCC) is up.", full, "TCC") for full in fulls}
    assert len(set(entities(corpus | users_of("TCC", 3)))) == 3


def test_a_few_documents_do_not_rename_what_many_call_by_its_own_name():
    names = "Orlund Holdings", "Orlund"
    short = prose("Orlund Holdings rose. Its shares lead Orlund.", *names, type="organisation")
    alone = prose("Orlund rose.", "Orlund", type="organisation")

    def joined(others):
        found = entities({"a": short, "b": short} | {f"c{at}": alone for at in range(others)})
        return found[0] == found[-1]

    assert joined(1)
    assert not joined(40)


def test_neighbours_share_a_sentence_or_a_relation():
    found = prose(
        "Ash calls Birch. Cedar is new. It reads Dogwood.", "Ash", "Birch", "Cedar", "Dogwood"
    )
    forms = [mention.spelling for mention in found.mentions]
    assert neighbours_in(found, forms) == {"Ash": mark_of("Birch"), "Birch": mark_of("Ash")}
    related = replace(found, relations=(Relation(2, "READS_FROM", 3, Span(31, 48)),))
    assert [*marks_in(neighbours_in(related, forms)["Cedar"])] == [mark_of("Dogwood")]


PAIR = "Tarn Ledger", "Tarn Ledger Service"


def score(corpus):
    matcher, _ = matcher_of(corpus)
    return matcher.scores([tuple(Name(spelling, SOFTWARE) for spelling in PAIR)])[0]


def test_names_that_one_sentence_sets_side_by_side_score_lower():
    beside = prose("The Tarn Ledger calls the Tarn Ledger Service.", *PAIR)
    apart = prose("The Tarn Ledger is new. The Tarn Ledger Service is up.", *PAIR)
    assert score({"a": beside}) < score({"a": apart})


def test_names_that_keep_the_same_company_score_higher():
    def corpus(*companies):
        return {
            name: prose(f"{one} calls {name} and {other}.", one, name, other)
            for name, (one, other) in zip(PAIR, companies, strict=True)
        }

    same, other = ("Quill", "Zorvex"), ("Birch", "Dogwood")
    assert score(corpus(same, same)) > score(corpus(same, other))
