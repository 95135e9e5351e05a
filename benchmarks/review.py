"""Measure what a reviewer's answers add to F1, and how fast the next question comes.

    python -m benchmarks.review [SET ...] [--fits FOLDER]
    python -m benchmarks.review records/amazon-google tables/historical-50k
    python -m benchmarks.review --latency STORE

A scripted reviewer answers from the gold labels, five questions at a time. It says "same" where
most of the mentions on each side are of one gold entity, and else "apart". Then comes `learn`.
A set of mentions gets five questions for every 100 distinct names, and a table gets 100.
"""

import argparse
import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import sameas
from benchmarks.labelled_sets import SHARED, LabelledSet, Score, options_for, set_names
from sameas.api.review.question_index import QuestionIndex
from sameas.api.review.questions import AT_A_TIME, Question, next_questions, still_open
from sameas.core.scope import BY_ID, key_of
from sameas.matching.questions import chance
from sameas.matching.questions.candidates import Candidate
from sameas.pipeline.run import current
from sameas.schema import default_schema
from sameas.schema.types import canonical_types
from sameas.store.graph import MENTIONS
from training.name_scorer.left_out import FITTED_ON, weights_without
from training.questions import Labels, fit

PER_HUNDRED_NAMES = 5
ANSWERS_ON_A_TABLE = 100

Asker = Callable[[], list[Question]]


def by_sameas(store: sameas.Store) -> Asker:
    return lambda: next_questions(store, AT_A_TIME)


def by_cosine_alone(store: sameas.Store) -> Asker:
    with store.reading() as tx:
        entities = QuestionIndex(store, tx).summaries.all()
    scored = sorted(
        (-cosine, entity.names[0], entities[other].names[0])
        for entity in entities.values()
        for other, cosine in entity.nearest
    )
    candidates = [Candidate(left, right, -cosine, ()) for cosine, left, right in scored]

    def ask() -> list[Question]:
        with store.reading() as tx:
            found = islice(still_open(tx, candidates), AT_A_TIME)
            return [question for _, question in found]

    return ask


class Reviewer:
    """Answers from the gold labels. `rows` are as `resolve` gave them back."""

    def __init__(
        self, data: LabelledSet, store: sameas.Store, rows: list[dict], ask: Asker
    ) -> None:
        self._data, self._store, self._rows, self._ask = data, store, rows, ask
        self._gold, self._labels, self._asked = data.labels(), Labels(data, rows), 0

    def answer_up_to(self, total: int) -> Score:
        while self._asked < total and (questions := self._ask()[: total - self._asked]):
            for question in questions:
                left, right = self._truth(question)
                self._asked += 1
                with suppress(sameas.SameasError):  # An earlier one of the five has settled it.
                    self._store.answer(question, "same" if left == right else "apart")
        return self.score()

    def _truth(self, question: Question) -> list[str]:
        """A question about a join shows just its two rows or names."""
        if question.joined and question.rows:
            return [self._gold[_row_id(row.scope)] for row in question.rows]
        sides = question.left, question.right
        return [self._labels.of(side.id, side.name if question.joined else None) for side in sides]

    def score_after_learning(self) -> Score:
        self._store.learn()
        return self.score()

    def score(self) -> Score:
        with current(self._store) as tx:
            mentions = MENTIONS.all(tx)
        if self._data.folder == "mentions":
            found = {(key_of(m.document), m.name.spelling, m.name.type): m for m in mentions}
            types = canonical_types({row["type"] for row in self._rows}, default_schema())
            keys = ((r["doc"], " ".join(r["name"].split()), types[r["type"]]) for r in self._rows)
        else:
            found = {_row_id(m.document): m for m in mentions}
            keys = (row["id"] for row in self._rows)
        ids = (found[key].entity_id for key in keys)
        rows = [row | {"entity_id": id} for row, id in zip(self._rows, ids, strict=True)]
        self._labels = Labels(self._data, rows)
        return self._data.score({row["id"]: row["entity_id"] for row in rows})


def _row_id(document: str) -> str:
    """With `unique_within`, a row's key has its source before its id."""
    return key_of(document).removeprefix(BY_ID).rpartition("/")[2]


def measure_names(name: str, fits: Path) -> tuple[Score, Score, Score, Score]:
    """Before, after the answers, after `learn`, and after answers to questions by cosine alone."""
    data = LabelledSet.read(name)
    total = len({row["name"] for row in data.rows}) * PER_HUNDRED_NAMES // 100
    unseen = nullcontext()
    if name in FITTED_ON:
        weights = fit(other for other in FITTED_ON if other != name)
        unseen = patch.object(chance, "shipped_weights", lambda: weights)
    with TemporaryDirectory() as scratch, unseen:
        ours = sameas.open(Path(scratch, "ours.db"))
        options = options_for(data) | {"weights": weights_without(name, fits)}
        rows = ours.resolve(data.rows, **options).rows
        ours.questions()
        baseline = sameas.open(shutil.copy(ours.name, Path(scratch, "baseline.db")))
        reviewer = Reviewer(data, ours, rows, by_sameas(ours))
        plain = Reviewer(data, baseline, rows, by_cosine_alone(baseline)).answer_up_to(total)
        return (
            reviewer.score(),
            reviewer.answer_up_to(total),
            reviewer.score_after_learning(),
            plain,
        )


def report_names(names: Sequence[str], fits: Path) -> None:
    def report(label: str, before: Score, answered: Score, learned: Score, plain: Score) -> None:
        gains = (f"{score.f1 - before.f1:+.3f}" for score in (learned, plain))
        cells = " | ".join([label, *map(shown, (before, answered, learned)), *gains])
        print(f"| {cells} |", flush=True)

    print("| Set | F1 (precision) before | Answers | Then `learn` | Gain | By cosine alone |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    results = []
    for name in names:
        results.append(measure_names(name, fits))
        report(name, *results[-1])
    stages = zip(*results, strict=True)
    report("**Mean**", *map(Score.mean, stages))


def report_tables(names: Sequence[str]) -> None:
    print("| Table | F1 (precision) before | After 100 answers | Then `learn` | Error removed |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for data in map(LabelledSet.read, names):
        with TemporaryDirectory() as scratch, sameas.open(Path(scratch, "store.db")) as store:
            rows = store.resolve(data.rows, **options_for(data)).rows
            reviewer = Reviewer(data, store, rows, by_sameas(store))
            before, answered = reviewer.score(), reviewer.answer_up_to(ANSWERS_ON_A_TABLE)
            learned = reviewer.score_after_learning()
        removed = (learned.f1 - before.f1) / (1 - before.f1 or 1)
        scores = " | ".join(map(shown, (before, answered, learned)))
        print(f"| {data.name} | {scores} | {removed:.0%} |", flush=True)


def shown(score: Score) -> str:
    return f"{score.f1:.3f} ({score.precision:.3f})"


def latency(file: Path, answers: int = 60) -> None:
    """From sending an answer to holding the next question's page, over HTTP's own test client."""
    import html
    import json
    import re

    from fastapi.testclient import TestClient

    from sameas.web.guard import Gate
    from sameas.web.server import create_app
    from sameas.web.users import User

    with TemporaryDirectory() as scratch:
        store = sameas.open(shutil.copy(file, scratch))
        started = time.perf_counter()
        store.questions()
        print(f"The first question: {time.perf_counter() - started:.1f} s")
        origin = "http://127.0.0.1:1"
        app = create_app({"": store}, Gate(1, {"token": User(None, True)}))
        client = TestClient(app, origin, headers={"Origin": origin})
        client.get("/static/icon.svg?token=token")
        page, times = client.get("/question").text, []
        for reply in islice(["same", "no", "apart"] * answers, answers):
            question = json.loads(html.unescape(re.findall('data-question="(.*?)"', page)[0]))
            started = time.perf_counter()
            client.post("/answer", json={"question": question, "reply": reply}).raise_for_status()
            page = client.get("/question").text
            times.append(1000 * (time.perf_counter() - started))
    print(
        f"The next, over {answers} answers: median {median(times):.0f} ms, most {max(times):.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.review", description=__doc__)
    parser.add_argument("sets", nargs="*", default=["mentions/"])
    parser.add_argument("--fits", type=Path, help="keep the scorer's left-out fits here")
    parser.add_argument("--latency", type=Path, metavar="STORE", help="time a copy of this store")
    options = parser.parse_args()
    if options.latency:
        return latency(options.latency)

    named = (name for name in options.sets if (SHARED / "data" / name / "gold.jsonl").exists())
    names = sorted(
        {*named, *(name for name in set_names() if name.startswith(tuple(options.sets)))}
    )
    if mentions := [name for name in names if name.startswith("mentions/")]:
        with TemporaryDirectory() as scratch:
            report_names(mentions, options.fits or Path(scratch))
    if tables := [name for name in names if name.startswith(("records/", "tables/"))]:
        report_tables(tables)
    return None


if __name__ == "__main__":
    main()
