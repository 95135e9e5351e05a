"""Labels list spellings, so their places in a passage's text are found here."""

import re
from typing import NamedTuple

import regex

from sameas.models.joint.pieces import UNSPACED
from training.passages import Passage

_INSIDE_A_WORD = regex.compile(r"(?<=\w[-./_])|(?=[-./_]\w)")
_INSIDE_LETTERS = regex.compile(rf"(?<=[^\W_{UNSPACED}])[^\W_{UNSPACED}]")


class Place(NamedTuple):
    start: int
    end: int
    entity: int
    is_certain: bool
    """It is not where the letter case differs, or where the name is part of a longer word."""


def places_in(passage: Passage) -> list[Place]:
    """Every occurrence of a labelled spelling that is not inside a longer one, in order."""
    candidates = []
    for number, entity in enumerate(passage.entities):
        for name in entity.names:
            found = [
                match
                for match in re.finditer(re.escape(name), passage.text, re.IGNORECASE)
                if not any(_INSIDE_LETTERS.match(passage.text, end) for end in match.span())
            ]
            exact = [match for match in found if match[0] == name]
            whole = [
                match
                for match in exact
                if not any(_INSIDE_A_WORD.match(passage.text, end) for end in match.span())
            ]
            candidates += (Place(*m.span(), number, m in (whole or exact)) for m in found)
    kept: list[Place] = []
    for place in sorted(candidates, key=lambda p: (not p.is_certain, p.start - p.end)):
        if all(place.end <= other.start or other.end <= place.start for other in kept):
            kept.append(place)
    return sorted(kept)
