"""Why two names are one entity, or why they are not."""

from collections.abc import Iterator
from math import exp

from msgspec import Struct
from sqlalchemy import Connection

from sameas.core.evidence import Name
from sameas.core.scope import is_row, source_of
from sameas.graph.model import Entity, Ref
from sameas.ledger.entries import Join, Reason, Rule, Same
from sameas.ledger.groups import shortest_path
from sameas.ledger.naming import name_mentions
from sameas.ledger.overlay import Overlay
from sameas.ledger.state import Ledger
from sameas.matching.across.namesakes import by_name, core_key
from sameas.matching.keys import key
from sameas.matching.learning.corrected import corrected
from sameas.matching.matcher import Matcher
from sameas.matching.records import find_tables
from sameas.pipeline.corpus import typed_corpus
from sameas.pipeline.find import around, find_entity, find_names
from sameas.pipeline.neighbourhood import stored_index
from sameas.pipeline.run import current
from sameas.store.database import Database
from sameas.store.ledger import load_lesson


class Step(Struct, frozen=True):
    left: Name
    right: Name
    rule: str
    score: float | None
    reasons: tuple[Reason, ...]


class Explanation(Struct, frozen=True):
    left: Ref
    right: Ref
    same: bool
    steps: list[Step]
    """The joins that lead from one name to the other, or else what keeps the two apart."""


def explain(store: Database, left: str, right: str) -> Explanation:
    """Explain two names, or two entities given by id."""
    with current(store) as tx:
        one, other = find_entity(tx, left), find_entity(tx, right)
        start, end = find_names(tx, left)[0], find_names(tx, right)[0]
        near = around(tx, (start, end))
        ledger, overlay = near.ledger, Overlay(near.pins, near.ledger)
        if one == other:
            steps = _joins(overlay, ledger, start, end)
        elif aparts := overlay.groups.held_apart(start, end):
            steps = [_by_verdict(a.left, a.right, f"held apart by {a.signed}") for a in aparts]
        else:
            steps = [*_obstacles(one, other, start, end), *_score(tx, start, end)]
    return Explanation(one.ref, other.ref, one == other, steps)


def _by_verdict(left: Name, right: Name, why: str) -> Step:
    return Step(left, right, Rule.VERDICT, None, (Reason("verdict", why),))


def _joins(overlay: Overlay, ledger: Ledger, start: Name, end: Name) -> list[Step]:
    links: list[tuple[Name, Name, Join | Same]] = [(v.left, v.right, v) for v in ledger.sames]
    links += (
        (join.name, join.through, join) for join in (*overlay.joins.values(), *overlay.learned)
    )
    return [
        _by_verdict(left, right, f"the same, by {why.signed}")
        if isinstance(why, Same)
        else Step(left, right, why.rule, why.score, why.reasons)
        for left, right, why in shortest_path(links, start, end)
    ]


def _obstacles(one: Entity, other: Entity, start: Name, end: Name) -> Iterator[Step]:
    if one.type and other.type and one.type != other.type:
        why = f"the types differ: {one.type} and {other.type}"
        yield Step(start, end, Rule.TYPE, None, (Reason("type", why),))
    elif key(start.spelling) == key(end.spelling) and not (start.scope or end.scope):
        why = "the keys are equal, but the name has several readings, or both entities existed"
        yield Step(start, end, Rule.KEY, None, (Reason("key", why),))
    elif _are_namesakes_in_two_sources(start, end):
        why = by_name(start, end, rivals=0, of_people=False).doubt or (
            "one name in two sources, but their columns differ, it fits several entities, "
            "it is a person's, or both entities existed"
        )
        yield Step(start, end, Rule.ACROSS, None, (Reason("name", why),))


def _are_namesakes_in_two_sources(start: Name, end: Name) -> bool:
    has_a_row = is_row(start.scope) or is_row(end.scope)
    is_across = has_a_row and source_of(start.scope) != source_of(end.scope)
    return is_across and bool(start.spelling) and core_key(start.spelling) == core_key(end.spelling)


def _score(tx: Connection, start: Name, end: Name) -> Iterator[Step]:
    """The pair as it would score today. Rarity and rivals make that a matter of the corpus."""
    matcher = _table_matcher(tx, start, end) if is_row(start.scope) and is_row(end.scope) else None
    if matcher is None:
        start, end, index = start.unscoped(), end.unscoped(), stored_index(tx)
        if start == end or start.tenant != end.tenant or not (start.spelling and end.spelling):
            return
        index.names(start.tenant).add((start, end))
        matcher = index.matcher(start.tenant)
    (reasons,) = corrected(matcher, load_lesson(tx)).reasons([(start, end)])
    weights = [reason.weight for reason in reasons if reason.weight is not None]
    score = round(1 / (1 + exp(-sum(weights))), 4) if weights else None
    yield Step(start, end, Rule.SCORE, score, reasons)


def _table_matcher(tx: Connection, start: Name, end: Name) -> Matcher | None:
    corpus = typed_corpus(tx)
    tables = find_tables(corpus, name_mentions(corpus, {}, Ledger()))
    holding = (t for t in tables if start in t.rows and end in t.rows and not t.names_only)
    return next((table.matcher() for table in holding), None)
