"""How alike the names of two rows are."""

import re
from collections import Counter
from collections.abc import Sequence
from math import log

import numpy as np
from rapidfuzz.distance import LCSseq

from sameas.evidence import Name
from sameas.matching.names.parts import take_apart
from sameas.matching.names.vetoes import caution, veto
from sameas.matching.records import priors, values
from sameas.matching.records.arrays import Floats, Pairs
from sameas.matching.records.candidates import share_with_near_copy
from sameas.matching.records.comparisons import UNLIKE, Comparison
from sameas.matching.records.profiles import Profiles
from sameas.matching.records.vectors import Vectors, grams
from sameas.matching.records.words import each_has_its_own

_FEW_WORDS = 4
_SAME_CORE = 0.95
_OWN_WORDS = 0.5
_CAUTION = 0.6
# A run of this many characters does not turn up in another name by chance.
_LONG_CODE = 5
_DIGITS = re.compile(r"\d+")


def compare_names(profiles: Profiles) -> list[Comparison]:
    """The comparisons of the name, first of all that of its spelling."""
    if profiles.names_are_lists:
        return [ListedNames(profiles.names)]
    spellings, numbers = Spellings(profiles.names), ModelNumbers(profiles.names)
    return [spellings, numbers, Vetoes(spellings, numbers)]


class ListedNames(Comparison):
    def __init__(self, names: Sequence[Name]) -> None:
        super().__init__("name", priors.NAME, (values.words(name.spelling) for name in names))
        self.vectors = self._vectors = Vectors(self.values, grams)
        self.prior = priors.listed_name(share_with_near_copy(self._vectors))

    def _likeness(self, pairs: Pairs) -> Floats:
        return self._vectors.cosines(pairs)


class Spellings(Comparison):
    def __init__(self, names: Sequence[Name]) -> None:
        super().__init__("name", priors.NAME, (name.spelling for name in names))
        by_spelling = {name.spelling: name for name in names}
        self.row_names = names
        self.names = [by_spelling.get(spelling, Name("")) for spelling in self.values]
        self.cores = [values.words(" ".join(take_apart(n.spelling, n.type).core)) for n in self.names]
        self.vectors = self.grams = Vectors(list(map(values.words, self.values)), grams)
        self._short = np.array([len(core.split()) <= _FEW_WORDS for core in self.cores])

    def _likeness(self, pairs: Pairs) -> Floats:
        likeness = self.grams.overlaps(pairs)
        short = self._short[pairs.left] & self._short[pairs.right] & (likeness > 0.1)
        each = zip(pairs.where(short).tuples(), likeness[short].tolist(), strict=True)
        likeness[short] = [_by_words(self.cores[a], self.cores[b], alike) for (a, b), alike in each]
        return likeness


def _by_words(left: str, right: str, likeness: float) -> float:
    if sorted(left.split()) == sorted(right.split()):
        return max(likeness, _SAME_CORE)
    return _OWN_WORDS * likeness if each_has_its_own(left, right) else likeness


class ModelNumbers(Comparison):
    """The words with digits in them, which are what tells a product from its siblings."""

    def __init__(self, names: Sequence[Name]) -> None:
        spellings = (name.spelling if _DIGITS.search(name.spelling) else "" for name in names)
        super().__init__("numbers in the name", priors.MODEL_NUMBERS, spellings)
        self._runs = list(map(_run_together, self.values))
        codes = [
            sorted({_run_together(word) for word in spelling.split() if _DIGITS.search(word)})
            for spelling in self.values
        ]
        holders = Counter(code for own in codes for code in own)
        self._weights = [
            {code: len(code) * log((len(codes) + 1) / holders[code]) for code in own}
            for own in codes
        ]

    def share_a_long_code(self, left: int, right: int) -> bool:
        return any(
            len(code) >= _LONG_CODE and self._finds(code, theirs) == 1
            for ours, theirs in ((left, right), (right, left))
            for code in self._weights[ours]
        )

    def _likeness(self, pairs: Pairs) -> Floats:
        return np.array([max(self._found(a, b), self._found(b, a)) for a, b in pairs.tuples()])

    def _found(self, ours: int, theirs: int) -> float:
        """How much of one name's codes the other has. Long and rare codes count most."""
        weights = self._weights[ours]
        found = sum(weight * self._finds(code, theirs) for code, weight in weights.items())
        return found / (sum(weights.values()) or 1)

    def _finds(self, code: str, name: int) -> float:
        others = self._weights[name]
        if code in others or (len(code) >= _LONG_CODE and code in self._runs[name]):
            return 1.0
        return 0.7 * any(_abbreviates(code, other) for other in others)


def _run_together(text: str) -> str:
    return values.words(text).replace(" ", "")


def _abbreviates(left: str, right: str) -> bool:
    """Whether one code is the other with letters left out: EX55BK, MDR-EX55/BLK."""
    shorter = min(len(left), len(right))
    return (
        shorter > 2
        and LCSseq.similarity(left, right) == shorter
        and _DIGITS.findall(left) == _DIGITS.findall(right)
    )


class Vetoes(Comparison):
    """What would keep bare names apart. Here an identifier can outweigh it."""

    def __init__(self, spellings: Spellings, numbers: ModelNumbers) -> None:
        super().__init__("veto", priors.VETO, (name.spelling for name in spellings.row_names))
        self._spellings = spellings
        self._numbers = numbers
        self._in_numbers = dict(zip(self.codes.tolist(), numbers.codes.tolist(), strict=True))

    def describe(self, rows: tuple[int, int], likeness: float) -> str:
        left, right = (self._spellings.row_names[row] for row in rows)
        objection = veto(left, right) or caution(left, right)
        return f"the names differ by {objection.feature}" if objection else "one word is exchanged"

    def _likeness(self, pairs: Pairs) -> Floats:
        likeness = np.full(len(pairs.left), np.nan)
        close = self._spellings.grams.overlaps(pairs) > UNLIKE
        likeness[close] = [self._leeway(*pair) for pair in pairs.where(close).tuples()]
        return likeness

    def _leeway(self, left: int, right: int) -> float:
        names, cores = self._spellings.names, self._spellings.cores
        if not self._numbers.share_a_long_code(self._in_numbers[left], self._in_numbers[right]):
            if veto(names[left], names[right]):
                return 0.0
            if caution(names[left], names[right]):
                return _CAUTION
        return _CAUTION if _are_siblings(cores[left], cores[right]) else 1.0


def _are_siblings(left: str, right: str) -> bool:
    """Whether two long names follow one pattern, with a word exchanged: a colour, say."""
    ours, theirs = set(left.split()), set(right.split())
    shared = len(ours & theirs)
    return shared >= max(_FEW_WORDS, len(ours ^ theirs)) and each_has_its_own(left, right)
