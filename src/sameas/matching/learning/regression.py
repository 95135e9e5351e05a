"""Ridge logistic regression with an offset, over sparse named terms."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

_Vector = NDArray[np.float64]


def regress(
    rows: Sequence[Mapping[str, float]],
    offsets: Sequence[float],
    targets: Sequence[float],
    scales: Mapping[str, float],
) -> dict[str, float]:
    """The likeliest weights, if each was drawn from a normal distribution of its term's scale."""
    column = {term: at for at, term in enumerate(sorted(scales))}
    if not column:
        return {}
    values = np.array([value * scales[term] for row in rows for term, value in row.items()])
    places = np.array([column[term] for row in rows for term in row], np.int64)
    terms = csr_array((values, places, np.cumsum([0, *map(len, rows)])), (len(rows), len(column)))
    start, wanted = np.array(offsets), np.array(targets)

    def loss(weights: _Vector) -> tuple[float, _Vector]:
        odds = start + np.asarray(terms @ weights, np.float64)
        misfit = np.logaddexp(0, odds).sum() - wanted @ odds
        slope = np.asarray(terms.T @ (expit(odds) - wanted), np.float64)
        return float(misfit + weights @ weights / 2), slope + weights

    found = minimize(loss, np.zeros(len(column)), jac=True, method="L-BFGS-B").x
    return {term: float(found[at]) * scales[term] for term, at in column.items()}
