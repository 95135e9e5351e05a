"""Text as the terms that are indexed, in any script."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, cast

import regex
import Stemmer

from sameas.matching.keys import fold

# These scripts put no space between words, or (Hangul) none before a particle.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[\p{{L}}\p{{M}}\p{{N}}--[{_UNSPACED}]]"
_PIECE = regex.compile(
    rf"""
      ( [{_UNSPACED}]+ )
    | ( {_LETTER}+ (?: (?<=[0-9]) \.[0-9]+ )* (?: (?<=[a-z]) (?: \+\+ | \# ) )? )   # 2.11, C++
      (?: 's \b )?
    """,
    regex.VERBOSE | regex.V1,
)
_WORD = regex.compile(rf"[{_UNSPACED}]|{_LETTER}+[+#]*", regex.V1)
_HUMP = regex.compile(r"(?=\p{Lu})(?:(?<=\p{Ll})|(?<=[\p{Lu}\d])(?=.\p{Ll}{2}))")
_LONGEST_IDENTIFIER = 80

_STOP_LIST = """
    a about after all also an and any are as at be been before being between both but by can could
    did do does for from had has have he her him his how i if in into is it its not of on or our s
    she so t than that the their them then there these they this those to was we were what when
    where whether which while who whom whose why with would you your
"""
STOP_WORDS = frozenset(_STOP_LIST.split())


def terms(text: str) -> list[str]:
    """Folded, stemmed words, and then those inside camelCase.

    Where a script has no spaces, each sign and each pair of signs.
    """
    return [*whole_terms(text), *inner_terms(text)]


def whole_terms(text: str) -> list[str]:
    return list(_terms(fold(text)))


def inner_terms(text: str) -> list[str]:
    """The words inside identifiers such as maxRetryCount and XMLParser."""
    if not _HUMP.search(text):
        return []
    words = (word for word in _WORD.findall(text) if len(word) <= _LONGEST_IDENTIFIER)
    parts = (found for found in map(_HUMP.split, words) if len(found) > 1)
    return whole_terms(" ".join(part for found in parts for part in found))


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where a name could start and end. Where a script has no spaces, at every sign."""
    return [word.span() for word in _WORD.finditer(text)]


def _terms(folded: str) -> Iterator[str]:
    for run, word in _PIECE.findall(folded):
        if run:
            yield from run
            yield from map("".join, pairwise(run))
        elif word not in STOP_WORDS:
            yield _stem(word)


@lru_cache(maxsize=1 << 17)
def _stem(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    return cast(Any, Stemmer).Stemmer("english", 0).stemWord(word)
