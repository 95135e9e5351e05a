"""Questions that differ in the same way, offered and answered together."""

from collections.abc import Iterable

from msgspec import Struct

from sameas.api.review.answers import Reply, reply_lines
from sameas.api.review.current_entities import Standing
from sameas.api.review.questions import Question, next_questions
from sameas.api.review.staleness import require_as_shown
from sameas.ledger.entries import Verdict
from sameas.matching.learning.differences import difference
from sameas.pipeline.settings import choice
from sameas.pipeline.verdicts import Recorded, append_verdicts, sign
from sameas.store.database import Database

LARGEST_BATCH = 12
_LOOKED_AT = 100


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
    wanted = difference(*(name.spelling for name in question.names)).words
    found = next_questions(store, _LOOKED_AT, document=document, floor=floor, again=again)
    like = (
        q
        for q in found
        if q.names != question.names
        and difference(*(name.spelling for name in q.names)).words == wanted
    )
    return Batch(", and ".join(wanted), [question, *like][:limit])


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
