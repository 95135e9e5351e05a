"""The tables. A `body` is JSON; the columns beside it exist to find it by."""

from typing import Any

from sqlalchemy import DDL, BigInteger, Column, Index, Integer, LargeBinary, MetaData, Table, Text
from sqlalchemy.event import listen
from sqlalchemy.sql import text
from sqlalchemy.types import TypeEngine

metadata = MetaData()
_KEY = BigInteger().with_variant(Integer, "sqlite")
"""A `row_key`. As an INTEGER, SQLite takes it for the row's own id and needs no index for it."""


def _table(name: str, *parts: Column[Any] | Index) -> Table:
    return Table(name, metadata, *parts)


def _text(name: str, *, index: bool = False) -> Column[str]:
    return Column(name, Text, nullable=False, index=index)


def _bytes(name: str) -> Column[bytes]:
    return Column(name, LargeBinary, nullable=False)


def _text_key(name: str) -> Column[str]:
    return Column(name, Text, primary_key=True)


def _number_key(name: str, kind: Integer | type[Integer] = Integer) -> Column[int]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _long_text(name: str) -> tuple[Column[str], Index]:
    """Indexed at any length. A B-tree of PostgreSQL refuses a value of over 2,704 bytes."""
    return _text(name), Index(None, name, postgresql_using="hash")


def _optional(name: str, kind: TypeEngine[Any]) -> tuple[Column[Any], Index]:
    """Indexed in the rows that have one."""
    some = (column := Column(name, kind)).is_not(None)
    return column, Index(None, name, sqlite_where=some, postgresql_where=some)


def _above(name: str, least: str) -> Index:
    """Leaves out the many rows that have the least value, which nothing looks for."""
    others = text(f"{name} > {least}")
    return Index(None, name, sqlite_where=others, postgresql_where=others)


def _link(name: str) -> tuple[Column[int], Index]:
    """The `row_key` of something else."""
    return _optional(name, _KEY)


def _graph_table(name: str, *parts: Column[Any] | Index) -> Table:
    """A row's `digest` is the hash of what it is about."""
    return _table(name, _number_key("digest", _KEY), *parts, _text("body"))


sources = _table("sources", _text_key("name"), _text("body"))
documents = _table(
    "documents",
    _text_key("id"),
    _text("source", index=True),
    _text("digest"),
    _text("reading"),
    _text("text_key"),
    _text("evidence_key", index=True),
    *(_above(column, "''") for column in ("digest", "text_key")),
)
evidence = _table(
    "evidence",
    _text_key("key"),
    Column("has_notice", Integer, nullable=False),
    Column("head", Text),
    _text("body"),
    _above("has_notice", "0"),
)
"""The `head` of a long text is evidence too, with only its title, its metadata and its top."""
extracted_ahead = _table("extracted_ahead", _text_key("key"))
"""The evidence that was stored since the last ingest committed. Some may never be used."""
past_documents = _table(
    "past_documents", _text_key("id"), _text_key("digest"), _text("body"), Column("sketch", Text)
)
answers = _table("answers", _text_key("key"), *_long_text("document"), _bytes("body"))
cache = _table("cache", _text_key("kind"), _text_key("key"), _text("document"), _bytes("body"))
unfinished_purges = _table("unfinished_purges", _text_key("key"))
undo_log = _table(
    "undo_log",
    _number_key("position"),
    _text("id", index=True),
    *map(_text, ("source", "document", "body")),
)

ledger = _table(
    "ledger",
    _number_key("position"),
    Column("version", Integer, nullable=False),
    _text("kind", index=True),
    _text("body"),
)
scopes = _table("scopes", *_long_text("document"), *_long_text("scope"))
"""What the ledger's sightings add up to, for each document whose scope is not its id."""
ledger_subjects = _table(
    "ledger_subjects", _number_key("position"), _number_key("subject", _KEY), Index(None, "subject")
)
"""The index of verdicts and judgements: hashes of what each line speaks of."""

versions = _table("versions", _number_key("number"), _text("body"))
changes = _table("changes", _number_key("version"), _number_key("part"), _text("body"))
"""In parts, as the changes of a large run would outgrow any one value."""
touched = _table("touched", _number_key("version"), _text("body"))
"""For each version since the last whole build."""
feed = _table(
    "feed",
    _number_key("position", _KEY),
    Column("key", _KEY, nullable=False, index=True),
    *_link("document"),
    *map(_text, ("kind", "id", "subject")),
    Column("digest", _KEY),
)
"""The last change to each passage, entity and edge that the store has ever had."""

mentions = _graph_table(
    "mentions", _text("entity_id", index=True), *_long_text("document"), *_link("name")
)
statements = _graph_table("statements", *_long_text("document"), *_link("edge"))
members = _graph_table(
    "members",
    _text("entity_id"),
    _text("key"),
    Column("scoped", _KEY),
    *_link("through"),
    *_link("judged_in"),
    *(Index(None, column, "scoped") for column in ("entity_id", "key")),
)
entities = _graph_table("entities", _text("id"), *_optional("key", Text()))
"""Only a name that no member has gives a `key`, as an entity is also found by its members' keys."""
edges = _graph_table(
    "edges",
    _text("source"),
    _text("target"),
    Column("type", _KEY),
    *(Index(None, end, "type") for end in ("source", "target")),
)
redirects = _graph_table("redirects", _text("id", index=True))
DERIVED = mentions, statements, members, entities, edges, redirects
"""The tables that a rebuild must give again, row for row."""

index_state = _table("index_state", _number_key("id"), _text("body"))
indexed_names = _table(
    "indexed_names", Column("form", BigInteger, nullable=False, index=True), _text("body")
)
name_postings = _table("name_postings", _number_key("bucket"), _bytes("body"))
uses = _table(
    "uses",
    Column("term", BigInteger, nullable=False),
    Column("document", BigInteger, nullable=False, index=True),
    _text("value"),
    Index(None, "term", "document"),
)
NAME_INDEX = index_state, indexed_names, name_postings, uses

search_state = _table("search_state", _number_key("version"), _text("body"))
search_documents = _table(
    "search_documents", _number_key("first_passage"), *_long_text("id"), _text("body")
)
search_passages = _table("search_passages", _number_key("number"), _text("body"))
search_postings = _table("search_postings", _text_key("term"), _number_key("block"), _bytes("body"))
SEARCH = search_state, search_documents, search_passages, search_postings

questions = _table(
    "questions",
    Column("rank", _KEY, nullable=False),
    _number_key("digest", _KEY),
    *(Column(entity, _KEY, nullable=False, index=True) for entity in ("one", "other")),
    _bytes("body"),
    Index(None, "rank", "digest"),
)
question_state, question_summaries, question_blocks, question_signs = (
    _table(f"question_{name}", _number_key("id", _KEY), _bytes("body"))
    for name in ("state", "summaries", "blocks", "signs")
)
QUESTIONS = questions, question_state, question_summaries, question_blocks, question_signs

INDEXES = scopes, ledger_subjects, touched, *NAME_INDEX, *SEARCH, *QUESTIONS
"""No migration need touch these: they are filled again from the other tables."""


def _on_postgresql(table: Table, statement: str) -> None:
    listen(table, "after_create", DDL(statement).execute_if(dialect="postgresql"))


# These primary keys may be too long for a B-tree too.
_HASHED_KEY = "ALTER TABLE %(table)s DROP CONSTRAINT %(table)s_pkey, ADD EXCLUDE USING hash"
_on_postgresql(documents, f"{_HASHED_KEY} (id WITH =)")
_on_postgresql(documents, "CREATE INDEX prefix_documents_id ON %(table)s USING spgist (id)")
_on_postgresql(past_documents, f"{_HASHED_KEY} ((ARRAY[id, digest]) WITH =)")
_on_postgresql(past_documents, "CREATE INDEX hash_past_documents_id ON %(table)s USING hash (id)")
_on_postgresql(cache, f"{_HASHED_KEY} ((ARRAY[kind, key]) WITH =)")
_on_postgresql(cache, "CREATE INDEX hash_cache_key ON %(table)s USING hash (key)")
# With neither this nor a primary key, a table that is published for replication refuses a DELETE.
for _keyless in documents, past_documents, cache, scopes, indexed_names, uses:
    _on_postgresql(_keyless, "ALTER TABLE %(table)s REPLICA IDENTITY FULL")
