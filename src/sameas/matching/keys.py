"""The key of a name: what is left when everything idle is folded away."""

import re
import unicodedata
from functools import lru_cache

import regex

# These go first, since decomposing would turn some of them into letters.
_INVISIBLE = regex.compile(
    r"[™℠®©´\p{Cf}\p{Variation_Selector}\N{ARABIC TATWEEL}--\u200b]", regex.V1
)
# In Indic scripts, Thai and kana a mark makes another letter, so only these scripts lose theirs.
_ACCENTS = regex.compile(r"\p{Mn}(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}].)\p{Mn}*")
_FOREIGN_DIGIT = regex.compile(r"[\p{Nd}--0-9]", regex.V1)
# Variants that Unicode does not decompose.
_VARIANTS = str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th"}
    | dict(zip("øłđðħıىیکةٱ", "olddhiييكها", strict=True))
    | dict.fromkeys("’‘ʼʻʹ`", "'")
    | dict.fromkeys("‐‑‒–—−", "-")
    | {"♯": "#", "٫": ".", "٬": ","}
)

_THOUSANDS = re.compile(r"(?<=[0-9]),(?=[0-9]{3}(?![0-9]))")
_WORD = regex.compile(
    r"""
      (?: (?<!\S) - )? [0-9]+ (?: \.[0-9]+ )* (?: - (?= $ | \s+ [^\s0-9] ) )?   # -40, 2.11, HER2-
    | \p{Han}                                     # no spaces part the words, so each sign is one
    | \b \p{L}{1,2} [-*] (?= $ | \s )             # Rh-, A*
    | (?: ^\. )? [\p{L}\p{M}\p{N}--\p{Han}--0-9]+ \#?                           # .NET, C#
    | [+%\p{Sc}]
    """,
    regex.VERBOSE | regex.V1,
)
_PLAIN = re.compile(r"[a-z][a-z ,.()]*(?:(?<=[a-z]{3})-[a-z ,.()]*)*")
_FIRST_HAN = "\u2e80"
_LETTERS = re.compile(r"[a-z]+")
_NUMBERS_MEET = re.compile(r"(?<=[0-9]) (?=[0-9])")


def fold(spelling: str) -> str:
    """Fold case, accents and variant characters. Spaces and punctuation stay."""
    if spelling.isascii():
        return spelling.lower().replace("`", "'")
    decomposed = unicodedata.normalize("NFKD", _INVISIBLE.sub("", spelling)).casefold()
    if (bare := _ACCENTS.sub("", decomposed)).isascii():
        return fold(bare)
    bare = unicodedata.normalize("NFC", bare).translate(_VARIANTS)
    return _FOREIGN_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0], 0)), bare)


def split_words(folded: str) -> list[str]:
    """The words, numbers and telling symbols of folded text."""
    # These two take most names, and are several times quicker.
    if folded.replace(" ", "").isalpha() and (folded.isascii() or max(folded) < _FIRST_HAN):
        return folded.split()
    if _PLAIN.fullmatch(folded):
        return _LETTERS.findall(folded)
    text = _THOUSANDS.sub("", folded).replace("'", "").replace("&", " and ").replace("_", " ")
    return _WORD.findall(text.strip())


@lru_cache(maxsize=1 << 16)
def key(spelling: str) -> str:
    """Fold case, accents, spacing and idle punctuation, and keep what carries meaning."""
    folded = fold(spelling)
    if _PLAIN.fullmatch(folded):
        return folded.encode().translate(None, b" ,.()-").decode()
    joined = " ".join(split_words(folded))
    if not joined.replace(" ", "").isalpha():
        joined = _NUMBERS_MEET.sub(".", joined)
    return joined.replace(" ", "") or folded.strip() or spelling
