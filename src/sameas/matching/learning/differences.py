"""The ways in which two spellings differ, worded so that like pairs get the same words."""

from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from sameas.matching.keys import fold, split_words

_SHORTEST_STEM = 3
_LONGEST_ENDING = 4


class Contrast(NamedTuple):
    shape: str
    """Where the two differ, whatever the words."""
    words: tuple[str, ...]
    """Each ending that alternates, and each word that only one of the two has."""


@lru_cache(maxsize=1 << 14)
def difference(one: str, other: str) -> Contrast:
    sides = (split_words(fold(spelling)) or [spelling] for spelling in (one, other))
    short, long = sorted(sides, key=lambda words: (len(words), words))
    ours, theirs = set(short) - set(long), set(long) - set(short)
    endings: set[str] = set()
    for word in sorted(ours):
        if kin := next((w for w in sorted(theirs) if _endings(word, w)), ""):
            ours.remove(word)
            theirs.remove(kin)
            endings.add(_endings(word, kin))
    words = sorted(endings.union(f'only one has "{word}"' for word in ours | theirs))
    return Contrast(_shape(short, long, ours, theirs), tuple(words))


def _shape(short: list[str], long: list[str], ours: set[str], theirs: set[str]) -> str:
    """`ours` and `theirs` are the words of each that have no counterpart."""
    if not (ours or theirs):
        return "every word has its counterpart"
    if ours == set(short):
        return "they have no word in common"
    start, end = (short[at] in ours or long[at] in theirs for at in (0, -1))
    where = ("both ends" if end else "the start") if start else "the end" if end else "the middle"
    return f"{'words are swapped' if ours and theirs else 'one adds words'} at {where}"


def _endings(word: str, other: str) -> str:
    """How two forms of one word end, or "" if they are two words."""
    stem = Prefix.similarity(word, other)
    short, long = sorted((word[stem:], other[stem:]), key=lambda ending: (len(ending), ending))
    if stem < _SHORTEST_STEM or len(long) > _LONGEST_ENDING or not (word + other).isalpha():
        return ""
    return f'a word ends in "{short}" or "{long}"' if short else f'a word gains the ending "{long}"'
