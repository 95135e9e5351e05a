"""What the search index holds of a document, and what an update takes out and puts in.

All of it comes from that document and the ids of its entities, so a filter can leave it out whole.
Passages are numbered as they come. Numbers thus depend on history, and no score depends on them.
"""

import re
import struct
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from sameas.core.evidence import Corpus, Evidence, Span
from sameas.graph.enrichment import Passage, enrich
from sameas.graph.model import Entity, Graph
from sameas.matching.keys import key
from sameas.search.bm25 import term_number
from sameas.search.succession import TITLE, Claim, claims_of, handles_of
from sameas.search.terms import terms

POSTING = np.dtype([("document", "<i4"), ("passage", "<i4"), ("count", "<i4"), ("length", "<i4")])
"""How often a passage has a term, and how many terms it has. A document is its first passage."""
WHOLE = -1
"""In place of the passage, for the document as a whole. That posting comes before its others."""
ENTITY = "@"
"""An entity's id is a term too, behind a sign with which no word starts.

Its `count` is the length of its longest name in the title, and `length` is the title's.
"""
EVERY_PASSAGE, CLAIMING = "*", "!"

_BLOCK = 1024
"""Postings are stored by this many passages, so that an edit rewrites few of a common term's."""
_QUALIFIER = re.compile(r"(?<=\S) \([^()]*\)$")
_pack = struct.Struct("<4i").pack


class IndexedPassage(Struct, frozen=True, array_like=True, gc=False):
    passage: Passage
    siblings: Span
    """The numbers of its document's passages."""
    sentence_starts: list[int]
    words: bytes
    """The number of each term in turn: of its title, of each sentence, and then of any metadata."""
    lengths: list[int]
    """How many terms each of those parts has."""
    linked: list[str]
    """The entities at the ends of the edges that it states."""
    claims: list[Claim]
    """Those of its document, if it is the first."""


class IndexedDocument(Struct, frozen=True, array_like=True, gc=False):
    """What it takes to remove a document from the index."""

    id: str
    numbers: Span
    terms: list[str]
    sizes: list[int]


class SearchState(Struct, frozen=True):
    recipe: str = ""
    """The version of the code that made the index."""
    built: int = 0
    """The version of the store at which it was last built whole."""
    version: int = 0
    in_order: int = 0
    """The numbers below this are from that build, so they are in order of document and offset."""
    next_number: int = 0
    sizes: tuple[int, ...] = (0, 0, 0)
    """How many documents, passages and terms there are."""


class IndexUpdate:
    """The documents that leave the index, the postings and passages that come, and the result."""

    def __init__(self, state: SearchState, removed: Collection[IndexedDocument] | None) -> None:
        """With None for `removed`, nothing of the stored index stays."""
        self.state, self.is_whole, self.removed = state, removed is None, removed or ()
        self.documents: list[IndexedDocument] = []
        self.passages: dict[int, IndexedPassage] = {}
        self.postings: defaultdict[int, dict[str, bytearray]] = defaultdict(dict)
        """By block and term."""
        spans = sorted(document.numbers for document in self.removed)
        self.gone = [number for span in spans for number in range(span.start, span.end)]
        self._bounds = np.array([bound for span in spans for bound in (span.start, span.end)])
        for document in self.removed:
            self._resize(-size for size in document.sizes)

    def add(self, corpus: Corpus, graph: Graph) -> None:
        """Index these documents. The graph needs to hold only what they mention and state."""
        for id, own in sorted(_by_document(graph, corpus).items()):
            if corpus[id].passages:
                self._add_document(id, corpus[id], own)
        if self.is_whole:
            self.state = replace(self.state, in_order=self.state.next_number)

    def changed_terms(self) -> dict[int, set[str]]:
        """By block."""
        changed = defaultdict(set[str], {block: set(t) for block, t in self.postings.items()})
        for document in self.removed:
            changed[document.numbers.start // _BLOCK].update(document.terms)
        return changed

    def applied(self, term: str, stored: bytes, blocks: Iterable[int]) -> bytes:
        """A term's postings in some blocks, given those that were there before."""
        if stored and self.removed:
            postings = np.frombuffer(stored, POSTING)
            between = np.searchsorted(self._bounds, postings["document"], "right") % 2 == 0
            stored = postings[between].tobytes()
        return stored + b"".join(self.postings[block].get(term, b"") for block in blocks)

    def _add_document(self, id: str, evidence: Evidence, graph: Graph) -> None:
        passages, first = enrich({id: evidence}, graph), self.state.next_number
        numbers, block = Span(first, first + len(passages)), self.postings[first // _BLOCK]
        posted: set[str] = set()

        def post(number: int, counts: Mapping[str, int], length: int) -> None:
            posted.update(counts)
            for term, count in counts.items():
                block.setdefault(term, bytearray()).extend(_pack(first, number, count, length))

        claims, bags, whole = claims_of(id, evidence, graph), list[Counter[str]](), Counter[str]()
        for number, passage in enumerate(passages, first):
            spans, is_first = _sentences(evidence, passage), number == first
            texts = [passage.title, *(evidence.content.text[s.start : s.end] for s in spans)]
            parts = list(map(terms, texts + _metadata(evidence) if is_first else texts))
            words = [term for part in parts for term in part]
            # The header adds the terms that the text lacks. Counting a name twice ranked worse.
            bags.append(Counter(words) | Counter(set(terms(passage.header))))
            whole.update(bags[-1])
            self.passages[number] = IndexedPassage(
                passage,
                numbers,
                [span.start - passage.start for span in spans],
                np.array(list(map(term_number, words)), "<u4").tobytes(),
                list(map(len, parts)),
                _linked(graph, passage),
                claims if is_first else [],
            )

        title, in_title = title_key(evidence.content.title), defaultdict[str, int](int)
        for found in graph.mentions:
            if (name := key(found.name.spelling)) in title:
                in_title[found.entity_id] = max(in_title[found.entity_id], len(name))
        post(WHOLE, whole, whole.total())
        marks = handles_of(id, evidence, graph) | ({CLAIMING} if claims else set[str]())
        post(first, dict.fromkeys(marks, 1), 0)
        for number, (passage, bag) in enumerate(zip(passages, bags, strict=True), first):
            post(number, {**bag, EVERY_PASSAGE: 1}, bag.total())
            labels = {ENTITY + entity: in_title[entity] for entity in passage.entity_ids}
            post(number, labels | {TITLE + title: 1}, len(title))
        sizes = [1, len(passages), whole.total()]
        self.documents.append(IndexedDocument(id, numbers, sorted(posted), sizes))
        self.state = replace(self.state, next_number=numbers.end)
        self._resize(sizes)

    def _resize(self, by: Iterable[int]) -> None:
        sizes = (a + b for a, b in zip(self.state.sizes, by, strict=True))
        self.state = replace(self.state, sizes=tuple(sizes))


def passages_in(postings: bytes) -> list[int]:
    return np.frombuffer(postings, POSTING)["passage"].tolist()


def name_keys(entity: Entity) -> set[str]:
    return {key(name) for name in (entity.name, *entity.aliases)}


def title_key(title: str) -> str:
    """The key of a title, less a qualifier such as "(film)"."""
    return key(_QUALIFIER.sub("", title))


def _by_document(graph: Graph, ids: Iterable[str]) -> dict[str, Graph]:
    """What each document mentions and states, with each entity under its longest name there."""
    graphs = {id: Graph([], [], [], [], []) for id in ids}
    for found in graph.mentions:
        graphs[found.document].mentions.append(found)
    for edge in graph.edges:
        for id in {cited.document for cited in edge.evidence}:
            evidence = tuple(cited for cited in edge.evidence if cited.document == id)
            graphs[id].edges.append(replace(edge, evidence=evidence))
    entities = {entity.id: entity for entity in graph.entities}
    for own in graphs.values():
        rising = sorted(own.mentions, key=lambda m: (len(m.name.spelling), m.name.spelling))
        names = {found.entity_id: found.name.spelling for found in rising}
        own.entities.extend(replace(entities[id], name=name) for id, name in names.items())
    return graphs


def _metadata(evidence: Evidence) -> list[str]:
    """Each value is searched like a sentence of the first passage."""
    content = evidence.content
    return [value for _, value in sorted(content.metadata.items()) if value != content.title]


def _linked(graph: Graph, passage: Passage) -> list[str]:
    here = range(passage.start, passage.end)
    stated = (edge for edge in graph.edges if any(c.start in here for c in edge.evidence))
    return sorted({end for edge in stated for end in (edge.source, edge.target)})


def _sentences(evidence: Evidence, passage: Passage) -> Sequence[Span]:
    first, last = (
        bisect_left(evidence.sentences, offset, key=lambda span: span.start)
        for offset in (passage.start, passage.end)
    )
    return evidence.sentences[first:last] or [Span(passage.start, passage.end)]
