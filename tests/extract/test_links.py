import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sameas.core.evidence import Mention
from sameas.extract.links import propose_links

TYPES = {"p": "person", "o": "organisation", "l": "location", "t": "technology", "": ""}


def links_in(marked):
    """Names are marked as {spelling} or {spelling|type's initial}."""
    text, mentions = "", []
    for before, spelling, type in re.findall(r"([^{]*)(?:\{([^|}]+)\|?(\w?)\})?", marked):
        text += before + spelling
        if spelling:
            mentions.append(Mention(spelling, TYPES[type], len(text) - len(spelling), len(text)))
    links = propose_links(mentions, text)
    return {mentions[link.short].spelling: mentions[link.full].spelling for link in links}


@pytest.mark.parametrize(("marked", "short", "full"), [
    ("{Selma Okoro|p} spoke. {Okoro|p} left.", "Okoro", "Selma Okoro"),
    ("{Selma|p} is {Selma Okoro|p}.", "Selma", "Selma Okoro"),
    ("{Dr. Selma Okoro|p}, {Selma Okoro|p} or {Ms Okoro|p}", "Ms Okoro", "Selma Okoro"),
    ("{Selma Okoro} spoke. {Okoro} left.", "Okoro", "Selma Okoro"),
    ("{Marek Dravec|p} i syn {Draveca|p}", "Draveca", "Marek Dravec"),
    ("The {Harbour Pilots Guild|o} ({HPG|o})", "HPG", "Harbour Pilots Guild"),
    ("{HPG|o} (the {Harbour Pilots Guild|o})", "HPG", "Harbour Pilots Guild"),
    ("{Harbour Pilots Guild|o} ({HPG|l})", "HPG", "Harbour Pilots Guild"),
    ("{tidal drift} ({DT}) is measured", "DT", "tidal drift"),
    ("{Речной союз портов|o} ({РСП|o})", "РСП", "Речной союз портов"),
    ("{Office of Tides|o} says the {OT|o} is open", "OT", "Office of Tides"),
    ("{tidal drift (TD) model} and {TD model}", "TD model", "tidal drift (TD) model"),
    ("{Orlund Steel Co|o} rose. {Orlund|o} said", "Orlund", "Orlund Steel Co"),
    ("{Orlund|o} is {Orlund Holdings|o}", "Orlund", "Orlund Holdings"),
    ("Born in {Tarnwick, Ohio|l}, she left {Tarnwick|l}", "Tarnwick", "Tarnwick, Ohio"),
    ("A {Marauder|o} said the {Marauders|o} won", "Marauders", "Marauder"),
    ("The {Marauders|o} lost a {Marauder|o}. {Marauders|o} fans wept", "Marauder", "Marauders"),
    ("{Selma Okoro-Lind|p} spoke. {Okoro-Lind|p} left.", "Okoro-Lind", "Selma Okoro-Lind"),
    ("{Joris van Dalen|p} spoke. {Van Dalen} left.", "Van Dalen", "Joris van Dalen"),
    ("{Borvania Tarn|o} won. {Tarn|o} lead, and {Tarn|o} host the final.", "Tarn", "Borvania Tarn"),
    ("The {Federal Office of Tides|o} ({BGW|o}) warned ships", "BGW", "Federal Office of Tides"),
    ("{Selma Okoro|p}, also known as {Red Sal|p}, sang", "Red Sal", "Selma Okoro"),
    ("The {Tidal Gateway Office|o} spoke. The {TIGO|o} warns", "TIGO", "Tidal Gateway Office"),
])  # fmt: skip
def test_links(marked, short, full):
    assert links_in(marked) == {short: full}


@pytest.mark.parametrize("marked", [
    pytest.param("{Tarn, Ohio|l}, {Tarn, Iowa|l} and {Tarn|l}", id="two-places"),
    pytest.param("{College of Tides, Tarn} and the {College of Tides}", id="a-branch"),
    pytest.param("{Dravec|p} and the {Dravecs|p}", id="a-family"),
    pytest.param("{Milan Dravec|p}, {Olga Dravec|p} and {Dravec|p}", id="two-bearers"),
    pytest.param("{Otis Varga|p}, {Otis Varga Jr.|p} and {Varga|p}", id="two-generations"),
    pytest.param("{Ida Roe-Lind|p}, {Bo Roe-Lind|p} and {Roe-Lind|p}", id="two-double-names"),
    pytest.param("{Mary Ann Roe|p} met {Ann Roe|p}", id="a-full-name-within-another"),
    pytest.param("{Ida Field|p} and {Fields|p}", id="another-surname"),
    pytest.param("{Ida Lincoln|p} lives in {Lincoln|l}", id="types-differ"),
    pytest.param("{Apple Music|o} and {Apple|o}", id="product-line"),
    pytest.param("{South Tarn} borders {Tarn}", id="place-prefix"),
    pytest.param("{Orlund Search} is a search engine. {Search} grew", id="common-noun"),
    pytest.param("{Boston} has {Boston University}", id="untyped-town"),
    pytest.param("{Oil Trust|o} ({OT|o}) sued {Opera Team|o} ({OT|o})", id="defined-twice"),
    pytest.param("{Orlund Steel|o} ({UK|l})", id="brackets-hold-a-place"),
    pytest.param("{HPG|o} ({HPS|o})", id="two-acronyms"),
    pytest.param("{Selma Okoro|p} of {SO}", id="initials-of-a-person"),
    pytest.param("{Orlund Foods|o} rose today. {Orlund|o} grew", id="a-branch-or-its-parent"),
    pytest.param("{Borvania Tarn|o} is owned by {Tarn|o}. {Tarn|o} grew", id="side-by-side"),
    pytest.param("{Borvania Tarn|o} won. {Dynamo Tarn|o} lost. {Tarn|o} drew", id="two-clubs"),
    pytest.param("The {Friends of Tarnwick|o} met. {Tarnwick|o} lost", id="a-complement"),
    pytest.param("{Orlund & Tellmark|o} met. {Orlund|o} left", id="one-of-two"),
    pytest.param("{Launch Quillbase|t}. Then {Quillbase|t} starts", id="part-of-software"),
    pytest.param("{chronic tide fever} is rare. So is {tide fever}", id="a-wider-term"),
    pytest.param("a {Quill Board|t} called {Nightly Backup Runs|t}.", id="one-of-a-kind"),
])  # fmt: skip
def test_no_link(marked):
    assert links_in(marked) == {}


def test_a_short_form_of_a_short_form_stands_for_the_full_name():
    marked = "The {Harbour Pilots Guild|o} ({HPG|o}) met. {HPG|o} grew, as other {HPGs|o} did"
    assert links_in(marked) == dict.fromkeys(["HPG", "HPGs"], "Harbour Pilots Guild")


def test_text_and_offsets_may_be_missing():
    mentions = [Mention("Okoro", "person"), Mention("Selma Okoro", "person")]
    assert [(link.short, link.full) for link in propose_links(mentions, "")] == [(0, 1)]


def test_a_word_that_thousands_of_names_hold_is_short_for_none():
    mentions = [Mention(f"Ida{n}x Roe", "person") for n in range(3000)] + [Mention("Roe", "person")]
    assert propose_links(mentions, "") == ()


WORDS = st.sampled_from(["Ida", "Roe", "Co", "IR", "Group", "(IR)", "Dr.", "-", "", "Jr", "é"])
MENTIONS = st.builds(
    Mention, st.lists(WORDS, max_size=3).map(" ".join), st.sampled_from(list(TYPES.values()))
)


@given(st.lists(MENTIONS, max_size=8))
def test_a_full_name_is_never_short_for_another(mentions):
    links = propose_links(mentions, "")
    shorts = {mentions[link.short] for link in links}
    assert len(shorts) == len(links)
    assert shorts.isdisjoint(mentions[link.full] for link in links)
