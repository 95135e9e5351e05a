"""What the entity page needs beside `show`: what is mentioned nearby, sources and types."""

from collections import defaultdict
from collections.abc import Iterable

from sameas.api.review import cards
from sameas.api.show import Sighting, sightings
from sameas.core.errors import Stale
from sameas.graph.model import Mentions, Ref
from sameas.pipeline.corpus import schema_in
from sameas.pipeline.run import current
from sameas.store.database import Database
from sameas.store.graph import MENTIONS, REDIRECTS, entities_by_id

_MOST_DOCUMENTS = 30


def neighbourhood(store: Database, id: str, limit: int = 12) -> list[Ref]:
    """The entities most often mentioned close to this one."""
    with current(store) as tx:
        mentions = MENTIONS.where(tx, "entity_id", [id])
        mentions.sort(key=lambda found: (-len(found.offsets), found.document, found.name))
        return cards.neighbours(tx, mentions[:_MOST_DOCUMENTS], limit)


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
