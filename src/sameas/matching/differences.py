"""The ways in which two spellings differ, worded so that like pairs get the same words."""

from rapidfuzz.distance import Prefix

from sameas.core.evidence import Name
from sameas.matching.keys import fold, split_words

_SHORTEST_STEM = 3
_LONGEST_ENDING = 4


def differences(one: Name, other: Name) -> list[str]:
    """Each ending that alternates, and each word that only one of the two has."""
    ours, theirs = (set(split_words(fold(name.spelling))) for name in (one, other))
    unpaired = theirs - ours
    found: set[str] = set()
    for word in sorted(ours - theirs):
        if kin := next((w for w in sorted(unpaired) if _endings(word, w)), ""):
            unpaired.remove(kin)
            found.add(_endings(word, kin))
        else:
            found.add(f'only one has "{word}"')
    return sorted(found.union(f'only one has "{word}"' for word in unpaired))


def _endings(word: str, other: str) -> str:
    """How two forms of one word end, or "" if they are two words."""
    stem = Prefix.similarity(word, other)
    short, long = sorted((word[stem:], other[stem:]), key=lambda ending: (len(ending), ending))
    if stem < _SHORTEST_STEM or len(long) > _LONGEST_ENDING or not (word + other).isalpha():
        return ""
    return f'a word ends in "{short}" or "{long}"' if short else f'a word gains the ending "{long}"'
