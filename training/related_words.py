"""Make the table of related words for search, from the English encoder's word vectors.

python -m training.related_words
"""

import json
from collections import defaultdict

import numpy as np
from safetensors.numpy import load_file

from sameas.models.card import TOKENIZER_FILE
from sameas.models.joint.encoders import WORDS_FILE
from sameas.search.bm25 import term_number
from sameas.search.related_words import TABLE
from sameas.search.terms import terms

ENCODER = TABLE.parents[1] / "models" / "joint" / "english"
NEAREST = 32
SHORTEST_WORD = 3


def stem_vectors() -> tuple[np.ndarray, np.ndarray]:
    """The term numbers of the vocabulary's stems, in order, and a unit vector for each."""
    table = load_file(ENCODER / WORDS_FILE)
    pieces = json.loads((ENCODER / TOKENIZER_FILE).read_text("utf-8"))["model"]["vocab"]
    words = [w for w in pieces if w.isascii() and w.isalpha() and len(w) >= SHORTEST_WORD]
    rows = [pieces[word] for word in words]
    vectors = (table["rounded"][rows] * table["scales"][rows]).astype(np.float32)
    by_stem = defaultdict(list)
    for word, vector in zip(words, unit(vectors - vectors.mean(axis=0)), strict=True):
        for stem in terms(word):
            by_stem[term_number(stem)].append(vector)
    numbers = sorted(by_stem)
    return np.array(numbers, "<u4"), unit(np.array([sum(by_stem[n]) for n in numbers]))


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def main() -> None:
    numbers, vectors = stem_vectors()
    nearest, percents = [], []
    for start in range(0, len(numbers), 1000):
        cosines = vectors[start : start + 1000] @ vectors.T
        np.fill_diagonal(cosines[:, start:], -1)
        best = np.sort(np.argpartition(-cosines, NEAREST)[:, :NEAREST])
        nearest.append(best.astype("<u2"))
        percents.append((np.take_along_axis(cosines, best, 1) * 100).round().astype("u1"))
    np.savez_compressed(
        TABLE, numbers=numbers, nearest=np.vstack(nearest), percents=np.vstack(percents)
    )


if __name__ == "__main__":
    main()
