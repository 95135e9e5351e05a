"""How alike two spellings are, judged on the two alone. The scorer also weighs the corpus."""

from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz.distance import Indel

from sameas.core.evidence import Name
from sameas.matching.names.acronyms import could_abbreviate, is_acronym
from sameas.matching.names.parts import take_apart
from sameas.matching.names.wordlists import PARTICLES

_RESPELLED = 0.7
_CLOSE = 0.8


class Resemblance(NamedTuple):
    is_close: bool
    """Whether the spellings alone are a reason to ask."""
    covered: float
    """The share of the longer name's words that have a counterpart in the shorter."""
    abbreviates: bool
    appended: int
    """How many letters the longer name adds after the whole of the shorter, if that is all."""


@lru_cache(maxsize=1 << 16)
def words_of(name: Name) -> list[str]:
    """In Latin letters, and without titles, legal forms and particles."""
    core = take_apart(name.spelling, name.type).core
    telling = [word for word in core if word not in PARTICLES or len(word) == 1] or core
    return [anyascii(word).lower() or word for word in telling]


def resemblance(one: Name, other: Name) -> Resemblance:
    shorter, longer = sorted((one, other), key=lambda n: (len(words_of(n)), len(n.spelling), n))
    short, long = words_of(shorter), words_of(longer)
    unpaired = list(long)
    for word in short:
        if partner := next((w for w in (word, *unpaired) if w in unpaired and _fit(word, w)), ""):
            unpaired.remove(partner)
    paired = len(long) - len(unpaired)
    letters = Indel.normalized_similarity("".join(short), "".join(long))
    is_short_form = len(long) > 1 and is_acronym(shorter.spelling) and short[0] not in long
    abbreviates = is_short_form and could_abbreviate("".join(short), long, loosely=False)
    enough_words = paired >= min(len(short), max(2, len(long) / 2))
    is_close = enough_words or letters >= _CLOSE or abbreviates
    start, whole = "".join(short), "".join(long)
    appended = len(whole) - len(start) if whole.startswith(start) else 0
    return Resemblance(is_close, paired / len(long), abbreviates, appended)


def _fit(word: str, other: str) -> bool:
    """Equal, shortened or respelled."""
    shortened = word.startswith(other) or other.startswith(word)
    return shortened or Indel.normalized_similarity(word, other) >= _RESPELLED
