"""The questions that are still open."""

import logging
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from sameas.api.review.current_entities import Standing
from sameas.core.errors import ModelUnavailable, SameasError
from sameas.core.evidence import Name
from sameas.graph.model import Ref
from sameas.ledger.entries import Proposal
from sameas.ledger.state import Ledger
from sameas.matching.learning.answers import examples_in
from sameas.matching.learning.ranking import reranked
from sameas.matching.questions.candidates import Candidate, spread_out
from sameas.matching.questions.explanations import doubtful, with_judgements, with_scores
from sameas.pipeline.find import find_document
from sameas.pipeline.neighbourhood import stored_index
from sameas.pipeline.run import catch_up
from sameas.store.database import Database
from sameas.store.graph import MEMBERS, MENTIONS, SHARED_MEMBERS
from sameas.store.history import latest_version
from sameas.store.ledger import load_answers, load_suggestions

log = logging.getLogger(__name__)

AT_A_TIME = 5
_PROPOSED = 0.5
_FIRST_LOOK = 10
_FEW_ENTITIES = 2000
"""Among so few, every name can be scored once the stored questions have run out."""


class Question(Struct, frozen=True):
    """Is `left` the same thing as `right`? `score` is the chance of a yes."""

    left: Ref
    right: Ref
    score: float | None
    reasons: tuple[str, ...]
    names: tuple[Name, Name]
    """What an answer is recorded on, so that it means the same if the graph has moved on."""
    cosine: float | None = None
    joined: bool = False
    """They are two names of one entity, whose join is in doubt."""
    rows: tuple[Name, ...] = ()
    """If the sides are records, the row of each that was scored."""

    def turned(self) -> "Question":
        """With its sides changed, so that the other one survives a merge."""
        return replace(self, left=self.right, right=self.left, names=self.names[::-1])


def questions(
    store: Database,
    limit: int = AT_A_TIME,
    *,
    document: str | None = None,
    floor: float | None = None,
    again: bool = False,
) -> list[Question]:
    """The best open questions, or those about one document. `again` includes those set aside."""
    catch_up(store)
    return next_questions(store, limit, document=document, floor=floor, again=again)


def next_questions(
    store: Database,
    limit: int = AT_A_TIME,
    *,
    document: str | None = None,
    floor: float | None = None,
    again: bool = False,
) -> list[Question]:
    """The same, without waiting for the graph to show the latest answers."""
    if limit < 0:
        raise SameasError(f"Cannot list {limit} questions. Give a limit of 0 or more.")
    with store.reading() as tx:
        ledger, matcher_of = load_suggestions(tx), cache(stored_index(tx).matcher)
        ids, names = scope_of_review(tx, document)
        taught = taught_candidates(store, tx, floor, ids)
        candidates = about(names, chain(_proposed(ledger), taught))
        if names is not None:
            candidates = chain(candidates, doubtful(names, matcher_of))
        elif latest_version(tx).totals.entities <= _FEW_ENTITIES:
            every = (member.name for member in SHARED_MEMBERS.all(tx))
            candidates = chain(candidates, doubtful(every, matcher_of))
        candidates = with_judgements(candidates, ledger.judgements)
        chosen = list(islice(still_open(tx, candidates, again=again), limit))
        # A score depends on the whole corpus, so it is not stored, but worked out for these few.
        scored = with_scores([candidate for candidate, _ in chosen], matcher_of)
        return [
            replace(question, score=candidate.score, reasons=candidate.reasons)
            for (_, question), candidate in zip(chosen, scored, strict=True)
        ]


def scope_of_review(
    tx: Connection, document: str | None
) -> tuple[set[str], set[Name]] | tuple[None, None]:
    """The entities that a document mentions and all their names. None stands for the corpus."""
    if document is None:
        return None, None
    ids = {m.entity_id for m in MENTIONS.where(tx, "document", [find_document(tx, document)])}
    return ids, {member.name for member in MEMBERS.where(tx, "entity_id", ids)}


def about(names: set[Name] | None, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    return (c for c in candidates if names is None or c.left in names or c.right in names)


def taught_candidates(
    store: Database, tx: Connection, floor: float | None, entities: set[str] | None
) -> Iterator[Candidate]:
    """The stored questions, ranked by the answers so far."""
    stored = ranked_candidates(store, tx, floor, entities)
    return spread_out(reranked(stored, examples_in(load_answers(tx))))


def ranked_candidates(
    store: Database, tx: Connection, floor: float | None = None, entities: set[str] | None = None
) -> Iterator[Candidate]:
    """The stored questions, as the shipped model ranks them."""
    from sameas.api.review.question_index import QuestionIndex  # It loads NumPy.

    try:
        return QuestionIndex(store, tx, floor).ranked(entities)
    except ModelUnavailable as error:
        log.warning("%s Until then, no question comes from meaning.", error)
        return QuestionIndex(store, tx, floor=1).ranked(entities)


def still_open(
    tx: Connection, candidates: Iterable[Candidate], *, again: bool = False
) -> Iterator[tuple[Candidate, Question]]:
    """Those that no answer settles or implies, each pair of entities once, each as a question."""
    remaining, size = iter(candidates), _FIRST_LOOK
    asked: set[frozenset[Ref]] = set()
    while batch := list(islice(remaining, size)):
        size *= 4
        now = Standing(tx, (name for c in batch for name in (c.left, c.right)))
        for c in batch:
            names = left, right = c.left, c.right
            if not _is_open(now, c) or (not again and now.subject(left, right) in now.set_aside):
                continue
            one, other = now.ref(left), now.ref(right)
            if c.joined:
                one, other = replace(one, name=left.spelling), replace(other, name=right.spelling)
            if frozenset((one, other)) not in asked:
                asked.add(frozenset((one, other)))
                rows = tuple(name for side in c.compared for name in side if name.scope)
                yield c, Question(one, other, c.score, c.reasons, names, c.cosine, c.joined, rows)


def _is_open(now: Standing, candidate: Candidate) -> bool:
    left, right = candidate.left, candidate.right
    return (
        now.groups.together(left, right) == candidate.joined
        and not now.said_to_be_same(left, right)
        and not now.groups.held_apart(left, right)
        and now.is_live(left)
        and now.is_live(right)
    )


def _proposed(ledger: Ledger) -> Iterator[Candidate]:
    for proposal in ledger.of_kind(Proposal):
        signed = proposal.signed
        why = f"proposed by {signed.by}" + (f": {signed.note}" if signed.note else "")
        yield Candidate(proposal.left, proposal.right, _PROPOSED, (why,), joined=proposal.joined)
