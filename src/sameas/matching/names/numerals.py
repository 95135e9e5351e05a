"""Numbers, however they are written."""

import re

from sameas.matching.names.wordlists import NUMBER_WORDS, PERSON, RANKS

_ROMAN = {
    tens + ones: str(10 * ten + one)
    for ten, tens in enumerate(("", "x", "xx", "xxx", "xl"))
    for one, ones in enumerate(("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"))
    if ten or one
}
SPELLED = frozenset((*_ROMAN, *NUMBER_WORDS))
_NUMBER = re.compile(r"-?[0-9][0-9.]*")
_YEAR = re.compile(r"[12][0-9]{3}")


def with_digits(words: list[str], type: str) -> list[str]:
    """The words, with digits for Roman numerals and for numbers that are spelled out."""
    if len(words) < 2 or SPELLED.isdisjoint(words):
        return words
    return [_as_digits(words, at, type) for at in range(len(words))]


def numbers_in(words: list[str], type: str) -> list[str]:
    numbers: list[str] = []
    for at, word in enumerate(with_digits(words, type)):
        if digits := _NUMBER.match(word):
            number = digits[0].removesuffix(".0")
            if len(number) == 2 and at and _YEAR.fullmatch(words[at - 1]):  # 2012-13
                number = words[at - 1][:2] + number
            numbers.append(number.lstrip("0") or "0")
    return numbers


def _as_digits(words: list[str], at: int, type: str) -> str:
    word = words[at]
    if word not in _ROMAN:
        return word if type == PERSON else NUMBER_WORDS.get(word, word)
    # I, V and X are also initials and words, and Xi is a name.
    in_place = at > 0 and (words[at + 1 : at + 2] in ([], ["of"]) or words[at - 1] in RANKS)
    return _ROMAN[word] if in_place or (len(word) > 1 and type != PERSON) else word
