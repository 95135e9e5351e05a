"""The ways in which one name is put into plain Latin letters."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii
from rapidfuzz.distance import Prefix

from sameas.matching.keys import fold, split_words

_DIGRAPHS = {"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"}
# A lone letter is an initial, and the ü of Agüero is no umlaut.
_UMLAUT = re.compile(r"(?!(?<=g)ü[ei])(?:(?<=\w)[äöüåø]|[äöüåø](?=\w))")
_SECOND = re.compile(r"(?<=[aou])e|(?<=a)a")
_WORD = re.compile(r"[^\W\d_]+")

_ABJAD = re.compile(r"[\u0590-\u06ff]")
_IN_ITS_OWN_SCRIPT = {
    re.compile(r"^ال(?=...)"): "",  # The article, which is a word of its own in Latin letters.
    re.compile(r"^[عאע]"): "a",
    re.compile(r"(?<=^a)ב|ב$"): "v",
    re.compile(r"^כ"): "k",
    re.compile(r"[כךח]|ש(?!ר)"): "ش",
    re.compile(r"ש"): "s",
    re.compile(r"(?<=[αε])υ(?=[θκξπστφχψ])"): "φ",
    re.compile(r"^μπ"): "b",
    re.compile(r"^ντ"): "d",
    re.compile(r"^γκ"): "g",
}
_SOUNDS = {
    re.compile(r"[^a-z.]"): "",
    re.compile(r"(?<=[aeiouy.])h\.*$|(?<=[eo])ff$"): "",  # Sarah; Smirnoff
    re.compile(r"dzh|dsch|dj"): "j",
    re.compile(r"ph|p"): "f",
    re.compile(r"(?<=[tdg])h"): "",
    re.compile(r"x"): "ks",
    re.compile(r"tz|ts(?!c?h)"): "S",
    re.compile(r"t?s?ch|[skz]h|[sc]z"): "h",  # Each language reads "ch" as another of these.
    re.compile(r"S|c(?=[eiy])|z"): "s",
    re.compile(r"[cq]"): "k",
    re.compile(r"^[vw]"): "V",
    re.compile(r"^[aeiouyj]"): "A",
    re.compile(r"[aeiouyjvw.]"): "",  # Arabic and Hebrew write these as they write vowels.
    re.compile(r"(.)\1+"): r"\1",
}


def spell_out_umlauts(spelling: str) -> str:
    """In lower case, with Müller as Mueller and Åse as Aase. Nothing makes Michael a Michal."""
    composed = unicodedata.normalize("NFC", spelling).lower()
    return _UMLAUT.sub(lambda letter: _DIGRAPHS[letter[0]], composed)


def with_umlauts_spelled_out(stems: list[str], words: list[str], spelling: str) -> list[str]:
    """The stems of some of a spelling's folded words, with its umlauts put back as two letters."""
    letters = unicodedata.normalize("NFC", spelling).lower()
    if not _UMLAUT.search(letters):
        return stems
    marked = ("".join(c if c in _DIGRAPHS else fold(c) for c in w) for w in _WORD.findall(letters))
    written = {fold(word): word for word in marked}
    kept = map(Prefix.similarity, stems, words)
    return [
        fold(spell_out_umlauts(written.get(word, word)[:size] + stem[size:]))
        for stem, word, size in zip(stems, words, kept, strict=True)
    ]


def without_umlauts(folded: str) -> str:
    """As it would be if every ae, oe, ue and aa in it stood for one letter."""
    has_one = "ae" in folded or "oe" in folded or "ue" in folded or "aa" in folded
    return _SECOND.sub("", folded) if has_one else folded


def differ_as_by_an_umlaut(left: str, right: str) -> bool:
    """Whether two words differ as Michael and Michal do, with no umlaut written to explain it."""
    ours, theirs = (set(split_words(fold(spelling))) for spelling in (left, right))
    plain = set(map(without_umlauts, ours - theirs)) & set(map(without_umlauts, theirs - ours))
    if not plain:
        return False
    letters = unicodedata.normalize("NFC", f"{left} {right}").lower()
    marked = (word for word in _WORD.findall(letters) if _UMLAUT.search(word))
    return bool(plain - {without_umlauts(fold(word)) for word in marked})


@lru_cache(maxsize=1 << 16)
def skeleton(word: str) -> str:
    """A phonetic key of consonants, on which a name and its usual romanisations agree.

    It is coarse: Samir and Samira have one too. So it is evidence only between two scripts, or
    beside other evidence. A word that has no letters is its own key.
    """
    sounds = fold(word)
    if not sounds.isascii():
        is_abjad = _ABJAD.match(sounds)
        for pattern, replacement in _IN_ITS_OWN_SCRIPT.items():
            sounds = pattern.sub(replacement, sounds)
        # An unwritten vowel may stand between any two letters, so they make no digraph.
        sounds = (".".join(map(anyascii, sounds)) if is_abjad else anyascii(sounds)).lower()
    for pattern, replacement in _SOUNDS.items():
        sounds = pattern.sub(replacement, sounds)
    return sounds.lower() or word
