"""The stored candidate index: pinned names by form, postings by term, and documents' uses."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, func, select

from sameas.core.batches import batched
from sameas.core.evidence import Corpus, Name
from sameas.core.hashing import hash63
from sameas.core.versions import NAME_INDEX
from sameas.ledger.entries import Alternations
from sameas.matching.index import Index
from sameas.matching.names.endings import Stemmer
from sameas.matching.usage import SAMPLE, CorpusUses, Usage, Use
from sameas.store.sql import as_json, delete_rows, empty_tables, insert_rows, select_rows
from sameas.store.tables import index_state, indexed_names, name_postings, uses

if TYPE_CHECKING:
    from sameas.matching.names.arrays import Ints
    from sameas.matching.names.postings import Postings

_decode_name = msgspec.json.Decoder(Name).decode
# The inner query finds where a term's sample ends, so a hub's other rows are never read.
_SAMPLES = f"""
    WITH asked (term) AS (VALUES {{}})
    SELECT uses.term, uses.document, uses.value FROM asked CROSS JOIN uses
    WHERE uses.term = asked.term AND uses.document <= coalesce((
        SELECT document FROM uses WHERE term = asked.term
        ORDER BY document LIMIT 1 OFFSET {SAMPLE}), {2**63 - 1})
"""


class IndexState(Struct, frozen=True):
    """What a run would otherwise read the whole ledger for."""

    version: str = ""
    alternations: Alternations = ()
    guesser: str = ""
    pinned: int = 0
    """How many names have a pin and no scope."""


def load_state(tx: Connection) -> IndexState | None:
    """None if there is no index, or another version made it."""
    body = tx.scalar(select(index_state.c.body))
    state = msgspec.json.decode(body, type=IndexState) if body else None
    return state if state and state.version == NAME_INDEX.version else None


class StoredIndex(Usage):
    """The tables, as the `StoredNames` and the `Usage` of an `Index`."""

    def __init__(self, tx: Connection) -> None:
        self._tx = tx
        self._samples: defaultdict[int, list[Use]] = defaultdict(list)
        self._sampled: set[int] = set()

    @cached_property
    def has_uses(self) -> bool:
        return self._tx.scalar(select(func.min(uses.c.term))) is not None

    def names(self, forms: Iterable[int]) -> list[Name]:
        rows = select_rows(self._tx, select(indexed_names.c.body), indexed_names.c.form, forms)
        return [_decode_name(body) for (body,) in rows]

    def postings(self, terms: "Ints") -> "Postings":
        from sameas.store.postings import load_postings  # It loads NumPy.

        return load_postings(self._tx, terms)

    def sample(self, terms: Collection[int]) -> dict[int, list[Use]]:
        for batch in batched(set(terms) - self._sampled):
            self._sampled.update(batch)
            query = _SAMPLES.format(", ".join(f"({term:d})" for term in batch))
            for term, document, value in sorted(map(tuple, self._tx.exec_driver_sql(query))):
                self._samples[term].append(Use(document, value))
        return {term: self._samples[term][:SAMPLE] for term in terms if term in self._samples}

    def terms_in(self, documents: Collection[int]) -> list[int]:
        rows = select_rows(self._tx, select(uses.c.term), uses.c.document, documents)
        return [term for (term,) in rows]

    def every_value(self, terms: Iterable[int]) -> set[str]:
        return {
            value for (value,) in select_rows(self._tx, select(uses.c.value), uses.c.term, terms)
        }


def replace_uses(tx: Connection, documents: Iterable[str], corpus: Corpus, stem: Stemmer) -> None:
    """Take out the uses of `documents`, and put in those of `corpus`."""
    delete_rows(tx, uses.c.document, map(hash63, documents))
    insert_rows(tx, uses, CorpusUses(corpus, stem).rows())


def save_index(tx: Connection, index: Index, guesser: str, pinned: int) -> None:
    """Store what was added to the index. One that is all in memory replaces the stored one."""
    if isinstance(index.usage, CorpusUses):
        empty_tables(tx, (indexed_names, name_postings, uses))
        insert_rows(tx, uses, index.usage.rows())
    added = index.additions()
    names = (row for its in added for row in its.new_names())
    names = sorted([*names, *index.new_record_names()], key=itemgetter(0))
    insert_rows(tx, indexed_names, ((form, as_json(name)) for form, name in names))
    if postings := [part for its in added for part in its.new_postings]:
        from sameas.store.postings import add_postings

        add_postings(tx, postings)
    empty_tables(tx, [index_state])
    state = IndexState(NAME_INDEX.version, index.stem.alternations, guesser, pinned)
    insert_rows(tx, index_state, [(1, as_json(state))])
