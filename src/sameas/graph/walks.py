"""Walking edges in either direction. The edges are asked for as the walk reaches them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator

from sameas.graph.model import Edge

EdgesAt = Callable[[Collection[str]], Iterable[Edge]]
"""The edges that start or end at any of these entities."""

Ring = dict[str, list[Edge]]
"""The entities at one distance, each with its edges to those one step nearer, best first."""


def rings(start: str, edges_at: EdgesAt) -> Iterator[Ring]:
    """The entities one edge away, then two, and so on until there are no more."""
    seen, frontier = {start}, {start}
    while True:
        ring: defaultdict[str, list[Edge]] = defaultdict(list)
        for edge in sorted(edges_at(frontier), key=_best_attested_first):
            for end in {edge.source, edge.target} - seen:
                ring[end].append(edge)
        if not ring:
            return
        yield dict(ring)
        frontier = set(ring)
        seen |= frontier


def shortest_path(start: str, goal: str, edges_at: EdgesAt) -> list[Edge] | None:
    """The fewest asserted edges from `start` to `goal`, or None if nothing connects them.

    An inferred edge is only a short cut past its premises, which are what has the sentences.
    """
    further = rings(start, lambda ids: (edge for edge in edges_at(ids) if not edge.inferred))
    arrivals: Ring = {start: []}
    while goal not in arrivals:
        if (ring := next(further, None)) is None:
            return None
        arrivals |= ring
    path: list[Edge] = []
    at = goal
    while at != start:
        path.append(edge := arrivals[at][0])
        at = edge.source if at == edge.target else edge.target
    return path[::-1]


def _best_attested_first(edge: Edge) -> tuple[int, int, str, str, str]:
    return -len(edge.evidence), len(edge.premises), edge.type, edge.source, edge.target
