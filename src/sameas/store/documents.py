"""Sources, their documents, and the evidence that the documents share."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, delete, select

from sameas.evidence import Evidence
from sameas.store import tables
from sameas.store.ledger import load_exclusions
from sameas.store.sql import as_json, delete_rows, insert_rows, select_rows

FILES = "files"

_decode_evidence = msgspec.json.Decoder(Evidence).decode


class Problem(Struct, frozen=True, order=True):
    """An input that a run left out, and why."""

    document: str
    outcome: Literal["failed", "skipped"]
    reason: str


class Source(Struct, frozen=True):
    name: str
    kind: str
    """`FILES`, or what it is whose evidence was handed in, such as "table"."""
    location: str
    problems: tuple[Problem, ...] = ()
    """Those of its last run."""
    textless: dict[str, str] = {}
    """Why a file had no text, by its text key, so that it is not read again."""


class Document(NamedTuple):
    id: str
    source: str
    digest: str
    """Of its bytes."""
    reading: str
    """The reader and redaction that its text went through."""
    text_key: str
    evidence_key: str


def load_sources(tx: Connection) -> dict[str, Source]:
    bodies = tx.scalars(select(tables.sources.c.body))
    sources = (msgspec.json.decode(body, type=Source) for body in bodies)
    return {source.name: source for source in sorted(sources, key=lambda source: source.name)}


def delete_source(tx: Connection, name: str) -> None:
    delete_rows(tx, tables.sources.c.name, [name])


def save_source(tx: Connection, source: Source) -> None:
    delete_source(tx, source.name)
    insert_rows(tx, tables.sources, [{"name": source.name, "body": as_json(source)}])


def load_documents(tx: Connection, sources: Iterable[str]) -> dict[str, Document]:
    rows = select_rows(tx, select(tables.documents), tables.documents.c.source, sources)
    return {document.id: document for document in sorted(map(Document._make, rows))}


def save_documents(tx: Connection, changed: Iterable[Document], removed: Iterable[str]) -> None:
    rows = [document._asdict() for document in changed]
    delete_rows(tx, tables.documents.c.id, [*removed, *(row["id"] for row in rows)])
    insert_rows(tx, tables.documents, rows)


def known_evidence(tx: Connection, keys: Iterable[str]) -> set[str]:
    key = tables.evidence.c.key
    return {row.key for row in select_rows(tx, select(key), key, keys)}


def save_evidence(tx: Connection, by_key: Mapping[str, Evidence]) -> None:
    known = known_evidence(tx, by_key)
    rows = ({"key": k, "body": as_json(found)} for k, found in by_key.items() if k not in known)
    insert_rows(tx, tables.evidence, rows)


def load_evidence(tx: Connection, key: str) -> Evidence:
    query = select(tables.evidence.c.body).where(tables.evidence.c.key == key)
    return _decode_evidence(tx.execute(query).scalar_one())


def delete_unused_evidence(tx: Connection) -> None:
    used = select(tables.documents.c.evidence_key)
    unused = select(tables.evidence.c.key).except_(used)
    tx.execute(delete(tables.evidence).where(tables.evidence.c.key.in_(unused)))


def load_corpus(tx: Connection, only: Iterable[str] | None = None) -> dict[str, Evidence]:
    """The evidence of the given documents, or of all that are not retracted, in order of id."""
    documents = tables.documents.c
    query = select(documents.id, documents.digest, tables.evidence.c.body).join(
        tables.evidence, tables.evidence.c.key == documents.evidence_key
    )
    rows = tx.execute(query) if only is None else select_rows(tx, query, documents.id, only)
    retracted = load_exclusions(tx).retracted if only is None else set[str]()
    corpus: dict[str, Evidence] = {
        id: _decode_evidence(body)
        for id, digest, body in rows
        if id not in retracted and digest not in retracted
    }
    return {id: corpus[id] for id in sorted(corpus)}


def documents_ending(tx: Connection, text: str) -> list[str]:
    """The document of that id, or else those whose id ends so. Past ones count too."""
    for table in (tables.documents, tables.past_documents):
        id = table.c.id
        for condition in (id == text, id.endswith(f"/{text}", autoescape=True)):
            if ids := set(tx.scalars(select(id).where(condition))):
                return sorted(ids)
    return []
