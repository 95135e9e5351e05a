import pytest
from hypothesis import given
from hypothesis import strategies as st

from sameas.matching.records.kinds import Kind, read
from sameas.matching.records.word_differences import has_its_own


@pytest.mark.parametrize(("kind", "left", "right", "equal"), [
    (Kind.IDENTIFIER, "GB 123.456-789", "gb123456789", True),
    (Kind.IDENTIFIER, "00123456", "123456.0", True),
    (Kind.IDENTIFIER, "GB123456789", "GB123456780", False),
    (Kind.EMAIL, "Ida Roe <Ida@Example.com>", "mailto:ida@example.com", True),
    (Kind.EMAIL, "i.da@example.com", "id.a@example.com", False),
    (Kind.PHONE, "+1 (415) 555-0134 x12", "415/555.0134", True),
    (Kind.PHONE, "+49 30 90182055", "030 90182055", True),
    (Kind.PHONE, "415-555-0134", "415-555-0143", False),
    (Kind.WEBSITE, "https://www.example.com/", "Example.com", True),
    (Kind.ADDRESS, "12 North Oak Street", "12 N. Oak St", True),
    (Kind.ADDRESS, "Hafenstraße 9", "Hafenstr. 9", True),
    (Kind.DATE, "1950-03-14", "14 March 1950", True),
    (Kind.DATE, "3/14/50", "19500314", True),
    (Kind.DATE, "Mar 14th, 1950", "1950-03-14 00:00:00", True),
    (Kind.DATE, "1950-03-14", "1950-03-15", False),
    (Kind.NUMBER, "$1,200.50", "1.200,50 €", True),
    (Kind.NUMBER, "1,200", "1200.0", True),
    (Kind.NUMBER, "1.200", "1200", False),
    (Kind.NUMBER, "-7", "7", False),
    (Kind.COORDINATE, "46,461", "46.461", True),
    (Kind.TEXT, "Per-&#197;ke", "per åke", True),
])  # fmt: skip
def test_formatting_is_idle_and_content_is_not(kind, left, right, equal):
    assert read(kind, left)
    assert (read(kind, left) == read(kind, right)) is equal


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize("cell", ["", " ", "-", "N/A", "null", "Unknown"])
def test_a_blank_says_nothing(kind, cell):
    assert read(kind, cell) == ""


@given(st.sampled_from(Kind), st.text() | st.text("0123456789.,-/ '€٣²"))
def test_any_cell_can_be_read(kind, cell):
    assert isinstance(read(kind, cell), str)


@pytest.mark.parametrize(("left", "right", "expected"), [
    ("anna roe", "mary roe", True),
    ("mark roe", "mary roe", True),
    ("12 oak st", "14 oak st", True),
    ("12 oak st", "120 oak st", True),
    ("anna roe", "a roe", False),
    ("anna roe", "anna b roe", False),
    ("john roe", "jhon roe", False),
    ("804 north point", "804 northpoint st", False),
    ("query optimizer", "query optimization", False),
])  # fmt: skip
def test_each_has_its_own_word(left, right, expected):
    assert (has_its_own(left, right) and has_its_own(right, left)) is expected
