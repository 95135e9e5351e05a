"""The entities around one, and the way from one to another."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from sameas.api.show import ShownRelation, as_relations
from sameas.core.batches import batched
from sameas.core.errors import SameasError
from sameas.core.filter import Filter
from sameas.graph.hyperedges import Hyperedge, find_hyperedges
from sameas.graph.model import Citation, Edge, Ref
from sameas.graph.walks import Link, Ring, cooccurrences, rings, shortest_path
from sameas.pipeline.find import find_entity
from sameas.pipeline.run import current
from sameas.pipeline.visible import Visible
from sameas.store.database import Database
from sameas.store.documents import load_corpus
from sameas.store.graph import MENTIONS

_DOCUMENTS_AT_ONCE = 200


class SharedSentences(Struct, frozen=True, tag_field="kind", tag="shared_sentences"):
    """Sentences that name two entities. They say nothing of how the two relate: it is no edge."""

    entities: tuple[Ref, Ref]
    evidence: tuple[Citation, ...]


class Neighbour(Struct, frozen=True):
    entity: Ref
    distance: int
    relations: list[ShownRelation]
    """Those that join it to an entity one step nearer, best attested first."""
    shared_sentences: list[SharedSentences] = []
    """Those that it shares with an entity one step nearer, if they were asked for."""


class Neighbours(Struct, frozen=True):
    entity: Ref
    depth: int
    neighbours: list[Neighbour]


class Route(Struct, frozen=True):
    start: Ref
    end: Ref
    connected: bool
    hops: list[ShownRelation | SharedSentences]
    """In order from the start. An edge keeps its true direction, whichever way it was walked."""


def neighbours(
    store: Database,
    entity: str,
    *,
    depth: int = 1,
    shared_sentences: bool = False,
    filter: Filter | None = None,
) -> Neighbours:
    """The entities within `depth` edges, in either direction: nearest and best attested first.

    `shared_sentences` also steps to the entities that are named in the same sentence.
    """
    if depth < 1:
        raise SameasError(f"A depth of {depth} reaches nothing. Give 1 or more.")
    with current(store) as tx:
        seen = Visible(tx, filter)
        centre, links = find_entity(tx, entity, seen), _Links(seen, shared_sentences)
        near = zip(range(1, depth + 1), rings(centre.id, links.at), strict=False)
        found = [each for distance, ring in near for each in _neighbours(seen, ring, distance)]
        return Neighbours(centre.ref, depth, found)


def path(
    store: Database,
    start: str,
    end: str,
    *,
    shared_sentences: bool = False,
    filter: Filter | None = None,
) -> Route:
    """A shortest chain of edges between two entities, walked in either direction.

    With `shared_sentences`, a step may also be a sentence that names both its ends.
    """
    with current(store) as tx:
        seen = Visible(tx, filter)
        first, last = find_entity(tx, start, seen), find_entity(tx, end, seen)
        links = shortest_path(first.id, last.id, _Links(seen, shared_sentences).at)
        shown = _shown(seen, links or [])
        return Route(first.ref, last.ref, links is not None, [shown[link] for link in links or ()])


class _Links:
    """The visible links of one walk. It reads each document once."""

    def __init__(self, seen: Visible, with_sentences: bool) -> None:
        self._seen, self._with_sentences = seen, with_sentences
        self._read: set[str] = set()
        self._hyperedges: list[Hyperedge] = []

    def at(self, ids: Collection[str]) -> Sequence[Link]:
        tx, edges = self._seen.tx, self._seen.edges_at(ids)
        if not self._with_sentences:
            return edges
        unread = {found.document for found in self._seen.mentions(ids)} - self._read
        for documents in batched(sorted(unread), _DOCUMENTS_AT_ONCE):
            mentions = MENTIONS.where(tx, "document", documents)
            self._hyperedges += find_hyperedges(load_corpus(tx, documents), mentions)
        self._read |= unread
        return [*edges, *cooccurrences(ids, self._hyperedges, edges)]


def _neighbours(seen: Visible, ring: Ring, distance: int) -> list[Neighbour]:
    entities = seen.entities(ring)
    shown = _shown(seen, [link for links in ring.values() for link in links])
    found: list[Neighbour] = []
    for id, links in ring.items():
        steps = [shown[link] for link in links]
        relations = [step for step in steps if isinstance(step, ShownRelation)]
        sentences = [step for step in steps if isinstance(step, SharedSentences)]
        found.append(Neighbour(entities[id].ref, distance, relations, sentences))
    return found


def _shown(seen: Visible, links: Sequence[Link]) -> dict[Link, ShownRelation | SharedSentences]:
    edges = [link for link in links if isinstance(link, Edge)]
    pairs = [link for link in links if not isinstance(link, Edge)]
    ends = seen.entities(end for pair in pairs for end in (pair.source, pair.target))
    shared = (SharedSentences((ends[p.source].ref, ends[p.target].ref), p.evidence) for p in pairs)
    steps = *as_relations(seen.tx, edges, seen), *shared
    return dict(zip([*edges, *pairs], steps, strict=True))
