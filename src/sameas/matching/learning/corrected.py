"""A matcher whose scores a lesson corrects."""

from collections.abc import Collection, Sequence
from itertools import product

from sameas.core.evidence import Name
from sameas.ledger.entries import Lesson, Reason
from sameas.matching.judge_answers import pair
from sameas.matching.learning.pairs import Corrector, WeighedPair, log_odds, subject_of, terms_of
from sameas.matching.matcher import Match, Matcher

_STILL_SURE = 0.5
_HELD_BACK = "a pair of this kind is not joined on its score alone"


def corrected(matcher: Matcher, lesson: Lesson | None) -> Matcher:
    return CorrectedMatcher(matcher, lesson) if lesson and lesson.corrections else matcher


def as_pairs(matcher: Matcher, matches: Sequence[Match]) -> list[WeighedPair]:
    """One that the matcher holds back starts from even odds at best, so only answers join it."""
    every = matcher.reasons([(match.left, match.right) for match in matches])
    return [
        WeighedPair.of(
            left, right, odds if sure else min(odds, 0), terms_of(reasons), doubted=not sure
        )
        for (left, right, score, sure), reasons in zip(matches, every, strict=True)
        for odds in [log_odds(score)]
    ]


class CorrectedMatcher:
    def __init__(self, matcher: Matcher, lesson: Lesson) -> None:
        self._matcher = matcher
        self._models = {
            correction.subject: Corrector(correction) for correction in lesson.corrections
        }
        self._searched = set[Name]()
        self._pairs: dict[tuple[Name, Name], tuple[Match, WeighedPair, Corrector]] = {}
        self._sure = set[tuple[Name, Name]]()

    def matches(self, names: Collection[Name]) -> list[Match]:
        self._searched.update(names)
        found = {match: match for match in self._matcher.matches(names)}
        taught = [match for match in found if subject_of(match.left, match.right) in self._models]
        for match, seen in zip(taught, as_pairs(self._matcher, taught), strict=True):
            model = self._models[subject_of(match.left, match.right)]
            chance = model.chance(seen)
            sure = chance >= _STILL_SURE if match.sure else model.is_sure(seen)
            found[match] = Match(match.left, match.right, chance, sure)
            self._pairs[pair(match.left, match.right)] = match, seen, model
            if sure and not match.sure:
                self._sure.add(pair(match.left, match.right))
        return list(found.values())

    def fits(self, left: Sequence[Name], right: Sequence[Name]) -> bool:
        """Groups also fit if the lesson is sure of every pair across."""
        # A name's group also holds its short forms in single documents, which say nothing here.
        sides = ([n for n in side if not n.scope] or side for side in (left, right))
        across = (pair(one, other) for one, other in product(*sides))
        return self._matcher.fits(left, right) or all(names in self._sure for names in across)

    def reasons(self, pairs: Sequence[tuple[Name, Name]]) -> list[tuple[Reason, ...]]:
        if unknown := {left for left, right in pairs if self._searched.isdisjoint((left, right))}:
            self.matches(unknown)
        shipped = self._matcher.reasons(pairs)
        return [(*its, *self._added(*names)) for names, its in zip(pairs, shipped, strict=True)]

    def _added(self, left: Name, right: Name) -> list[Reason]:
        if pair(left, right) not in self._pairs:
            return []
        match, seen, model = self._pairs[pair(left, right)]
        held = round(seen.odds - log_odds(match.score), 3)
        return [*([Reason("held back", _HELD_BACK, held)] if held else []), *model.reasons(seen)]
