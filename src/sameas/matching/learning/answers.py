"""Which verdicts teach, and what each says."""

from collections import defaultdict
from typing import NamedTuple

from sameas.ledger.entries import Apart, Asked, Same, SetAside, Wish
from sameas.ledger.state import Ledger
from sameas.matching.judge_answers import pair
from sameas.matching.learning.pairs import WeighedPair, log_odds, logistic, subject_of

_LEFT_BY_A_SOFT_NO = 0.25

Said = Same | Apart | SetAside | Wish


class Example(NamedTuple):
    pair: WeighedPair
    line: Said

    @property
    def is_yes(self) -> bool:
        return isinstance(self.line, Same)

    @property
    def target(self) -> float:
        """The chance that the two are one. The default "not the same" only makes that smaller."""
        if isinstance(self.line, SetAside):
            return _LEFT_BY_A_SOFT_NO * logistic(min(self.pair.odds, 0))
        return float(self.is_yes)


def replies_in(ledger: Ledger) -> list[Said]:
    """The last word on each pair, oldest first. A skip says nothing, and nor does a bare wish."""
    lines = (line for line in ledger.in_force if isinstance(line, Said))
    said = (line for line in lines if line.asked or isinstance(line, Same | Apart))
    return list({pair(line.left, line.right): line for line in said}.values())


def examples_in(ledger: Ledger) -> dict[str, list[Example]]:
    """The replies by subject, each with its pair as the question had it."""
    found: defaultdict[str, list[Example]] = defaultdict(list)
    for line in replies_in(ledger):
        left, right, asked = line.left, line.right, line.asked or Asked()
        if not (left.is_erased or right.is_erased):
            chance = asked.score if asked.chance is None else asked.chance
            odds = 0 if chance is None else log_odds(chance)
            example = Example(WeighedPair.of(left, right, odds, asked.terms), line)
            found[subject_of(left, right)].append(example)
    return dict(sorted(found.items()))
