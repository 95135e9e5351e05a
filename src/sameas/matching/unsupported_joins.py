"""The parts of an entity that the evidence no longer ties to the rest."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from sameas.core.evidence import Corpus, Name
from sameas.ledger.entries import Join, Pin, Reason, Rule
from sameas.ledger.groups import Groups
from sameas.ledger.naming import name_mentions
from sameas.ledger.overlay import Overlay
from sameas.ledger.state import Ledger, Pins
from sameas.matching.anchors import Anchors
from sameas.matching.index import Index
from sameas.matching.matcher import Match, strongest_first
from sameas.matching.pins import pin_trees
from sameas.matching.records import find_tables
from sameas.matching.resolver import matchers
from sameas.matching.spelling import spelling_rank

_DECIDED_AGAIN = (Reason("score", "still a sure pair without the retracted document"),)


class LoosePart(NamedTuple):
    kept: Name
    """The best name of what stays."""
    names: list[Name]
    """Best first."""
    joins: list[Join]


def loose_parts(
    overlay: Overlay,
    ledger: Ledger,
    counts: Mapping[Name, int],
    doubted: Callable[[Join], bool],
    support: Iterable[Match],
) -> list[LoosePart]:
    """Take out the `doubted` joins, put in the pairs that `support` one entity, and see."""
    firm = [join for join in overlay.joins.values() if not doubted(join)]
    shaken = {overlay.groups.handle(j.name) for j in overlay.joins.values() if doubted(j)}
    rescored = (
        Join(match.left, match.right, Rule.SCORE, _DECIDED_AGAIN, round(match.score, 4))
        for match in strongest_first(support)
        if overlay.groups.together(match.left, match.right)
    )
    parts = Groups()
    for same in (*ledger.sames, *ledger.inferred):
        parts.unite(same.left, same.right)
    holding = [j for j in (*firm, *rescored) if overlay.groups.handle(j.name) in shaken]
    joins: defaultdict[Name, list[Join]] = defaultdict(list)
    for join in holding:
        parts.unite(join.name, join.through)
    for join in holding:
        joins[parts.handle(join.name)].append(join)

    found: list[LoosePart] = []
    for entity in sorted(shaken):
        first = overlay.identity(entity).first_name
        ranked = sorted(
            overlay.groups.members(entity),
            key=lambda n: (
                not (counts.get(n) and parts.together(n, first)),
                not counts.get(n),
                spelling_rank(n, counts),
            ),
        )
        names: defaultdict[Name, list[Name]] = defaultdict(list)
        for name in ranked:
            names[parts.handle(name)].append(name)
        live = [part for part in names.values() if counts.get(part[0])]
        found += (LoosePart(ranked[0], part, joins[parts.handle(part[0])]) for part in live[1:])
    return found


def decide_again(corpus: Corpus, ledger: Ledger, leaving: Corpus, weights: str) -> list[Pin]:
    """New pins for the names that only the `leaving` documents tied to their entities."""
    pins = ledger.pins
    lost = name_mentions(leaving, pins, ledger).borne(pins)

    naming = name_mentions(corpus, pins, ledger)
    counts = naming.borne(pins)
    index = Index.of(corpus, counts, ledger.alternations, weights)
    linked = set(map(frozenset, Anchors(corpus, naming, index, counts).pairs(counts)))

    def doubted(join: Join) -> bool:
        ends = frozenset((join.name, join.through))
        is_unlinked = join.rule is Rule.LINK and ends not in linked
        return (join.rule is Rule.SCORE or is_unlinked) and any(end in lost for end in ends)

    overlay = Overlay(pins, ledger)
    shaken = loose_parts(overlay, ledger, counts, doubted, ())
    wanted = {name for part in shaken for name in (part.kept, *part.names) if counts[name]}
    scoring = matchers(wanted, find_tables(corpus, naming), index, ledger.lesson)
    sure = (match for matcher, names in scoring for match in matcher.matches(names) if match.sure)
    parts = loose_parts(overlay, ledger, counts, doubted, sure)
    leaving_names = [name for part in parts for name in part.names]
    staying: Pins = {name: pins[name] for name in pins.keys() - leaving_names}
    return pin_trees(leaving_names, [join for part in parts for join in part.joins], staying)
