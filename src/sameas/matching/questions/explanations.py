"""What a matcher and a judge have to say about candidate questions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product

from msgspec.structs import replace

from sameas.core.evidence import Name
from sameas.ledger.entries import Reason
from sameas.matching.judge_answers import Answers, pair
from sameas.matching.matcher import Match, Matcher, strongest_first
from sameas.matching.questions.candidates import Candidate

NameMatchers = Callable[[str], Matcher]
"""Gives the matcher for the names of a tenant."""

_MOST_REASONS = 3
_JUDGED_DIFFERENT = 0.3


def explained(match: Match, reasons: Iterable[Reason]) -> tuple[str, ...]:
    """A match's score, and the chief reasons for and against it."""
    specific = (reason for reason in reasons if reason.is_specific)
    chief = sorted(specific, key=lambda reason: -abs(reason.weight or 0))[:_MOST_REASONS]
    held_back = ", but were not joined unasked" if match.sure else ""
    spellings = f'"{match.left.spelling}" and "{match.right.spelling}"'
    lines = (f"{'against' if (r.weight or 0) < 0 else 'for'}: {r.why}" for r in chief)
    return f"{spellings} score {match.score:.2f}{held_back}", *lines


def doubtful(names: Iterable[Name], matcher_of: NameMatchers) -> Iterator[Candidate]:
    """Every pair that holds one of the names, and that its matcher does not rule out."""
    for left, right, score, _ in _matches(names, matcher_of):
        yield Candidate(left, right, round(score, 3), (), compared=((left,), (right,)))


def with_scores(candidates: Sequence[Candidate], matcher_of: NameMatchers) -> Iterator[Candidate]:
    """The candidates, each led by the best match between its sides, if there is one."""
    names = (name for candidate in candidates for side in candidate.compared for name in side)
    matches = {pair(match.left, match.right): match for match in _matches(names, matcher_of)}
    best = {
        candidate: strongest_first(found)[0]
        for candidate in candidates
        if (found := [matches[p] for p in _name_pairs(candidate) if p in matches])
    }
    reasons: dict[Match, tuple[str, ...]] = {}
    for tenant in {match.left.tenant for match in best.values()}:
        its = [match for match in best.values() if match.left.tenant == tenant]
        every = matcher_of(tenant).reasons([(match.left, match.right) for match in its])
        reasons |= zip(its, map(explained, its, every), strict=True)
    for candidate in candidates:
        if match := best.get(candidate):
            # The chance model is fitted on hardly any sure pairs: those have joined.
            score = round(match.score, 3) if match.sure else candidate.score
            yield replace(candidate, score=score, reasons=(*reasons[match], *candidate.reasons))
        else:
            yield candidate


def with_judgements(candidates: Iterable[Candidate], answers: Answers) -> Iterator[Candidate]:
    """The candidates with what a judge said of them. Those that it called different come last."""
    last: list[Candidate] = []
    for c in candidates:
        answer = next((answers[p] for p in _name_pairs(c) if p in answers), None)
        told = replace(c, reasons=(*c.reasons, f"the judge said: {answer}")) if answer else c
        if answer == "different":
            last.append(replace(told, score=round(c.score * _JUDGED_DIFFERENT, 3)))
        else:
            yield told
    yield from last


def _matches(names: Iterable[Name], matcher_of: NameMatchers) -> list[Match]:
    shared = {name for name in names if not name.scope}
    return strongest_first(
        match
        for tenant in {name.tenant for name in shared}
        for match in matcher_of(tenant).matches({n for n in shared if n.tenant == tenant})
    )


def _name_pairs(candidate: Candidate) -> Iterator[tuple[Name, Name]]:
    return (pair(left, right) for left, right in product(*candidate.compared))
