"""A table's fitted model in words and numbers, for people to read."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sameas.matching.records.model import RecordModel
from sameas.matching.records.weights import ComparisonWeights


class FittedGrade(NamedTuple):
    label: str
    share: float
    """Of the pairs of duplicates in which both rows have a value."""
    not_unrelated: float | None
    """None for names, where it depends on their words."""
    not_related: float


class FittedComparison(NamedTuple):
    label: str
    remark: str
    grades: list[FittedGrade]
    """The most alike first."""


def summarise(model: RecordModel) -> list[FittedComparison]:
    return [
        FittedComparison(
            weights.comparison.label,
            " ".join(_remarks(model, at)),
            list(_grades(weights))[::-1],
        )
        for at, weights in enumerate(model.weights)
    ]


def _grades(weights: ComparisonWeights) -> Iterator[FittedGrade]:
    shares = weights.duplicates / max(weights.duplicates.sum(), 1e-9)
    for at, grade in enumerate(weights.comparison.scale.grades):
        same, related, unrelated = weights.same[at], weights.related[at], weights.unrelated[at]
        not_unrelated = float(np.log(same / unrelated)) if unrelated else None
        yield FittedGrade(
            grade.label, float(shares[at]), not_unrelated, float(np.log(same / related))
        )


def _remarks(model: RecordModel, at: int) -> Iterator[str]:
    weights = model.weights[at]
    if weights is model.name:
        yield "Against strangers, it counts by how rare its words are."
    for family in model.families:
        if at in family:
            others = (model.weights[other].comparison.label for other in family if other != at)
            yield f"It counts as one with {', '.join(others)}."
    if weights.varies:
        yield "It varies within one thing."
