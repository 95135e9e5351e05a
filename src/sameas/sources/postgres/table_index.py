"""The candidate index of a table's own names, which a run lays over its store's.

It has the forms, terms and postings of any index, and holds only hashes: names stay in the table.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from sqlalchemy import MetaData

from sameas.core import versions
from sameas.core.evidence import Name
from sameas.core.hashing import hash63
from sameas.ledger.entries import Alternations
from sameas.matching.index import Index
from sameas.matching.keys import key
from sameas.matching.names.arrays import Ints, distinct, spread
from sameas.matching.names.index import StoredNames
from sameas.matching.names.postings import Postings
from sameas.matching.names.terms import MOST_HOLDERS, TERM_BITS, kinds_of
from sameas.sources.postgres.mentions import MentionRows
from sameas.sources.postgres.model import Held
from sameas.sources.postgres.naming import TableNames
from sameas.sources.postgres.prefilter import KEYS_SCHEMA, Prefilter
from sameas.store.postgres_server import quoted
from sameas.store.postings import add_postings, load_postings
from sameas.store.sql import as_json
from sameas.store.tables import name_postings

_MOST_GONE = 0.25
"""A name that has left the table is never found, but it is counted until the index is made anew."""


class PreparedIndex:
    """In the tables that `--prepare` makes. Its lookups work on any search path."""

    def __init__(
        self, mentions: MentionRows, naming: TableNames, alternations: Alternations = ()
    ) -> None:
        self._mentions, self._naming, self._session = mentions, naming, mentions.session
        entries, postings = Prefilter(mentions).tables
        self._entries = quoted(KEYS_SCHEMA, entries)
        self._postings = name_postings.to_metadata(MetaData(), KEYS_SCHEMA, name=postings)
        # Under another version no entry is found again, so all count as gone.
        version = hash63(as_json((versions.NAME_INDEX.version, naming.schema.types, alternations)))
        m = mentions
        self._entry = f"hashtextextended({m.tenant} || ' ' || {m.label}, {m.digest} # {version})"
        self._alternations = alternations

    def refresh(self) -> None:
        """Add the names that have come, whoever wrote them."""
        come, gone = self._differences()
        if gone > _MOST_GONE * self._session.value(f"SELECT count(*) FROM {self._entries}"):
            self._session.execute(f"DELETE FROM {self._entries}")
            self._session.tx.execute(self._postings.delete())
            come, _ = self._differences()
        self._add(come)

    def names(self, forms: Iterable[int]) -> set[Name]:
        return self._having("form", forms)

    def postings(self, terms: Ints) -> Postings:
        return load_postings(self._session.tx, terms, self._postings)

    def equal_to(self, names: Iterable[Name], but_run: str) -> set[Name]:
        """The names with the key of one of these that a row of another run holds, or of none."""
        return self._having("key", map(_key_of, names), but_run)

    def _having(self, column: str, values: Iterable[int], but_run: str | None = None) -> set[Name]:
        entries = f"SELECT digest, entry FROM {self._entries} WHERE {column} = ANY($2::int8[])"
        condition = f"({self._mentions.digest}, {self._entry}) IN ({entries})"
        with self._session.by_index():
            return set(
                map(self._naming.name, self._mentions.held(but_run, condition, list(values)))
            )

    def _differences(self) -> tuple[list[tuple[int, int, Held]], int]:
        """The entry and digest of each name that has come, and how many have gone."""
        m = self._mentions
        rows = self._session.rows(f"""
            SELECT count(*), n.*
            FROM (SELECT {self._entry}, {m.digest}, {m.held_columns} FROM {m.named})
                AS n(entry, digest, tenant, label, spelling)
            FULL JOIN {self._entries} k ON k.entry = n.entry
            WHERE k.entry IS NULL OR n.entry IS NULL GROUP BY 2, 3, 4, 5, 6
        """)
        come = [
            (entry, digest, Held(*held)) for _, entry, digest, *held in rows if entry is not None
        ]
        return come, sum(count for count, entry, *_ in rows if entry is None)

    def _add(self, come: Collection[tuple[int, int, Held]]) -> None:
        names = [self._naming.name(held) for *_, held in come]
        forms, parts = _indexed(names, self._alternations)
        query = f"SELECT form FROM {self._entries} WHERE form = ANY($1::int8[])"
        known = [form for (form,) in self._session.rows(query, list(forms.values()))]
        if parts:
            add_postings(self._session.tx, [_less(part, known) for part in parts], self._postings)
        rows = (
            (entry, digest, _key_of(name), forms.get(name))
            for (entry, digest, _), name in zip(come, names, strict=True)
        )
        self._session.copy(self._entries, ["int8"] * 4, rows)


class UnpreparedIndex:
    """The same, made in memory for the tenants of one run."""

    def __init__(
        self,
        mentions: MentionRows,
        naming: TableNames,
        alternations: Alternations,
        tenants: Collection[str],
    ) -> None:
        self._mentions, self._naming = mentions, naming
        names = (name for name in map(naming.name, mentions.held(None)) if name.tenant in tenants)
        forms, parts = _indexed(names, alternations)
        self._postings = Postings.joined(parts)
        self._by_form: defaultdict[int, list[Name]] = defaultdict(list)
        for name, form in forms.items():
            self._by_form[form].append(name)

    def names(self, forms: Iterable[int]) -> Iterator[Name]:
        return (name for form in forms for name in self._by_form[form])

    def postings(self, terms: Ints) -> Postings:
        held = self._postings
        found = distinct(held.find(terms)[1])
        terms, starts = held.terms[found], held.starts[found]
        sizes = np.minimum(held.starts[found + 1] - starts, MOST_HOLDERS[kinds_of(terms)] + 1)
        at, place = spread(sizes)
        return Postings.of(held.forms[held.holders[starts[at] + place]], terms[at])

    def equal_to(self, names: Iterable[Name], but_run: str) -> set[Name]:
        keys, held = set(map(_key_of, names)), self._mentions.held(but_run)
        return {name for name in map(self._naming.name, held) if _key_of(name) in keys}


class JointIndex(NamedTuple):
    """A table's index over its store's, so that a run searches both as one."""

    table: PreparedIndex | UnpreparedIndex
    store: StoredNames | None
    is_canonical: Callable[[Name], bool]

    def names(self, forms: Iterable[int]) -> set[Name]:
        forms = list(forms)
        stored = self.store.names(forms) if self.store else ()
        return {*filter(self.is_canonical, self.table.names(forms)), *stored}

    def postings(self, terms: Ints) -> Postings:
        parts = (index.postings(terms) for index in (self.table, self.store) if index)
        listed = (part.listed(0, 1 << TERM_BITS) for part in parts)
        return Postings.of(*map(np.concatenate, zip(*listed, strict=True)))


def _indexed(
    names: Iterable[Name], alternations: Alternations
) -> tuple[dict[Name, int], list[Postings]]:
    """The id of each name's form, and the forms' postings."""
    tenants = Index.of({}, (n for n in names if n.spelling.strip()), alternations).additions()
    forms = {name: form for its in tenants for form, name in its.new_names()}
    return forms, [part for its in tenants for part in its.new_postings]


def _less(part: Postings, forms: Collection[int]) -> Postings:
    if not forms:
        return part
    holders, terms = part.listed(0, 1 << TERM_BITS)
    kept = ~np.isin(holders, list(forms))
    return Postings.of(holders[kept], terms[kept])


def _key_of(name: Name) -> int:
    return hash63(f"{name.tenant} {key(name.spelling)}")
