"""Measure what a reviewer's answers add to F1, and how fast the next question comes.

    python -m benchmarks.review [SET ...] [--fits FOLDER] [--plot FILE]
    python -m benchmarks.review --latency STORE

A scripted reviewer answers from the gold labels, five questions at a time. It says "same" where
most of the mentions on each side are of one gold entity, and else "apart".
"""

import argparse
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import sameas
from benchmarks.labelled_sets import LabelledSet, Score, options_for, set_names
from sameas.api.review.question_index import QuestionIndex
from sameas.api.review.questions import AT_A_TIME, Question, next_questions, still_open
from sameas.matching.questions import chance
from sameas.matching.questions.candidates import Candidate
from sameas.pipeline.run import current
from sameas.schema import default_schema
from sameas.schema.types import canonical_types
from sameas.store.graph import MENTIONS
from training.name_scorer.left_out import FITTED_ON, weights_without
from training.questions import Labels, fit

PER_HUNDRED = (0, 1, 2, 3, 4, 5, 7.5, 10)
"""Questions for every 100 distinct names."""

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


def as_they_stand(store: sameas.Store, rows: list[dict]) -> list[dict]:
    with current(store) as tx:
        found = {
            (m.document.partition("/")[2], m.name.spelling, m.name.type): m.entity_id
            for m in MENTIONS.all(tx)
        }
    types = canonical_types({row["type"] for row in rows}, default_schema())
    return [
        row | {"entity_id": found[row["doc"], " ".join(row["name"].split()), types[row["type"]]]}
        for row in rows
    ]


def answer_as_it_stands(store: sameas.Store, question: Question, reply: str) -> None:
    """An earlier answer in the batch may have merged one of its sides."""
    try:
        store.answer(question, reply)
    except sameas.OutOfDate as refusal:
        if refusal.question:
            store.answer(refusal.question, reply)


def reviewed(
    data: LabelledSet, store: sameas.Store, rows: list[dict], ask: Asker
) -> Iterator[Score]:
    labels, names, asked = Labels(data, rows), len({row["name"] for row in rows}), 0
    batch: list[Question] = []
    for rate in PER_HUNDRED:
        while asked < int(names * rate / 100) and (batch := batch or ask()):
            question = batch.pop(0)
            sides = (question.left, question.right)
            left, right = (
                labels.of(side.id, side.name if question.joined else None) for side in sides
            )
            asked += 1
            try:
                answer_as_it_stands(store, question, "same" if left == right else "apart")
            except sameas.SameasError:  # An earlier answer in the batch rules it out.
                continue
        rows = as_they_stand(store, rows)
        labels, batch = Labels(data, rows), []
        yield data.score({row["id"]: row["entity_id"] for row in rows})


def curves(name: str, fits: Path) -> dict[str, list[Score]]:
    data = LabelledSet.read(name)
    unseen = nullcontext()
    if name in FITTED_ON:
        weights = fit(other for other in FITTED_ON if other != name)
        unseen = patch.object(chance, "shipped_weights", lambda: weights)
    with TemporaryDirectory() as scratch, unseen:
        ours = sameas.open(Path(scratch, "ours.db"))
        rows = ours.resolve(
            data.rows, weights=weights_without(name, fits), **options_for(data)
        ).rows
        ours.questions()
        baseline = sameas.open(shutil.copy(ours.name, Path(scratch, "baseline.db")))
        return {
            "sameas": list(reviewed(data, ours, rows, by_sameas(ours))),
            "cosine alone": list(reviewed(data, baseline, rows, by_cosine_alone(baseline))),
        }


def plot(means: dict[str, list[Score]], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    axes = figure.subplots()
    for (label, scores), colour in zip(means.items(), ("#0b7a68", "#8a9499"), strict=True):
        axes.plot(PER_HUNDRED, [score.f1 for score in scores], "o-", color=colour, label=label)
    axes.set(xlabel="Questions for every 100 distinct names", ylabel="Mean F1")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(file, dpi=130)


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
    parser.add_argument("--plot", type=Path, help="draw the curves here; needs matplotlib")
    parser.add_argument("--latency", type=Path, metavar="STORE", help="time a copy of this store")
    options = parser.parse_args()
    if options.latency:
        return latency(options.latency)

    with TemporaryDirectory() as scratch:
        names = [name for name in set_names() if name.startswith(tuple(options.sets))]
        results = {name: curves(name, options.fits or Path(scratch)) for name in names}
    results["**Mean**"] = means = {
        ranking: [
            Score(*map(mean, zip(*(found[ranking][at] for found in results.values()), strict=True)))
            for at in range(len(PER_HUNDRED))
        ]
        for ranking in ("sameas", "cosine alone")
    }
    print("| Set | F1 (precision) before | After 5 in 100 | Gain | By cosine alone |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for name, found in results.items():
        before = found["sameas"][0]
        ours, theirs = (scores[PER_HUNDRED.index(5)] for scores in found.values())
        shown = (f"{score.f1:.3f} ({score.precision:.3f})" for score in (before, ours))
        gains = (f"{score.f1 - before.f1:+.3f}" for score in (ours, theirs))
        print(f"| {name} | {' | '.join([*shown, *gains])} |")
    if options.plot:
        plot(means, options.plot)
    return None


if __name__ == "__main__":
    main()
