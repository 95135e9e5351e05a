"""Taking a spelling apart: the words that name the thing, and what is only attached to them."""

import re
from typing import NamedTuple

from sameas.core.evidence import UNTYPED
from sameas.matching.keys import fold, split_words
from sameas.matching.names.code_names import is_code
from sameas.matching.names.honorifics import take_titles, without_degrees
from sameas.matching.names.legal_forms import IN_BRACKETS, take_legal_forms
from sameas.matching.names.wordlists import GENERATIONS, ORGANISATION, PERSON

_BRACKETS = re.compile(r"\(([^()]*)\)")
_MAY_BE_A_PERSON = (PERSON, UNTYPED, "other")


class Parts(NamedTuple):
    core: list[str]
    """The folded words, without titles or legal forms, and with a given name first."""
    qualifier: list[str]
    """The words in brackets."""
    legal_forms: list[str]
    generation: str
    affixes: list[str]
    """Titles, the article, the possessive ending, and a degree that may be a state: MD."""


def take_apart(spelling: str, type: str) -> Parts:
    if is_code(spelling):  # The end of "kelp.co" is no legal form.
        return Parts(split_words(fold(spelling)) or [spelling], [], [], "", [])
    states: list[str] = []
    if type in _MAY_BE_A_PERSON:
        spelling, states = without_degrees(spelling, is_person=type == PERSON)
    text = fold(spelling)
    qualifier: list[str] = []
    legal_forms: list[str] = []
    affixes: list[str] = []
    if text.endswith("'s") and len(text) > 2:
        text, affixes = text[:-2], ["'s"]
    if "(" in text and (outside := _BRACKETS.sub(" ", text)).strip():
        text, qualifier = outside, split_words(" ".join(_BRACKETS.findall(text)))
        if form := IN_BRACKETS.get("".join(qualifier)):
            qualifier, legal_forms = [], [form]
    core = split_words(text) or ["".join(text.split()) or "?"]
    if len(core) > 1 and core[0] == "the":
        affixes.append(core.pop(0))

    if type != PERSON:
        legal_forms += take_legal_forms(core, spelling, is_organisation=type == ORGANISATION)
    generation = ""
    if type in _MAY_BE_A_PERSON:
        generation = _take_generation(core, certain=type == PERSON)
        if "," in text:
            core = _given_name_first(core, text, certain=type == PERSON)
        affixes += take_titles(core, text, is_person=type == PERSON)
    return Parts(core, qualifier, legal_forms, generation, affixes + states)


def _take_generation(words: list[str], *, certain: bool) -> str:
    generation = ""
    while len(words) > 1 and words[-1] in (GENERATIONS if certain else ("jr", "sr")):
        generation = GENERATIONS[words.pop()]
    if len(words) > 2 and words[1] in ("jr", "sr"):  # Roe, Jr., Ida
        generation = words.pop(1)
    return generation


def _given_name_first(words: list[str], text: str, *, certain: bool) -> list[str]:
    surname = split_words(text.partition(",")[0])
    given = words[len(surname) :]
    inverted = words[: len(surname)] == surname and (certain or all(len(w) == 1 for w in given))
    return given + surname if inverted else words
