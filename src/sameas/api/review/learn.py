"""Learning from the answers so far: fit a correction, freeze it, and join what it is sure of."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec import Struct
from sqlalchemy import Connection

from sameas.api.review.questions import ranked_candidates
from sameas.core.digests import digest_of
from sameas.core.errors import Conflict
from sameas.core.evidence import Name
from sameas.graph.model import Ref
from sameas.ledger.entries import Correction, Inferred, Lesson, Signature
from sameas.ledger.naming import name_mentions
from sameas.ledger.state import Ledger
from sameas.matching.judge_answers import pair
from sameas.matching.learning.answers import Example, examples_in
from sameas.matching.learning.corrected import as_pairs
from sameas.matching.learning.fitting import ENOUGH_ANSWERS, Validation, cross_validate, fit
from sameas.matching.learning.joins import infer_joins
from sameas.matching.learning.pairs import NAMES, Corrector
from sameas.matching.questions.candidates import Candidate
from sameas.matching.records import RecordTable, find_tables
from sameas.matching.resolver import matchers
from sameas.pipeline.corpus import typed_corpus
from sameas.pipeline.neighbourhood import stored_index
from sameas.pipeline.run import catch_up, current
from sameas.pipeline.verdicts import append_verdicts, sign
from sameas.store.database import Database
from sameas.store.graph import MEMBERS, entities_by_id, members_by_name
from sameas.store.history import latest_version
from sameas.store.ledger import last_position, load_suggestions, load_verdicts

_STRONGEST = 8


class Finding(Struct, frozen=True):
    """What the answers on one subject, names or the rows of a table, have taught."""

    subject: str
    answers: int
    yes: int
    validation: Validation | None = None
    """Absent if the answers are too few."""
    strongest: dict[str, float] = {}
    """The terms that the correction weighs most, in log-odds."""
    corrects_scores: bool = False
    """Whether later runs score with a correction too."""


class LearnedJoin(Struct, frozen=True):
    survivor: Ref
    other: Ref
    score: float


class Learned(Struct, frozen=True):
    verdict: str | None
    """The id to undo it by. None after a dry run, or if there was nothing to learn."""
    advice: str
    """Why there was nothing to learn, or else empty."""
    findings: list[Finding] = []
    joins: list[LearnedJoin] = []


def learn(
    store: Database, *, dry_run: bool = False, by: str | None = None, note: str = ""
) -> Learned:
    """Fit a correction to the answers so far, and keep it if it foretells them better."""
    return _learn(store, sign(by, note), dry_run=dry_run)


def learn_again(store: Database, before: Ledger) -> None:
    """Replace the lessons that an erasure took, by what the remaining answers teach.

    Nobody asked for new joins, so it can only keep some of those of the ledger `before`.
    """
    with store.reading() as tx:
        kept = {line.signed.id for line in load_verdicts(tx).of_kind(Lesson)}
    if any(line.signed.id not in kept for line in before.of_kind(Lesson)):
        joined = {pair(line.left, line.right) for line in before.inferred}
        with suppress(Conflict):  # The erasure stands, and has said that the lesson is gone.
            _learn(store, sign("sameas", "learned again, without what was purged"), among=joined)


def _learn(
    store: Database,
    signed: Signature,
    *,
    dry_run: bool = False,
    among: Collection[tuple[Name, Name]] | None = None,
) -> Learned:
    with current(store) as tx:
        seen = latest_version(tx).number, last_position(tx)
        lines, findings, advice = _work_out(store, tx, signed, among)
        joins = _shown(tx, [line for line in lines if isinstance(line, Inferred)])
    if dry_run or not lines:
        return Learned(None, advice, findings, joins)
    with store.writing() as tx:
        if (latest_version(tx).number, last_position(tx)) != seen:
            raise Conflict("The store changed meanwhile, and nothing was learned. Try again.")
        append_verdicts(tx, lines)
    catch_up(store)
    return Learned(signed.id, advice, findings, joins)


def _work_out(
    store: Database, tx: Connection, signed: Signature, among: Collection[tuple[Name, Name]] | None
) -> tuple[list[Lesson | Inferred], list[Finding], str]:
    """The lines to add, what was found, and why there are no lines if there are none."""
    ledger = load_verdicts(tx)
    examples = examples_in(ledger)
    answers = digest_of(sorted(e.line.signed.id for its in examples.values() for e in its))
    if ledger.lesson and ledger.lesson.answers == answers:
        return [], [], f"There are no new answers since {ledger.lesson.signed}."
    enough = {subject: its for subject, its in examples.items() if len(its) >= ENOUGH_ANSWERS}
    checked = {subject: cross_validate(subject, its) for subject, its in enough.items()}
    fitted = {
        subject: fit(subject, enough[subject]) for subject in enough if checked[subject].gains
    }

    def findings(kept: Collection[Correction] = ()) -> list[Finding]:
        return [
            Finding(
                subject,
                len(its),
                sum(example.is_yes for example in its),
                checked.get(subject),
                _strongest(fitted[subject]) if subject in fitted else {},
                any(correction.subject == subject for correction in kept),
            )
            for subject, its in examples.items()
        ]

    if not enough:
        most = max(map(len, examples.values()), default=0)
        why = f"There are too few answers to learn from: {most}. It takes {ENOUGH_ANSWERS}"
        return [], findings(), f"{why} about names, or about the rows of one table."
    if not fitted:
        why = "No correction both foretells the answers better and joins reliably."
        return [], findings(), why

    candidates, members = list(ranked_candidates(store, tx)), MEMBERS.all(tx)
    tables = _tables(tx) if fitted.keys() - {NAMES} else []
    mentioned = {member.name for member in members if member.mentions}
    rescored = dict(_rescored(tx, {s: enough[s] for s in fitted}, candidates, tables, mentioned))
    # Questions draw on meaning, which a run does not have. So a matcher gets a fit of its own.
    kept = [fit(s, its) for s, its in rescored.items() if its and cross_validate(s, its).gains]
    taught = (e.pair for s in fitted for e in (*enough[s], *rescored[s]))
    teachers = sorted({name for seen in taught for name in (seen.left, seen.right)})

    ledger.judgements = load_suggestions(tx).judgements
    models = {subject: Corrector(correction) for subject, correction in fitted.items()}
    pins = {member.name: member.pin for member in members if member.pin}
    exclusive = {row: value for table in tables for row, value in table.unique_within.items()}
    allowed = (c for c in candidates if among is None or pair(c.left, c.right) in among)
    joins = infer_joins(allowed, models, pins, ledger, exclusive, signed)
    return [Lesson(tuple(kept), answers, tuple(teachers), signed), *joins], findings(kept), ""


def _tables(tx: Connection) -> list[RecordTable]:
    corpus = typed_corpus(tx)
    return find_tables(corpus, name_mentions(corpus, {}, Ledger()))


def _rescored(
    tx: Connection,
    examples: Mapping[str, Sequence[Example]],
    candidates: Sequence[Candidate],
    tables: Sequence[RecordTable],
    mentioned: set[Name],
) -> Iterator[tuple[str, list[Example]]]:
    """The examples as the matchers score them today, less those that they see no likeness in."""
    rows = {
        pair(c.left, c.right): pair(c.compared[0][0], c.compared[1][0])
        for c in candidates
        if c.left.scope and all(c.compared)
    }

    def scored(example: Example) -> tuple[Name, Name]:
        names = pair(example.pair.left, example.pair.right)
        return rows.get(names, names)

    wanted = {scored(example) for its in examples.values() for example in its}
    names, index = mentioned.intersection(n for both in wanted for n in both), stored_index(tx)
    index.add(names)
    pairs = {
        pair(seen.left, seen.right): seen
        for matcher, own in matchers(names, tables, index, doubts=True)
        for found in [[m for m in matcher.matches(own) if pair(m.left, m.right) in wanted]]
        for seen in as_pairs(matcher, found)
    }
    for subject, its in examples.items():
        yield subject, [Example(pairs[scored(e)], e.line) for e in its if scored(e) in pairs]


def _strongest(correction: Correction) -> dict[str, float]:
    return dict(sorted(correction.weights, key=lambda item: -abs(item[1]))[:_STRONGEST])


def _shown(tx: Connection, lines: Sequence[Inferred]) -> list[LearnedJoin]:
    members = members_by_name(tx, (name for line in lines for name in (line.left, line.right)))
    entities = entities_by_id(tx, (member.entity_id for member in members.values()))
    refs = {name: entities[member.entity_id].ref for name, member in members.items()}
    return [LearnedJoin(refs[line.left], refs[line.right], line.score) for line in lines]
