"""The neighbours that the picture of an entity shows. The browser lays them out."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from sameas.graph.model import Edge


class Branch(NamedTuple):
    id: str
    """The neighbour's."""
    kind: Literal["stated", "inferred", "nearby"]
    outward: list[str]
    """The types of the edges that lead to it."""
    inward: list[str]


def branches(centre: str, edges: Iterable[Edge], nearby: Iterable[str]) -> list[Branch]:
    """One for each neighbour, in the order of the edges, and last those only mentioned nearby."""
    found: dict[str, Branch] = {}
    for edge in edges:
        is_outward = edge.source == centre
        other = edge.target if is_outward else edge.source
        kind = "inferred" if edge.inferred else "stated"
        branch = found.setdefault(other, Branch(other, kind, [], []))
        if branch.kind == kind:
            (branch.outward if is_outward else branch.inward).append(edge.type)
    for other in nearby:
        found.setdefault(other, Branch(other, "nearby", [], []))
    return list(found.values())
