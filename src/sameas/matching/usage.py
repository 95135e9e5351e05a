"""How documents use names, beyond their spelling: an inverted index from subjects to documents.

A document's uses depend on its evidence alone, so a store replaces them when the document changes.
A question is answered from a sample of the documents, so a common name costs no more than a rare.
"""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from enum import IntEnum
from functools import cache, cached_property, partial
from typing import NamedTuple

from msgspec import json

from sameas.core.evidence import Corpus, Evidence, Name
from sameas.core.hashing import hash63
from sameas.core.packed import without_lone_names
from sameas.matching.across.namesakes import core_key
from sameas.matching.keys import key
from sameas.matching.link_targets import anchors_in
from sameas.matching.names.descriptions import acronym_in, describe
from sameas.matching.names.endings import Stemmer
from sameas.matching.names.parts import take_apart
from sameas.matching.neighbours import neighbours_in
from sameas.matching.record_names import split_record_name

SAMPLE = 64
"""How many uses of a subject are read: the first, by a hash of the document's id."""
_AFTER_ARTICLE = re.compile(r"\b(?:[Tt]he|[Aa]n?) (?=(\w+))")
_HANDLES = ("#", "@")


class Topic(IntEnum):
    """What a use says of its subject. A form is given by its description."""

    MENTIONED = 0
    """Running text has the form, beside the neighbours that are the value."""
    COMMON_NOUN = 1
    """It also has the form's one word in lower case: "Door" and "The Door" may be two doors."""
    SHORT_FOR = 2
    """The form is short for the form that is the value."""
    LONG_FOR = 3
    ACRONYM_OF = 4
    """The letters stand for the form that is the value."""
    GUESSED = 5
    """A model guessed that a name with the key has the type that is the value, if there is one."""
    LINKED = 6
    """The name that is the value is all the words of a link to the target."""
    CITED = 7
    """The document whose id is the value has a decision record's label."""
    ROW = 8
    """A row has the core key. The value is its name, and whether that has a person's parts."""


class Use(NamedTuple):
    document: int
    value: str


class Usage(ABC):
    """The uses of a corpus, wherever they are kept: in memory, or in a store."""

    @cached_property
    @abstractmethod
    def has_uses(self) -> bool: ...

    @abstractmethod
    def sample(self, terms: Collection[int]) -> Mapping[int, list[Use]]:
        """The first `SAMPLE` uses of each term that has any, in order."""

    @abstractmethod
    def terms_in(self, documents: Collection[int]) -> Iterable[int]: ...

    def of(self, topic: Topic, subjects: Iterable[str]) -> dict[str, list[Use]]:
        """A sample of the uses of each subject that has any."""
        subjects = list(subjects)
        if not (subjects and self.has_uses):
            return {}
        terms = {term(topic, subject): subject for subject in subjects}
        found = self.sample(terms)
        return {subject: found[its] for its, subject in terms.items() if its in found}

    def subjects_in(self, topic: Topic, documents: Collection[int]) -> set[int]:
        """As terms."""
        return {its for its in self.terms_in(documents) if its % len(Topic) == topic}


class CorpusUses(Usage):
    def __init__(self, corpus: Corpus, stem: Stemmer) -> None:
        self._corpus, self._stem = corpus, stem

    @cached_property
    def has_uses(self) -> bool:
        return bool(self._by_term)

    def rows(self) -> Iterator[tuple[int, int, str]]:
        """The term, the document and the value of each use, in order."""
        uses = self._by_term
        return ((term, use.document, use.value) for term in sorted(uses) for use in uses[term])

    def sample(self, terms: Collection[int]) -> dict[int, list[Use]]:
        return {term: self._by_term[term][:SAMPLE] for term in terms if term in self._by_term}

    def terms_in(self, documents: Collection[int]) -> Iterator[int]:
        return (term for document in documents for term in self._by_document[document])

    @cached_property
    def _by_term(self) -> dict[int, list[Use]]:
        described = cache(partial(describe, stem=self._stem))
        uses: defaultdict[int, list[Use]] = defaultdict(list)
        for document, evidence in without_lone_names(self._corpus).items():
            if not evidence.is_bare:
                # A document's uses have few values between them, and share an object for each.
                number, by_value = hash63(document), dict[str, Use]()
                for topic, subject, value in set(_uses(document, evidence, described)):
                    if value not in by_value:
                        by_value[value] = Use(number, value)
                    uses[term(topic, subject)].append(by_value[value])
        for its in uses.values():
            its.sort()
        return uses

    @cached_property
    def _by_document(self) -> dict[int, list[int]]:
        terms: defaultdict[int, list[int]] = defaultdict(list)
        for term, uses in self._by_term.items():
            for use in uses:
                terms[use.document].append(term)
        return terms


def term(topic: Topic, subject: str) -> int:
    return hash63(subject) // len(Topic) * len(Topic) + topic


def is_prose(evidence: Evidence) -> bool:
    """Whether it is running text, rather than a row of a list."""
    return len(evidence.mentions) > 1 or bool(evidence.content.text)


def has_a_vote(name: Name) -> bool:
    """The channel #ledger has the key of the service Ledger, and is no guess at its type."""
    return bool(name.type) and not name.spelling.startswith(_HANDLES)


def _uses(
    document: str, evidence: Evidence, described: Callable[[Name], str]
) -> Iterator[tuple[Topic, str, str]]:
    names = evidence.names()
    full = {names[link.short]: names[link.full] for link in evidence.links}
    own = set(names) - full.keys()
    if evidence.guessed_types:
        yield from ((Topic.GUESSED, key(n.spelling), n.type if has_a_vote(n) else "") for n in own)
        cited = filter(None, (split_record_name(name.spelling) for name in set(names)))
        yield from ((Topic.CITED, str(label), document) for label, _ in cited)
    if evidence.record and names[0].spelling:
        row = names[0].within(evidence.scope_as(document)), bool(evidence.record.rules.name_parts)
        yield Topic.ROW, core_key(names[0].spelling), json.encode(row).decode()
    if not is_prose(evidence) or evidence.record:
        return
    nouns = set(filter(str.islower, _AFTER_ARTICLE.findall(evidence.content.text)))
    neighbours = neighbours_in(evidence, [described(full.get(name, name)) for name in names])
    for name in own:
        yield Topic.MENTIONED, described(name), neighbours.get(described(name), "")
        if (
            nouns
            and len(core := take_apart(name.spelling, name.type).core) == 1
            and core[0] in nouns
        ):
            yield Topic.COMMON_NOUN, described(name), ""
    for short, long in ((described(a), described(b)) for a, b in full.items()):
        yield from ((Topic.SHORT_FOR, short, long), (Topic.LONG_FOR, long, short))
        if letters := acronym_in(short):
            yield Topic.ACRONYM_OF, letters, long
    for at, target in anchors_in(document, evidence):
        yield Topic.LINKED, repr(target), json.encode(full.get(names[at], names[at])).decode()
