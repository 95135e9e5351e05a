"""Blocking: the pairs of rows that are worth scoring. Their number grows with the table's."""

from collections.abc import Iterator
from typing import cast

import numpy as np
from scipy.sparse import csr_array, hstack  # pyright: ignore[reportUnknownVariableType]

from sameas.matching.names.arrays import distinct
from sameas.matching.records.arrays import Indexes, IndexPairs
from sameas.matching.records.distinct_rows import DistinctRows, Field
from sameas.matching.records.kinds import IDENTIFYING, Kind
from sameas.matching.records.values import words
from sameas.matching.records.vectors import TfIdfVectors
from sameas.matching.sparse_search import top_products

_NEIGHBOURS = 8
_WINDOW = 3
_SOURCES_SEARCHED_APART = 8
# Products that one search may take. The commonest terms are left out to stay within it.
_WORK, _WORK_FOR_EACH_ROW = 20_000_000, 400
_SELDOM_SHARED = (*IDENTIFYING, Kind.WEBSITE, Kind.ADDRESS)
_OF_WORDS = (Kind.TEXT, Kind.DESCRIPTION, Kind.ADDRESS)


def find_candidates(rows: DistinctRows) -> IndexPairs:
    """Distinct pairs, in order."""
    found = [*_nearest(rows.name_vectors.matrix, rows.name.codes, rows), *_sharing(rows.keys)]
    if rows.fields:
        terms = [_terms(rows.name, 2), *(_terms(field, 1) for field in rows.fields)]
        whole = csr_array(hstack(terms, format="csr", dtype=np.float32))
        found += _nearest(whole, np.arange(len(rows.rows)), rows)
    found += (pairs for f in rows.fields if f.kind in _SELDOM_SHARED for pairs in _sharing(f.codes))
    pairs = IndexPairs.unpacked(distinct(np.concatenate([each.packed() for each in found])))
    sources, types = pairs.mapped(rows.sources), pairs.mapped(rows.types)
    return pairs.where(
        (pairs.left != pairs.right)
        & ((sources.left != sources.right) | (sources.left == 0))
        & ((types.left == types.right) | (np.minimum(*types) == 0))
    )


def _nearest(vectors: csr_array, own: Indexes, rows: DistinctRows) -> Iterator[IndexPairs]:
    """Each row's nearest in each source, since its own source could fill a single list.

    `own` has the place of each row's vector.
    """
    rare = csr_array(_without_common_terms(vectors, own).astype(np.float32)[own])
    parts = rows.sources % _SOURCES_SEARCHED_APART
    for part in np.unique(parts):
        members = np.flatnonzero(parts == part)
        asked, found, _ = top_products(rare, csr_array(rare[members].T), _NEIGHBOURS, members)
        yield IndexPairs(asked, members[found])


def _without_common_terms(vectors: csr_array, own: Indexes) -> csr_array:
    copies = np.repeat(np.bincount(own, minlength=vectors.shape[0]), np.diff(vectors.indptr))
    holders = np.bincount(vectors.indices, copies, vectors.shape[1])
    rarest, work = np.argsort(holders, kind="stable"), max(_WORK, _WORK_FOR_EACH_ROW * len(own))
    return cast(csr_array, vectors[:, rarest[np.cumsum(holders[rarest] ** 2) <= work]])


def _sharing(codes: Indexes) -> Iterator[IndexPairs]:
    """Rows that share a value, each with the next few, so a common value costs no more."""
    order = np.argsort(codes, kind="stable")
    for gap in range(1, _WINDOW + 1):
        pairs = IndexPairs(order[:-gap], order[gap:])
        yield pairs.where((codes[pairs.left] == codes[pairs.right]) & (codes[pairs.left] > 0))


def _terms(field: Field, count: int) -> csr_array:
    """A vector for each row. The product of two is about the surprise of what they share."""
    if field.kind in _OF_WORDS:
        vectors = TfIdfVectors(list(map(words, field.values)), str.split).matrix[field.codes]
        return csr_array(vectors * np.sqrt(count * np.log(len(field.codes) + 1)))
    filled = np.flatnonzero(field.codes)
    codes = field.codes[filled]
    surprise = np.log((len(field.codes) + 1) / np.bincount(codes)[codes])
    return csr_array((np.sqrt(surprise), (filled, codes)), (len(field.codes), len(field.values)))
