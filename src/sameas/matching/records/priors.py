"""What each comparison is worth before the table has taught anything, in log-odds."""

from typing import NamedTuple

from sameas.matching.records.kinds import Kind

LIKENESS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)


class Prior(NamedTuple):
    weights: tuple[float, ...]
    """The weight at each step of `LIKENESS`. Between steps it is interpolated."""
    locates: bool = False
    """It says where the thing is. Such columns agree or differ together, so they count once."""


NAME = Prior((-7.0, -6.0, -4.0, -2.0, 0.0, 2.5))
"""The odds of a pair of which nothing else is known."""
NUMBERS_IN_NAME = Prior((-3.0, -3.0, -2.0, -1.0, 0.0, 0.5))

BY_KIND = {
    Kind.IDENTIFIER: Prior((-7.0, -7.0, -5.0, 0.0, 5.0, 9.0)),
    Kind.EMAIL: Prior((-2.5, -2.5, -1.0, 1.0, 4.0, 6.5)),
    Kind.PHONE: Prior((-2.0, -2.0, -1.0, 0.0, 2.0, 4.5), locates=True),
    Kind.ADDRESS: Prior((-3.5, -3.0, -2.0, 0.5, 2.5, 3.5), locates=True),
    Kind.PLACE: Prior((-2.0, -1.5, -0.5, 0.0, 0.3, 0.5), locates=True),
    Kind.COORDINATE: Prior((-3.0, -2.0, 0.0, 1.5, 2.0, 2.5)),
    Kind.DATE: Prior((-4.0, -4.0, -1.5, 0.0, 2.0, 3.5)),
    Kind.NUMBER: Prior((-1.0, -1.0, -0.5, 0.0, 0.5, 1.0)),
    Kind.CATEGORY: Prior((-1.0, -0.5, 0.0, 0.2, 0.4, 0.5)),
    Kind.TEXT: Prior((-2.0, -0.5, 0.5, 1.0, 1.5, 2.0)),
}
