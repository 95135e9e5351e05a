"""The ways to shorten a name that need no weighing: a definition, initials, a surname."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sameas.extract.links.candidates import Gap, gap_between
from sameas.extract.links.local_names import (
    MOST_BEARERS,
    LocalName,
    adjacent_names,
    is_inflected,
    types_agree,
    words_in_lower_case,
)
from sameas.matching.keys import key
from sameas.matching.names.acronyms import could_abbreviate, initials, is_acronym
from sameas.matching.names.wordlists import (
    BODIES,
    COMPANY_WORDS,
    INSTITUTIONS,
    LOCATION,
    ORGANISATION,
    PERSON,
    PLACE_PREFIXES,
    SURNAME_PARTICLES,
    VAGUE_TYPES,
)

_STEM = 4
_LONGEST_SURNAME = 3
_ACRONYM_INSIDE = re.compile(r"(?<=\S )\(([^() ]+)\) ?[^()]+$")


class LinkProposal(NamedTuple):
    short: LocalName
    readings: list[LocalName]
    reason: str


def by_rules(names: Sequence[LocalName], text: str) -> Iterator[LinkProposal]:
    """The surest rule speaks first."""
    yield from _defined(names, text)
    yield from _defined_inside(names)
    yield from _by_initials(names)
    yield from _by_word(names, text)
    yield from _by_compound_surname(names)
    yield from _placed(names)
    yield from _plurals(names)


def _defined(names: Sequence[LocalName], text: str) -> Iterator[LinkProposal]:
    """As in "World Health Organization (WHO)", or the other way round."""
    defined: dict[int, LinkProposal] = {}
    for pair in adjacent_names(names):
        if gap_between(pair, text) is Gap.BRACKET:
            short, full = sorted(pair[:2], key=lambda name: len(name.spelling))
            if _is_defined_as(short, full):
                blank = LinkProposal(short, [], "this document defines it in brackets")
                defined.setdefault(short.at, blank).readings.append(full)
    for short, readings, reason in defined.values():
        yield LinkProposal(short, list({name.at: name for name in readings}.values()), reason)


def _is_defined_as(short: LocalName, full: LocalName) -> bool:
    letters = "".join(short.words)
    if short.spelling.count(" ") > 1 or key(short.spelling) == key(full.spelling):
        return False
    if len(letters) >= len("".join(full.words)):  # Two acronyms, as in "TLS (SSL)".
        return False
    if not types_agree(short, full):  # Exact initials outweigh a guess at a type.
        return full.type != PERSON and len(letters) > 2 and letters in initials(full.words)
    return could_abbreviate(letters, full.words, loosely=is_acronym(short.spelling))


def _defined_inside(names: Sequence[LocalName]) -> Iterator[LinkProposal]:
    """As in "glycerol kinase (GK) deficiency", which is then "GK deficiency"."""
    readings: defaultdict[str, list[LocalName]] = defaultdict(list)
    for name in names:
        if (found := _ACRONYM_INSIDE.search(name.spelling)) and is_acronym(found[1]):
            readings[key(found[0])].append(name)
    for short in names if readings else ():
        found = readings.get(key(short.spelling), ())
        if fulls := [full for full in found if types_agree(short, full) and full.at != short.at]:
            yield LinkProposal(short, fulls, "this document defines it in brackets")


def _by_initials(names: Sequence[LocalName]) -> Iterator[LinkProposal]:
    expansions: defaultdict[str, list[LocalName]] = defaultdict(list)
    for name in names:
        if len(name.words) > 1 and name.type != PERSON and not is_acronym(name.spelling):
            for letters in set(initials(name.words)):
                expansions[letters].append(name)
    for name in names:
        if is_acronym(name.spelling):
            found = expansions.get("".join(name.words), [])[: MOST_BEARERS + 1]
            if readings := [full for full in found if types_agree(name, full)]:
                yield LinkProposal(name, readings, "the initials of one name in this document")


def _placed(names: Sequence[LocalName]) -> Iterator[LinkProposal]:
    """As in "Leeds, England", which is then "Leeds"."""
    readings: defaultdict[str, list[LocalName]] = defaultdict(list)
    for name in names:
        head, _, place = name.spelling.partition(", ")
        is_place = name.type in (LOCATION, *VAGUE_TYPES) and not name.parts.legal_forms
        if is_place and place[:1].isupper() and " of " not in head:
            readings[head].append(name)
    for short in names if readings else ():
        if fulls := [it for it in readings.get(short.spelling, ()) if types_agree(short, it)]:
            yield LinkProposal(short, fulls, "one name in this document, less where it lies")


def _plurals(names: Sequence[LocalName]) -> Iterator[LinkProposal]:
    """As in "a Tuareg" and "the Tuaregs". With a person's name, that would be a family."""
    by_spelling = {(name.spelling, name.type): name for name in names if name.type != PERSON}
    for (spelling, type), plural in by_spelling.items():
        one = by_spelling.get((spelling.removesuffix("s"), type), plural)
        if one is not plural and type and len(one.spelling) > 2 and not spelling.islower():
            if plural.mentions > one.mentions:  # "A former Bengal" must not rename the Bengals.
                yield LinkProposal(one, [plural], "the singular of a name in this document")
            else:
                yield LinkProposal(plural, [one], "the plural of a name in this document")


def _by_word(names: Sequence[LocalName], text: str) -> Iterator[LinkProposal]:
    bearers: defaultdict[str, list[LocalName]] = defaultdict(list)
    for name in names:
        if len(name.words) > 1:
            for start in {word[:_STEM] for word in (name.words[0], *name.words[-2:])}:
                bearers[start].append(name)
    common_words = words_in_lower_case(text) if bearers else set[str]()
    for short in names:
        word, found = short.words[0], bearers.get(short.words[0][:_STEM], [])
        if len(word) < 2 or len(found) > MOST_BEARERS or short.spelling.islower():
            continue
        found = [full for full in found if types_agree(short, full)]
        alone = len(short.words) == 1 and not short.parts.legal_forms
        if alone and (people := _people_called(short, found, word in common_words)):
            yield LinkProposal(short, people, "part of the name of one person in this document")
        elif companies := [full for full in found if _names_the_company(short, full)]:
            yield LinkProposal(short, companies, "the start of one organisation's name here")


def _by_compound_surname(names: Sequence[LocalName]) -> Iterator[LinkProposal]:
    """As in "Okoro-Lind" and "van Dalen". Other endings of a name may be full names themselves."""
    bearers: defaultdict[tuple[str, ...], list[LocalName]] = defaultdict(list)
    for name in names:
        if name.type == PERSON:
            for size in range(2, min(len(name.words), _LONGEST_SURNAME + 1)):
                bearers[tuple(name.words[-size:])].append(name)
    for short in names if bearers else ():
        written = short.spelling.split()[len(short.parts.affixes) :]
        is_surname = len(written) == 1 or short.words[0] in SURNAME_PARTICLES
        people = bearers.get(tuple(short.words), ()) if is_surname else ()
        if people := [full for full in people if types_agree(short, full)]:
            yield LinkProposal(short, people, "part of the name of one person in this document")


def _people_called(
    short: LocalName, names: Sequence[LocalName], is_common: bool
) -> list[LocalName]:
    word = short.words[0]
    people = [full for full in names if full.type == PERSON and "of" not in full.words]
    if "the" in short.parts.affixes or (is_common and short.type != PERSON):
        return []
    if short.type in (PERSON, *VAGUE_TYPES):
        people += (full for full in names if _may_introduce(full, short))
    return [full for full in people if word in full.words] or [
        full for full in people if short.type == PERSON and is_inflected(word, full.words[-1])
    ]


def _may_introduce(full: LocalName, short: LocalName) -> bool:
    """Without a type, a person shows in the name's shape, and in its being given in full first."""
    return (
        full.type in VAGUE_TYPES
        and full.at < short.at
        and full.words[-1] == short.words[0] not in BODIES
        and len(full.words) <= 3
        and full.words[0] not in PLACE_PREFIXES
        and not (full.parts.legal_forms or "," in full.spelling or is_acronym(short.spelling))
        and all(word[0].isupper() and not is_acronym(word) for word in full.spelling.split())
    )


def _names_the_company(short: LocalName, full: LocalName) -> bool:
    """Ford is Ford Motor Co, but Apple is not Apple Music."""
    start, rest = full.words[: len(short.words)], full.words[len(short.words) :]
    if full.type not in (ORGANISATION, *VAGUE_TYPES) or start != short.words or not rest:
        return False
    introduced = bool(full.parts.legal_forms) and (
        full.at < short.at or short.mentions > full.mentions
    )
    idle = COMPANY_WORDS | INSTITUTIONS if short.type == ORGANISATION else COMPANY_WORDS
    return not short.parts.legal_forms and (introduced or idle.issuperset(rest))
