"""The names' postings, hashed into buckets. Most terms have one holder, too few for a row."""

from collections.abc import Iterator, Sequence

import numpy as np
from sqlalchemy import Connection, Table, func, select

from sameas.core.batches import batched
from sameas.matching.names.arrays import Ints, distinct, ints, places
from sameas.matching.names.postings import Postings
from sameas.matching.names.terms import MOST_HOLDERS, kinds_of, of_any_type
from sameas.store.sql import delete_rows, insert_rows, select_rows
from sameas.store.tables import name_postings

_POSTING = np.dtype([("term", "<u4"), ("form", "<i8")])
_SHIFT = 32
"""A term's higher bits are its bucket, and a posting holds the rest."""


def load_postings(tx: Connection, terms: Ints, table: Table = name_postings) -> Postings:
    terms = distinct(of_any_type(terms))
    found = [(ints([]), ints([]))]
    for buckets in _buckets_of(terms):
        forms, held = _read(tx, table, buckets)
        asked = places(of_any_type(held), terms) >= 0
        found.append((forms[asked], held[asked]))
    return Postings.of(*map(np.concatenate, zip(*found, strict=True)))


def add_postings(tx: Connection, parts: Sequence[Postings], table: Table = name_postings) -> None:
    """A term keeps one holder more than it may have, which is enough to show that it is common."""
    is_empty = tx.scalar(select(func.min(table.c.bucket))) is None
    for buckets in _buckets_of(np.concatenate([part.terms for part in parts])):
        stored = [] if is_empty else buckets
        new = (part.listed(buckets[0] << _SHIFT, buckets[-1] + 1 << _SHIFT) for part in parts)
        forms, terms = map(np.concatenate, zip(_read(tx, table, stored), *new, strict=True))
        order = np.argsort(terms, kind="stable")
        forms, terms = forms[order], terms[order]
        rank = np.arange(len(terms)) - np.searchsorted(terms, terms)
        kept = rank <= MOST_HOLDERS[kinds_of(terms)]
        packed = np.empty(kept.sum(), _POSTING)
        packed["term"], packed["form"] = terms[kept] % (1 << _SHIFT), forms[kept]
        ends = np.searchsorted(terms[kept] >> _SHIFT, buckets, "right") * _POSTING.itemsize
        body, ends = packed.tobytes(), ends.tolist()
        rows = zip(
            buckets, (body[a:b] for a, b in zip([0, *ends], ends, strict=False)), strict=True
        )
        delete_rows(tx, table.c.bucket, stored)
        insert_rows(tx, table, rows)


def _buckets_of(terms: Ints) -> Iterator[list[int]]:
    return batched(distinct(terms >> _SHIFT).tolist())


def _read(tx: Connection, table: Table, buckets: list[int]) -> tuple[Ints, Ints]:
    """The form and the term of every posting in the buckets."""
    rows = list(select_rows(tx, select(table), table.c.bucket, buckets))
    packed = np.frombuffer(b"".join(body for _, body in rows), _POSTING)
    sizes = ints(len(body) // _POSTING.itemsize for _, body in rows)
    return packed["form"], np.repeat(ints(row[0] for row in rows) << _SHIFT, sizes) | packed["term"]
