"""The pairs of rows that are worth scoring. Their number grows in step with the table."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sparse_dot_topn import sp_matmul_topn

from sameas.matching.records.arrays import Indexes, Pairs
from sameas.matching.records.comparisons import Comparison
from sameas.matching.records.profiles import Profiles
from sameas.matching.records.vectors import unit

_NEIGHBOURS = 8
_WINDOW = 3
_SOURCES_SEARCHED_APART = 8
# Products that one search may take. The commonest terms are left out to stay within it.
_WORK = 200_000_000


def find_candidates(profiles: Profiles, comparisons: Sequence[Comparison]) -> Pairs:
    name, *others = (c.vectors[c.codes] for c in comparisons if c.vectors is not None)
    found = [*_nearest(name, profiles.sources)]
    if others:
        rest = unit(csr_matrix(hstack(others, format="csr")))
        found += _nearest(csr_matrix(hstack([name, rest], format="csr")), profiles.sources)
    for codes in (profiles.keys, *(c.codes for c in comparisons if c.blocks)):
        found += _sharing(codes)
    pairs, _ = Pairs(*map(np.concatenate, zip(*found, strict=True))).distinct()
    sources, types = pairs.through(profiles.sources), pairs.through(profiles.types)
    return pairs.where(
        (pairs.left != pairs.right)
        & ((sources.left != sources.right) | (sources.left == 0))
        & ((types.left == types.right) | (np.minimum(*types) == 0))
    )


def _nearest(vectors: csr_matrix, sources: Indexes) -> Iterator[Pairs]:
    """Each row's nearest in each source, since its own source could fill a single list."""
    vectors = _without_common_terms(vectors)
    parts = sources % _SOURCES_SEARCHED_APART
    for part in np.unique(parts):
        members = np.flatnonzero(parts == part)
        found = sp_matmul_topn(vectors, vectors[members].T.tocsr(), _NEIGHBOURS, 0.0).tocoo()
        yield Pairs(found.row.astype(np.intp), members[found.col])


def _without_common_terms(vectors: csr_matrix) -> csr_matrix:
    holders = np.bincount(vectors.indices, minlength=vectors.shape[1])
    rarest = np.argsort(holders, kind="stable")
    return vectors[:, rarest[np.cumsum(holders[rarest] ** 2) <= _WORK]]


def _sharing(codes: Indexes) -> Iterator[Pairs]:
    """Rows that share a value, each with the next few, so a common value costs no more."""
    order = np.argsort(codes, kind="stable")
    for gap in range(1, _WINDOW + 1):
        pairs = Pairs(order[:-gap], order[gap:])
        yield pairs.where((codes[pairs.left] == codes[pairs.right]) & (codes[pairs.left] > 0))
