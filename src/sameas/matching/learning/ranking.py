"""Ranking questions by what the answers so far have taught."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from msgspec.structs import replace

from sameas.matching.learning.answers import Example
from sameas.matching.learning.fitting import ENOUGH_ANSWERS, fit
from sameas.matching.learning.pairs import SURE, Corrector, WeighedPair, log_odds, subject_of
from sameas.matching.questions.candidates import Candidate

_RANKED_AGAIN = 3000
_LATEST_ANSWERS = 1000
_WORTH_SAYING = 0.1


def pair_of(candidate: Candidate) -> WeighedPair:
    return WeighedPair.of(
        candidate.left, candidate.right, log_odds(candidate.score), candidate.terms
    )


def reranked(
    candidates: Iterable[Candidate], examples: Mapping[str, Sequence[Example]]
) -> Iterator[Candidate]:
    """Rank the best of the candidates again, by their corrected chances. The rest follow."""
    rest = iter(candidates)
    if examples:
        models = {
            subject: Corrector(fit(subject, its[-_LATEST_ANSWERS:], cautious=False))
            for subject, its in examples.items()
        }

        def corrected(candidate: Candidate) -> Candidate:
            subject = subject_of(candidate.left, candidate.right)
            if subject not in models or (candidate.joined and not candidate.terms):
                return candidate
            return _corrected(candidate, models[subject], len(examples[subject]))

        yield from sorted(map(corrected, islice(rest, _RANKED_AGAIN)), key=lambda c: -c.priority)
    yield from rest


def _corrected(candidate: Candidate, model: Corrector, answers: int) -> Candidate:
    pair, was = pair_of(candidate), candidate.score
    chance, reasons = model.chance(pair), candidate.reasons
    if abs(chance - was) >= _WORTH_SAYING:
        reasons += (f"the answers so far make a yes {'more' if chance > was else 'less'} likely",)
    # Of a pair that is joined, or that `learn` is about to join, only a no would be news.
    settled = (
        answers >= ENOUGH_ANSWERS and candidate.joinable and was < SURE and model.is_sure(pair)
    )
    benefit = candidate.priority / max(1 - was if candidate.joined else was, 1e-3)
    priority = benefit * (1 - chance if settled or candidate.joined else chance)
    return replace(candidate, score=round(chance, 3), reasons=reasons, priority=priority)
