"""Sources, their documents, and the evidence that the documents share."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
from operator import itemgetter
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, Text, delete, func, literal_column, select

from sameas.core.evidence import Content, Evidence
from sameas.core.fields import TOP
from sameas.core.packed import lone_names
from sameas.core.settings import FileRules
from sameas.store import tables
from sameas.store.bodies import evidence_of, lone_name_body
from sameas.store.ledger import load_exclusions
from sameas.store.scopes import bearers_of, scopes_of
from sameas.store.sql import (
    as_json,
    delete_rows,
    every_row,
    indexed_afterwards,
    insert_rows,
    is_empty,
    select_rows,
)
from sameas.text.attachments import UNREAD

FILES, FACTS, TABLE = "files", "facts", "table"
"""The kinds of source that `ingest`, `add` and `resolve` feed."""

_FEW = 100
_EMPTY = literal_column("''", Text)
"""Written out, since a partial index is not sure to be used for a bound value."""
# The digest of what was handed in is its evidence's key, and is stored as "".
_DIGEST = func.coalesce(func.nullif(tables.documents.c.digest, ""), tables.documents.c.evidence_key)
_DOCUMENTS = select(*(_DIGEST if c.name == "digest" else c for c in tables.documents.c))
_WITH_EVIDENCE = select(tables.documents.c.id, tables.evidence.c.body).join(
    tables.evidence, tables.evidence.c.key == tables.documents.c.evidence_key
)
_HEADS = _WITH_EVIDENCE.with_only_columns(
    tables.documents.c.id, func.coalesce(tables.evidence.c.head, tables.evidence.c.body)
)
_WITH_SCOPES = _WITH_EVIDENCE.add_columns(_DIGEST, tables.scopes.c.scope).outerjoin(
    tables.scopes, tables.scopes.c.document == tables.documents.c.id
)


class Problem(Struct, frozen=True, order=True):
    """An input that a run left out, and why."""

    document: str
    outcome: Literal["failed", "skipped"]
    reason: str


class StoredSource(Struct, frozen=True):
    name: str
    kind: str
    """`FILES`, or what it is whose evidence was handed in, such as "table"."""
    location: str
    problems: tuple[Problem, ...] = ()
    """Those of its last run."""
    textless: dict[str, str] = {}
    """Why a file had no text, by its text key, so that it is not read again."""
    file_rules: FileRules = FileRules()
    """Which of its files are read, and as what."""


class Document(NamedTuple):
    id: str
    source: str
    digest: str
    """Of its bytes."""
    reading: str
    """The reader and redaction that its text went through."""
    text_key: str
    evidence_key: str


def load_sources(tx: Connection) -> dict[str, StoredSource]:
    bodies = tx.scalars(select(tables.sources.c.body))
    sources = (msgspec.json.decode(body, type=StoredSource) for body in bodies)
    return {source.name: source for source in sorted(sources, key=lambda source: source.name)}


def delete_source(tx: Connection, name: str) -> None:
    delete_rows(tx, tables.sources.c.name, [name])


def save_source(tx: Connection, source: StoredSource) -> None:
    delete_source(tx, source.name)
    insert_rows(tx, tables.sources, [(source.name, as_json(source))])


def load_documents(tx: Connection, sources: Iterable[str] | None = None) -> dict[str, Document]:
    """Those of these sources, or all."""
    rows = select_rows(tx, _DOCUMENTS, tables.documents.c.source, sources)
    return {document.id: document for document in sorted(map(Document._make, rows))}


def replace_documents(tx: Connection, old: Iterable[str], new: Iterable[Document]) -> None:
    delete_rows(tx, tables.documents.c.id, old)
    rows = sorted(new)
    with indexed_afterwards(tx, tables.documents, len(rows)):
        shortened = ((*d[:2], "", *d[3:]) if d.digest == d.evidence_key else d for d in rows)
        insert_rows(tx, tables.documents, shortened)


def documents_by_id(tx: Connection, ids: Iterable[str]) -> dict[str, Document]:
    rows = select_rows(tx, _DOCUMENTS, tables.documents.c.id, ids)
    return {document.id: document for document in sorted(map(Document._make, rows))}


def documents_at(tx: Connection, paths: Collection[str]) -> dict[str, Document]:
    """Those whose id is one of these, or goes on from one with a slash."""
    id, found = tables.documents.c.id, documents_by_id(tx, paths)
    for path in paths:
        if tx.dialect.name == "postgresql":  # Its order of text depends on the locale.
            below = id.bool_op("^@")(f"{path}/")
        else:
            below = (id >= f"{path}/") & (id < f"{path}0")
        rows = tx.execute(_DOCUMENTS.where(below))
        found |= {row.id: Document._make(row) for row in rows}
    return dict(sorted(found.items()))


def any_document(tx: Connection, sources: Collection[str]) -> Document | None:
    """A document that an extractor has read, or else any of these sources' documents."""
    query, documents = _DOCUMENTS.limit(1), tables.documents.c
    row = tx.execute(query.where(documents.text_key > _EMPTY).order_by(documents.text_key)).first()
    row = row or tx.execute(query.where(documents.source.in_(sources))).first()
    return None if row is None else Document._make(row)


def holds_records(tx: Connection, source: str) -> bool:
    """Either all of a source's documents are records, or none is."""
    documents = tables.documents.c
    key = tx.scalar(select(documents.evidence_key).where(documents.source == source).limit(1))
    return key is not None and load_evidence(tx, key).record is not None


def document_ids(tx: Connection, id: str | None = None, *, ending: str | None = None) -> set[str]:
    """All, or that one, or those that have that ending after a slash."""
    column = tables.documents.c.id
    query = select(column) if id is None else select(column).where(column == id)
    if ending is None:
        return set(tx.scalars(query))
    found = tx.scalars(query.where(column.endswith(f"/{ending}", autoescape=True)))
    return {each for each in found if each.endswith(f"/{ending}")}  # LIKE may ignore case.


def each_document_id(tx: Connection) -> Iterator[str]:
    return (id for (id,) in every_row(tx, select(tables.documents.c.id)))


def count_documents(tx: Connection, source: str) -> int:
    return tx.scalar(select(func.count()).where(tables.documents.c.source == source)) or 0


def retracted_documents(tx: Connection, marks: Collection[str]) -> set[str]:
    """The ids of the documents that have one of these scopes or digests."""
    bearers = documents_by_id(tx, bearers_of(tx, marks).values())
    found = {id for id, scope in scopes_of(tx, bearers).items() if scope in marks}
    return found | documents_with_digests(tx, marks)


def documents_with_digests(tx: Connection, digests: Iterable[str]) -> set[str]:
    documents = tables.documents.c
    ids, digests = select(documents.id), list(filter(None, digests))
    handed_in = select_rows(
        tx, ids.where(documents.digest + "" == ""), documents.evidence_key, digests
    )
    read = select_rows(tx, ids.where(documents.digest > _EMPTY), documents.digest, digests)
    return {id for (id,) in chain(read, handed_in)}


def known_evidence(tx: Connection, keys: Iterable[str]) -> set[str]:
    key = tables.evidence.c.key
    return {row.key for row in select_rows(tx, select(key), key, keys)}


def save_evidence(tx: Connection, by_key: Mapping[str, Evidence]) -> None:
    keys = sorted(by_key)
    known = () if is_empty(tx, tables.evidence) else known_evidence(tx, keys)
    lone = lone_names(by_key)

    def row(key: str) -> tuple[object, ...]:
        if name := lone.get(key):
            return key, 0, None, lone_name_body(name)
        return key, int(_has_notice(evidence := by_key[key])), _head(evidence), as_json(evidence)

    insert_rows(tx, tables.evidence, (row(key) for key in keys if key not in known))


def save_ahead(tx: Connection, by_key: Mapping[str, Evidence]) -> None:
    """Store evidence before its run commits, which that run may never do."""
    save_evidence(tx, by_key)
    delete_rows(tx, tables.extracted_ahead.c.key, by_key)
    insert_rows(tx, tables.extracted_ahead, ([key] for key in by_key))


def take_saved_ahead(tx: Connection) -> list[str]:
    """The keys of what was saved ahead since the last call."""
    keys = list(tx.scalars(select(tables.extracted_ahead)))
    tx.execute(delete(tables.extracted_ahead))
    return keys


def _has_notice(evidence: Evidence) -> bool:
    content = evidence.content
    unread = content.metadata.get(UNREAD) or content.unread_front_matter or evidence.unread_language
    return bool(content.guessed_encoding or unread)


def _head(evidence: Evidence) -> str | None:
    content = evidence.content
    if len(content.text) <= TOP:
        return None
    top = Content(content.text[:TOP], content.title, content.metadata, lists=content.lists)
    return as_json(Evidence(top, record=evidence.record))


def load_heads(tx: Connection, ids: Iterable[str] | None = None) -> Iterator[tuple[str, Evidence]]:
    """As much of each document's evidence as says what it is, in no order. The rest may be gone."""
    rows = select_rows(tx, _HEADS, tables.documents.c.id, ids)
    return ((id, evidence_of(head)) for id, head in rows)


def load_evidence(tx: Connection, key: str) -> Evidence:
    query = select(tables.evidence.c.body).where(tables.evidence.c.key == key)
    return evidence_of(tx.execute(query).scalar_one())


def delete_unused_evidence(tx: Connection, among: Iterable[str] | None = None) -> None:
    """Delete the evidence that no document has, `among` these keys if they are given."""
    key, used = tables.evidence.c.key, tables.documents.c.evidence_key
    if among is None:
        take_saved_ahead(tx)
        unused = tx.scalars(select(key).except_(select(used))).all()
    else:
        unused = set(among)
        unused -= {row.evidence_key for row in select_rows(tx, select(used), used, list(unused))}
    delete_rows(tx, key, unused)


def load_corpus(tx: Connection, ids: Iterable[str] | None = None) -> dict[str, Evidence]:
    """The evidence of the documents, or of all, as it is stored."""
    rows = select_rows(tx, _WITH_EVIDENCE, tables.documents.c.id, ids)
    return {id: evidence_of(body) for id, body in sorted(rows, key=itemgetter(0))}


def load_in_graph(tx: Connection, ids: Iterable[str] | None = None) -> dict[str, Evidence]:
    """The evidence and scope of the documents, or of all, that are not retracted."""
    corpus = dict(each_in_graph(tx, ids))
    return {id: corpus[id] for id in sorted(corpus)}


def each_in_graph(
    tx: Connection, ids: Iterable[str] | None = None
) -> Iterator[tuple[str, Evidence]]:
    """The same, one at a time and in no order."""
    retracted = load_exclusions(tx).retracted
    return (
        (id, replace(evidence_of(body), scope=scope) if scope else evidence_of(body))
        for id, body, digest, scope in select_rows(tx, _WITH_SCOPES, tables.documents.c.id, ids)
        if (scope or id) not in retracted and digest not in retracted
    )


def documents_naming(tx: Connection, source: str, spellings: Iterable[str]) -> set[str]:
    """The source's documents that may mention any of the spellings, retracted or not."""
    ids = _WITH_EVIDENCE.with_only_columns(tables.documents.c.id)
    body, own = tables.evidence.c.body, tables.documents.c.source == source
    having = (body.contains(as_json(spelling), autoescape=True) for spelling in spellings)
    return {id for condition in having for id in tx.scalars(ids.where(own, condition))}


def evidence_with_notices(tx: Connection, among: Collection[Document]) -> dict[str, Evidence]:
    """Those of the documents in which something was guessed or passed over, by id."""
    evidence, keys = tables.evidence.c, {document.evidence_key for document in among}
    query = select(evidence.key).where(evidence.has_notice > literal_column("0"))
    rows = select_rows(tx, query, evidence.key, keys if len(keys) < _FEW else None)
    noticed = {row.key for row in rows}
    return load_corpus(tx, [d.id for d in among if d.evidence_key in noticed])


def past_ids(tx: Connection, source: str) -> set[str]:
    id = tables.past_documents.c.id
    found = tx.scalars(select(id).where(id.startswith(f"{source}/", autoescape=True)))
    return {past for past in found if past.startswith(f"{source}/")}  # LIKE may ignore case.


def documents_ending(tx: Connection, text: str) -> list[str]:
    """The document of that id, or else those whose id ends so. Past ones count too."""
    for table in (tables.documents, tables.past_documents):
        id = table.c.id
        for condition in (id == text, id.endswith(f"/{text}", autoescape=True)):
            if ids := set(tx.scalars(select(id).where(condition))):
                return sorted(ids)
    return []
