"""Fit the chance of a yes, by which questions are ranked.

    python -m training.questions

It uses the labelled sets that the scorer is fitted on, and written/same_or_not.tsv: questions about
the names in the technical training passages, with answers that are model-labelled.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.linear_model import LogisticRegression

import sameas
from benchmarks.labelled_sets import SHARED, LabelledSet, options_for
from sameas.api.review.question_index import QuestionIndex
from sameas.matching.questions import chance
from sameas.matching.questions.pairs import EntityPair
from sameas.store.sql import row_key
from training.name_scorer.left_out import FITTED_ON

WEIGHTS = Path(chance.__file__).with_name("weights.json")
ANSWERS = Path(__file__).with_name("written") / "same_or_not.tsv"
TECHNICAL = SHARED / "data" / "extraction" / "technical-train.jsonl"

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


@cache
def examples(name: str) -> list[Example]:
    data = LabelledSet.read(name)
    resolved, pairs = _questions(data.rows, options_for(data))
    labels = Labels(data, resolved)
    truth = {row_key(id): labels.of(id) for id in labels.uses}
    return [(pair.features(), truth[one] == truth[other]) for one, other, pair in pairs]


@cache
def technical_examples() -> list[Example]:
    answers: defaultdict[str, dict[frozenset[str], bool]] = defaultdict(dict)
    for line in ANSWERS.read_text().splitlines()[1:]:
        source, left, right, same = line.split("\t")
        answers[source][frozenset((left, right))] = same == "yes"
    passages = [*map(json.loads, TECHNICAL.read_bytes().splitlines())]
    found: list[Example] = []
    for source, known in answers.items():
        own = [passage for passage in passages if passage["source"] == source]
        texts = {passage["id"]: passage["text"] for passage in own}
        for _, _, pair in _questions([*_mentions(own)], {"documents": texts})[1]:
            asked = frozenset(side.names[0].spelling for side in (pair.left, pair.right))
            found += [(pair.features(), known[asked])] if asked in known else []
    return found


def _mentions(passages: Iterable[dict]) -> Iterator[dict]:
    for passage in passages:
        for entity in passage["entities"]:
            for name in entity["names"]:
                if (start := passage["text"].find(name)) >= 0:
                    place = {"doc": passage["id"], "start": start, "end": start + len(name)}
                    yield {"name": name, "type": entity["type"], **place}


def _questions(
    rows: list[dict], options: dict
) -> tuple[list[dict], list[tuple[int, int, EntityPair]]]:
    """The rows as resolved, and the pairs of their entities that are worth asking about."""
    with TemporaryDirectory() as scratch, sameas.open(Path(scratch, "store.db")) as store:
        resolved = store.resolve(rows, **options).rows
        with store.reading() as tx:
            index = QuestionIndex(store, tx)
            pairs = index.pairs({row_key(row["entity_id"]) for row in resolved})
            return resolved, [found for found in pairs if found[2].is_worth_asking(index.floor)]


def fit(sets: Iterable[str]) -> dict[str, float]:
    labelled = [found for name in sets for found in examples(name)]
    features, same = zip(*labelled, *technical_examples(), strict=True)
    model = LogisticRegression(C=1, fit_intercept=False, max_iter=1000)
    model.fit(np.array([list(row.values()) for row in features], float), same)
    return {name: round(float(w), 3) for name, w in zip(features[0], model.coef_[0], strict=True)}


def main() -> None:
    weights = fit(FITTED_ON)
    WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n")
    print(WEIGHTS.read_text())


if __name__ == "__main__":
    main()
