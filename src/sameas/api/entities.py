"""Finding entities by a part of a name, or by one that is misspelled."""

from msgspec import Struct

from sameas.core.errors import SameasError
from sameas.core.filter import Filter
from sameas.pipeline.corpus import schema_in
from sameas.pipeline.run import current
from sameas.pipeline.similar_names import similar_entities
from sameas.pipeline.visible import Visible
from sameas.schema.types import canonical_types
from sameas.store.database import Database
from sameas.store.graph import entity_ids
from sameas.text.characters import encodable


class FoundEntity(Struct, frozen=True):
    id: str
    name: str
    type: str
    aliases: tuple[str, ...]
    mentions: int
    likeness: float
    """How alike its closest name is to the text, from 0 to 1. It is no chance of being the same."""


class FoundEntities(Struct, frozen=True):
    entities: list[FoundEntity]
    total: int


def entities(
    store: Database,
    text: str = "",
    *,
    type: str | None = None,
    filter: Filter | None = None,
    limit: int = 20,
    offset: int = 0,
) -> FoundEntities:
    """Find entities by an id, a name, a part of one or a misspelling, the most alike first.

    With no text it lists them all, the most mentioned first.
    """
    check_page(limit, offset)
    text = " ".join(encodable(text).split())
    with current(store) as tx:
        seen = Visible(tx, filter)
        by_id = seen.entities([text] if text else entity_ids(tx)).values()
        found = [(1.0, entity) for entity in sorted(by_id, key=lambda e: (-e.mentions, e.id))]
        if text and not found:
            found = similar_entities(tx, text, seen)
        if type:
            wanted = canonical_types([type], schema_in(tx))[type]
            found = [(likeness, entity) for likeness, entity in found if entity.type == wanted]
    page = [
        FoundEntity(e.id, e.name, e.type, e.aliases, e.mentions, likeness)
        for likeness, e in found[offset : offset + limit]
    ]
    return FoundEntities(page, len(found))


def check_page(limit: int, offset: int) -> None:
    if limit < 1 or offset < 0:
        raise SameasError("Give a limit of 1 or more, and an offset of 0 or more.")
