"""Which entity a name is, for pipelines that write their own graph. Nothing is recorded."""

from collections.abc import Collection, Iterable

from sqlalchemy import Connection

from sameas.core.evidence import UNTYPED, Evidence, Mention, Name
from sameas.core.filter import Filter
from sameas.graph.model import Entity, Ref
from sameas.ledger.overlay import Overlay
from sameas.matching.keys import key
from sameas.pipeline.corpus import schema_in
from sameas.pipeline.find import AmbiguousName
from sameas.pipeline.neighbourhood import Neighbourhood, stored_index
from sameas.pipeline.run import current
from sameas.pipeline.visible import Visible
from sameas.schema.types import canonical_types
from sameas.store.database import Database
from sameas.store.graph import ENTITIES, MEMBERS, index_key
from sameas.text.characters import encodable


def lookup(
    store: Database,
    name: str,
    type: str | None = None,
    *,
    score: bool = True,
    filter: Filter | None = None,
) -> Ref | None:
    """The entity that has this name or alias, or else the one that it would surely join.

    `score=False` leaves the second out, and so does a filter, as a score weighs every document.
    A name that fits several entities is refused, with the choices.
    """
    with current(store) as tx:
        seen, wanted = Visible(tx, filter), as_names(tx, [name], type)[name]
        found = _bearers(seen, wanted)
        if not found and score and seen.is_whole and wanted.spelling:
            found = list(seen.entities(e.id for e in would_be(tx, [wanted]).values()).values())
    if len(found) > 1:
        choices = "; ".join(str(entity.ref) for entity in sorted(found, key=lambda e: e.ref)[:10])
        raise AmbiguousName(
            f"{wanted} could be any of {len(found)} entities: {choices}. "
            "Give its type, or take one by its id.",
            found,
        )
    return found[0].ref if found else None


def as_names(tx: Connection, spellings: Iterable[str], type: str | None) -> dict[str, Name]:
    type = canonical_types([type], schema_in(tx))[type] if type else UNTYPED
    return {s: Name(" ".join(encodable(s).split()), type) for s in spellings}


def would_be(tx: Connection, names: Collection[Name]) -> dict[Name, Ref]:
    """The entity, old or new, that each name would be in if it came now. Less those ignored."""
    coming = {
        f"/{at}": Evidence(mentions=(Mention(name.spelling, name.type),), tenant=name.tenant)
        for at, name in enumerate(sorted(names))
    }
    near = Neighbourhood(tx, coming)
    decision = near.decide(stored_index(tx))
    assert decision, "bare names bring no rows, guesses or endings"
    overlay = Overlay({**near.ledger.pins, **decision.pins}, near.ledger)
    identities = {name: overlay.identity(name) for name in names if not overlay.ignores(name)}
    return {name: Ref(found.id, found.name, found.type) for name, found in identities.items()}


def _bearers(seen: Visible, name: Name) -> list[Entity]:
    """A short form that only some documents use is no alias, so it finds nothing."""
    tx, keys = seen.tx, [index_key(name.spelling)]
    members = MEMBERS.where(tx, "key", keys)
    ids = {member.entity_id for member in members}
    entities = seen.entities(ids.union(entity.id for entity in ENTITIES.where(tx, "key", keys)))
    called = [
        entity
        for entity in entities.values()
        if key(name.spelling) in map(key, (entity.name, *entity.aliases))
    ]
    if name.type:
        uses = members if seen.is_whole else seen.mentions(entities)
        once_typed = {use.entity_id for use in uses if use.name.type == name.type}
        called = (
            [entity for entity in called if entity.type == name.type]
            or [entity for entity in called if entity.id in once_typed]
            or [entity for entity in called if not entity.type]
        )
    return [e for e in called if name.spelling in (e.name, *e.aliases)] or called
