from collections import Counter
from math import log

import pytest

from sameas.search.bm25 import Bm25, count_terms


def index(*texts):
    return Bm25(count_terms([Counter(text.split()) for text in texts]))


def test_scores_follow_the_formula():
    bm25 = index("a a b", "b", "c c")
    a = log(1 + 2.5 / 1.5) * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 3 / 2))
    b = [log(1 + 1.5 / 2.5) * 2.2 / (1 + 1.2 * (0.25 + 0.75 * length / 2)) for length in (3, 1)]
    assert bm25.scores(["a", "b", "a", "unknown"]) == pytest.approx([a + b[0], b[1], 0])
    assert bm25.matches(["a", "b"]).tolist() == [2, 1, 0]


@pytest.mark.parametrize("texts", [(), ("",)])
def test_an_index_may_have_no_terms(texts):
    assert index(*texts).scores(["a"]).tolist() == [0] * len(texts)
