"""The stored evidence as matching sees it: with the types of the store's schema."""

from collections.abc import Iterable
from itertools import chain

from sqlalchemy import Connection

from sameas.core.batches import batched
from sameas.core.evidence import Corpus, Name
from sameas.core.packed import packed
from sameas.matching.usage import is_prose
from sameas.schema import Schema, default_schema
from sameas.schema.parsing import parse_schema
from sameas.schema.types import with_canonical_types
from sameas.store.documents import each_in_graph, holds_records, load_documents, load_sources
from sameas.store.ledger import load_schema

_AT_ONCE = 1000


def schema_in(tx: Connection) -> Schema:
    toml = load_schema(tx)
    return default_schema() if toml is None else parse_schema(toml)


def typed_corpus(tx: Connection, documents: Iterable[str] | None = None) -> Corpus:
    """Of these documents, or of all."""
    schema, batches = schema_in(tx), batched(each_in_graph(tx, documents), _AT_ONCE)
    typed = (with_canonical_types(dict(batch), schema).items() for batch in batches)
    return packed(chain.from_iterable(typed))


def names_in_prose(tx: Connection) -> set[Name]:
    """Those of every document of running text. No table of records is loaded."""
    sources = [source for source in load_sources(tx) if not holds_records(tx, source)]
    documents = typed_corpus(tx, load_documents(tx, sources)).values()
    return {name for evidence in documents if is_prose(evidence) for name in evidence.names()}
