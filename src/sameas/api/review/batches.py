"""Questions that differ in the same way, offered and answered together."""

from collections.abc import Iterable
from itertools import islice

from msgspec import Struct

from sameas.api.review.answers import Reply, reply_lines
from sameas.api.review.current_entities import Standing
from sameas.api.review.questions import (
    Question,
    about,
    scope_of_review,
    still_open,
    taught_candidates,
)
from sameas.api.review.staleness import require_as_shown
from sameas.ledger.entries import Verdict
from sameas.matching.questions.candidates import Candidate
from sameas.matching.questions.likeness import way_of_differing
from sameas.pipeline.settings import choice
from sameas.pipeline.verdicts import Recorded, append_verdicts, sign
from sameas.store.database import Database
from sameas.store.questions import stored_candidate

LARGEST_BATCH = 12
_LOOKED_AT = 3000


class Batch(Struct, frozen=True):
    difference: str
    """What the questions have in common, such as: only one has "holdings"."""
    questions: list[Question]


def batch(
    store: Database,
    question: Question,
    limit: int = LARGEST_BATCH,
    *,
    document: str | None = None,
    floor: float | None = None,
    again: bool = False,
) -> Batch:
    """The question, and after it the open ones that differ in the same way."""
    with store.reading() as tx:
        stored = stored_candidate(tx, question.names, (question.left.id, question.right.id))
        way = way_of_differing(stored or Candidate(*question.names, 0, (), joined=question.joined))
        ids, names = scope_of_review(tx, document)
        best = islice(taught_candidates(store, tx, floor, ids), _LOOKED_AT if way else 0)
        like = (c for c in about(names, best) if way_of_differing(c) == way)
        found, taken = [question], {question.left.id, question.right.id}
        for _, other in still_open(tx, like, again=again):
            if len(found) >= limit:
                break
            # With each entity in one pair only, no reply bears on another.
            if taken.isdisjoint(sides := (other.left.id, other.right.id)):
                found.append(other)
                taken.update(sides)
    return Batch(way, found)


def answer_batch(
    store: Database,
    replies: Iterable[tuple[Question, str]],
    *,
    by: str | None = None,
    note: str = "",
) -> Recorded:
    """Record a reply to each question, as one verdict. If one is refused, none is recorded."""
    signed, lines = sign(by, note), list[Verdict]()
    given = [(question, choice(Reply, reply)) for question, reply in replies]
    with store.writing() as tx:
        now = Standing(tx, (name for question, _ in given for name in question.names))
        for question, reply in given:
            require_as_shown(now, question, reply is Reply.SAME, None)
        # A merge that follows an "apart" of the same act would pass for part of a split.
        for question, reply in sorted(given, key=lambda item: item[1] is not Reply.SAME):
            append_verdicts(tx, new := reply_lines(tx, question, reply, None, signed))
            lines += new
    return Recorded(signed.id if lines else None, tuple(map(str, lines)))
