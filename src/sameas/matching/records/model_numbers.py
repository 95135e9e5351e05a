"""The words with digits in a name, which are what tells a product from its siblings."""

import re
from collections import Counter
from math import log

import numpy as np
from rapidfuzz.distance import LCSseq

from sameas.matching.records import priors, values
from sameas.matching.records.arrays import Floats, IndexPairs, encode
from sameas.matching.records.comparison import ValueComparison
from sameas.matching.records.distinct_rows import DistinctRows, Field
from sameas.matching.records.kinds import Kind
from sameas.matching.records.vectors import UNSEEN_TEXTS

_DIGITS = re.compile(r"\d+")
# A run of this many characters does not turn up in another row by chance.
_LONG = 5
_ABBREVIATED, _SAME_DIGITS = 0.8, 0.3
# Codes that weigh little, such as a size, leave the likeness near where it has no say.
_NO_SAY, _SLIGHT = 0.6, 6


class ModelNumbers(ValueComparison):
    def __init__(self, rows: DistinctRows) -> None:
        texts = (rows.name, *(f for f in rows.fields if f.kind in (Kind.TEXT, Kind.DESCRIPTION)))
        columns = [field.cells() for field in texts]
        # A code in one row's name may stand in the other's description.
        cells = (
            f"{name}\n{' '.join(own)}" if _DIGITS.search(name) else ""
            for name, *own in zip(*columns, strict=True)
        )
        super().__init__(
            Field("numbers in the name", Kind.CODE, *encode(cells)), priors.MODEL_NUMBERS
        )
        self._runs = list(map(_run_together, self.values))
        codes = [codes_in(value.rpartition("\n")[0]) for value in self.values]
        holders = Counter(code for own in codes for code in own)
        count = len(codes) + UNSEEN_TEXTS
        self._weights = [
            {code: len(code) ** 2 * log(count / holders[code], count) for code in own}
            for own in codes
        ]

    def _grade(self, pairs: IndexPairs) -> Floats:
        return self.equal * np.array([self._compare(*pair) for pair in pairs.tuples()])

    def _compare(self, left: int, right: int) -> float:
        return max(self._found(left, right), self._found(right, left))

    def _found(self, ours: int, theirs: int) -> float:
        """How much of one name's codes the other row has. Long and rare codes count most."""
        weights = self._weights[ours]
        found = sum(weight * self._finds(code, theirs) for code, weight in weights.items())
        return (found + _NO_SAY * _SLIGHT) / (sum(weights.values()) + _SLIGHT)

    def _finds(self, code: str, row: int) -> float:
        others = self._weights[row]
        if code in others or (len(code) >= _LONG and code in self._runs[row]):
            return 1.0
        return max((_kinship(code, other) for other in others), default=0.0)


def codes_in(spelling: str) -> list[str]:
    return sorted({_run_together(word) for word in spelling.split() if _DIGITS.search(word)})


def share_a_long_code(left: str, right: str) -> bool:
    """Whether two names have one model number, however each parts it: 010-00715, 01000715."""
    return any(len(code) >= _LONG and code in codes_in(right) for code in codes_in(left))


def _run_together(text: str) -> str:
    return values.words(text).replace(" ", "")


def _kinship(left: str, right: str) -> float:
    """EX55BK abbreviates MDR-EX55/BLK, and EX55WH only has its digits."""
    shorter = min(len(left), len(right))
    kept = LCSseq.similarity(left, right)
    if kept < 3 or kept < shorter - 2 or _DIGITS.findall(left) != _DIGITS.findall(right):
        return 0.0
    return _ABBREVIATED if kept == shorter else _SAME_DIGITS
