"""Listing the documents in the graph, and reading one."""

from collections import defaultdict

from msgspec import Struct
from sqlalchemy import Connection

from sameas.api.entities import check_page
from sameas.core.errors import Conflict, NotFound, SameasError
from sameas.core.filter import Filter
from sameas.graph.model import Ref
from sameas.pipeline.run import current
from sameas.pipeline.visible import Visible
from sameas.store.database import Database
from sameas.store.documents import document_ids, load_corpus, retracted_documents
from sameas.store.graph import MENTIONS
from sameas.store.ledger import load_exclusions
from sameas.text.characters import encodable

_MOST_NAMED = 10


class ListedDocument(Struct, frozen=True):
    id: str
    source: str
    title: str
    date: str | None
    """From its own metadata."""
    metadata: dict[str, str]


class DocumentList(Struct, frozen=True):
    documents: list[ListedDocument]
    total: int


class Mentioned(Struct, frozen=True):
    entity: Ref
    places: list[tuple[int, int]]
    """The start and end of each mention, counted from the start of the whole document."""


class DocumentText(ListedDocument, frozen=True):
    text: str
    """As it is stored: redacted, and with headings written the Markdown way."""
    start: int
    end: int
    characters: int
    """The length of the whole document. If `end` is less, there is more to read."""
    cells: dict[str, str]
    """If it is a row of a table."""
    entities: list[Mentioned]
    """Those in this part of the text, and those that only its metadata or cells name."""


def documents(
    store: Database, *, filter: Filter | None = None, limit: int = 20, offset: int = 0
) -> DocumentList:
    """List the documents, in order of id. A table's rows count as documents."""
    check_page(limit, offset)
    with current(store) as tx:
        seen = Visible(tx, filter)
        ids = _shown(tx, seen, document_ids(tx))
        covers = sorted(seen.covers(ids[offset : offset + limit]).items())
    page = [ListedDocument(id, c.source, c.title, c.date, c.metadata) for id, c in covers]
    return DocumentList(page, len(ids))


def document(
    store: Database,
    id: str,
    *,
    start: int = 0,
    length: int | None = None,
    filter: Filter | None = None,
) -> DocumentText:
    """Read a document, given its id or the end of that, with the entities that it mentions.

    `start` and `length` choose a part, in characters, such as that around a passage.
    """
    if start < 0 or (length is not None and length < 1):
        raise SameasError("Give a start of 0 or more, and a length of 1 or more.")
    with current(store) as tx:
        seen = Visible(tx, filter)
        id = _find(tx, seen, id)
        cover, evidence = seen.covers([id])[id], load_corpus(tx, [id])[id]
        mentions = MENTIONS.where(tx, "document", [id])
        entities = seen.entities({found.entity_id for found in mentions})
    text = evidence.content.text
    start = min(start, len(text))
    end = len(text) if length is None else min(start + length, len(text))
    places: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    for found in mentions:
        for first, last in found.offsets:
            if first is None or last is None:
                places.setdefault(found.entity_id, [])
            elif start <= first < end:
                places[found.entity_id].append((first, last))
    named = [Mentioned(entities[each].ref, sorted(at)) for each, at in places.items()]
    named.sort(key=lambda each: (each.places[:1], each.entity))
    cells = evidence.record.cells if evidence.record else {}
    about = id, cover.source, cover.title, cover.date, cover.metadata
    return DocumentText(*about, text[start:end], start, end, len(text), cells, named)


def document_id(store: Database, text: str) -> str:
    """The id that a client means by the text. Unlike a command's, it is never taken for a path."""
    with store.reading() as tx:
        return _find(tx, Visible(tx, None), text)


def _find(tx: Connection, seen: Visible, text: str) -> str:
    text = encodable(text)
    ids = _shown(tx, seen, document_ids(tx, text)) or _shown(
        tx, seen, document_ids(tx, ending=text)
    )
    if not ids:
        raise NotFound(
            f"There is no document {text}. An id is SOURCE/PATH; `documents` lists them."
        )
    if len(ids) > 1:
        raise Conflict(
            f"{text} could be any of {len(ids)} documents: {', '.join(ids[:_MOST_NAMED])}."
        )
    return ids[0]


def _shown(tx: Connection, seen: Visible, ids: set[str]) -> list[str]:
    return sorted(seen.documents(ids - retracted_documents(tx, load_exclusions(tx).retracted)))
