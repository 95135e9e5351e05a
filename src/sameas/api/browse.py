"""Finding one's way around the entities: by name, and by what is mentioned nearby."""

from sameas.api.review import cards
from sameas.graph.model import Entity, Ref
from sameas.pipeline.run import current
from sameas.store.database import Database
from sameas.store.graph import MENTIONS, entities_containing

_MOST_DOCUMENTS = 30


def matching_entities(store: Database, text: str, limit: int = 50) -> list[Entity]:
    """The most mentioned entities that have the text in one of their names."""
    with current(store) as tx:
        return entities_containing(tx, text.strip(), limit)


def neighbourhood(store: Database, id: str, limit: int = 12) -> list[Ref]:
    """The entities most often mentioned close to this one."""
    with current(store) as tx:
        mentions = MENTIONS.where(tx, "entity_id", [id])
        mentions.sort(key=lambda found: (-len(found.offsets), found.document, found.name))
        return cards.neighbours(tx, mentions[:_MOST_DOCUMENTS], limit)
