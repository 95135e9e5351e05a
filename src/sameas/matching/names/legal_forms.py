"""Companies' legal forms, abbreviated or spelled out. `training.legal_forms` compiles the table."""

import re
from enum import StrEnum
from functools import cache
from pathlib import Path

TABLE = Path(__file__).with_suffix(".tsv")
ANY_COMPANY = "co"
"""The legal form that goes with every other, as do those that are translated in several ways."""
IN_BRACKETS = {"株": ANY_COMPANY, "有": ANY_COMPANY, "주": ANY_COMPANY, "유": ANY_COMPANY}
_MOST_WORDS = 10
_TWO_INITIALS = re.compile(r"[A-Z]\. ?[A-Z]")


class Place(StrEnum):
    """Where in a name some letters are a legal form."""

    END = "end"
    EITHER_END = "either"
    PUNCTUATED = "punctuated"
    """At the end, if written as "K/S" or "d.d." are. Otherwise they are a word or initials."""
    ORGANISATION = "organisation"
    """The same, and at either end of a name that is known to be an organisation's: SAP SE."""


_AT_START = {False: (Place.EITHER_END,), True: (Place.EITHER_END, Place.ORGANISATION)}
"""By whether the name is known to be an organisation's."""
_AT_END = {known: (Place.END, *places) for known, places in _AT_START.items()}


def take_legal_forms(words: list[str], spelling: str, *, is_organisation: bool) -> list[str]:
    """Remove the legal forms from both ends of a name's folded words, and return them."""
    forms: list[str] = []
    while size := _size_at_end(words, spelling, _AT_END[is_organisation]):
        forms.append(_table()["".join(words[-size:])][0])
        del words[-size:]
    if size := _size_at_start(words, _AT_START[is_organisation]):
        forms.append(_table()["".join(words[:size])][0])
        del words[:size]
    return forms


def is_legal_form(letters: str) -> bool:
    return letters in _table()


def _size_at_end(words: list[str], spelling: str, places: tuple[Place, ...]) -> int:
    """How many words make the longest legal form there. More than a letter must be left."""
    table, letters, longest = _table(), "", 0
    for size in range(1, min(_MOST_WORDS + 1, len(words))):
        letters = words[-size] + letters
        if letters in table and len("".join(words[:-size])) > 1:
            before, *form = words[-size - 1 :]
            ends_initials = len(before + form[0]) == 2 and f"{before}.{form[0]}" in spelling.lower()
            is_in_place = table[letters][1] in places or _is_punctuated(form, spelling)
            if is_in_place and not ends_initials:
                longest = size
    return longest


def _is_punctuated(form: list[str], spelling: str) -> bool:
    """As "K/S" and "d.d." are. Two capitals, as in "U.K.", could be any initials."""
    written = re.search("[./] ?".join(map(re.escape, form)), spelling, re.IGNORECASE)
    return len(form) > 1 and bool(written and not _TWO_INITIALS.fullmatch(written[0]))


def _size_at_start(words: list[str], places: tuple[Place, ...]) -> int:
    table, letters, longest = _table(), "", 0
    for size in range(1, min(_MOST_WORDS + 1, len(words))):
        letters += words[size - 1]
        if letters in table and table[letters][1] in places and len("".join(words[size:])) > 1:
            are_initials = size == len(letters) and letters.isascii()
            longest = longest if are_initials else size
    return longest


@cache
def _table() -> dict[str, tuple[str, str]]:
    rows = (line.split("\t") for line in TABLE.read_text("utf-8").splitlines() if line[0] != "#")
    return {letters: (form, place) for letters, form, place in rows}
