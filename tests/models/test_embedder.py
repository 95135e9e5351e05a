import numpy as np
import pytest

from sameas.models.embedder import DIMENSIONS, embed, load_embedder

TEXTS = [
    "Reviews code for bugs",
    "Finds faults in source code",
    "A recipe for leek soup " * 200,
    "",
]


@pytest.fixture(scope="module")
def model():
    return load_embedder()


def test_vectors_are_units_that_follow_meaning(model):
    vectors = embed(model, TEXTS)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-6)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3


def test_other_texts_and_their_order_change_no_vector(model):
    vectors = embed(model, TEXTS)
    assert (embed(model, [*TEXTS[::-1], TEXTS[0]]) == [*vectors[::-1], vectors[0]]).all()
    assert embed(model, TEXTS[:1])[0] == pytest.approx(vectors[0], abs=1e-6)


def test_texts_that_are_shared_between_threads_keep_their_vectors(model):
    names = [f"Pier {number} {'east ' * (number % 5)}" for number in range(150)]
    assert (embed(model, names)[::7] == embed(model, names[::7])).all()


def test_no_texts_give_no_vectors(model):
    assert embed(model, []).shape == (0, DIMENSIONS)
