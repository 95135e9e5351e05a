from collections import Counter
from math import log

import numpy as np
import pytest

from sameas.search.bm25 import Bm25, term_number, weights


def index(*texts):
    return Bm25(Counter(text.split()) for text in texts)


def test_weights_follow_the_formula():
    bm25 = index("b a a", "b", "c c")
    a = log(1 + 2.5 / 1.5) * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 3 / 2))
    b = [log(1 + 1.5 / 2.5) * 2.2 / (1 + 1.2 * (0.25 + 0.75 * length / 2)) for length in (3, 1)]
    found = weights(
        bm25.idf[[0, 1, 1]], np.array([2, 1, 1]), np.array([3, 3, 1]), bm25.average_length
    )
    assert found.tolist() == pytest.approx([a, *b])
    assert bm25.postings == {"a": [0], "b": [0, 1], "c": [2]}


@pytest.mark.parametrize("texts", [(), ("",)])
def test_an_index_may_have_no_terms(texts):
    bm25 = index(*texts)
    assert bm25.vocabulary == {}
    assert bm25.lengths == [0] * len(texts)


def test_a_term_has_its_murmur_hash_for_a_number():
    assert term_number("foo") == 0xF6A5C420
