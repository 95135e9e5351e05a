"""Acronyms, and the names that they could stand for."""

from collections import Counter
from collections.abc import Sequence

from sameas.matching.names.wordlists import PARTICLES

LONGEST_ACRONYM = 10


def is_acronym(spelling: str) -> bool:
    """Whether it is one short word, mostly in capitals: "WHO", "U.S.", "MoD", "the BBC's"."""
    if spelling[1:].islower() and "." not in spelling and " " not in spelling:
        return False
    word = spelling.partition(" (")[0].removeprefix("the ").removeprefix("The ")
    letters = [sign for sign in word.removesuffix("'s").removesuffix("’s") if sign.isalnum()]
    one_word = " " not in word.replace(". ", ".")
    capitals = sum(map(str.isupper, letters))
    return one_word and capitals > 1 and len(letters) <= min(2 * capitals, LONGEST_ACRONYM)


def initials(words: Sequence[str]) -> tuple[str, str]:
    """The first letters of the words that matter, and of all words."""
    return "".join([w[0] for w in words if w not in PARTICLES]), "".join([w[0] for w in words])


def could_abbreviate(letters: str, words: Sequence[str], *, loosely: bool) -> bool:
    """Whether the letters are drawn from the words, in order and starting where a word does.

    Loosely, the order is free and a letter in four may be missing, as happens when the short form
    comes from another language or an older name.
    """
    starts = [at for at, word in enumerate(words) if word[0] == letters[0]]
    if not starts or len(letters) < 2:
        return False
    if loosely:
        missing = Counter(letters) - Counter("".join(words))
        return missing.total() <= len(letters) // 4 + (len(letters) == 3)
    rest = iter("".join(words[starts[0] :]))
    return all(letter in rest for letter in letters)
