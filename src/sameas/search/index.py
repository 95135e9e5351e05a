"""The search index as a query sees it: weighted postings, and the passages of each entity."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import reduce
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from sameas.core.evidence import Span
from sameas.graph.model import Entity, Ref
from sameas.matching.keys import key
from sameas.search.bm25 import Numbers, Scores, idf, weights
from sameas.search.indexing import (
    CLAIMING,
    ENTITY,
    POSTING,
    WHOLE,
    IndexedPassage,
    SearchState,
    name_keys,
    passages_in,
)
from sameas.search.succession import TITLE, successors
from sameas.search.terms import whole_terms

K = TypeVar("K")
V = TypeVar("V")

Memory = dict[str, dict[Any, Any]]
"""What has been read of one version through one filter, by kind. Threads may share it."""

_MOST_KEPT = 50_000
"""Of each kind."""
_MOST_OF_TITLE = 2 / 3
"""A headline that merely has a name in it is not about that entity."""
_NONE = np.zeros(0, np.int32)


class IndexTables(Protocol):
    """Where the index and the graph's entities are read from."""

    def postings(self, terms: Collection[str], /) -> Mapping[str, bytes]: ...
    def passages(self, numbers: Collection[int], /) -> Mapping[int, IndexedPassage]: ...
    def entities(self, ids: Collection[str], /) -> Mapping[str, Entity]: ...
    def ids_that_may_bear(self, keys: Collection[str], /) -> Collection[str]: ...


class Word(NamedTuple):
    """A term's BM25 weights, in passages and in documents."""

    passages: Numbers
    weights: Scores
    owners: Numbers
    """The document of each passage."""
    documents: Numbers
    document_weights: Scores


class Subject(NamedTuple):
    entity: Ref
    names: set[str]
    short_names: set[str]
    mentioned_in: Numbers
    about: dict[int, float]
    """How much a passage is about it: 1 under a title that is its name, less under a longer one."""


class Named(NamedTuple):
    """What a name stands for: entities, and the passages whose title it is."""

    subjects: list[Subject]
    titled: list[int]
    mentioned_in: Numbers


class Superseded(NamedTuple):
    numbers: Span
    successors: dict[str, Span]


class SearchIndex(NamedTuple):
    """The postings and subjects of one version, read on demand and then kept."""

    state: SearchState
    tables: IndexTables
    memory: Memory

    @property
    def size(self) -> int:
        """How many passages it has."""
        return self.state.sizes[1]

    def words(self, terms: Iterable[str]) -> dict[str, Word]:
        return self.kept("words", terms, self._read_words)

    def passages(self, numbers: Iterable[int]) -> dict[int, IndexedPassage]:
        return self.kept("passages", numbers, self.tables.passages)

    def subjects(self, ids: Iterable[str]) -> dict[str, Subject]:
        """Of those entities that a passage mentions."""
        return self.kept("subjects", ids, self._read_subjects)

    def named(self, keys: Iterable[str]) -> dict[str, Named]:
        """For those keys that are names. A short form counts where no alias does."""
        return self.kept("names", keys, self._read_names)

    def written(self, names: Iterable[str]) -> dict[str, Numbers]:
        """The passages that have all the words of each name."""
        return self.kept("written", names, lambda new: {n: self._having_all(n) for n in new})

    def superseded(self) -> dict[str, Superseded]:
        """By document, the oldest first."""
        return self.kept("superseded", [()], lambda _: {(): self._read_superseded()})[()]

    def kept(
        self, kind: str, keys: Iterable[K], read: Callable[[Collection[K]], Mapping[K, V]]
    ) -> dict[K, V]:
        """Those that exist. That one does not is remembered too."""
        held, wanted = self.memory.get(kind, {}), list(keys)
        if len(held) > _MOST_KEPT:
            held = {}
        if missing := {each: None for each in wanted if each not in held}:
            held.update(missing | dict(read(missing)))
            self.memory[kind] = held
        return {each: found for each in wanted if (found := held[each]) is not None}

    def _read_words(self, terms: Collection[str]) -> dict[str, Word]:
        *texts, total = self.state.sizes

        def weighted(found: Any, among: int) -> Scores:
            rarity = idf(np.array(len(found)), among)
            return weights(rarity, found["count"], found["length"], total / among)

        words: dict[str, Word] = {}
        for term, packed in self.tables.postings(terms).items():
            found = np.frombuffer(packed, POSTING)
            is_whole = found["passage"] == WHOLE
            documents, passages = found[is_whole], found[~is_whole]
            words[term] = Word(
                passages["passage"].astype(np.intp),
                weighted(passages, texts[1]),
                passages["document"].astype(np.intp),
                documents["document"].astype(np.intp),
                weighted(documents, texts[0]),
            )
        return words

    def _read_subjects(self, ids: Collection[str]) -> dict[str, Subject]:
        mentions = self.tables.postings([ENTITY + id for id in ids])
        entities = self.tables.entities([term.removeprefix(ENTITY) for term in mentions])
        names = {id: name_keys(entity) for id, entity in entities.items()}
        titled = self._titled(set[str]().union(*names.values()))
        subjects: dict[str, Subject] = {}
        for id, entity in entities.items():
            found = np.frombuffer(mentions[ENTITY + id], POSTING)
            in_title = found[found["count"] > _MOST_OF_TITLE * found["length"]].tolist()
            about = {number: (name / title) ** 2 for _, number, name, title in in_title}
            about |= {number: 1.0 for name in names[id] for number in titled.get(name, ())}
            short = set(map(key, entity.local_names))
            subjects[id] = Subject(entity.ref, names[id], short, found["passage"], about)
        return subjects

    def _read_names(self, keys: Collection[str]) -> dict[str, Named]:
        full: dict[str, list[Subject]] = {}
        short: dict[str, list[Subject]] = {}
        for subject in self.subjects(self.tables.ids_that_may_bear(keys)).values():
            for found, names in (full, subject.names), (short, subject.short_names):
                for name in names:
                    found.setdefault(name, []).append(subject)
        bearers, titled, named = short | full, self._titled(keys), dict[str, Named]()
        for name in (bearers.keys() | titled.keys()).intersection(keys):
            subjects = bearers.get(name, [])
            mentioned_in = np.unique(np.concatenate([_NONE, *(s.mentioned_in for s in subjects)]))
            named[name] = Named(subjects, titled.get(name, []), mentioned_in)
        return named

    def _titled(self, keys: Iterable[str]) -> dict[str, list[int]]:
        found = self.tables.postings([TITLE + name for name in keys])
        return {term.removeprefix(TITLE): passages_in(packed) for term, packed in found.items()}

    def _having_all(self, name: str) -> Numbers:
        wanted = set(whole_terms(name))
        having = [word.passages for word in self.words(wanted).values()]
        if not having or len(having) < len(wanted):
            return _NONE
        return reduce(lambda a, b: np.intersect1d(a, b, assume_unique=True), having)

    def _read_superseded(self) -> dict[str, Superseded]:
        claiming = passages_in(self.tables.postings([CLAIMING]).get(CLAIMING, b""))
        claims = [c for found in self.tables.passages(claiming).values() for c in found.claims]
        postings = self.tables.postings({t for c in claims for t in (*c.older, *c.newer)})
        bearers = {t: np.frombuffer(p, POSTING)["document"].tolist() for t, p in postings.items()}
        firsts = self.tables.passages(set[int]().union(*bearers.values()))
        numbers = {found.passage.document: found.siblings for found in firsts.values()}
        later = successors(
            claims,
            lambda terms: {firsts[n].passage.document for t in terms for n in bearers.get(t, ())},
        )
        return {
            id: Superseded(numbers[id], {each: numbers[each] for each in newer})
            for id, newer in later.items()
        }
