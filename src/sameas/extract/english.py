"""What the extractors know of English: the word lists in `english.toml`."""

import tomllib
from importlib.resources import files

from msgspec import Struct

_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"))


class English(Struct, frozen=True):
    """Each list is in lower case, and is described in the file."""

    articles: frozenset[str]
    prepositions: frozenset[str]
    auxiliaries: frozenset[str]
    adverbs: frozenset[str]
    conditions: frozenset[str]
    denials: frozenset[str]
    bygones: frozenset[str]
    grammar: frozenset[str]
    calendar: frozenset[str]
    nationalities: frozenset[str]
    abbreviations: frozenset[str]
    honorifics: frozenset[str]
    roles: frozenset[str]
    ranks: frozenset[str]
    fields: frozenset[str]
    particles: frozenset[str]
    legal_forms: frozenset[str]
    institutions: frozenset[str]
    standards: frozenset[str]
    components: frozenset[str]
    loose_components: frozenset[str]
    vague: frozenset[str]
    verbs: frozenset[str]
    adjectives: frozenset[str]
    everyday: frozenset[str]

    def is_grammar(self, word: str) -> bool:
        """Tell whether the word holds a sentence together, and so is no part of a term."""
        return word.partition("'")[0] in self.grammar or word.endswith("n't")

    def is_verb(self, word: str) -> bool:
        return _has_stem(word, self.verbs)

    def is_vague(self, word: str) -> bool:
        return word in self.vague or word.removesuffix("s") in self.vague

    def is_component(self, word: str) -> bool:
        return word in self.components or word.removesuffix("s") in self.components

    def is_everyday(self, word: str) -> bool:
        return self.is_grammar(word) or _has_stem(word, self.everyday)


def _has_stem(word: str, stems: frozenset[str]) -> bool:
    return word in stems or any(
        word.removesuffix(ending) + restored in stems
        for ending, restored in _ENDINGS
        if word.endswith(ending)
    )


def _load() -> English:
    source = files("sameas.extract").joinpath("english.toml").read_text(encoding="utf-8")
    lists = {name: frozenset[str](words.split()) for name, words in tomllib.loads(source).items()}
    for part in ("articles", "prepositions", "auxiliaries", "adverbs", "conditions", "denials"):
        lists["grammar"] |= lists[part]
    for part in ("components", "vague", "verbs", "adjectives", "roles"):
        lists["everyday"] |= lists[part]
    return English(**lists)


ENGLISH = _load()
