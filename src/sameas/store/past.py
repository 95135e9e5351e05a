"""The names that earlier versions of documents held. Their pins outlive them until a purge."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, select

from sameas.evidence import Name
from sameas.store.documents import Document, load_corpus
from sameas.store.sql import as_json, delete_rows, insert_rows, select_rows
from sameas.store.tables import past_documents

_decode = msgspec.json.Decoder(frozenset[Name]).decode


class PastVersion(NamedTuple):
    id: str
    digest: str
    names: frozenset[Name]


def load_past(tx: Connection, ids: Iterable[str] | None = None) -> list[PastVersion]:
    query = select(past_documents)
    rows = tx.execute(query) if ids is None else select_rows(tx, query, past_documents.c.id, ids)
    return [PastVersion(id, digest, _decode(body)) for id, digest, body in rows]


def replace_past(tx: Connection, ids: Iterable[str], versions: Iterable[PastVersion]) -> None:
    delete_rows(tx, past_documents.c.id, ids)
    rows = ((id, digest, as_json(sorted(names))) for id, digest, names in versions)
    insert_rows(tx, past_documents, rows)


def remember_versions(tx: Connection, leaving: Sequence[Document]) -> None:
    ids = [document.id for document in leaving]
    held = {(id, digest): names for id, digest, names in load_past(tx, ids)}
    corpus = load_corpus(tx, ids)
    for id, _, digest, *_ in leaving:
        names = frozenset(Name(mention.spelling, mention.type) for mention in corpus[id].mentions)
        held[id, digest] = names | held.get((id, digest), frozenset())
    replace_past(tx, ids, (PastVersion(*version, names) for version, names in held.items()))


def forget_names(tx: Connection, doomed: Callable[[Name], bool]) -> None:
    past = load_past(tx)
    ids = {version.id for version in past if any(map(doomed, version.names))}
    cleaned = (
        PastVersion(id, digest, frozenset(name for name in names if not doomed(name)))
        for id, digest, names in past
        if id in ids
    )
    replace_past(tx, ids, cleaned)
