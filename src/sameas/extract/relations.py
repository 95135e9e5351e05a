"""Typed, directed relations: the schema's patterns, matched between the names of a sentence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sameas.evidence import Relation, Span
from sameas.extract.english import ENGLISH
from sameas.extract.found import Found
from sameas.extract.patterns import NAME, Pattern, wording
from sameas.extract.prose import Prose

_REACH = 30
"""The most words that may stand between two related names."""
_IGNORED = frozenset('`*_"“”[]')


class _Item(NamedTuple):
    """A word of a sentence, or a whole mention in the place of its words."""

    word: str
    mention: int = -1
    type: str = ""


def find_relations(
    prose: Prose, mentions: Sequence[Found], patterns: Sequence[Pattern]
) -> Iterator[Relation]:
    def spelling(index: int) -> str:
        return prose.spelling(mentions[index].start, mentions[index].end).casefold()

    for span, items in _sentences(prose, mentions):
        for source, relation, target in _statements(items, patterns):
            if spelling(source) != spelling(target):
                yield Relation(source, relation, target, span)


def asserted_words(words: Sequence[str]) -> list[bool]:
    """For each word, tell whether a statement that starts there is put forward as true."""
    if "?" in words or not ENGLISH.conditions.isdisjoint(words):
        return [False] * len(words)
    asserted: list[bool] = []
    holds = not words or words[0] not in ("had", "should", "were", "did", "does")
    for word in words:
        asserted.append(holds)
        if word in ENGLISH.denials or word.endswith("n't"):
            holds = False
        elif word in ("but", ";"):
            holds = True
    return asserted


def _sentences(prose: Prose, mentions: Sequence[Found]) -> Iterator[tuple[Span, list[_Item]]]:
    upcoming = 0
    for span in prose.sentences:
        items: list[_Item] = []
        offset = span.start
        while upcoming < len(mentions) and mentions[upcoming].end <= span.end:
            mention = mentions[upcoming]
            if mention.start >= span.start:
                items += _words(prose, offset, mention.start)
                items.append(_Item(NAME, upcoming, mention.type))
                offset = mention.end
            upcoming += 1
        if sum(item.word == NAME for item in items) > 1:
            yield span, items + _words(prose, offset, span.end)


def _words(prose: Prose, start: int, end: int) -> list[_Item]:
    tokens = prose.tokens(start, end)
    return [_Item(token.folded) for token in tokens if token.text not in _IGNORED]


def _statements(items: list[_Item], patterns: Sequence[Pattern]) -> Iterator[tuple[int, str, int]]:
    asserted = asserted_words([item.word for item in items])
    for first, item in enumerate(items):
        if item.word != NAME or not asserted[first] or _word(items, first - 1) in ENGLISH.bygones:
            continue
        usable = [pattern for pattern in patterns if pattern.first.admits(item.type)]
        for second, between in _names_ahead(items, first):
            for pattern in usable:
                if pattern.between.fullmatch(between) and _fits(pattern, items, first, second):
                    for other in _coordinated(items, second) if pattern.is_clause else [second]:
                        ends = item.mention, items[other].mention
                        source, target = ends if pattern.source_is_first else reversed(ends)
                        yield source, pattern.relation, target
                    break


def _names_ahead(items: list[_Item], first: int) -> Iterator[tuple[int, str]]:
    """Each name within reach, with the wording that leads to it, less what is in brackets."""
    words: list[str] = []
    depth = 0
    for at in range(first + 1, min(first + _REACH, len(items))):
        word = items[at].word
        depth += word == "("
        if depth == 0:
            if word in (")", "|", ";", ":"):
                return
            if word == NAME:
                yield at, wording(words)
            words.append(word)
        depth -= word == ")"


def _fits(pattern: Pattern, items: list[_Item], first: int, second: int) -> bool:
    if not pattern.second.admits(items[second].type):
        return False
    if pattern.after is not None:
        rest = wording(item.word for item in items[second + 1 : second + _REACH])
        return pattern.after.match(rest) is not None
    if _is_modifier(items, second):
        return False
    if second == first + 2 and items[first + 1].word == ",":
        return not _is_in_list(items, first, second)
    return not pattern.is_clause or _is_subject(items, first)


def _is_subject(items: list[_Item], at: int) -> bool:
    """In "a flaw in Redis affects Acme", the subject is not Redis."""
    if _word(items, at + 1) == ",":
        return True
    before = at - 2 if _word(items, at - 1) in ENGLISH.articles else at - 1
    return _word(items, before) not in ENGLISH.prepositions


def _is_modifier(items: list[_Item], at: int) -> bool:
    """In "Acme bought Globex's rival" or "Globex shares", the object is not Globex."""
    following = _word(items, at + 1)
    if following in ("'s", "'", "’", "-", NAME):
        return True
    return following in ENGLISH.belongings or following in ENGLISH.roles


def _is_in_list(items: list[_Item], first: int, second: int) -> bool:
    """Tell "France, Spain and Italy" from "Lyon, France"."""
    if _word(items, first - 1) in ("and", "or"):
        return True
    at = second
    while _word(items, at + 1) == "," and _word(items, at + 2) == NAME and at - second < _REACH:
        at += 2
    start = first
    while (
        _word(items, start - 1) == ","
        and _word(items, start - 2) == NAME
        and first - start < _REACH
    ):
        start -= 2
    rest = [item.word for item in items[at + 1 : at + 5] if item.word not in (",", "the")]
    return at - start > 6 or rest[:2] in (["and", NAME], ["or", NAME])


def _coordinated(items: list[_Item], at: int) -> list[int]:
    """The name at `at`, with the others of a list such as "Redis, Kafka and the scheduler"."""
    members = [at]
    closed = False
    for ahead in range(at + 1, min(at + _REACH, len(items))):
        word = items[ahead].word
        if word == NAME and ahead > members[-1] + 1:
            members.append(ahead)
            if closed:
                following = _word(items, ahead + 1)
                ends_there = not following[:1].isalpha() or following in ENGLISH.prepositions
                return members if ends_there and not _is_modifier(items, ahead) else [at]
        elif word == "and":
            closed = True
        elif word != "," and word not in ENGLISH.articles:
            break
    return [at]


def _word(items: list[_Item], at: int) -> str:
    return items[at].word if 0 <= at < len(items) else ""
