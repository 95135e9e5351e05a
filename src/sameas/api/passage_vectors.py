"""The vectors of passages. The dense ones are cached by their text.

This module loads NumPy, so an operation imports it late.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from sameas.core.progress import Progress
from sameas.export.vectors import rounded, sparse
from sameas.graph.enrichment import Passage
from sameas.models import embedder
from sameas.models.threads import on_every_core
from sameas.store.cache import Cached, cache_if_possible, load_cached
from sameas.store.database import Database

_VECTORS = "passage vectors"
_AT_ONCE = 64

embedding_model = cache(embedder.load_embedder)


def named_vectors(
    store: Database,
    tx: Connection,
    passages: Sequence[Passage],
    kinds: Sequence[str],
    progress: Progress | None = None,
    others: Iterable[str] | None = (),
) -> Iterator[dict[str, object]]:
    """Each passage's vectors by kind, as they are exported. `others` is for `dense_vectors`."""
    columns: dict[str, Iterable[object]] = {}
    if "dense" in kinds:
        dense = as_matrix(dense_vectors(store, tx, passages, progress, others))
        columns["dense"] = map(rounded, dense)
    if "sparse" in kinds:
        columns["sparse"] = map(sparse, passages)
    if "tokens" in kinds:
        columns["tokens"] = map(rounded, _token_vectors(passages, progress))
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def dense_vectors(
    store: Database,
    tx: Connection,
    passages: Sequence[Passage],
    progress: Progress | None = None,
    others: Iterable[str] | None = (),
) -> list[Cached]:
    """A unit vector for each passage. The cache then keeps only these and the keys `others`.

    With None for `others` it keeps all. Only a text that has no cached vector is embedded, and
    what is done survives a kill.
    """
    keys = [embedder.vector_key(passage.titled) for passage in passages]
    vectors = load_cached(tx, _VECTORS, set(keys))
    missing = [
        (k, p) for k, p in dict(zip(keys, passages, strict=True)).items() if k not in vectors
    ]
    for start in range(0, len(missing), _AT_ONCE):
        new = _embedded(missing[start : start + _AT_ONCE])
        cache_if_possible(store, tx, _VECTORS, new)
        vectors.update((item.key, item.body) for item in new)
        if progress:
            progress(start + len(new), len(missing))
    if others is not None:
        cache_if_possible(store, tx, _VECTORS, [], only=[*keys, *others])
    return [Cached(key, vectors[key]) for key in keys]


def as_matrix(vectors: Iterable[Cached]) -> NDArray[np.float32]:
    return np.frombuffer(b"".join(v.body for v in vectors), "<f4").reshape(-1, embedder.DIMENSIONS)


def _token_vectors(
    passages: Sequence[Passage], progress: Progress | None
) -> Iterator[NDArray[np.float32]]:
    """For each passage, a unit vector for each token. They are too large to cache."""
    for start in range(0, len(passages), _AT_ONCE):
        texts = [passage.titled for passage in passages[start : start + _AT_ONCE]]
        yield from on_every_core(partial(embedder.embed_tokens, embedding_model()), texts)
        if progress:
            progress(start + len(texts), len(passages))


def _embedded(passages: Sequence[tuple[str, Passage]]) -> list[Cached]:
    embed = partial(embedder.embed_alone, embedding_model())
    vectors = on_every_core(embed, [passage.titled for _, passage in passages])
    return [
        Cached(key, vector.astype("<f4").tobytes(), passage.document)
        for (key, passage), vector in zip(passages, vectors, strict=True)
    ]
