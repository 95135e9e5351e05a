"""The records of each exported table, sorted. Their fields are its columns in every format."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import msgspec
from msgspec import Struct, inspect
from msgspec.structs import astuple

from sameas.core.evidence import Corpus
from sameas.export.feed import labels_of
from sameas.graph.enrichment import Passage
from sameas.graph.hyperedges import Hyperedge
from sameas.graph.model import Citation, Graph, Redirect, Triple
from sameas.graph.network import NetworkPosition
from sameas.graph.row_ids import edge_id
from sameas.search.bm25 import K1, B, Bm25, term_number

DECIMALS = 6


class EntityRecord(Struct, gc=False):
    id: str
    name: str
    type: str
    aliases: tuple[str, ...]
    local_names: tuple[str, ...]
    mentions: int
    documents: int
    merged_ids: tuple[str, ...]
    degree: int
    component: int
    community: int
    centrality: float


class EdgeRecord(Struct, gc=False):
    source: str
    type: str
    target: str
    evidence: tuple[Citation, ...]
    inferred: bool
    premises: tuple[Triple, ...]
    confidence: float | None
    id: str
    first_stated: str | None
    last_stated: str | None


class MentionRecord(Struct, gc=False):
    document: str
    start: int | None
    end: int | None
    name: str
    type: str
    entity_id: str
    confidence: float | None


class DocumentRecord(Struct, gc=False):
    id: str
    title: str
    metadata: dict[str, str]
    text: str
    date: str | None


class PassageRecord(Struct, gc=False):
    id: str
    number: int
    document: str
    start: int
    end: int
    text: str
    header: str
    entity_ids: tuple[str, ...]
    length: int


class Posting(Struct, gc=False):
    term: str
    number: int
    idf: float
    passages: list[int]
    counts: list[int]


class Bm25Statistics(Struct):
    k1: float
    b: float
    passages: int
    terms: int
    average_length: float


TABLES: dict[str, type[Struct]] = {
    "entities": EntityRecord,
    "edges": EdgeRecord,
    "hyperedges": Hyperedge,
    "mentions": MentionRecord,
    "redirects": Redirect,
    "documents": DocumentRecord,
    "passages": PassageRecord,
    "postings": Posting,
}


def entities(graph: Graph, standings: Mapping[str, NetworkPosition]) -> Iterator[EntityRecord]:
    for e in sorted(graph.entities, key=lambda entity: entity.id):
        yield EntityRecord(e.id, *e.exported, *astuple(standings[e.id]))


def edges(graph: Graph) -> Iterator[EdgeRecord]:
    for e in sorted(graph.edges, key=lambda edge: edge.triple):
        cited = tuple(Citation(c.document, c.start, c.end, c.sentence) for c in e.evidence)
        support = cited, e.inferred, e.premises, e.confidence
        dates = e.first_stated, e.last_stated
        yield EdgeRecord(e.source, e.type, e.target, *support, edge_id(e.triple), *dates)


def statistics(bm25: Bm25) -> Bm25Statistics:
    average = round(bm25.average_length, DECIMALS)
    return Bm25Statistics(K1, B, len(bm25.lengths), len(bm25.vocabulary), average)


def mentions(corpus: Corpus, graph: Graph) -> Iterator[MentionRecord]:
    each = [(found, start, end) for found in graph.mentions for start, end in found.offsets]
    each.sort(key=lambda m: (m[0].document, m[1] is None, m[1] or 0, m[2] or 0, m[0].name))
    for document, own in groupby(each, lambda m: m[0].document):
        sure = {(m.start, m.end): m.confidence for m in corpus[document].mentions}
        for found, start, end in own:
            written = found.name.spelling, found.name.type
            yield MentionRecord(document, start, end, *written, found.entity_id, sure[start, end])


def documents(corpus: Corpus) -> Iterator[DocumentRecord]:
    for id in sorted(corpus):
        content, (metadata, date) = corpus[id].content, labels_of(id, corpus[id])
        yield DocumentRecord(id, content.title, metadata, content.text, date)


def passages(passages: Sequence[Passage], bm25: Bm25) -> Iterator[PassageRecord]:
    for number, (p, length) in enumerate(zip(passages, bm25.lengths, strict=True)):
        where = p.document, p.start, p.end
        yield PassageRecord(p.id, number, *where, p.text, p.header, p.entity_ids, length)


def postings(bm25: Bm25) -> Iterator[Posting]:
    idf = bm25.idf.round(DECIMALS).tolist()
    for term, place in bm25.vocabulary.items():
        passages = bm25.postings[term]
        counts = [bm25.bags[n][term] for n in passages]
        yield Posting(term, term_number(term), idf[place], passages, counts)


def arrow_table(pa: Any, kind: type[Struct], rows: Iterable[Struct]) -> Any:
    """The fields give the types, so no data can change them. `pa` is pyarrow, which is optional."""
    schema = pa.schema(_arrow_type(pa, inspect.type_info(kind)))
    return pa.Table.from_pylist(msgspec.to_builtins(list(rows)), schema)


def _arrow_type(pa: Any, kind: inspect.Type) -> Any:
    match kind:
        case inspect.StructType():
            return pa.struct([(field.name, _arrow_type(pa, field.type)) for field in kind.fields])
        case inspect.CollectionType():
            return pa.list_(_arrow_type(pa, kind.item_type))
        case inspect.DictType():
            return pa.map_(pa.string(), _arrow_type(pa, kind.value_type))
        case inspect.UnionType():  # With None, which any column may hold.
            return _arrow_type(pa, kind.types[0])
        case inspect.BoolType():
            return pa.bool_()
        case inspect.IntType():
            return pa.int64()
        case inspect.FloatType():
            return pa.float64()
        case _:
            return pa.string()
