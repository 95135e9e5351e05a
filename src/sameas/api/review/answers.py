"""Recording the answer to a question. The ledger commits, and the graph follows when it is read."""

from enum import StrEnum
from unicodedata import normalize

from sqlalchemy import Connection

from sameas.api.review.current_entities import Standing
from sameas.api.review.questions import Question
from sameas.api.review.staleness import require_as_shown, require_both_sides
from sameas.api.verdicts import renaming
from sameas.ledger.entries import Apart, Asked, Same, SetAside, Signature, Verdict, Wish
from sameas.pipeline.settings import choice
from sameas.pipeline.verdicts import Recorded, append_verdicts, sign
from sameas.store.database import Database
from sameas.store.questions import stored_candidate


class Reply(StrEnum):
    SAME = "same"
    APART = "apart"
    """Lasting: no key, score or later merge may join the two."""
    NO = "no"
    """The default. It only sets the question aside."""
    SKIP = "skip"
    RELATED = "related"
    """Not the same, and no relation type fits. The note says how they are related."""


def answer(
    store: Database,
    question: Question,
    reply: str,
    *,
    name: str | None = None,
    by: str | None = None,
    note: str = "",
) -> Recorded:
    """Answer a question. After "same", the entity is called `name`, or else as the left side.

    If the entities have changed so that the answer would do something else, it raises `OutOfDate`.
    """
    given, name = choice(Reply, reply), " ".join((name or "").split())
    with store.writing() as tx:
        require_as_shown(Standing(tx, question.names), question, given is Reply.SAME, name)
        return append_verdicts(tx, reply_lines(tx, question, given, name, sign(by, note)))


def reply_lines(
    tx: Connection, question: Question, reply: Reply, name: str | None, signed: Signature
) -> list[Verdict]:
    left, right = question.names
    now = Standing(tx, (left, right))
    require_both_sides(now, question)
    asked = _asked(tx, now, question)
    together = now.groups.together(left, right)
    match reply:
        case Reply.SAME:
            name = " ".join((name or "").split()) or now.ref(left).name
            sides = {normalize("NFC", now.ref(s).name): now.ref(s).name for s in (right, left)}
            name = sides.get(normalize("NFC", name), name)  # An accent has two encodings.
            if name == now.ref(right).name != now.ref(left).name:
                left, right = right, left
            renamed = renaming(tx, left, name, signed) if name != now.ref(left).name else []
            stands = now.said_to_be_same(left, right) or (together and not question.joined)
            return renamed if stands else [Same(left, right, signed, asked), *renamed]
        case Reply.APART:
            return [] if now.groups.held_apart(left, right) else [Apart(left, right, signed, asked)]
        case Reply.RELATED:
            return [Wish(left, right, signed, asked)]
        case Reply.NO if now.subject(left, right) not in now.declined:
            return [SetAside(left, right, signed, asked)]
        case _:
            return (
                [] if now.subject(left, right) in now.set_aside else [SetAside(left, right, signed)]
            )


def _asked(tx: Connection, now: Standing, question: Question) -> Asked:
    """The terms are kept with the answer, since a merge leaves no pair to work them out from."""
    ids = (now.members[name].entity_id for name in question.names if name in now.members)
    if stored := stored_candidate(tx, question.names, ids):
        return Asked(question.score, question.cosine, stored.score, stored.terms)
    return Asked(question.score, question.cosine)
