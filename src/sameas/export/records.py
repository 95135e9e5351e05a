"""The records of each exported file, sorted."""

from collections.abc import Iterable, Iterator

from msgspec.structs import asdict

from sameas.evidence import Corpus
from sameas.graph.model import Entity, Graph, Mentions


def export_records(graph: Graph, corpus: Corpus) -> dict[str, Iterable[object]]:
    edges = sorted(graph.edges, key=lambda edge: (edge.source, edge.type, edge.target))
    redirects = sorted(graph.redirects, key=lambda redirect: redirect.id)
    return {
        "entities": map(_entity, sorted(graph.entities, key=lambda entity: entity.id)),
        "mentions": _mentions(graph.mentions),
        "edges": edges,
        "redirects": redirects,
        "documents": _documents(corpus),
        "passages": _passages(corpus),
    }


def _entity(entity: Entity) -> object:
    return {field: value for field, value in asdict(entity).items() if field != "first_name"}


def _mentions(mentions: Iterable[Mentions]) -> Iterator[object]:
    each = [(found, start, end) for found in mentions for start, end in found.offsets]
    each.sort(key=lambda m: (m[0].document, m[1] is None, m[1] or 0, m[2] or 0, m[0].name))
    for found, start, end in each:
        yield {
            "document": found.document,
            "start": start,
            "end": end,
            "name": found.name.spelling,
            "type": found.name.type,
            "entity_id": found.entity_id,
        }


def _documents(corpus: Corpus) -> Iterator[object]:
    for id in sorted(corpus):
        content, record = corpus[id].content, corpus[id].record
        metadata = dict(sorted((record.cells if record else content.metadata).items()))
        yield {"id": id, "title": content.title, "metadata": metadata, "text": content.text}


def _passages(corpus: Corpus) -> Iterator[object]:
    for id in sorted(corpus):
        for span in corpus[id].passages:
            text = corpus[id].content.text[span.start : span.end]
            yield {"document": id, "start": span.start, "end": span.end, "text": text}
