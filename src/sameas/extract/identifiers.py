"""Names that hold a number: "ISO 27001", "GPT-4", "CVE-2021-44228"."""

from collections.abc import Iterator

import regex

from sameas.extract.english import ENGLISH
from sameas.extract.found import Found
from sameas.extract.prose import Prose

_IDENTIFIER = regex.compile(
    r"""
    (?<![\w@#.-])
    (?P<letters> \p{Lu}{2,8}+ ) (?:/\p{Lu}{2,8}+)?
    (?P<joint> - | \p{Zs} | \r?\n | )
    (?P<number> \d++ ) \p{L}{0,2}+ (?: [-.:] \d++ \p{L}{0,2}+ )*+
    (?! \w | ,\d | % | \ (?:million|billion|percent) )
    """,
    regex.VERBOSE,
)
_YEARS = range(1900, 2100)


def identifiers(prose: Prose) -> Iterator[Found]:
    """Yield them untyped: a model types "ISO27001" and "ISO 27001" differently, by chance."""
    for sentence in prose.sentences:
        for found in _IDENTIFIER.finditer(prose.text, sentence.start, sentence.end):
            if _belong_together(found["letters"].lower(), found["joint"], found["number"]):
                yield Found(*found.span())


def _belong_together(letters: str, joint: str, number: str) -> bool:
    if letters in ENGLISH.standards or not joint.isspace():
        return True
    is_code = 4 <= len(number) <= 6 and int(number) not in _YEARS
    is_plain_word = letters in ENGLISH.abbreviations or ENGLISH.is_everyday(letters)
    return is_code and not is_plain_word and "\n" not in joint
