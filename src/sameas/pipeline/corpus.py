"""The stored evidence as matching sees it: with the types of the store's schema."""

from collections.abc import Iterable

from sqlalchemy import Connection

from sameas.core.evidence import Corpus, Name
from sameas.matching.usage import is_prose
from sameas.schema import Schema, default_schema
from sameas.schema.parsing import parse_schema
from sameas.schema.types import with_canonical_types
from sameas.store.documents import holds_records, load_documents, load_in_graph, load_sources
from sameas.store.ledger import load_schema


def schema_in(tx: Connection) -> Schema:
    toml = load_schema(tx)
    return default_schema() if toml is None else parse_schema(toml)


def typed_corpus(tx: Connection, documents: Iterable[str] | None = None) -> Corpus:
    """Of these documents, or of all."""
    return with_canonical_types(load_in_graph(tx, documents), schema_in(tx))


def names_in_prose(tx: Connection) -> list[Name]:
    """Those of every document of running text. No table of records is loaded."""
    sources = [source for source in load_sources(tx) if not holds_records(tx, source)]
    documents = typed_corpus(tx, load_documents(tx, sources)).values()
    return [name for evidence in documents if is_prose(evidence) for name in evidence.names()]
