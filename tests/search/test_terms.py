import pytest

from sameas.matching.keys import key
from sameas.search.query import clauses, names_in, runs_of_words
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
        pytest.param("getUserId", ["getuserid", "get", "user", "id"], id="camel-case"),
        pytest.param("XMLParser URLs", ["xmlparser", "url", "xml", "parser"], id="capitals"),
        pytest.param("utf8Größe", ["utf8gross", "utf8", "gross"], id="digits"),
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
    found = list(names_in(runs_of_words(query), lambda text: key(text) in known))
    assert found == ["New York Times", "McDonald's", "York", "C++", "北京"]
