"""What graph builders commonly do: join equal names of one type, or similar ones."""

from collections import defaultdict

import numpy as np
from rapidfuzz import fuzz, process, utils
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from benchmarks.labelled_sets import Clustering, LabelledSet, Row


def spelling(row: Row) -> tuple[str, str]:
    return row["type"], " ".join(row["name"].casefold().split())


def exact(data: LabelledSet) -> Clustering:
    return {row["id"]: spelling(row) for row in data.rows}


def fuzzy_80(data: LabelledSet) -> Clustering:
    """Connected components of the pairs with a `token_sort_ratio` of 80 or more."""
    by_type: defaultdict[str, list[str]] = defaultdict(list)
    for type, name in sorted(set(map(spelling, data.rows))):
        by_type[type].append(name)
    clusters: dict[tuple[str, str], object] = {}
    for type, names in by_type.items():
        ratios = process.cdist(
            names,
            names,
            scorer=fuzz.token_sort_ratio,
            processor=utils.default_process,
            score_cutoff=80,
            dtype=np.uint8,
        )
        _, labels = connected_components(csr_array(ratios), directed=False)
        clusters |= {(type, name): (type, n) for name, n in zip(names, labels, strict=True)}
    return {row["id"]: clusters[spelling(row)] for row in data.rows}
