import pytest
from hypothesis import given
from hypothesis import strategies as st

from sameas.matching.keys import key


@pytest.mark.parametrize(("left", "right"), [
    pytest.param("Tidal Power", "TIDAL POWER", id="case"),
    pytest.param("ΗΡΑΚΛΕΙΟ", "Ηράκλειο", id="greek-case-and-accents"),
    pytest.param("Großmühle", "GROSSMUHLE", id="sharp-s"),
    pytest.param("Łęczna Sø", "Leczna So", id="letters-with-a-stroke"),
    pytest.param("Берёзово", "Березово", id="yo"),
    pytest.param("أسـوان", "اسوان", id="hamza-and-tatweel"),
    pytest.param("کریم", "كريم", id="persian-letter-forms"),
    pytest.param("order_book", "order-book", id="separators"),
    pytest.param("푸른솔 병원", "푸른솔병원", id="korean-spacing"),
    pytest.param("Fenn & Ash", "Fenn and Ash", id="ampersand"),
    pytest.param("O’Dwyer", "O'Dwyer", id="apostrophes"),
    pytest.param("U.N.", "UN", id="full-stops"),
    pytest.param("EN-1090", "EN1090", id="before-a-number"),
    pytest.param("ＱＸ７", "QX7", id="full-width"),
    pytest.param("قاعة ١٢", "قاعة 12", id="digits-of-another-script"),
    pytest.param("Club 1,000", "Club 1000", id="thousands"),
    pytest.param("Glimmer™", "Glimmer", id="trade-mark"),
    pytest.param("Tor\u00adwald\u200d", "Torwald", id="invisible"),
    pytest.param("F♯", "F#", id="sharp-sign"),
])  # fmt: skip
def test_idle_differences_fold_away(left, right):
    assert key(left) == key(right)


@pytest.mark.parametrize("spellings", [
    pytest.param(("F", "F#", "F+", "F++", "F*"), id="symbols"),
    pytest.param(("CD4+ cell", "CD4- cell", "CD4 cell"), id="signs"),
    pytest.param(("Rh-", "Rh+", "Rh"), id="sign-after-letters"),
    pytest.param(("3.14", "31.4", "314"), id="decimal-point"),
    pytest.param(("Bay 1 2", "Bay 12"), id="two-numbers"),
    pytest.param(("-20", "20"), id="minus"),
    pytest.param(("$5 plan", "€5 plan", "5% plan"), id="units"),
    pytest.param((".NET", "NET"), id="leading-point"),
    pytest.param(("काम", "कम", "कौम"), id="vowel-signs"),
    pytest.param(("ハン", "バン", "パン"), id="voicing-marks"),
    pytest.param(("ข้าว", "ข่าว"), id="thai-tones"),
    pytest.param(("!!!", "???", "🙂"), id="nothing-but-symbols"),
])  # fmt: skip
def test_telling_differences_stay(spellings):
    assert len(set(map(key, spellings))) == len(spellings)


@given(st.text(min_size=1))
def test_no_spelling_has_an_empty_key(spelling):
    assert key(spelling)


@given(st.text("abcXYZ .,()-", min_size=1).map("Name{}x".format))
def test_an_accent_or_outer_spaces_never_change_a_key(spelling):
    assert key(f" {spelling.replace('a', 'á')} ") == key(spelling)
