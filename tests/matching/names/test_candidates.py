import random

from sameas.core.evidence import Name
from sameas.matching.index import Index
from sameas.matching.names import candidates
from sameas.matching.names.arrays import ints

ASKED = Name("Centre for Social Innovation", "organisation")
TRANSLATED = Name("Zentrum für Soziale Innovation", "organisation")


def crowd(patterns, type, size):
    rng = random.Random(0)
    return [
        Name(pattern.format("".join(rng.choices("bdgkmpuwxy", k=8)).title()), type)
        for pattern in patterns
        for _ in range(size)
    ]


def candidates_among(names):
    index = Index.of({}, [ASKED, TRANSLATED, *names])
    forms = index.names().forms
    found = candidates.find_candidates(index.names(), index.usage, ints([forms.row[ASKED]]))
    return forms.first_names(found.indices)


def test_names_of_another_type_take_no_place():
    assert candidates_among(crowd([f"{ASKED.spelling} {{}}"], "work", 1200)) == [TRANSLATED]


def test_a_name_of_common_words_searches_wider(monkeypatch):
    common = crowd(["{} Centre", "Social {}"], "organisation", 1100)
    names = common + crowd(["Innovation {}"], "organisation", 30)
    assert TRANSLATED in candidates_among(names)
    monkeypatch.setattr(candidates, "_WIDEST", 0)
    assert TRANSLATED not in candidates_among(names)
