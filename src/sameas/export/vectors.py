"""Passages as points with named vectors, in the shapes of Qdrant's API."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from msgspec.structs import asdict
from numpy.typing import NDArray

from sameas.core.evidence import Corpus
from sameas.export.feed import labels_of
from sameas.export.records import DECIMALS
from sameas.graph.enrichment import Passage
from sameas.search.bm25 import passage_terms, term_number, weights

USUAL_LENGTH = 100
"""In terms. It stands in for the average, so that a vector depends on its own passage alone."""


def collection(kinds: Sequence[str], dimensions: int) -> dict[str, object]:
    """The body of the request that creates a collection for the points."""
    cosine = {"size": dimensions, "distance": "Cosine"}
    shapes = {
        "dense": cosine,
        "tokens": {**cosine, "multivector_config": {"comparator": "max_sim"}},
    }
    return {
        "vectors": {kind: shapes[kind] for kind in kinds if kind in shapes},
        "sparse_vectors": {kind: {"modifier": "idf"} for kind in kinds if kind not in shapes},
    }


def points(
    corpus: Corpus, passages: Sequence[Passage], vectors: Iterable[object]
) -> Iterator[object]:
    labels = {id: labels_of(id, corpus[id]) for id in {passage.document for passage in passages}}
    for passage, vector in zip(passages, vectors, strict=True):
        metadata, date = labels[passage.document]
        payload = asdict(passage) | {"metadata": metadata, "date": date}
        yield {"id": payload.pop("id"), "vector": vector, "payload": payload}


def sparse(passage: Passage) -> dict[str, object]:
    """The BM25 weight of each term, by its number, but for the idf, which is the corpus's."""
    counts = Counter[int]()
    for term, count in passage_terms(passage).items():
        counts[term_number(term)] += count
    numbers = sorted(counts)
    found = np.array([counts[number] for number in numbers], np.int64)
    values = weights(np.ones(len(found)), found, np.array(counts.total()), USUAL_LENGTH)
    return {"indices": numbers, "values": rounded(values)}


def rounded(array: NDArray[np.number[Any]]) -> object:
    return array.astype(np.float64).round(DECIMALS).tolist()
