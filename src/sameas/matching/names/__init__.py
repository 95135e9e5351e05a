"""Scoring pairs of names."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import combinations

from sameas.evidence import Corpus, Name
from sameas.ledger.entries import Reason
from sameas.ledger.naming import Naming
from sameas.matching.keys import key
from sameas.matching.matcher import Match

_LEGAL_FORMS = {"inc", "corp", "corporation", "ltd", "limited", "llc", "plc", "gmbh"}


class NameMatcher:
    """Joins a name to itself with a legal form."""

    def __init__(self, names: Collection[Name], corpus: Corpus, naming: Naming) -> None:
        self._by_core: defaultdict[str, list[Name]] = defaultdict(list)
        for name in sorted(names):
            words = (key(word) for word in name.spelling.split())
            self._by_core["".join(w for w in words if w not in _LEGAL_FORMS)].append(name)

    def matches(self, names: Collection[Name]) -> list[Match]:
        return [
            Match(left, right, 0.9, sure=len(alike) == 2)
            for core, alike in self._by_core.items()
            for left, right in combinations(alike, 2)
            if core and (left in names or right in names)
        ]

    def fits(self, left: Sequence[Name], right: Sequence[Name]) -> bool:
        return True

    def reasons(self, pairs: Sequence[tuple[Name, Name]]) -> list[tuple[Reason, ...]]:
        return [(Reason("legal form", "equal but for a legal form"),) for _ in pairs]
