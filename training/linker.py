"""Fit the trees that weigh short forms within a document. One seed gives one file.

    python -m training.linker

It reads the extractor's labelled passages and no other set. Fit the name scorer again afterwards.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np

from benchmarks.labelled_sets import SHARED
from sameas.core.evidence import UNTYPED, Mention
from sameas.extract.links.candidates import find_candidates
from sameas.extract.links.features import features_of
from sameas.extract.links.local_names import local_names
from sameas.extract.links.weighed import WEIGHTS
from sameas.matching.names.arrays import flags
from training.articles import Article, read_collections
from training.name_scorer.boosting import Examples, boost

_TREES = 80
_GENRE_WEIGHTS = {"technical": 0.4, "news": 1.0, "wikipedia": 2.0}
_DIRECTIONS = {
    "rivals": -1,
    "a rival is nearer": -1,
    "share of mentions": 1,
    "list between": -1,
    "renaming between": 1,
    "adds a direction": -1,
}


def _views(article: Article) -> Iterator[tuple[Sequence[Mention], str, float]]:
    """Users' mentions also come without types, or without their text."""
    mentions = article.mentions
    yield mentions, article.text, 1
    yield [Mention(m.spelling, UNTYPED, m.start, m.end) for m in mentions], article.text, 0.5
    yield [Mention(m.spelling, m.type) for m in mentions], "", 0.5


def _examples(article: Article) -> Iterator[Examples]:
    entities = article.entities
    for mentions, text, weight in _views(article):
        if candidates := list(find_candidates(local_names(mentions), text)):
            rows = features_of(candidates, text)
            yield Examples(
                {feature: np.array([row[feature] for row in rows]) for feature in rows[0]},
                flags(entities[it.short.at] == entities[it.full.at] for it in candidates),
                np.full(len(rows), weight * _GENRE_WEIGHTS[article.genre]),
            )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.linker", description=__doc__)
    parser.add_argument("--data", type=Path, default=SHARED / "data", help="the labelled sets")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    articles = (article for its in read_collections(options.data).values() for article in its)
    examples = [examples for article in articles for examples in _examples(article)]
    WEIGHTS.write_bytes(msgspec.json.encode(boost(examples, _TREES, _DIRECTIONS, options.seed)))
    print(f"Wrote {WEIGHTS}")


if __name__ == "__main__":
    main()
