"""Walking the graph in either direction. Links are asked for as the walk reaches them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator

from msgspec import Struct

from sameas.graph.hyperedges import Hyperedge
from sameas.graph.model import Citation, Edge


class Cooccurrence(Struct, frozen=True, gc=False):
    """Two entities that some sentences name together. It has no type and no direction."""

    source: str
    target: str
    evidence: tuple[Citation, ...]


Link = Edge | Cooccurrence

LinksAt = Callable[[Collection[str]], Iterable[Link]]
"""The links that start or end at any of these entities."""

Ring = dict[str, list[Link]]
"""The entities at one distance, each with its links to those one step nearer, best first."""


def rings(start: str, links_at: LinksAt) -> Iterator[Ring]:
    """The entities one link away, then two, and so on until there are no more."""
    seen, frontier = {start}, {start}
    while True:
        ring: defaultdict[str, list[Link]] = defaultdict(list)
        for link in sorted(links_at(frontier), key=_best_attested_first):
            for end in {link.source, link.target} - seen:
                ring[end].append(link)
        if not ring:
            return
        yield dict(ring)
        frontier = set(ring)
        seen |= frontier


def shortest_path(start: str, goal: str, links_at: LinksAt) -> list[Link] | None:
    """The fewest links from `start` to `goal`, with as many edges among them as can be, or None.

    An inferred edge is only a short cut past its premises, which are what has the sentences.
    """
    further = rings(start, lambda ids: (link for link in links_at(ids) if link.evidence))
    paths: dict[str, list[Link]] = {start: []}
    while goal not in paths:
        if (ring := next(further, None)) is None:
            return None
        paths = {
            id: min(
                ([*paths[_other_end(link, id)], link] for link in links),
                key=lambda path: sum(isinstance(link, Cooccurrence) for link in path),
            )
            for id, links in ring.items()
        }
    return paths[goal]


def cooccurrences(
    ids: Collection[str], hyperedges: Iterable[Hyperedge], edges: Iterable[Edge]
) -> list[Cooccurrence]:
    """Of these entities with any other, less the sentences that state an edge between the two."""
    stated = {
        (*sorted([edge.source, edge.target]), cited.document, cited.start)
        for edge in edges
        for cited in edge.evidence
    }
    pairs: defaultdict[tuple[str, str], set[Citation]] = defaultdict(set)
    for hyperedge in hyperedges:
        for one in (id for id in hyperedge.entities if id in ids):
            for other in (id for id in hyperedge.entities if id != one):
                pair = min(one, other), max(one, other)
                pairs[pair].update(
                    c for c in hyperedge.evidence if (*pair, c.document, c.start) not in stated
                )
    return [Cooccurrence(*pair, tuple(sorted(cited))) for pair, cited in pairs.items() if cited]


def _other_end(link: Link, id: str) -> str:
    return link.source if id == link.target else link.target


def _best_attested_first(link: Link) -> tuple[bool, int, int, str, str, str]:
    if isinstance(link, Cooccurrence):
        return True, -len(link.evidence), 0, "", link.source, link.target
    return False, -len(link.evidence), len(link.premises), link.type, link.source, link.target
