"""The names that a short form might stand for in its document."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from sameas.extract.links.local_names import (
    MOST_BEARERS,
    AdjacentNames,
    LocalName,
    adjacent_names,
    is_a_kind_of_body,
    is_inflected,
    is_one_word,
    types_agree,
    words_in_lower_case,
)
from sameas.matching.keys import key
from sameas.matching.names.acronyms import could_abbreviate, is_acronym
from sameas.matching.names.endings import SHORTEST_STEM
from sameas.matching.names.vetoes import caution, veto
from sameas.matching.names.wordlists import PARTICLES, PERSON, TECHNOLOGY, VAGUE_TYPES

_OPENS_A_BRACKET = re.compile(r"""["”»']?\s*[(（\[]\s*(?:the\s+)?["“«„']?""")
_CLOSES_A_BRACKET = re.compile(r"""["”»']?\s*[)）\],;]""")
_RENAMES = re.compile(
    r"\b(?:known (?:\w+ )?as|(?:also|often|sometimes) called|a\.?k\.?a\.?|formerly|born|n[ée]e"
    r"|or simply|short for|stands for|referred to as|abbreviated(?: as| to)?)\W+(?:the\W+)?$"
)
_ENDS_A_PHRASE = re.compile(r"""["”»']?\s*(?:[()\[\],;:.]|or\b|$)""")
_LISTS = re.compile(r"\s*(?:[,;/&、]|,? ?\b(?:and|or|vs?\.?)\b)\s*(?:the\s+)?")
_COORDINATES = re.compile(r" ?/| and | & |['’]s ")
_PARTS = re.compile(r"[,/&]|-$")
_LONGEST_GAP = 48
_NOT_BY_PARTS = {PERSON, TECHNOLOGY}
"""People have rules. A short name of software means the same everywhere, so the scorer has it."""


class Gap(Enum):
    """What stands between two neighbouring names."""

    BRACKET = "the second is in brackets"
    RENAMING = "words such as 'known as'"
    LIST = "a comma, or 'and'"
    WORDS = "a few other words"


GLOSSES = frozenset({Gap.BRACKET, Gap.RENAMING})


class LinkCandidate(NamedTuple):
    short: LocalName
    full: LocalName
    places: list[int]
    """Where each word of the short form stands in the full name, if they are all there."""
    gaps: set[Gap]


def gap_between(pair: AdjacentNames, text: str) -> Gap | None:
    start, end = pair.gap.start, pair.gap.end
    if end - start > _LONGEST_GAP or end > len(text):
        return None
    if _OPENS_A_BRACKET.fullmatch(text, start, end) and _CLOSES_A_BRACKET.match(text, pair.end):
        return Gap.BRACKET
    if _LISTS.fullmatch(text, start, end):
        return Gap.LIST
    if ". " in text[start:end] or "\n" in text[start:end]:
        return None
    renames = _RENAMES.search(text, start, end) and _ENDS_A_PHRASE.match(text, pair.end)
    return Gap.RENAMING if renames else Gap.WORDS


def find_candidates(names: Sequence[LocalName], text: str) -> Iterator[LinkCandidate]:
    """The names that gloss a short form, that its letters could abbreviate, or that hold it."""
    document = _Document(names, text)
    for short in names:
        found = {full.at: (full, list[int]()) for full in document.glossing(short)}
        found |= {full.at: (full, list[int]()) for full in document.spelling_out(short)}
        found |= {full.at: (full, places) for full, places in document.holding(short)}
        for full, places in found.values():
            if _size(short) < _size(full) and _may_be_one(short, full):
                yield LinkCandidate(short, full, places, document.gaps(short, full))


class _Document:
    """Its names, indexed so that finding one's readings does not cost more where there are many."""

    def __init__(self, names: Sequence[LocalName], text: str) -> None:
        self._text = text
        self._gaps: defaultdict[frozenset[int], set[Gap]] = defaultdict(set)
        self._glosses: defaultdict[int, list[LocalName]] = defaultdict(list)
        for pair in adjacent_names(names):
            if gap := gap_between(pair, text):
                short, full = sorted(pair[:2], key=_size)
                self.gaps(short, full).add(gap)
                if gap is Gap.RENAMING or (gap is Gap.BRACKET and _may_gloss(short, full)):
                    self._glosses[short.at].append(full)
        self._by_stem: defaultdict[str, list[LocalName]] = defaultdict(list)
        self._by_initial: defaultdict[str, list[LocalName]] = defaultdict(list)
        for name in names:
            for stem in {word[:SHORTEST_STEM] for word in name.words}:
                self._by_stem[stem].append(name)
            if name.type != PERSON and not is_acronym(name.spelling):
                self._by_initial[name.words[0][0]].append(name)

    def gaps(self, one: LocalName, other: LocalName) -> set[Gap]:
        return self._gaps[frozenset((one.at, other.at))]

    def glossing(self, short: LocalName) -> list[LocalName]:
        return _unless_many([*{full.at: full for full in self._glosses[short.at]}.values()])

    def spelling_out(self, short: LocalName) -> list[LocalName]:
        letters = "".join(short.words)
        alike = _unless_many(self._by_initial[letters[0]]) if is_acronym(short.spelling) else []
        others = (full for full in alike if letters not in "".join(full.words))
        return [full for full in others if could_abbreviate(letters, full.words, loosely=False)]

    def holding(self, short: LocalName) -> list[tuple[LocalName, list[int]]]:
        """Each with the places of the short form's words in it."""
        bearers = min((self._by_stem[word[:SHORTEST_STEM]] for word in short.words), key=len)
        found = [
            (full, places) for full in _unless_many(bearers) if (places := _places(short, full))
        ]
        # A sentence that names both, and not to explain one, shows that it is a name of its own.
        if any((gaps := self.gaps(short, full)) and not gaps & GLOSSES for full, _ in found):
            return []
        is_common = bool(found) and self._common_words.issuperset(short.words)
        if is_common and short.type in VAGUE_TYPES:
            return []
        return [it for it in found if _may_head(short, *it) and (is_common or not _branches(*it))]

    @cached_property
    def _common_words(self) -> set[str]:
        return words_in_lower_case(self._text)


def _may_gloss(short: LocalName, full: LocalName) -> bool:
    """A body's acronym may come from another language. Otherwise brackets mostly hold a remark."""
    alike = short.type == full.type != TECHNOLOGY
    return alike and is_acronym(short.spelling) and len(full.words) > 1


def _size(name: LocalName) -> tuple[int, int, int]:
    return len(name.words), len(name.parts.legal_forms), len(name.spelling)


def _unless_many(names: list[LocalName]) -> list[LocalName]:
    return names if len(names) <= MOST_BEARERS else []


def _places(short: LocalName, full: LocalName) -> list[int]:
    places: list[int] = []
    for word in short.words if len(short.words) < len(full.words) else ():
        free = [at for at in range(len(full.words)) if at not in places]
        equal = [at for at in free if full.words[at] == word]
        if found := equal or [at for at in free if _is_a_form_of(word, full.words[at])]:
            places.append(found[0])
        elif word not in PARTICLES:
            return []
    return places


def _may_head(short: LocalName, full: LocalName, places: list[int]) -> bool:
    """Not so in "Bank of Tarn", "Tarn & Orlund" or "Leeds, Tarn", nor a term in a narrower one."""
    is_proper = any(map(str.isupper, short.spelling.rpartition(" ")[2]))
    if not is_proper or {short.type, full.type} & _NOT_BY_PARTS or caution(short.name, full.name):
        return False
    if 0 in places:
        return not _COORDINATES.match(full.spelling.removeprefix(short.spelling))
    before = full.spelling.partition(short.spelling.split()[0])[0]
    return PARTICLES.isdisjoint(full.words[: min(places)]) and not _PARTS.search(before)


def _branches(full: LocalName, places: list[int]) -> bool:
    """Whether it goes on from a brand to a word of its own, as Apple Music does from Apple."""
    rest = [word for at, word in enumerate(full.words) if at not in places]
    is_brand = not all(is_a_kind_of_body(full.words[at]) for at in places)
    describes = full.spelling.rpartition(" ")[2].islower() or all(map(is_a_kind_of_body, rest))
    return is_brand and max(places) < len(full.words) - 1 and not describes


def _is_a_form_of(word: str, other: str) -> bool:
    is_plural = f"{word}s" == other or f"{other}s" == word
    return is_plural or (is_one_word(word, other) and is_inflected(word, other))


def _may_be_one(short: LocalName, full: LocalName) -> bool:
    differ = key(short.spelling) != key(full.spelling)
    return differ and types_agree(short, full) and not veto(short.name, full.name)
