"""An LLM's answers. Each belongs to the document that first asked for it, and goes with it."""

from collections.abc import Iterable

from sqlalchemy import Connection, delete, select

from sameas.store.cache import Cached, load_cached, save_cached
from sameas.store.tables import cache

_KIND = "answers"


def load_answers(tx: Connection, keys: Iterable[str]) -> dict[str, bytes]:
    return load_cached(tx, _KIND, keys)


def answers_of(tx: Connection, document: str) -> dict[str, bytes]:
    own = cache.c.kind == _KIND, cache.c.document == document
    return {row.key: row.body for row in tx.execute(select(cache).where(*own))}


def save_answer(tx: Connection, document: str, key: str, body: bytes) -> None:
    save_cached(tx, _KIND, [Cached(key, body, document)])


def documents_with_answers(tx: Connection) -> set[str]:
    return set(tx.scalars(select(cache.c.document).where(cache.c.kind == _KIND).distinct()))


def drop_answers(tx: Connection, document: str, but: Iterable[str] = ()) -> None:
    own = cache.c.kind == _KIND, cache.c.document == document
    tx.execute(delete(cache).where(*own, cache.c.key.not_in(list(but))))
