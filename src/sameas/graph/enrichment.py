"""Each passage, with what the current graph knows about it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from msgspec import Struct

from sameas.core.evidence import Corpus, Span
from sameas.graph.model import Graph, Mentions
from sameas.graph.row_ids import passage_ids


class Passage(Struct, frozen=True, gc=False):
    id: str
    """It stands for as long as the document has this text, wherever in it."""
    document: str
    start: int
    end: int
    text: str
    title: str
    header: str
    """Up to three lines: the title, the names of its entities, and the relations that it states."""
    entity_ids: tuple[str, ...]

    @property
    def titled(self) -> str:
        """What models read. The graph has no part in it, so a merge makes no vector stale."""
        return f"{self.title}\n\n{self.text}".lstrip()


def enrich(corpus: Corpus, graph: Graph) -> list[Passage]:
    """Every passage, in order of document and offset."""
    names = {entity.id: entity.name for entity in graph.entities}
    entities: defaultdict[tuple[str, Span], set[str]] = defaultdict(set)

    @cache
    def folded(document: str) -> list[str]:
        text = corpus[document].content.text
        return [text[span.start : span.end].casefold() for span in corpus[document].passages]

    for found in graph.mentions:
        for span in _passages_mentioning(corpus[found.document].passages, found, folded):
            entities[found.document, span].add(found.entity_id)
    relations: defaultdict[tuple[str, Span], set[str]] = defaultdict(set)
    for edge in graph.edges:
        statement = f"{names[edge.source]} {edge.type} {names[edge.target]}"
        for cited in edge.evidence:
            if spans := corpus[cited.document].passages:
                relations[cited.document, _holding(spans, cited.start)].add(statement)

    def passage(id: str, document: str, span: Span) -> Passage:
        content, ids = corpus[document].content, tuple(sorted(entities[document, span]))
        lines = [content.title], {names[each] for each in ids}, relations[document, span]
        header = "\n".join(filter(None, ("; ".join(sorted(line)) for line in lines)))
        text = content.text[span.start : span.end]
        return Passage(id, document, span.start, span.end, text, content.title, header, ids)

    def passages(document: str) -> Iterator[Passage]:
        text, spans = corpus[document].content.text, corpus[document].passages
        ids = passage_ids(document, (text[span.start : span.end] for span in spans))
        return (passage(id, document, span) for id, span in zip(ids, spans, strict=True))

    return [found for document in sorted(corpus) for found in passages(document)]


def _passages_mentioning(
    spans: Sequence[Span], found: Mentions, folded: Callable[[str], list[str]]
) -> Iterator[Span]:
    """A mention with no offset is wherever its name is written, or else opens the document."""
    starts = {start for start, _ in found.offsets} if spans else set[int]()
    yield from (_holding(spans, start) for start in starts if start is not None)
    if None in starts:
        name, texts = found.name.spelling.casefold(), folded(found.document)
        yield from [s for s, text in zip(spans, texts, strict=True) if name in text] or spans[:1]


def _holding(spans: Sequence[Span], offset: int) -> Span:
    return spans[max(bisect_right(spans, offset, key=lambda span: span.start) - 1, 0)]
