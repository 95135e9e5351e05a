"""Words that look alike, or fill one place in a name, and mean contrary things."""

from rapidfuzz.distance import Postfix

from sameas.matching.names.nouns import singular
from sameas.matching.names.wordlists import CONTRASTS, word_set

CONTRASTED = frozenset(word for group in CONTRASTS for word in group)
SHARED_ENDING = 4
"""Words that differ by an opposite prefix have at least this many letters after it."""
NEGATIONS = word_set("non not anti without nicht ohne sans sin не без 非 不 无 無 未 反")
"""Words that turn a name into its opposite when added to it."""

_OPPOSITE_PREFIXES = (
    *(("hyper", "hypo"), ("im", "ex"), ("in", "ex"), ("in", "out"), ("inter", "intra")),
    *(("micro", "macro"), ("pre", "post"), ("up", "down"), ("over", "under"), ("en", "de")),
    *(("endo", "exo"), ("homo", "hetero"), ("sub", "super"), ("maxi", "mini")),
    *(("", "non"), ("", "anti"), ("", "un")),
)
_SECOND_PREFIXES = tuple(second for _, second in _OPPOSITE_PREFIXES)
_NEGATING_PREFIXES = word_set("a an in im il ir dis de des nicht on nie ne не без бес анти α αν")
"""These also begin words and names by chance, so they count only before a long stem."""
_LONG_STEM, _SHORT_STEM = 6, 3
_NOT_NEGATED = word_set("flammable valuable habitable")
_NEGATING_SUFFIXES = ("less", "free", "frei", "los")


def are_opposed(x: str, y: str) -> bool:
    """Whether two folded words are known opposites: north and south, typical and atypical."""
    if x in CONTRASTED and any(x in it and it.get(y, it[x]) != it[x] for it in CONTRASTS):
        return True
    if x[-SHARED_ENDING:] != y[-SHARED_ENDING:]:
        return False
    short, long = sorted((x, y), key=len)
    if len(short) >= _LONG_STEM and long.removesuffix(short) in _NEGATING_PREFIXES:
        return short not in _NOT_NEGATED
    return _have_opposite_prefixes(x, y, SHARED_ENDING)


def may_be_opposed(x: str, y: str) -> bool:
    """Whether two words are one stem under different affixes, in whatever language.

    Slips and respellings seldom add to the front of a word, or change two letters there. Prefixes
    do: national and international, Einfuhr and Ausfuhr, tillåten and otillåten.
    """
    x, y = sorted((singular(x), singular(y)), key=len)
    if x == y or not (x + y).isalpha():
        return False
    stem = Postfix.similarity(x, y)
    if stem == len(x):
        shortest = 2 if "가" <= x[0] <= "힣" else SHARED_ENDING  # A Korean sign is a syllable.
        return stem >= shortest and len(y) < 2 * stem
    ours, theirs = x[: len(x) - stem], y[: len(y) - stem]
    if stem >= SHARED_ENDING and len(theirs) > 1 and set(ours[:2]).isdisjoint(theirs[:2]):
        return True
    return (
        are_opposed(x, y)
        or _have_opposite_prefixes(x, y, _SHORT_STEM)
        or any(_lacks(y, x, suffix) for suffix in _NEGATING_SUFFIXES)
    )


def _lacks(word: str, other: str, suffix: str) -> bool:
    """As wireless lacks what wired has."""
    stem = word.removesuffix(suffix)
    return stem != word and len(stem) >= SHARED_ENDING and other.startswith(stem)


def _have_opposite_prefixes(x: str, y: str, shortest_stem: int) -> bool:
    return (x.startswith(_SECOND_PREFIXES) or y.startswith(_SECOND_PREFIXES)) and any(
        len(one) >= len(p) + shortest_stem and one.startswith(p) and other == q + one[len(p) :]
        for one, other in ((x, y), (y, x))
        for p, q in _OPPOSITE_PREFIXES
    )
