"""Local links: the short forms that one document uses for its own fuller names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sameas.core.evidence import UNTYPED, LocalLink, Mention
from sameas.matching.keys import key
from sameas.matching.names.acronyms import could_abbreviate, initials, is_acronym
from sameas.matching.names.code_names import is_code, may_both_be_code
from sameas.matching.names.endings import endings
from sameas.matching.names.parts import Parts, take_apart
from sameas.matching.names.wordlists import (
    BODIES,
    COMPANY_WORDS,
    INSTITUTIONS,
    LOCATION,
    ORGANISATION,
    PERSON,
    PLACE_PREFIXES,
    SURNAME_PARTICLES,
)

_VAGUE_TYPES = (UNTYPED, "other")
_MOST_BEARERS = 20
"""A word that more of a document's names hold than this is short for none of them."""
_STEM = 4
_LONGEST_SURNAME = 3
_VOWELS = "aeiouyаеиоуыэюяіαεηιουω"
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-z]+(?![\w.@-]\w)\b")
_ACRONYM_INSIDE = re.compile(r"(?<=\S )\(([^() ]+)\) ?[^()]+$")
_OPENS_A_BRACKET = re.compile(r"""["”»']?\s*[(（\[]\s*(?:the\s+)?["“«„']?""")
_CLOSES_A_BRACKET = re.compile(r"""["”»']?\s*[)）\],;]""")


class _Name(NamedTuple):
    at: int
    """Its first mention."""
    spelling: str
    type: str
    mentions: int
    parts: Parts

    @property
    def words(self) -> list[str]:
        return self.parts.core


class _Proposal(NamedTuple):
    short: _Name
    readings: list[_Name]
    reason: str


def propose_links(mentions: Sequence[Mention], text: str) -> tuple[LocalLink, ...]:
    """Link each short form that has one reading in this document. The surest rule speaks first."""
    if len(mentions) < 2:
        return ()
    names = _names_of(mentions)
    distinct = [name for at, name in enumerate(names) if name.at == at]
    proposals: dict[int, _Proposal] = {}
    for proposal in (
        *_defined(mentions, names, text),
        *_defined_inside(distinct),
        *_by_initials(distinct),
        *_by_word(distinct, text),
        *_by_compound_surname(distinct),
        *_placed(distinct),
        *_plurals(distinct),
    ):
        proposals.setdefault(proposal.short.at, proposal)
    links = {
        at: LocalLink(at, full.at, proposal.reason)
        for at, proposal in sorted(proposals.items())
        if (full := _one_reading(proposal.readings)) and not _are_code(proposal.short, full)
    }
    return tuple(link for link in links.values() if link.full not in links)


def _names_of(mentions: Sequence[Mention]) -> list[_Name]:
    """The name of each mention."""
    counts = Counter((mention.spelling, mention.type) for mention in mentions)
    names: dict[tuple[str, str], _Name] = {}
    for at, mention in enumerate(mentions):
        if (name := (mention.spelling, mention.type)) not in names:
            names[name] = _Name(at, *name, counts[name], take_apart(*name))
    return [names[mention.spelling, mention.type] for mention in mentions]


def _types_agree(short: _Name, full: _Name) -> bool:
    return short.type == full.type or short.type in _VAGUE_TYPES or full.type in _VAGUE_TYPES


def _are_code(short: _Name, full: _Name) -> bool:
    """No host or key is short for another, and the end of one is no surname."""
    is_part = is_code(full.spelling) and not is_acronym(short.spelling)
    return is_part or may_both_be_code(short.spelling, full.spelling)


def _one_reading(readings: Sequence[_Name]) -> _Name | None:
    """The best of the names, if they are all ways to write one."""
    if not 0 < len(readings) <= _MOST_BEARERS:
        return None
    longest = max(readings, key=lambda name: (len(name.words), len(name.spelling)))
    if not all(_is_written_within(name, longest) for name in readings):
        return None
    return min(readings, key=lambda name: (len(name.parts.affixes), -name.mentions, name.at))


def _is_written_within(name: _Name, longer: _Name) -> bool:
    ours, theirs = name.parts, longer.parts
    if ours.generation != theirs.generation or ours.qualifier != theirs.qualifier:
        return False
    if ours.legal_forms and theirs.legal_forms and ours.legal_forms != theirs.legal_forms:
        return False
    rest = iter(longer.words)
    return all(any(_is_one_word(word, other) for other in rest) for word in name.words)


def _is_one_word(word: str, other: str) -> bool:
    """Equal, an initial, or alike but for an ending."""
    stem = max(min(len(word), len(other)) - 2, 3)
    return word == other[0] or (word[:stem] == other[:stem] and not word.isdigit()) or word == other


def _defined(mentions: Sequence[Mention], names: Sequence[_Name], text: str) -> Iterator[_Proposal]:
    """As in "World Health Organization (WHO)", or the other way round."""
    placed = sorted(
        (mention.start, mention.end, at)
        for at, mention in enumerate(mentions)
        if mention.start is not None and mention.end is not None
    )
    defined: dict[int, _Proposal] = {}
    for (_, end, before), (start, stop, inside) in pairwise(placed):
        if _OPENS_A_BRACKET.fullmatch(text, end, start) and _CLOSES_A_BRACKET.match(text, stop):
            short, full = sorted((names[before], names[inside]), key=lambda n: len(n.spelling))
            if _is_defined_as(short, full):
                blank = _Proposal(short, [], "this document defines it in brackets")
                defined.setdefault(short.at, blank).readings.append(full)
    for short, readings, reason in defined.values():
        yield _Proposal(short, list({name.at: name for name in readings}.values()), reason)


def _is_defined_as(short: _Name, full: _Name) -> bool:
    letters = "".join(short.words)
    if short.spelling.count(" ") > 1 or key(short.spelling) == key(full.spelling):
        return False
    if len(letters) >= len("".join(full.words)):  # Two acronyms, as in "TLS (SSL)".
        return False
    if not _types_agree(short, full):  # Exact initials outweigh a guess at a type.
        return full.type != PERSON and len(letters) > 2 and letters in initials(full.words)
    return could_abbreviate(letters, full.words, loosely=is_acronym(short.spelling))


def _defined_inside(names: Sequence[_Name]) -> Iterator[_Proposal]:
    """As in "glycerol kinase (GK) deficiency", which is then "GK deficiency"."""
    readings: defaultdict[str, list[_Name]] = defaultdict(list)
    for name in names:
        if (found := _ACRONYM_INSIDE.search(name.spelling)) and is_acronym(found[1]):
            readings[key(found[0])].append(name)
    for short in names if readings else ():
        found = readings.get(key(short.spelling), ())
        if fulls := [full for full in found if _types_agree(short, full) and full.at != short.at]:
            yield _Proposal(short, fulls, "this document defines it in brackets")


def _by_initials(names: Sequence[_Name]) -> Iterator[_Proposal]:
    expansions: defaultdict[str, list[_Name]] = defaultdict(list)
    for name in names:
        if len(name.words) > 1 and name.type != PERSON and not is_acronym(name.spelling):
            for letters in set(initials(name.words)):
                expansions[letters].append(name)
    for name in names:
        if is_acronym(name.spelling):
            found = expansions.get("".join(name.words), [])[: _MOST_BEARERS + 1]
            if readings := [full for full in found if _types_agree(name, full)]:
                yield _Proposal(name, readings, "the initials of one name in this document")


def _placed(names: Sequence[_Name]) -> Iterator[_Proposal]:
    """As in "Leeds, England", which is then "Leeds"."""
    readings: defaultdict[str, list[_Name]] = defaultdict(list)
    for name in names:
        head, _, place = name.spelling.partition(", ")
        is_place = name.type in (LOCATION, *_VAGUE_TYPES) and not name.parts.legal_forms
        if is_place and place[:1].isupper() and " of " not in head:
            readings[head].append(name)
    for short in names if readings else ():
        if fulls := [it for it in readings.get(short.spelling, ()) if _types_agree(short, it)]:
            yield _Proposal(short, fulls, "one name in this document, less where it lies")


def _plurals(names: Sequence[_Name]) -> Iterator[_Proposal]:
    """As in "a Tuareg" and "the Tuaregs". With a person's name, that would be a family."""
    by_spelling = {(name.spelling, name.type): name for name in names if name.type != PERSON}
    for (spelling, type), plural in by_spelling.items():
        one = by_spelling.get((spelling.removesuffix("s"), type), plural)
        if one is not plural and type and len(one.spelling) > 2 and not spelling.islower():
            if plural.mentions > one.mentions:  # "A former Bengal" must not rename the Bengals.
                yield _Proposal(one, [plural], "the singular of a name in this document")
            else:
                yield _Proposal(plural, [one], "the plural of a name in this document")


def _by_word(names: Sequence[_Name], text: str) -> Iterator[_Proposal]:
    bearers: defaultdict[str, list[_Name]] = defaultdict(list)
    for name in names:
        if len(name.words) > 1:
            for start in {word[:_STEM] for word in (name.words[0], *name.words[-2:])}:
                bearers[start].append(name)
    common_words = set(_LOWER_CASE_WORD.findall(text)) if bearers else set[str]()
    for short in names:
        word, found = short.words[0], bearers.get(short.words[0][:_STEM], [])
        if len(word) < 2 or len(found) > _MOST_BEARERS or short.spelling.islower():
            continue
        found = [full for full in found if _types_agree(short, full)]
        alone = len(short.words) == 1 and not short.parts.legal_forms
        if alone and (people := _people_called(short, found, word in common_words)):
            yield _Proposal(short, people, "part of the name of one person in this document")
        elif companies := [full for full in found if _names_the_company(short, full)]:
            yield _Proposal(short, companies, "the start of one organisation's name here")


def _by_compound_surname(names: Sequence[_Name]) -> Iterator[_Proposal]:
    """As in "Okoro-Lind" and "van Dalen". Other endings of a name may be full names themselves."""
    bearers: defaultdict[tuple[str, ...], list[_Name]] = defaultdict(list)
    for name in names:
        if name.type == PERSON:
            for size in range(2, min(len(name.words), _LONGEST_SURNAME + 1)):
                bearers[tuple(name.words[-size:])].append(name)
    for short in names if bearers else ():
        written = short.spelling.split()[len(short.parts.affixes) :]
        is_surname = len(written) == 1 or short.words[0] in SURNAME_PARTICLES
        people = bearers.get(tuple(short.words), ()) if is_surname else ()
        if people := [full for full in people if _types_agree(short, full)]:
            yield _Proposal(short, people, "part of the name of one person in this document")


def _people_called(short: _Name, names: Sequence[_Name], is_common: bool) -> list[_Name]:
    word = short.words[0]
    people = [full for full in names if full.type == PERSON and "of" not in full.words]
    if "the" in short.parts.affixes or (is_common and short.type != PERSON):
        return []
    if short.type in (PERSON, *_VAGUE_TYPES):
        people += (full for full in names if _may_introduce(full, short))
    return [full for full in people if word in full.words] or [
        full for full in people if short.type == PERSON and _is_inflected(word, full.words[-1])
    ]


def _may_introduce(full: _Name, short: _Name) -> bool:
    """Without a type, a person shows in the name's shape, and in its being given in full first."""
    return (
        full.type in _VAGUE_TYPES
        and full.at < short.at
        and full.words[-1] == short.words[0] not in BODIES
        and len(full.words) <= 3
        and full.words[0] not in PLACE_PREFIXES
        and not (full.parts.legal_forms or "," in full.spelling or is_acronym(short.spelling))
        and all(word[0].isupper() and not is_acronym(word) for word in full.spelling.split())
    )


def _is_inflected(word: str, other: str) -> bool:
    """Cases mostly end in a vowel or begin with one, and "s" or "son" makes another surname."""
    ends = endings(word, other)
    return ends is not None and all(end[:1] in _VOWELS or end[-1] in _VOWELS for end in ends)


def _names_the_company(short: _Name, full: _Name) -> bool:
    """Ford is Ford Motor Co, but Apple is not Apple Music."""
    start, rest = full.words[: len(short.words)], full.words[len(short.words) :]
    if full.type not in (ORGANISATION, *_VAGUE_TYPES) or start != short.words or not rest:
        return False
    introduced = bool(full.parts.legal_forms) and (
        full.at < short.at or short.mentions > full.mentions
    )
    idle = COMPANY_WORDS | INSTITUTIONS if short.type == ORGANISATION else COMPANY_WORDS
    return not short.parts.legal_forms and (introduced or idle.issuperset(rest))
