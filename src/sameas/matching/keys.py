"""The key of a name: what is left when everything idle is folded away."""

import unicodedata
from functools import lru_cache

import regex

# In Indic scripts, Thai and kana a mark makes another letter, so only these scripts lose theirs.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}])\p{Mn}+")
_IDLE = regex.compile(r"[^\p{L}\p{M}\p{N}+#\0]|\N{ARABIC TATWEEL}")
_BETWEEN_DIGITS = regex.compile(r"(?<=\d)[^\p{L}\p{N}+#]+(?=\d)")


@lru_cache(maxsize=1 << 18)
def key(spelling: str) -> str:
    """Fold case, accents, spacing and idle punctuation, and keep what carries meaning."""
    folded = _ACCENTS.sub("", unicodedata.normalize("NFKD", spelling).casefold())
    folded = _BETWEEN_DIGITS.sub("\0", folded.replace("&", "and"))
    return _IDLE.sub("", folded).replace("\0", ".") or spelling
