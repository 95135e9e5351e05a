"""Fit the chance of a yes, by which questions are ranked.

    python -m training.questions

It uses only the labelled sets that the scorer is fitted on.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.linear_model import LogisticRegression

import sameas
from benchmarks.labelled_sets import LabelledSet, options_for
from sameas.api.review.question_index import QuestionIndex
from sameas.matching.questions import chance
from sameas.store.sql import row_key
from training.name_scorer.left_out import FITTED_ON

WEIGHTS = Path(chance.__file__).with_name("weights.json")

Example = tuple[dict[str, float], bool]


class Labels:
    """What each entity really is: the gold entity of most of its mentions."""

    def __init__(self, data: LabelledSet, resolved: Iterable[dict]) -> None:
        gold = data.labels()
        self.uses: defaultdict[str, Counter] = defaultdict(Counter)
        for row in resolved:
            self.uses[row["entity_id"]][row.get("name", ""), gold[row["id"]]] += 1

    def of(self, id: str, spelling: str | None = None) -> str:
        mentions: Counter[str] = Counter()
        for (name, entity), count in self.uses[id].items():
            if spelling in (None, name):
                mentions[entity] += count
        return max(mentions, key=lambda entity: (mentions[entity], entity), default=id)


def examples(name: str) -> list[Example]:
    data = LabelledSet.read(name)
    with TemporaryDirectory() as scratch, sameas.open(Path(scratch, "store.db")) as store:
        labels = Labels(data, store.resolve(data.rows, **options_for(data)).rows)
        truth = {row_key(id): labels.of(id) for id in labels.uses}
        with store.reading() as tx:
            index = QuestionIndex(store, tx)
            return [
                (pair.features(), truth[one] == truth[other])
                for one, other, pair in index.pairs(truth.keys())
                if pair.is_worth_asking(index.floor)
            ]


def fit(sets: Iterable[str]) -> dict[str, float]:
    features, same = zip(*(found for name in sets for found in examples(name)), strict=True)
    model = LogisticRegression(C=1, fit_intercept=False, max_iter=1000)
    model.fit(np.array([list(row.values()) for row in features], float), same)
    return {name: round(float(w), 3) for name, w in zip(features[0], model.coef_[0], strict=True)}


def main() -> None:
    weights = fit(FITTED_ON)
    WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n")
    print(WEIGHTS.read_text())


if __name__ == "__main__":
    main()
