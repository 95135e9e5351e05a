"""Finding a corpus's own inflections, so that no language needs rules of its own.

Two endings alternate if many stems take both in names that are otherwise alike. In Polish most
names that end in "a" also turn up with "y". In English few that end in "s" turn up without it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from sameas.core.evidence import Name
from sameas.ledger.entries import Alternations
from sameas.matching.names.parts import take_apart

SHORTEST_STEM = 3
LONGEST_ENDING = 4
_FEWEST_STEMS = 4
_TELLING_SHARE = 0.06
"""Of the words with the rarer of two endings, the share that must also have the other."""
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


def find_alternations(names: Iterable[Name]) -> Alternations:
    """The pairs of endings that alternate in these names, or none if they do not inflect."""
    distinct = sorted({(n.type, tuple(take_apart(n.spelling, n.type).core)) for n in set(names)})
    pairs = set(_alike_but_for_endings(distinct))
    vocabulary = {word for _, words in distinct for word in words}
    alternations = _alternations(pairs, vocabulary)
    inflected = {word for *words, ends in pairs if ends in alternations for word in words}
    enough = len(inflected) >= _LEAST_INFLECTED * len(vocabulary)
    return tuple(
        sorted(alternations) if enough and len(alternations) >= _FEWEST_ALTERNATIONS else ()
    )


class Stemmer:
    """Takes the endings that alternate off a word, one after another.

    A stem depends on the word and the endings alone, so a new name never changes an old one's form.
    """

    def __init__(self, alternations: Alternations = ()) -> None:
        self.alternations, self.inflects = alternations, bool(alternations)
        suffixes = _suffixes(alternations)
        self._plainer = dict.fromkeys(suffixes - {""}, "")
        # The others take in the stem's last letter, which changes with them: Marta, Marcie.
        for ends in alternations:
            plainer, other = sorted(ends, key=len)
            if suffixes.isdisjoint(ends) and len(plainer) < len(other):
                self._plainer.setdefault(other, plainer)
        self._stems: dict[str, str] = {}

    def __call__(self, word: str) -> str:
        if word not in self._stems:
            longest = min(LONGEST_ENDING, len(word) - SHORTEST_STEM, len(word) // 2)
            stems = (
                self(word[:-size] + self._plainer[word[-size:]])
                for size in range(longest * word.isalpha(), 0, -1)
                if word[-size:] in self._plainer
            )
            self._stems[word] = next(stems, word)
        return self._stems[word]


def _suffixes(alternations: Alternations) -> set[str]:
    """The endings that are no part of a stem: those in one paradigm with none, or the commonest."""
    partners = Counter(ending for ends in alternations for ending in ends)
    roots = {"", *(ending for ending, _ in partners.most_common(1))}
    near = {ending for ends in alternations if not roots.isdisjoint(ends) for ending in ends}
    further = (ending for ends in alternations if not near.isdisjoint(ends) for ending in ends)
    return near.union(ending for ending in further if partners[ending] > 1)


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


def _alternations(pairs: Iterable[_Pair], words: Iterable[str]) -> set[tuple[str, str]]:
    stems = Counter(ends for _, _, ends in pairs)
    ending_in = Counter(
        word[len(word) - size :]
        for word in words
        for size in range(min(LONGEST_ENDING, len(word) - SHORTEST_STEM) + 1)
    )
    return {
        ends
        for ends, count in stems.items()
        if count >= max(_FEWEST_STEMS, _TELLING_SHARE * min(ending_in[end] for end in ends))
    }
