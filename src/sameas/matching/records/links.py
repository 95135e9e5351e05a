"""Scored pairs of groups, with the terms that each score adds up from."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sameas.ledger.entries import Reason
from sameas.matching.records.arrays import Floats, IndexPairs
from sameas.matching.records.groups import Compared
from sameas.matching.records.model import RecordModel

_reason = lru_cache(maxsize=1 << 16)(Reason)
"""The joins of a large table share their reasons."""


class Links(NamedTuple):
    rows: IndexPairs
    """A pair of groups stands as the pair of its rows that agrees best."""
    log_odds: Floats
    rivals: Floats
    """The part of the log-odds that other groups account for."""
    weights: Floats
    steps: NDArray[np.int16]
    """These two have a row for each link, and a column for each comparison."""

    @staticmethod
    def of(rows: IndexPairs, compared: Compared, rivals: Floats) -> "Links":
        found, steps = compared
        return Links(
            rows, found.log_odds + rivals, rivals, found.weights.T, steps.T.astype(np.int16)
        )

    @staticmethod
    def joined(*parts: "Links") -> "Links":
        rows, *others = zip(*parts, strict=True)
        return Links(IndexPairs.joined(rows), *map(np.concatenate, others))

    def reasons(self, at: int, model: RecordModel) -> Iterator[Reason]:
        weights, rivals = self.weights[at].tolist(), float(self.rivals[at])
        prior = float(self.log_odds[at]) - rivals - sum(weights)
        yield _reason("prior", "two such rows, before they are compared", round(prior, 3))
        steps: list[int] = self.steps[at].tolist()
        for its, weight, step in zip(model.weights, weights, steps, strict=True):
            if weight := round(weight, 3):
                yield _reason(its.comparison.label, its.comparison.in_words[step], weight)
        if round(rivals, 3):
            why = "no other row fits as well" if rivals > 0 else "other rows fit too"
            yield _reason("rivals", why, round(rivals, 3))
