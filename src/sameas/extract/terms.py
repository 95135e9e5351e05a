"""Lower-case terms: those that a document marks, or relates by a pattern, wherever they occur."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

import regex

from sameas.extract.english import ENGLISH
from sameas.extract.found import Found
from sameas.extract.patterns import Pattern, wording
from sameas.extract.prose import Prose, Token
from sameas.extract.spotting import spot

_MOST_WORDS = 4
_CODE_SPAN = regex.compile(r"(?<!`)`([^`\n]++)`(?!`)")
_CODE_NAME = regex.compile(r"(\p{L}[\w./:+#-]*(?<![./:-])(?: \p{L}[\w-]*){0,2})(?:\(\))?")
_LITERALS = frozenset({"true", "false", "null", "nil", "none", "self", "int", "str", "bool"})
_SECTION_NUMBER = regex.compile(r"(?:[\d.]+\s+)?(?:(?:The|An?)\s+)?")
_STARTS_A_CLAUSE = frozenset(
    {"and", "but", "because", "so", "that", "while", "since", "as", "when"}
)


def find_terms(prose: Prose, names: Sequence[Found], patterns: Sequence[Pattern]) -> list[Found]:
    marked = {*_in_backticks(prose), *_in_headings(prose)}
    terms = marked | set(_in_statements(prose, names, marked, patterns))
    return list(spot(terms, prose.sentence_tokens, fold=str.lower))


def _in_backticks(prose: Prose) -> Iterator[str]:
    for span in _CODE_SPAN.finditer(prose.text):
        if (name := _CODE_NAME.fullmatch(span[1])) and 1 < len(name[1]) <= 60:
            term = name[1].lower()
            is_plain = ENGLISH.is_grammar(term) or ENGLISH.is_vague(term) or term in ENGLISH.verbs
            if not is_plain and term not in _LITERALS:
                yield term


def _in_headings(prose: Prose) -> Iterator[str]:
    """A heading is a term if it names a part of a system, or the text takes it up."""
    headings: Counter[str] = Counter()
    for heading in prose.headings():
        lead = _SECTION_NUMBER.match(prose.text, heading.start, heading.end)
        tokens = prose.tokens(lead.end() if lead else heading.start, heading.end)
        if (
            0 < len(tokens) <= _MOST_WORDS
            and all(map(_is_content, tokens))
            and _is_specific(tokens)
        ):
            headings[_term(tokens)] += 1
    uses = Counter(
        prose.spelling(found.start, found.end).lower()
        for found in spot(headings, prose.sentence_tokens, fold=str.lower)
    )
    for term, count in headings.items():
        words = term.split()
        if uses[term] > count or (len(words) > 1 and ENGLISH.is_component(words[-1])):
            yield term


def _in_statements(
    prose: Prose, names: Sequence[Found], marked: set[str], patterns: Sequence[Pattern]
) -> Iterator[str]:
    """The subject and object of "The rate limiter depends on the session store"."""
    verbs = [pattern.between for pattern in patterns if pattern.joins_terms]
    cues = frozenset[str]().union(*(pattern.cues for pattern in patterns if pattern.joins_terms))
    name_starts, name_ends = {name.start for name in names}, {name.end for name in names}
    for sentence in prose.sentence_tokens:
        tokens = [token for token in sentence if token.text not in "`*"]
        for start, end in _verb_phrases(tokens, cues, verbs):
            subject = _subject(tokens[max(start - _MOST_WORDS - 2, 0) : start])
            objects = list(_objects(tokens[end : end + 6 * _MOST_WORDS], name_starts, name_ends))
            if not subject or not objects:
                continue
            ends = [subject, *objects]
            if any(_is_technical(phrase, marked) for phrase in ends) or _is_bare_statement(
                tokens, subject, objects[0]
            ):
                for phrase in ends:
                    if not _is_a_name(phrase, name_starts, name_ends) and _is_specific(phrase):
                        yield _term(phrase)


def _verb_phrases(
    tokens: list[Token], cues: frozenset[str], verbs: Sequence[re.Pattern[str]]
) -> Iterator[tuple[int, int]]:
    """The widest stretch around each cue word that is a pattern's wording."""
    words = [token.folded for token in tokens]
    for at in (at for at, word in enumerate(words) if word in cues):
        stretches = (
            (start, end)
            for start in range(max(at - 4, 1), at + 1)
            for end in range(min(at + 4, len(words) - 1), at, -1)
            if words[end - 1] not in ENGLISH.articles
        )
        for start, end in stretches:
            between = wording(words[start:end])
            if any(verb.fullmatch(between) for verb in verbs):
                yield start, end
                break


def _subject(before: list[Token]) -> list[Token]:
    """The noun phrase that ends here, if it also begins a clause."""
    phrase = list(takewhile(_is_content, reversed(before)))[::-1]
    lead = before[: len(before) - len(phrase)]
    if lead and lead[-1].folded in ENGLISH.articles:
        lead.pop()
    begins_clause = not lead or lead[-1].folded in _STARTS_A_CLAUSE or lead[-1].text in ",;:.-#>|("
    return phrase if begins_clause and len(phrase) <= _MOST_WORDS else []


def _objects(
    after: list[Token], name_starts: set[int], name_ends: set[int]
) -> Iterator[list[Token]]:
    """The noun phrase that starts here, and those joined to it by commas and "and"."""
    at = 0
    while at < len(after):
        has_article = after[at].folded in ENGLISH.articles
        at += has_article
        phrase = list(takewhile(_is_content, after[at:]))
        while (
            len(phrase) > 1 and phrase[-1].text.islower() and phrase[-1].text.endswith(("ed", "ly"))
        ):
            phrase.pop()
        at += len(phrase)
        following = [token.folded for token in after[at : at + 2]]
        is_whole = not following or following[0] not in ("of", "'s", *ENGLISH.auxiliaries)
        if not 0 < len(phrase) <= _MOST_WORDS or not is_whole:
            return
        if (
            phrase[0].start in name_starts
            and not has_article
            and not ENGLISH.is_component(phrase[-1].folded)
        ):
            phrase = [token for token in phrase if not token.text.islower()]
        yield phrase
        joints = list(takewhile((",", "and").__contains__, following))
        at += len(joints)
        if (
            not joints
            or at >= len(after)
            or (after[at].text.islower() and after[at].text not in ENGLISH.articles)
        ):
            return


def _is_content(token: Token) -> bool:
    is_acronym = token.text.isupper() and len(token.text) > 1
    return token.is_word and (is_acronym or not ENGLISH.is_grammar(token.folded))


def _is_specific(phrase: list[Token]) -> bool:
    """Tell "JWT decision" from "decision", "final result" and "three weeks"."""
    words = [token.folded for token in phrase]
    if not words[0][0].isalpha() or words[-1] in ENGLISH.calendar:
        return False
    if ENGLISH.is_component(words[-1]):
        return len(words) > 1 or words[0].removesuffix("s") not in ENGLISH.loose_components
    return not all(map(ENGLISH.is_everyday, words)) or (
        len(words) > 1 and not ENGLISH.is_vague(words[-1])
    )


def _is_technical(phrase: list[Token], marked: set[str]) -> bool:
    is_component = ENGLISH.is_component(phrase[-1].folded) and _is_specific(phrase)
    return is_component or _term(phrase) in marked


def _is_bare_statement(tokens: list[Token], subject: list[Token], target: list[Token]) -> bool:
    """A sentence that does nothing but relate two phrases is there to say just that."""
    outside = [token for token in tokens[:6] if token.end <= subject[0].start]
    outside += [token for token in tokens[-3:] if token.start >= target[-1].end]
    is_bare = all(not token.is_word or token.folded in ENGLISH.articles for token in outside)
    return is_bare and len(tokens) < 20 and _is_specific(subject) and _is_specific(target)


def _is_a_name(phrase: list[Token], name_starts: set[int], name_ends: set[int]) -> bool:
    """A found name, alone or after describing words: "chip maker Acme"."""
    has_lower_case = phrase[0].text.islower()
    return phrase[-1].end in name_ends and (
        phrase[0].start in name_starts or has_lower_case or any(t.text.islower() for t in phrase)
    )


def _term(phrase: list[Token]) -> str:
    return " ".join(token.text.lower() for token in phrase)
