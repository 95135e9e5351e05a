"""The neighbours that the picture of an entity shows. The browser lays them out."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sameas.api.show import EntityView
from sameas.graph.model import Ref


class Branch(NamedTuple):
    entity: Ref
    kind: Literal["stated", "inferred", "nearby"]
    outward: list[str]
    """The types of the edges that lead to it."""
    inward: list[str]


def branches(view: EntityView, nearby: Sequence[Ref]) -> list[Branch]:
    """One for each neighbour: the best attested first, and last those only mentioned nearby."""
    found: dict[Ref, Branch] = {}
    for relation in view.relations:
        is_outward = relation.source.id == view.id
        other = relation.target if is_outward else relation.source
        kind = "inferred" if relation.inferred else "stated"
        branch = found.setdefault(other, Branch(other, kind, [], []))
        if branch.kind == kind:
            (branch.outward if is_outward else branch.inward).append(relation.type)
    for other in nearby:
        found.setdefault(other, Branch(other, "nearby", [], []))
    return list(found.values())
