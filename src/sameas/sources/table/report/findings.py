"""What the report shows: the weights, the scores, and the groups that are worth a look."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sameas.core.evidence import Corpus, Name
from sameas.graph.model import Ref
from sameas.ledger.entries import Reason
from sameas.ledger.groups import Groups
from sameas.ledger.naming import name_mentions
from sameas.ledger.state import Ledger
from sameas.matching.index import Index
from sameas.matching.matcher import Match, Matcher, strongest_first
from sameas.matching.records import find_tables
from sameas.matching.records.matcher import RecordMatcher
from sameas.matching.records.summary import FittedComparison, summarise
from sameas.sources.table.evidence import TableEvidence

GROUPS_SHOWN = 10


class ShownGroup(NamedTuple):
    entity: Ref
    rows: list[int]
    weakest: float | None
    """The lowest score that holds it together, if any join of it was scored."""
    reasons: tuple[Reason, ...] = ()


class Findings(NamedTuple):
    comparisons: list[FittedComparison]
    """None for bare names, whose weights are shipped and not fitted."""
    joined: list[float]
    left_open: list[float]
    precision: float | None
    largest: list[ShownGroup]
    weakest: list[ShownGroup]


def findings(evidence: TableEvidence, entities: Sequence[Ref | None], weights: str) -> Findings:
    """Score the table afresh, and hold the scores against the entities that its rows got."""
    matcher, names = _matcher_and_names(evidence, weights)
    entity_of = {n: entity for n, entity in zip(names, entities, strict=True) if n and entity}
    rows: defaultdict[Ref, list[int]] = defaultdict(list)
    for row, entity in enumerate(entities):
        if entity:
            rows[entity].append(row)
    matches = strongest_first(
        m for m in matcher.matches(entity_of.keys()) if m.left in entity_of and m.right in entity_of
    )
    within = [m for m in matches if m.sure and entity_of[m.left] == entity_of[m.right]]
    joins = list(_spanning(within, Counter(name for name in names if name)))
    weakest = {entity_of[match.left]: match for match, _ in joins}

    def groups(chosen: Sequence[Ref]) -> Iterator[ShownGroup]:
        for entity in chosen[:GROUPS_SHOWN]:
            match = weakest.get(entity)
            reasons = matcher.reasons([(match.left, match.right)])[0] if match else ()
            yield ShownGroup(entity, rows[entity], match and match.score, reasons)

    pairs = sum(pairs for _, pairs in joins)
    several = [entity for entity in rows if len(rows[entity]) > 1]
    return Findings(
        summarise(matcher.model) if isinstance(matcher, RecordMatcher) else [],
        [match.score for match, _ in joins],
        [m.score for m in matches if entity_of[m.left] != entity_of[m.right]],
        sum(match.score * pairs for match, pairs in joins) / pairs if pairs else None,
        list(groups(sorted(several, key=lambda entity: (-len(rows[entity]), entity.id)))),
        list(groups(sorted(weakest, key=lambda entity: (weakest[entity].score, entity.id)))),
    )


def _matcher_and_names(evidence: TableEvidence, weights: str) -> tuple[Matcher, list[Name | None]]:
    """The matcher, and what it knows each row as."""
    corpus: Corpus = evidence.documents
    naming = name_mentions(corpus, {}, Ledger())
    for table in find_tables(corpus, naming):
        if not table.names_only:
            return table.matcher(), [naming.others[id][0] if id else None for id in evidence.ids]
    names = [Name(n.spelling, n.type) if n.spelling else None for n in evidence.names]
    known = dict.fromkeys(name for name in names if name)
    return Index.of(corpus, known, (), weights).matcher(doubts=True), names


def _spanning(matches: Sequence[Match], rows: Mapping[Name, int]) -> Iterator[tuple[Match, int]]:
    """The strongest matches that hold the groups together, and the pairs of rows that each adds."""
    groups, sizes = Groups(), dict(rows)
    for match in matches:
        left, right = groups.handle(match.left), groups.handle(match.right)
        if left != right:
            groups.unite(left, right)
            yield match, sizes[left] * sizes[right]
            sizes[groups.handle(left)] = sizes[left] + sizes[right]
