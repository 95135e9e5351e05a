"""What each comparison is worth before the table has taught anything, in log-odds."""

from enum import Enum, auto
from typing import NamedTuple

from sameas.matching.records.kinds import Kind

LIKENESS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)


class Nature(Enum):
    PLAIN = auto()
    CONTACT = auto()
    """A household or an office shares all of these at once, so together they count as one."""
    AXIS = auto()
    """Two places are as far apart as their furthest coordinate, so only that one counts."""
    DECISIVE = auto()
    """Two rows that differ in it are not joined through a third."""
    VETO = auto()
    """Decisive too, and not learned."""


class Prior(NamedTuple):
    weights: tuple[float, ...]
    """The weight at each step of `LIKENESS`. Between steps it is interpolated."""
    nature: Nature = Nature.PLAIN


NAME = Prior((-7.0, -6.0, -4.0, -2.0, 0.0, 2.5))
"""The odds of a pair of which only the names are known. The others are added to it."""
MODEL_NUMBERS = Prior((-3.5, -2.5, -1.5, 0.0, 1.5, 2.5))
VETO = Prior((-6.0, -5.0, -4.0, -2.0, -1.0, 0.0), Nature.VETO)

_BY_KIND = {
    Kind.IDENTIFIER: Prior((-7.0, -7.0, -5.0, 0.0, 5.0, 9.0), Nature.DECISIVE),
    Kind.CODE: Prior((-2.0, -2.0, -1.5, 0.0, 4.0, 8.0)),
    Kind.DATE: Prior((-6.0, -6.0, -1.5, 0.0, 2.0, 3.5), Nature.DECISIVE),
    Kind.EMAIL: Prior((-3.0, -3.0, -1.5, 1.0, 4.0, 6.5), Nature.CONTACT),
    Kind.PHONE: Prior((-2.5, -2.5, -1.5, 0.5, 2.5, 4.5), Nature.CONTACT),
    Kind.WEBSITE: Prior((-2.5, -2.5, -1.5, 0.5, 2.5, 4.5), Nature.CONTACT),
    Kind.ADDRESS: Prior((-4.0, -3.5, -2.5, 0.5, 2.5, 3.5), Nature.CONTACT),
    Kind.PLACE: Prior((-2.5, -2.0, -1.0, 0.0, 0.3, 0.5), Nature.CONTACT),
    Kind.COORDINATE: Prior((-6.0, -4.0, -1.0, 2.0, 3.5, 4.5), Nature.AXIS),
    Kind.NUMBER: Prior((-1.0, -1.0, -0.5, 0.0, 0.5, 1.0)),
    Kind.CATEGORY: Prior((-1.0, -0.5, 0.0, 0.1, 0.2, 0.3)),
    Kind.TEXT: Prior((-2.5, -1.7, 0.2, 1.0, 1.5, 2.0)),
}


def of_column(kind: Kind, *, chosen: bool) -> Prior:
    """A column that the user chose can always keep two rows of one name apart."""
    weights, nature = _BY_KIND[kind]
    scale = max(1.0, -3 / weights[0]) if chosen else 1.0
    return Prior(tuple(weight * scale if weight < 0 else weight for weight in weights), nature)


def listed_name(near_copies: float) -> Prior:
    """For names that list several things, such as a department, a university and a town.

    Those of one thing often share under half their text. So little is trusted only as far as
    duplicates abound, which is judged by the share of names that have a near copy.
    """
    even_odds = max(1 / 3, 0.75 - 0.7 * near_copies)
    return Prior(tuple(10 * (step - even_odds) for step in LIKENESS))
