"""Namesakes in two sources, and when their name alone shows that they are one thing."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from sameas.core.evidence import UNTYPED, Name
from sameas.ledger.entries import Join, Reason, Rule
from sameas.matching.keys import key
from sameas.matching.names.given_names import nicknames_of
from sameas.matching.names.parts import take_apart
from sameas.matching.names.vetoes import caution
from sameas.matching.names.wordlists import ORGANISATION, PERSON

MOST_NAMESAKES = 12
"""A name that more entities bear says nothing of any two of them."""
_LIKELY, _EVEN, _UNLIKELY = 0.95, 0.5, 0.15
_OPEN_TYPES = {UNTYPED, "other"}
_MOST_WORDS_IN_A_PERSON = 4


class Pairing(NamedTuple):
    """Two names of different sources that may be one thing."""

    left: Name
    right: Name
    score: float
    reasons: tuple[Reason, ...]
    doubt: str = ""
    """Why only a person may join them, if that is so."""
    is_scored: bool = False
    """A model gave the score. Any other is only a guess by which to rank a question."""

    def as_join(self) -> Join:
        score = round(self.score, 4) if self.is_scored else None
        return Join(self.left, self.right, Rule.ACROSS, self.reasons, score)


@lru_cache(maxsize=1 << 17)
def core_key(spelling: str) -> str:
    """The key of a name, less its titles, article and legal form. Namesakes share it."""
    parts = take_apart(spelling, UNTYPED)
    if spelling.count(",") == 1 and not parts.legal_forms:  # "Roe, Ida"
        parts = take_apart(spelling, PERSON)
    return key(" ".join((*parts.core, *parts.qualifier)))


def types_agree(left: Name, right: Name) -> bool:
    return left.type == right.type or not (left.type and right.type)


def is_personal(name: Name) -> bool:
    if name.type not in _OPEN_TYPES:
        return name.type == PERSON
    if take_apart(name.spelling, UNTYPED).legal_forms:
        return False
    words = take_apart(name.spelling, PERSON).core
    return len(words) <= _MOST_WORDS_IN_A_PERSON and (
        bool(nicknames_of(words[0])) or len(words[0]) == 1
    )


def by_name(
    left: Name,
    right: Name,
    *,
    rivals: int,
    of_people: bool,
    agreeing: Iterable[str] = (),
    objection: str = "",
) -> Pairing:
    """Pair two namesakes.

    `rivals` counts the other things that bear the name. `of_people` says that a row's table lists
    people, `agreeing` has the telling columns that are equal, and `objection` is what the columns
    have against the pair.
    """
    agreed = tuple(Reason(column, f"{column}: equal") for column in agreeing)
    is_equal = key(left.spelling) == key(right.spelling)
    how = "" if is_equal else ", but for a legal form, a title or the order of its parts"
    reasons = (Reason("name", f"one name in two sources{how}"), *agreed)
    score, doubt = _EVEN, ""
    if objection:
        score, doubt = _UNLIKELY, objection
    elif not types_agree(left, right):
        score, doubt = _UNLIKELY, f"the types differ: {left.type} and {right.type}"
    elif rivals:
        doubt = "several rows have this name, and they are not one entity"
    elif not agreed and (of_people or _is_a_person(left, right)):
        doubt = "people share names, and nothing else shows that these are one person"
    elif held := caution(left, right):
        doubt = held.why
    elif not is_equal and _is_a_firm_and_something_else(left, right):
        doubt = "only one of them is a firm"
    else:
        score = _LIKELY
    return Pairing(left, right, score / (1 + rivals), reasons, doubt)


def _is_a_person(left: Name, right: Name) -> bool:
    """What either says of its type, or a legal form, goes before the look of the other."""
    if PERSON in (left.type, right.type):
        return True
    return is_personal(left) and is_personal(right)


def _is_a_firm_and_something_else(left: Name, right: Name) -> bool:
    """As the country Jordan and an untyped "Jordan Ltd" are."""
    return any(
        bool(take_apart(firm.spelling, UNTYPED).legal_forms)
        and not take_apart(other.spelling, UNTYPED).legal_forms
        and other.type not in (firm.type, ORGANISATION, *_OPEN_TYPES)
        for firm, other in ((left, right), (right, left))
    )
