"""What was learned from labelled names, and where it is kept."""

import gzip
import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from sameas.matching.names.trees import Ensemble, Forest

SHIPPED = Path(__file__).with_name("weights.json.gz")
OVERRIDE = "SAMEAS_NAME_WEIGHTS"
"""Names a file to use instead, so that a benchmark can measure a set that the fit left out."""


class Lexicon(Struct, frozen=True):
    """What is known of single words, whatever the corpus."""

    commonness: dict[str, float]
    """The logarithm of the number of things whose names hold the word."""
    idleness: dict[str, float]
    """How often two names that differ by just this word are one thing, as log-odds."""
    variants: tuple[tuple[str, str], ...]
    """Words that stand in for each other: nicknames, abbreviations and translations."""


class Weights(Struct, frozen=True):
    lexicon: Lexicon
    pair: Ensemble
    """Scores two names on their own."""
    rivals: Ensemble
    """Corrects that score for the other names that fit either one."""

    def save(self, path: Path) -> None:
        path.write_bytes(gzip.compress(msgspec.json.encode(self), mtime=0))


class Model(NamedTuple):
    lexicon: Lexicon
    pair: Forest
    rivals: Forest


def load_model() -> Model:
    return _load(Path(os.environ.get(OVERRIDE) or SHIPPED))


@cache
def _load(path: Path) -> Model:
    weights = msgspec.json.decode(gzip.decompress(path.read_bytes()), type=Weights)
    return Model(weights.lexicon, Forest(weights.pair), Forest(weights.rivals))
