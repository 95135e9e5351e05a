"""From each node's entity to the merges that a connector writes, each with its reason."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from sameas.core.evidence import Name
from sameas.graph.model import Member, Ref
from sameas.ledger.groups import shortest_path
from sameas.ledger.overlay import Overlay
from sameas.ledger.state import Ledger
from sameas.schema import Schema
from sameas.schema.types import canonical_types
from sameas.sources.nodes.model import Duplicate, Link, Merge, Node


class Reasons:
    """Why two names of one entity are together."""

    def __init__(self, members: Iterable[Member], ledger: Ledger) -> None:
        by_name = {member.name: member for member in members}
        pins = {name: member.pin for name, member in by_name.items() if member.pin is not None}
        links = [(v.left, v.right, f"the same, by {v.signed}") for v in ledger.sames]
        overlay = Overlay(pins, ledger)
        joins = (*overlay.joins.values(), *overlay.learned)
        links += ((join.name, join.through, join.summary()) for join in joins)
        self._links: defaultdict[str, list[tuple[Name, Name, str]]] = defaultdict(list)
        for link in links:
            if link[0] in by_name:
                self._links[by_name[link[0]].entity_id].append(link)

    def between(self, entity: Ref, start: Name, end: Name) -> str:
        steps = [
            why if to == end else f'{why} (to "{to.spelling}")'
            for _, to, why in shortest_path(self._links[entity.id], start, end)
        ]
        return ", then ".join(steps) or "the same name"


def merges_of(
    nodes: Sequence[Node],
    links: Sequence[Link],
    placed: Mapping[str, tuple[Name, Ref]],
    reasons: Reasons,
    schema: Schema,
) -> list[Merge]:
    """The node that bears its entity's name stays, or else the one with the most links."""
    degrees = Counter(end for link in links for end in (link.source, link.target))
    types = canonical_types({node.type for node in nodes}, schema)
    groups: defaultdict[Ref, list[Node]] = defaultdict(list)
    for node in nodes:
        if node.key in placed:
            groups[placed[node.key][1]].append(node)

    def merge(entity: Ref, group: list[Node]) -> Merge:
        group.sort(key=lambda node: (node.name != entity.name, -degrees[node.key], node))
        kept, *others = group
        typed = [node.type for node in group if types[node.type]]
        fitting = (type for type in typed if entity.type in ("", types[type]))
        duplicates = tuple(
            Duplicate(n.key, n.name, reasons.between(entity, placed[n.key][0], placed[kept.key][0]))
            for n in others
        )
        return Merge(
            kept.key, kept.name, next(fitting, entity.type or kept.type), entity, duplicates
        )

    merges = (merge(entity, group) for entity, group in groups.items() if len(group) > 1)
    return sorted(merges, key=lambda merge: (-len(merge.duplicates), merge.name, merge.key))
