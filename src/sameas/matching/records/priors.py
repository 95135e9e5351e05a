"""What each comparison is presumed to be worth, before the table has taught anything.

Two rows are one thing, or related things, or unrelated. Relatives are a household, a group of
firms or the variants of a product: they share much, and differ in what tells them apart. A scale
says how often each kind of pair reaches each grade of agreement.
"""

from enum import Flag, IntEnum, auto
from itertools import repeat
from math import exp
from typing import NamedTuple

from sameas.matching.records.kinds import Kind


class Nature(Flag):
    PLAIN = 0
    TELLING = auto()
    """Relatives differ in it, and no table can teach otherwise."""
    CONTACT = auto()
    """Relatives share all of these at once, so against them these count as one."""
    LOCATION = auto()
    """Each of these implies the others, so they always count as one."""
    LOOSE = auto()
    """It may vary within one thing."""
    HALF_SHARED = auto()
    """Relatives are taken to share it half the time, and else to agree only by chance."""
    OBJECTION = auto()
    """It can only speak against a pair."""


class Grade(NamedTuple):
    label: str
    same: float
    related: float
    unrelated: float = 0.0
    """Left out for names, where it follows from how common their words are."""


class Scale(NamedTuple):
    nature: Nature
    grades: tuple[Grade, ...]
    """From the least alike to the equal."""


def _scale(nature: Nature, *grades: tuple[str, *tuple[float, ...]]) -> Scale:
    return Scale(nature, tuple(Grade(*grade) for grade in grades))


def _by_likeness(*log_odds: float) -> Scale:
    """For long names, from no likeness to all. These odds include the prior odds."""
    labels = ["different", *(f"{tenth}0% alike" for tenth in range(1, 10)), "equal"]
    return _scale(Nature.PLAIN, *zip(labels, map(exp, log_odds), repeat(1.0), strict=False))


class NameGrade(IntEnum):
    """The grades of the next two scales."""

    DIFFERENT, SIBLING, DOUBTFUL, RENAMED, LONGER, SHORTENED, VARIANT, EQUAL = range(8)


SHORT_NAME = _scale(
    Nature.TELLING,
    ("different", 0.002, 0.15),
    ("equal but for what tells them apart", 0.002, 0.6),
    ("alike, with a word that may be another", 0.01, 0.1),
    ("equal but for the surname", 0.005, 0.015),
    ("one has more words", 0.05, 0.15),
    ("one is shortened", 0.06, 0.015),
    ("spelt in two ways", 0.13, 0.003),
    ("equal", 0.74, 0.01),
)
PERSONAL_NAME = _scale(
    Nature.TELLING,
    ("different", 0.002, 0.15),
    ("equal but for the given name", 0.002, 0.7),
    ("alike, with a word that may be another", 0.01, 0.2),
    ("equal but for the surname", 0.005, 0.015),
    ("one lacks a part", 0.03, 0.01),
    ("one is shortened", 0.07, 0.015),
    ("spelt in two ways", 0.13, 0.003),
    ("equal", 0.75, 0.01),
)
# It levels off, since the variants of one thing are as alike as its duplicates.
LONG_NAME = _by_likeness(-7.4, -6.0, -4.6, -3.2, -1.8, -0.4, 1.0, 2.0, 2.4, 2.8, 3.1)
MODEL_NUMBERS = _scale(
    Nature.PLAIN,
    ("different", 0.02, 0.45),
    ("mostly different", 0.03, 0.2),
    ("partly different", 0.05, 0.15),
    ("too short to tell", 0.1, 0.1),
    ("mostly equal", 0.25, 0.06),
    ("equal", 0.55, 0.04),
)
CONTRAST = _scale(
    Nature.OBJECTION | Nature.TELLING,
    ("they contradict each other", 0.001, 0.2),
    ("one word for another", 0.003, 0.2),
    ("one has a word more", 0.005, 0.1),
    ("nothing speaks against them", 0.99, 0.5),
)

_CONTACT = _scale(
    Nature.CONTACT,
    ("different", 0.04, 0.7, 1.0),
    ("a few slips apart", 0.002, 0.03, 0.02),
    ("one slip apart", 0.035, 0.03, 2e-5),
    ("equal", 0.92, 0.24, 2e-6),
)

_BY_KIND = {
    Kind.IDENTIFIER: _scale(
        Nature.TELLING,
        ("different", 5e-4, 0.85, 1.0),
        ("a few slips apart", 5e-4, 0.05, 1e-3),
        ("one slip apart", 0.02, 0.1, 1e-5),
        ("equal", 0.98, 1e-4, 2e-8),
    ),
    Kind.CODE: _scale(
        Nature.TELLING,
        ("different", 0.1, 0.85, 1.0),
        ("a few slips apart", 0.005, 0.05, 0.01),
        ("one slip apart", 0.015, 0.1, 1e-3),
        ("equal", 0.88, 1e-3, 1e-5),
    ),
    Kind.DATE: _scale(
        Nature.TELLING,
        ("different", 0.002, 0.88, 0.93),
        ("partly alike", 5e-4, 0.01, 0.05),
        ("a few slips apart", 0.001, 0.008, 0.015),
        ("one slip apart", 0.025, 0.004, 0.001),
        ("equal", 0.97, 0.1, 1e-4),
    ),
    Kind.GENDER: _scale(Nature.TELLING, ("different", 0.01, 0.5, 0.5), ("equal", 0.99, 0.5, 0.5)),
    Kind.EMAIL: _CONTACT,
    Kind.PHONE: _CONTACT,
    Kind.WEBSITE: _scale(
        Nature.CONTACT,
        ("different", 0.04, 0.35, 1.0),
        ("a few slips apart", 0.005, 0.01, 1e-3),
        ("one slip apart", 0.015, 0.01, 1e-4),
        ("equal", 0.94, 0.63, 1e-5),
    ),
    Kind.ADDRESS: _scale(
        Nature.CONTACT | Nature.LOCATION,
        ("different", 0.02, 0.2, 0.93),
        ("near each other", 0.003, 0.06, 0.06),
        ("partly alike", 0.01, 0.02, 0.01),
        ("one says more", 0.08, 0.06, 0.001),
        ("written in two ways", 0.15, 0.11, 1e-4),
        ("equal", 0.74, 0.55, 1e-4),
    ),
    Kind.PLACE: _scale(
        Nature.CONTACT | Nature.LOCATION,
        ("different", 0.04, 0.08, 0.55),
        ("near each other", 0.003, 0.006, 0.04),
        ("partly alike", 0.003, 0.004, 0.01),
        ("one says more", 0.02, 0.02, 0.01),
        ("written in two ways", 0.03, 0.03, 0.01),
        ("equal", 0.9, 0.86, 0.38),
    ),
    Kind.COORDINATE: _scale(
        Nature.LOCATION,
        ("far apart", 0.003, 0.2, 0.9),
        ("100 km apart", 0.005, 0.15, 0.08),
        ("10 km apart", 0.05, 0.25, 0.015),
        ("1 km apart", 0.25, 0.2, 0.004),
        ("100 m apart", 0.2, 0.1, 5e-4),
        ("equal", 0.49, 0.1, 1e-4),
    ),
    Kind.NUMBER: _scale(
        Nature.LOOSE,
        ("far apart", 0.2, 0.25, 0.3),
        ("apart", 0.2, 0.22, 0.25),
        ("close", 0.15, 0.15, 0.15),
        ("very close", 0.1, 0.1, 0.1),
        ("equal", 0.35, 0.28, 0.2),
    ),
    Kind.CATEGORY: _scale(
        Nature.LOOSE,
        ("different", 0.18, 0.25, 0.45),
        ("a little alike", 0.02, 0.02, 0.03),
        ("partly alike", 0.02, 0.02, 0.02),
        ("alike", 0.02, 0.02, 0.01),
        ("much alike", 0.02, 0.02, 0.01),
        ("equal", 0.74, 0.67, 0.48),
    ),
    Kind.TEXT: _scale(
        Nature.LOOSE,
        ("different", 0.3, 0.45, 0.85),
        ("a little alike", 0.08, 0.1, 0.12),
        ("partly alike", 0.06, 0.06, 0.02),
        ("alike", 0.06, 0.05, 0.005),
        ("much alike", 0.1, 0.08, 0.002),
        ("equal", 0.4, 0.26, 0.003),
    ),
    Kind.DESCRIPTION: _scale(
        Nature.PLAIN,
        ("different", 0.04, 0.25, 0.85),
        ("a little alike", 0.06, 0.15, 0.12),
        ("partly alike", 0.12, 0.12, 0.02),
        ("alike", 0.15, 0.12, 0.005),
        ("much alike", 0.18, 0.11, 0.002),
        ("equal", 0.45, 0.25, 0.003),
    ),
}
_CHOSEN_DIFFERS = 0.015


def of_column(kind: Kind, *, chosen: bool, of_people: bool) -> Scale:
    """A column that the user chose can always keep two rows of one name apart."""
    nature, (different, *others) = _BY_KIND[kind]
    if of_people and Nature.LOOSE in nature:
        nature |= Nature.HALF_SHARED
    if chosen:
        nature &= ~Nature.LOOSE
        different = different._replace(same=min(different.same, _CHOSEN_DIFFERS))
    return Scale(nature, (different, *others))


def listed_name(near_copies: float) -> Scale:
    """Lists of one thing often share under half their text.

    So little is trusted only as far as duplicates abound, which is judged by the share of names
    that have a near copy.
    """
    even_odds = max(1 / 3, 0.75 - 0.7 * near_copies)
    scale = _by_likeness(*(10 * (step / 10 - even_odds) for step in range(11)))
    return scale._replace(nature=Nature.TELLING)
