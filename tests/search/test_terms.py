import pytest

from sameas.search.query import clauses, names_in
from sameas.search.terms import terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param("The stores' RUNNING", ["store", "run"], id="stems"),
        pytest.param("Żuławski’s FTX's", ["zulawski", "ftx"], id="accents-and-possessives"),
        pytest.param("C, C++ and C#", ["c", "c++", "c#"], id="signs"),
        pytest.param("1.2 or 12.", ["1.2", "12"], id="numbers"),
        pytest.param("東京のAPI", ["東", "京", "の", "東京", "京の", "api"], id="unspaced"),
        pytest.param("हिन्दी भाषा", ["हिन्दी", "भाषा"], id="marks"),
        pytest.param("?! the", [], id="nothing"),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected


def test_a_clause_needs_a_few_terms():
    query = "Which firm, as reported, paid 1,000 engineers well and lost a patent case?"
    assert clauses(query) == ["paid 1,000 engineers well", "lost a patent case"]
    assert clauses("salt and pepper") == ["salt and pepper"]


def test_the_longest_name_is_taken():
    known = {"newyork", "york", "newyorktimes", "mcdonalds", "c++", "c", "北京"}
    query = "The New York Times on McDonald's, York's C++ and 我在北京住"
    found = list(names_in(query, known.__contains__))
    assert found == ["new york times", "mcdonald's", "york", "c++", "北京"]
