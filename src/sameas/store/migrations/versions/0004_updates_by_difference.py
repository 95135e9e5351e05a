"""What updates by difference need, one undo log, tenants, and a cache that may be emptied."""

import json

import msgspec
from alembic import op
from sqlalchemy import BigInteger, Column, Connection, Integer, LargeBinary, Text, text

from sameas.core.digests import digest
from sameas.graph.model import CountedEntity
from sameas.ledger.lines import parse_entry
from sameas.store.bodies import entity_body
from sameas.store.sql import as_json

revision = "0004"
down_revision = "0003"

_KEY = BigInteger().with_variant(Integer, "sqlite")


def upgrade() -> None:
    _give_tenants(op.get_bind())
    _index_documents()
    _copy_heads(op.get_bind())
    _store_contributions()
    _shorten_bodies(op.get_bind())
    _part_changes()
    _unite_undo_logs()
    _empty_the_cache()
    _start_the_feed()


def _give_tenants(tx: Connection) -> None:
    """A tenant of a mentions table was the middle part of its documents' ids and names' scopes."""
    sources = (json.loads(body) for body in tx.scalars(text("SELECT body FROM sources")))
    tables = [source["name"] for source in sources if source["kind"] == "mentions table"]
    query = text("""SELECT id, key, body FROM documents JOIN evidence ON key = evidence_key
                    WHERE source = :source AND id LIKE '%/%/%'""")
    moved: list[dict[str, object]] = []
    for id, key, body in (row for t in tables for row in tx.execute(query, {"source": t})):
        body = as_json(json.loads(body) | {"tenant": id.rpartition("/")[0]})
        moved.append({"id": id, "key": digest(f"{id} {key}".encode()), "body": body})
    if moved:
        tx.execute(text("INSERT INTO evidence VALUES (:key, 0, :body)"), moved)
        tx.execute(text("UPDATE documents SET evidence_key = :key WHERE id = :id"), moved)
        unused = "SELECT key FROM evidence EXCEPT SELECT evidence_key FROM documents"
        tx.execute(text(f"DELETE FROM evidence WHERE key IN ({unused})"))

    scoped = text("""SELECT position, body FROM ledger WHERE body LIKE '%"scope"%'""")
    rows = tx.execute(scoped) if tables else ()
    if lines := [{"at": at, "body": as_json(parse_entry(body))} for at, body in rows]:
        tx.execute(text("UPDATE ledger SET body = :body WHERE position = :at"), lines)


def _index_documents() -> None:
    op.add_column("past_documents", Column("sketch", Text))
    op.create_index(None, "documents", ["evidence_key"])
    for column in ("digest", "text_key"):
        _index_where("documents", column, f"{column} > ''")
    if op.get_bind().dialect.name == "postgresql":
        op.create_index("prefix_documents_id", "documents", ["id"], postgresql_using="spgist")
    op.alter_column("evidence", "bare", new_column_name="has_notice")
    op.execute("UPDATE evidence SET has_notice = 0 WHERE has_notice = 1")
    op.execute("""UPDATE evidence SET has_notice = 1 WHERE body LIKE '%"guessed_encoding"%'
                  OR body LIKE '%"unread attachments"%' OR body LIKE '%"unread_language"%'""")
    _index_where("evidence", "has_notice", "has_notice > 0")
    op.create_table("extracted_ahead", Column("key", Text, primary_key=True))
    op.execute("""INSERT INTO extracted_ahead
                  SELECT key FROM evidence EXCEPT SELECT evidence_key FROM documents""")


def _copy_heads(tx: Connection) -> None:
    """Filters read the title, the metadata and the first 1,500 characters of a long text."""
    op.add_column("evidence", Column("head", Text))
    for key in tx.scalars(text("SELECT key FROM evidence WHERE length(body) > 1500")).all():
        body = tx.execute(text("SELECT body FROM evidence WHERE key = :key"), {"key": key})
        evidence = json.loads(body.scalar_one())
        if len((content := evidence.get("content", {})).get("text", "")) > 1500:
            top = {"text": content["text"][:1500], "title": content["title"]}
            head = {"content": top | {"metadata": content["metadata"]}}
            head |= {"record": evidence["record"]} if "record" in evidence else {}
            query = text("UPDATE evidence SET head = :head WHERE key = :key")
            tx.execute(query, {"head": as_json(head), "key": key})


def _store_contributions() -> None:
    """The graph's old rows stay until its next use, which builds it again."""
    key = Column("digest", _KEY, primary_key=True, autoincrement=False)
    op.create_table("statements", key, *_texts("document", "body"))
    op.create_index(None, "statements", ["document"], postgresql_using="hash")
    found_by = {"statements": ["edge"], "mentions": ["name"], "members": ["through", "judged_in"]}
    for table, columns in found_by.items():
        for column in columns:
            op.add_column(table, Column(column, _KEY))
            _index_where(table, column, f"{column} IS NOT NULL")
    narrowed = ("edges", ["source", "target"], "type"), ("members", ["entity_id", "key"], "scoped")
    for table, columns, then in narrowed:
        op.add_column(table, Column(then, _KEY))
        for column in columns:
            op.drop_index(f"ix_{table}_{column}")
            op.create_index(None, table, [column, then])


def _shorten_bodies(tx: Connection) -> None:
    """The next build needs the old entities, to say what it has changed, but no other rows."""
    op.execute("DELETE FROM members")
    op.execute("DELETE FROM mentions")
    decode = msgspec.json.Decoder(CountedEntity).decode
    old = tx.execute(text("SELECT digest, id, body FROM entities"))
    rows = [
        {"at": at, "id": id, "body": entity_body(decode(body)).decode()} for at, id, body in old
    ]
    op.drop_table("entities")
    key = Column("digest", _KEY, primary_key=True, autoincrement=False)
    op.create_table("entities", key, *_texts("id"), Column("key", Text), *_texts("body"))
    _index_where("entities", "key", '"key" IS NOT NULL')
    if rows:
        tx.execute(text("INSERT INTO entities VALUES (:at, :id, NULL, :body)"), rows)


def _part_changes() -> None:
    """By way of a copy, since a renamed table would keep the name of its primary key."""
    op.execute("CREATE TABLE whole_changes AS SELECT version, body FROM changes")
    op.drop_table("changes")
    keys = (Column(n, Integer, primary_key=True, autoincrement=False) for n in ("version", "part"))
    op.create_table("changes", *keys, *_texts("body"))
    op.execute("INSERT INTO changes SELECT version, 0, body FROM whole_changes")
    op.drop_table("whole_changes")


def _unite_undo_logs() -> None:
    key = Column("position", Integer, primary_key=True, autoincrement=False)
    op.create_table("undo_log", key, *_texts("id", "source", "document", "body"))
    op.create_index(None, "undo_log", ["id"])
    op.execute("""
        INSERT INTO undo_log SELECT position, change, source, '', body FROM saved_rows
        UNION ALL SELECT -row_number() OVER (ORDER BY id), id, '', document, body FROM saved_merges
    """)
    op.drop_table("saved_rows")
    op.drop_table("saved_merges")


def _empty_the_cache() -> None:
    """An LLM's answers and the notes of unfinished purges cannot be recomputed, so they move."""
    key, body = Column("key", Text, primary_key=True), Column("body", LargeBinary, nullable=False)
    op.create_table("answers", key, *_texts("document"), body)
    op.create_index(None, "answers", ["document"], postgresql_using="hash")
    op.execute("INSERT INTO answers SELECT key, document, body FROM cache WHERE kind = 'answers'")
    op.create_table("unfinished_purges", Column("key", Text, primary_key=True))
    op.execute("INSERT INTO unfinished_purges SELECT key FROM cache WHERE kind='unfinished purge'")
    op.execute("DELETE FROM cache")


def _start_the_feed() -> None:
    """The next build fills it."""
    position = Column("position", _KEY, primary_key=True, autoincrement=False)
    keys = Column("key", _KEY, nullable=False), Column("document", _KEY)
    op.create_table(
        "feed", position, *keys, *_texts("kind", "id", "subject"), Column("digest", _KEY)
    )
    op.create_index(None, "feed", ["key"])
    _index_where("feed", "document", "document IS NOT NULL")


def _index_where(table: str, column: str, condition: str) -> None:
    some = text(condition)
    op.create_index(None, table, [column], sqlite_where=some, postgresql_where=some)


def _texts(*names: str) -> list[Column[str]]:
    return [Column(name, Text, nullable=False) for name in names]
