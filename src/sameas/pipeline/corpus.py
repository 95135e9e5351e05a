"""The stored evidence as matching sees it: with the types of the store's schema."""

from collections.abc import Iterable, Iterator
from itertools import chain

from sqlalchemy import Connection

from sameas.core.batches import batched
from sameas.core.evidence import Corpus, Evidence, Name
from sameas.core.packed import packed, part_of
from sameas.matching.usage import is_prose
from sameas.schema import Schema, default_schema
from sameas.schema.parsing import parse_schema
from sameas.schema.types import with_canonical_types
from sameas.store.documents import (
    each_document_id,
    each_in_graph,
    holds_records,
    load_documents,
    load_sources,
    retracted_documents,
)
from sameas.store.ledger import load_exclusions, load_schema
from sameas.store.scopes import moved_documents

_AT_ONCE = 1000


def schema_in(tx: Connection) -> Schema:
    toml = load_schema(tx)
    return default_schema() if toml is None else parse_schema(toml)


def typed_corpus(tx: Connection, documents: Iterable[str] | None = None) -> Corpus:
    """Of these documents, or of all."""
    return packed(_typed(tx, documents))


def whole_corpus(tx: Connection, at_hand: Corpus) -> Corpus:
    """Of all documents. Those `at_hand` are as they are stored, and need not be read again."""
    if not at_hand:
        return typed_corpus(tx)
    if marked := moved_documents(tx) | retracted_documents(tx, load_exclusions(tx).retracted):
        at_hand = part_of(at_hand, (id for id in at_hand if id not in marked))
    others = [id for id in each_document_id(tx) if id not in at_hand]
    return packed(_typed(tx, others), beside=with_canonical_types(at_hand, schema_in(tx)))


def _typed(tx: Connection, documents: Iterable[str] | None) -> Iterator[tuple[str, Evidence]]:
    schema, batches = schema_in(tx), batched(each_in_graph(tx, documents), _AT_ONCE)
    return chain.from_iterable(with_canonical_types(dict(b), schema).items() for b in batches)


def names_in_prose(tx: Connection) -> set[Name]:
    """Those of every document of running text. No table of records is loaded."""
    sources = [source for source in load_sources(tx) if not holds_records(tx, source)]
    documents = typed_corpus(tx, load_documents(tx, sources)).values()
    return {name for evidence in documents if is_prose(evidence) for name in evidence.names()}
