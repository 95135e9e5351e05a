"""The shortcuts of the search lose none of a row's greatest products."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from sameas.matching.sparse_search import top_products


@pytest.mark.parametrize("most", [1, 3, 13])
def test_it_finds_what_sorting_every_product_finds(most):
    random = np.random.default_rng(0)
    # Few distinct scores, so that there are ties at the cut-off, and rows of every length.
    queries = random.integers(1, 4, (60, 40)) * (random.random((60, 40)) < 0.08)
    holders = random.random((40, 500)) < np.linspace(0, 0.5, 40)[:, None] ** 2
    ties = random.permutation(500)
    sparse = (csr_array(each.astype(np.float32)) for each in (queries, holders))
    rows, columns, _ = top_products(*sparse, most, ties)
    for row, scores in enumerate(queries @ holders):
        best = [column for column in np.lexsort((ties, -scores))[:most] if scores[column]]
        assert sorted(columns[rows == row]) == sorted(best)
