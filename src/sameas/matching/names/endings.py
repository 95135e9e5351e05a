"""Finding a corpus's own inflections, so that no language needs rules of its own.

Two endings alternate if many stems take both in names that are otherwise alike. In Polish most
names that end in "a" also turn up with "y". In English few that end in "s" turn up without it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

SHORTEST_STEM = 3
LONGEST_ENDING = 4
_FEWEST_STEMS = 4
_TELLING_SHARE = 0.06
"""Of the words with the rarer of two endings, the share that must also have the other."""
_LEAST_SHARE = 0.015
"""The same, once the corpus has shown that it inflects."""
_FEWEST_ALTERNATIONS = 5
"""A language that inflects names has many. One or two are derivations: India and Indian."""
_LEAST_INFLECTED = 0.15
"""The share of words that alternate. In a large corpus, a few do by chance: Jack and Jackson."""
_LARGEST_FAMILY = 60


def endings(left: str, right: str) -> tuple[str, str] | None:
    """The ends in which two words differ, if they could be forms of one word."""
    if left[:SHORTEST_STEM] != right[:SHORTEST_STEM]:
        return None
    stem = min(len(left), len(right))
    while left[:stem] != right[:stem]:
        stem -= 1
    ends = left[stem:], right[stem:]
    short_enough = max(map(len, ends)) <= min(LONGEST_ENDING, stem)
    return ends if short_enough and (left + right).isalpha() else None


def find_stems(names: Iterable[tuple[str, tuple[str, ...]]]) -> dict[str, str]:
    """Map each inflected word to the one that stands for all its forms. Names are (type, words)."""
    distinct = sorted(set(names))
    pairs = sorted(set(_alike_but_for_endings(distinct)))
    vocabulary = {word for _, words in distinct for word in words}
    alternations = _alternations(pairs, vocabulary, _TELLING_SHARE)
    inflected = {word for *words, ends in pairs if ends in alternations for word in words}
    enough = len(inflected) >= _LEAST_INFLECTED * len(vocabulary)
    if not enough or len(alternations) < _FEWEST_ALTERNATIONS:
        return {}
    alternations = _alternations(pairs, vocabulary, _LEAST_SHARE)
    forms: dict[str, list[str]] = {}
    for left, right, ends in pairs:
        if ends in alternations:
            ours, theirs = forms.setdefault(left, [left]), forms.setdefault(right, [right])
            if ours is not theirs:
                ours.extend(theirs)
                forms.update(dict.fromkeys(theirs, ours))
    return {word: min(its, key=lambda form: (len(form), form)) for word, its in forms.items()}


_Pair = tuple[str, str, tuple[str, str]]


def _alike_but_for_endings(names: Iterable[tuple[str, tuple[str, ...]]]) -> Iterator[_Pair]:
    families: defaultdict[tuple[str, ...], list[tuple[str, ...]]] = defaultdict(list)
    for type, words in names:
        families[type, *(word[:SHORTEST_STEM] for word in words)].append(words)
    for family in families.values():
        for at, one in enumerate(family):
            for other in family[at + 1 : at + _LARGEST_FAMILY]:
                differing = [sorted(words) for words in zip(one, other, strict=True)]
                found = [(a, b, endings(a, b)) for a, b in differing if a != b]
                if all(ends for _, _, ends in found):
                    yield from ((a, b, ends) for a, b, ends in found if ends)


def _alternations(
    pairs: Iterable[_Pair], words: Iterable[str], share: float
) -> set[tuple[str, str]]:
    stems = Counter(ends for _, _, ends in pairs)
    ending_in = Counter(
        word[len(word) - size :]
        for word in words
        for size in range(min(LONGEST_ENDING, len(word) - SHORTEST_STEM) + 1)
    )
    return {
        ends
        for ends, count in stems.items()
        if count >= max(_FEWEST_STEMS, share * min(ending_in[end] for end in ends))
    }
