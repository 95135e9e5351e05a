"""Which of very many names are near enough to a few to be worth loading.

A database can answer these questions from its indexes, and the answers are the same without it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from itertools import combinations, permutations
from math import log1p
from typing import NamedTuple

import numpy as np
from anyascii import anyascii
from scipy.sparse import csr_array

from sameas.evidence import Name
from sameas.matching.keys import key
from sameas.matching.names.acronyms import initials, is_acronym
from sameas.matching.names.nouns import american, singular
from sameas.matching.names.numerals import with_digits
from sameas.matching.names.parts import take_apart
from sameas.matching.names.wordlists import PARTICLES, PERSON

COMMON = 150
"""A loose term that more names hold than this finds none of them."""
LEAST_SIMILARITY = 0.7
_NEAREST = 12
_PAIRED_WORDS = 4
_BATCH = 20_000
_MAKE_TERMS = (
    "nearby",
    "keys",
    *(f"names/{m}" for m in ("acronyms", "nouns", "numerals", "parts", "wordlists")),
)
_WORD = re.compile(r"[^\W_]+")
_WEAK_LETTERS = re.compile(r"(?<=.)[aeiouyhj]|(.)(?=\1)")


class Terms(NamedTuple):
    exact: list[int]
    """Every name that shares one is near."""
    loose: list[int]


@cache
def version() -> int:
    """Changes with the code that makes terms, so that stored ones are never stale."""
    code = b"".join(files(__package__).joinpath(f"{name}.py").read_bytes() for name in _MAKE_TERMS)
    return _hash(code)


def terms(name: Name, *, asking: bool = False) -> Terms:
    """What a name is found by, or what it is `asking` for. Types and scopes share no terms."""
    core = with_digits(take_apart(name.spelling, name.type).core, name.type)
    words = [w if w.isascii() else anyascii(w).lower().replace("'", "") or w for w in core]
    form = "".join(sorted(american(singular(word)) for word in words))
    exact = {key(name.spelling), "".join(words), form}
    loose = {*_word_terms(words, name.type), *_acronym_terms(words, name, asking)}
    prefix = f"{name.scope}\0{name.type}\0"
    return Terms(
        [_hash(f"{prefix}={term}".encode()) for term in exact],
        [_hash(f"{prefix}{term}".encode()) for term in loose],
    )


def nearest(asked: Terms, holders: Mapping[int, Sequence[int]]) -> set[int]:
    """Those that hold an exact term, and those that hold most of the rare loose ones."""
    weights: Counter[int] = Counter()
    for found in (holders.get(term, ()) for term in asked.loose):
        if 0 < len(found) <= COMMON:
            weights.update(dict.fromkeys(found, round(100 * log1p(10 * COMMON / len(found)))))
    best = sorted(weights, key=lambda holder: (-weights[holder], holder))[:_NEAREST]
    return {*best, *(holder for term in asked.exact for holder in holders.get(term, ()))}


def similar(
    probes: Sequence[str], spellings: Sequence[str], least: float
) -> Iterator[tuple[int, int]]:
    """The places of each probe and spelling that share enough trigrams, as pg_trgm counts them."""
    columns = {gram: at for at, gram in enumerate({g for p in probes for g in _trigrams(p)})}

    def matrix(texts: Sequence[str]) -> tuple[csr_array, np.ndarray]:
        grams = list(map(_trigrams, texts))
        known = [[columns[gram] for gram in its if gram in columns] for its in grams]
        cells = np.array([at for its in known for at in its], np.int32)
        rows = np.ones(len(cells), np.float32), cells, np.cumsum([0, *map(len, known)])
        return csr_array(rows, shape=(len(texts), len(columns))), np.array(list(map(len, grams)))

    asked, asked_sizes = matrix(probes)
    for start in range(0, len(spellings), _BATCH):
        held, sizes = matrix(spellings[start : start + _BATCH])
        shared = (asked @ held.T).tocoo()
        union = asked_sizes[shared.row] + sizes[shared.col] - shared.data
        alike = shared.data / union >= least
        yield from zip(
            shared.row[alike].tolist(), (shared.col[alike] + start).tolist(), strict=True
        )


def _word_terms(words: Sequence[str], type: str) -> Iterator[str]:
    words = [word for word in words if word not in PARTICLES or len(word) == 1] or words
    yield "~" + _WEAK_LETTERS.sub("", "".join(words))
    yield from (word for word in words if len(word) > 1)
    # A long name's last word stands in for those past the limit.
    stems = [word[:6] for word in (*words[:-1][: _PAIRED_WORDS - 1], words[-1])]
    yield from (f"{a} {b}" for a, b in combinations(sorted(s for s in stems if len(s) > 1), 2))
    if type == PERSON or len(stems) < _PAIRED_WORDS:
        yield from (f"{a} {b[0]}." for a, b in permutations(stems, 2) if len(a) > 1)


def _acronym_terms(words: Sequence[str], name: Name, asking: bool) -> Iterator[str]:
    """An acronym asks for initials, and initials ask for an acronym."""
    if is_acronym(name.spelling):
        yield f"{'initials' if asking else 'acronym'}:{''.join(words)}"
    elif len(words) > 1 and name.type != PERSON:
        yield from (f"{'acronym' if asking else 'initials'}:{its}" for its in initials(words))


def _trigrams(text: str) -> set[str]:
    padded = (f"  {word} " for word in _WORD.findall(text.lower()))
    return {word[at : at + 3] for word in padded for at in range(len(word) - 2)}


def _hash(data: bytes) -> int:
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)
