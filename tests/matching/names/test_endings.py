from itertools import product

from sameas import Name
from sameas.matching.names.endings import Stemmer, find_alternations
from tests.matching.names.resolving import document, entities, listed

STEMS = ("Dobrav", "Lipnic", "Morav", "Sosnov", "Trnav", "Zelen")
INFLECTED = [(stem + end, "location") for stem, end in product(STEMS, ("a", "y", "ou", "ami"))]


def test_a_corpus_that_inflects_shows_its_own_endings():
    found = entities({f"d{at:02}": document([name]) for at, name in enumerate(INFLECTED)})
    assert [len(set(found[at : at + 4])) for at in range(0, len(found), 4)] == [1] * len(STEMS)
    assert len(set(found)) == len(STEMS)


def test_rows_of_a_list_are_not_inflected():
    assert len(set(entities(listed(INFLECTED)))) == len(INFLECTED)


def test_a_few_alternations_among_many_words_are_chance():
    inflected = [Name(*name) for name in INFLECTED]
    others = [Name("".join(letters) + "x", "location") for letters in product("bcdfghk", repeat=3)]
    assert find_alternations(inflected)
    assert not find_alternations(inflected + others)


def test_all_forms_of_a_word_have_one_stem_whatever_else_its_endings_alternate_with():
    stem = Stemmer((("", "a"), ("", "em"), ("", "u"), ("a", "ze"), ("ce", "ka"), ("u", "ze")))
    assert {stem(word) for word in ("barak", "baraka", "barakem", "baraku")} == {"barak"}


def test_a_word_has_the_stem_of_its_own_forms_only():
    stem = Stemmer((("", "a"), ("a", "y"), ("cie", "t"), ("ek", "ka")))
    assert {stem(word) for word in ("marta", "marty", "marcie")} == {"mart"}
    assert len({stem(word) for word in ("marta", "maria", "marek")}) == 3
