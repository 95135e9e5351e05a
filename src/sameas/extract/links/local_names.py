"""The distinct names of one document."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sameas.core.evidence import Mention, Name, Span
from sameas.matching.names.endings import endings
from sameas.matching.names.parts import Parts, take_apart
from sameas.matching.names.wordlists import BODIES, COMPANY_WORDS, INSTITUTIONS, VAGUE_TYPES

MOST_BEARERS = 20
"""A word that more of a document's names hold than this is short for none of them."""
_WORD = re.compile(r"(?<!\S)[^\W\d_]+(?![\w.@-]\w)\b")
_VOWELS = "aeiouyаеиоуыэюяіαεηιουω"


class LocalName(NamedTuple):
    at: int
    """Its first mention."""
    spelling: str
    type: str
    mentions: int
    spans: list[Span]
    """In order. There are none where the mentions have no offsets."""
    parts: Parts

    @property
    def name(self) -> Name:
        return Name(self.spelling, self.type)

    @property
    def words(self) -> list[str]:
        return self.parts.core


def local_names(mentions: Sequence[Mention]) -> list[LocalName]:
    found: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for at, mention in enumerate(mentions):
        found[mention.spelling, mention.type].append(at)
    return [
        LocalName(its[0], *name, len(its), _spans([mentions[at] for at in its]), take_apart(*name))
        for name, its in found.items()
    ]


def _spans(mentions: Sequence[Mention]) -> list[Span]:
    return sorted(Span(m.start, m.end) for m in mentions if not (m.start is None or m.end is None))


class AdjacentNames(NamedTuple):
    """Two names with no other between them."""

    before: LocalName
    after: LocalName
    gap: Span
    end: int
    """Where the second one ends."""


def adjacent_names(names: Sequence[LocalName]) -> Iterator[AdjacentNames]:
    placed = sorted((span, at) for at, name in enumerate(names) for span in name.spans)
    for (first, before), (second, after) in pairwise(placed):
        if before != after and first.end <= second.start:
            yield AdjacentNames(
                names[before], names[after], Span(first.end, second.start), second.end
            )


def words_in_lower_case(text: str) -> set[str]:
    return set(filter(str.islower, _WORD.findall(text)))


def types_agree(short: LocalName, full: LocalName) -> bool:
    return short.type == full.type or short.type in VAGUE_TYPES or full.type in VAGUE_TYPES


def are_alike(one: LocalName, other: LocalName) -> bool:
    return is_written_within(one, other) or is_written_within(other, one)


def is_written_within(name: LocalName, longer: LocalName) -> bool:
    """Whether it is the longer name with some words left out or cut short."""
    ours, theirs = name.parts, longer.parts
    if ours.generation != theirs.generation or ours.qualifier != theirs.qualifier:
        return False
    if ours.legal_forms and theirs.legal_forms and ours.legal_forms != theirs.legal_forms:
        return False
    rest = iter(longer.words)
    return all(any(is_one_word(word, other) for other in rest) for word in name.words)


def is_a_kind_of_body(word: str) -> bool:
    return word in BODIES or word in COMPANY_WORDS or word in INSTITUTIONS


def is_inflected(word: str, other: str) -> bool:
    """Cases mostly end in a vowel or begin with one, and "s" or "son" makes another surname."""
    ends = endings(word, other)
    return ends is not None and all(end[:1] in _VOWELS or end[-1] in _VOWELS for end in ends)


def is_one_word(word: str, other: str) -> bool:
    """Equal, an initial, or alike but for an ending."""
    stem = max(min(len(word), len(other)) - 2, 3)
    return word == other[0] or (word[:stem] == other[:stem] and not word.isdigit()) or word == other
