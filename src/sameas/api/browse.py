"""What the entity page reads: an entity's outline, and one page of each list in full."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sameas.api.review import cards
from sameas.api.show import EntityView, ShownRelation, Sighting, as_relations, sightings, view
from sameas.core.errors import Stale
from sameas.graph.model import Edge, Mentions, Ref
from sameas.pipeline.corpus import schema_in
from sameas.pipeline.find import find_entity
from sameas.pipeline.run import current
from sameas.pipeline.visible import Visible
from sameas.store.database import Database
from sameas.store.graph import BARE_EDGES, MENTIONS, REDIRECTS, edges_by_triple, entities_by_id

_MOST_DOCUMENTS = 30
_MOST_NEARBY = 12


def outline(store: Database, entity: str) -> tuple[EntityView, list[Edge]]:
    """An entity less its relations, and its edges less their sentences, best attested first."""
    with current(store) as tx:
        found = find_entity(tx, entity)
        edges = [e for end in ("source", "target") for e in BARE_EDGES.where(tx, end, [found.id])]
        edges.sort(key=lambda edge: (-edge.documents, len(edge.premises), edge.type, edge.triple))
        return view(found, Visible(tx), [], sentences=0), edges


def in_full(store: Database, edges: Sequence[Edge]) -> list[ShownRelation]:
    """Those of an outline's edges that still stand, with their names, sentences and premises."""
    with current(store) as tx:
        found = edges_by_triple(tx, (edge.triple for edge in edges))
        return as_relations(tx, [found[edge.triple] for edge in edges if edge.triple in found])


def refs_of(store: Database, ids: Iterable[str]) -> dict[str, Ref]:
    with current(store) as tx:
        return {id: entity.ref for id, entity in entities_by_id(tx, ids).items()}


def neighbourhood(store: Database, id: str) -> list[Ref]:
    """The entities most often mentioned close to this one."""
    with current(store) as tx:
        mentions = MENTIONS.where(tx, "entity_id", [id])
        mentions.sort(key=lambda found: (-len(found.offsets), found.document, found.name))
        return cards.neighbours(tx, mentions[:_MOST_DOCUMENTS], _MOST_NEARBY)


def sources_of(store: Database, id: str, documents: Iterable[str]) -> list[tuple[Sighting, int]]:
    """A mention of the entity in each of these documents, and how many that document has."""
    its: defaultdict[str, list[Mentions]] = defaultdict(list)
    with current(store) as tx:
        for found in MENTIONS.where(tx, "document", documents):
            if found.entity_id == id:
                its[found.document].append(found)
        return [
            (sightings(tx, mentions, 1)[0], sum(len(found.offsets) for found in mentions))
            for _, mentions in sorted(its.items())
        ]


def types_in(store: Database) -> list[str]:
    """The entity types of the store's schema."""
    with store.reading() as tx:
        return list(schema_in(tx).types)


def require_unchanged(store: Database, shown: Iterable[Ref]) -> None:
    """Refuse to go on if an entity is no longer as someone saw it, and say what became of it."""
    with current(store) as tx:
        for seen in shown:
            ids = [seen.id, *(r.entity_id for r in REDIRECTS.where(tx, "id", [seen.id]))]
            now = next((entity.ref for entity in entities_by_id(tx, ids).values()), None)
            if now != seen:
                raise Stale(f'"{seen.name}" {_change(seen, now)}. Nothing was recorded.')


def _change(seen: Ref, now: Ref | None) -> str:
    if now is None:
        return "has been ignored, or has left the documents"
    if now.id != seen.id:
        return f'has been merged into "{now.name}"'
    if now.name != seen.name:
        return f'has been renamed "{now.name}"'
    return f"has been given the type {now.type or 'untyped'}"
