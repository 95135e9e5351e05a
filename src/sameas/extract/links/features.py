"""What a document shows of a short form and a name that it might stand for."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from sameas.extract.links.candidates import Gap, LinkCandidate
from sameas.extract.links.local_names import (
    LocalName,
    are_alike,
    is_a_kind_of_body,
    words_in_lower_case,
)
from sameas.matching.names.acronyms import initials, is_acronym
from sameas.matching.names.wordlists import (
    LOCATION,
    ORGANISATION,
    PARTICLES,
    PERSON,
    PLACE_PREFIXES,
    TECHNOLOGY,
    VAGUE_TYPES,
)

Features = dict[str, float]
_UNKNOWN = -1
_ARTICLE = re.compile(r"(?<!\w)[Tt]he $")


def features_of(candidates: Sequence[LinkCandidate], text: str) -> list[Features]:
    """Of all the candidates of one document, since each is weighed against the others."""
    common_words = words_in_lower_case(text)
    readings: defaultdict[int, list[LocalName]] = defaultdict(list)
    for candidate in candidates:
        readings[candidate.short.at].append(candidate.full)
    return [
        _kind(it)
        | _words(it, common_words)
        | _letters(it)
        | _use(it, text)
        | _rivals(it, readings[it.short.at])
        for it in candidates
    ]


def _kind(candidate: LinkCandidate) -> Features:
    short, full, *_ = candidate
    type = full.type if short.type in VAGUE_TYPES else short.type
    return {
        "people": type == PERSON,
        "organisations": type == ORGANISATION,
        "places": type == LOCATION,
        "software": type == TECHNOLOGY,
        "untyped": type in VAGUE_TYPES,
        "one is untyped": short.type != full.type,
        "short is an acronym": is_acronym(short.spelling),
        "short in lower case": short.spelling.islower(),
        "full in lower case": full.spelling.islower(),
        "full is one token": " " not in full.spelling,
    }


def _words(candidate: LinkCandidate, common_words: set[str]) -> Features:
    short, full, places, _ = candidate
    rest = [word for at, word in enumerate(full.words) if at not in places] if places else []
    extra = [word for word in rest if word not in PARTICLES]
    written = full.spelling.split()
    return {
        "words in short": len(short.words),
        "words in full": len(full.words),
        "extra words": len(extra),
        "extra particles": len(rest) - len(extra),
        "begins it": 0 in places,
        "ends it": len(full.words) - 1 in places,
        "in one piece": bool(places) and places == list(range(places[0], places[-1] + 1)),
        "other endings": bool(places) and not set(short.words) <= {*full.words, *PARTICLES},
        "adds only kinds of body": bool(extra) and all(map(is_a_kind_of_body, extra)),
        "adds a common word here": not common_words.isdisjoint(extra),
        "adds a direction": not PLACE_PREFIXES.isdisjoint(extra),
        "adds lower case": any(word in extra for word in written) and not full.spelling.islower(),
        "adds an acronym": any(is_acronym(w) and w not in short.spelling for w in written),
        "full has a legal form": bool(full.parts.legal_forms),
        "short has a legal form": bool(short.parts.legal_forms),
        "full has a comma": "," in full.spelling or ":" in full.spelling,
        "short is a kind of body": all(map(is_a_kind_of_body, short.words)),
        "short is a common word here": common_words.issuperset(short.words),
    }


def _letters(candidate: LinkCandidate) -> Features:
    short, full, places, _ = candidate
    if places or not is_acronym(short.spelling):
        return dict.fromkeys(("letters", "letters that begin no word", "words left out"), _UNKNOWN)
    letters = "".join(filter(str.isupper, short.spelling)).lower()
    chief, every = initials(full.words)
    capitals = "".join(filter(str.isupper, full.spelling)).lower()
    return {
        "letters": len(letters),
        "letters that begin no word": min(_lacking(letters, its) for its in (every, capitals)),
        "words left out": _lacking(chief, letters),
    }


def _lacking(letters: str, among: str) -> int:
    return sum(max(letters.count(letter) - among.count(letter), 0) for letter in set(letters))


def _use(candidate: LinkCandidate, text: str) -> Features:
    short, full, _, gaps = candidate
    placed = bool(text and short.spans and full.spans)
    articles = [bool(_ARTICLE.search(text, max(s.start - 4, 0), s.start)) for s in short.spans]
    return {
        "mentions of short": short.mentions,
        "mentions of full": full.mentions,
        "full comes first": full.spans[0] < short.spans[0] if placed else _UNKNOWN,
        "full comes again": full.spans[-1] > short.spans[0] if placed else _UNKNOWN,
        "short follows an article": sum(articles) / len(articles) if placed else _UNKNOWN,
        **{f"{gap.name.lower()} between": gap in gaps for gap in Gap},
    }


def _rivals(candidate: LinkCandidate, readings: Sequence[LocalName]) -> Features:
    short, full, *_ = candidate
    rivals = [name for name in readings if not are_alike(name, full)]
    latest = max(readings, key=lambda name: _last_before(name, short))
    return {
        "rivals": len(rivals),
        "share of mentions": full.mentions / (full.mentions + sum(n.mentions for n in rivals)),
        "a rival is nearer": _last_before(latest, short) >= 0 and not are_alike(latest, full),
    }


def _last_before(name: LocalName, short: LocalName) -> int:
    at = bisect_left(name.spans, short.spans[0]) if short.spans else 0
    return name.spans[at - 1].start if at else _UNKNOWN
