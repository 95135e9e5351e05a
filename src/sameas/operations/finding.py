"""From what a person types to the entity or the names that it means."""

from collections.abc import Iterable

from sqlalchemy import Connection

from sameas.errors import SameasError
from sameas.evidence import Name
from sameas.graph.model import Entity
from sameas.ledger.entries import Join, names_in
from sameas.ledger.state import Ledger, Pins
from sameas.matching.keys import key
from sameas.store.graph import (
    ENTITIES,
    MEMBERS,
    REDIRECTS,
    entities_by_id,
    entities_containing,
    index_key,
)

_MOST_LISTED = 10


def find_entity(tx: Connection, text: str) -> Entity:
    """By id, by name or alias, then by key, then by a short form. Never by guessing."""
    text = " ".join(text.split())
    ids = [text, *(redirect.entity_id for redirect in REDIRECTS.where(tx, "id", [text]))]
    found = list(entities_by_id(tx, ids).values()) or _by_name(tx, text)
    if len(found) > 1:
        raise SameasError(
            f'"{text}" could be any of {len(found)} entities. Give one by its id:' + _listed(found)
        )
    if not found:
        near = entities_containing(tx, text, _MOST_LISTED)
        hint = "Did you mean:" + _listed(near) if near else "Check the spelling, or give an id."
        raise SameasError(f'No entity has the name or id "{text}". {hint}')
    return found[0]


def find_names(tx: Connection, what: str | Name) -> list[Name]:
    """The names of one entity that are spelled so, best first. For an id, its first name."""
    if isinstance(what, Name):
        return [what]
    entity = find_entity(tx, what)
    members = MEMBERS.where(tx, "entity_id", [entity.id])
    text = " ".join(what.split())
    spelled = [m for m in members if m.name.spelling == text] or [
        m for m in members if key(m.name.spelling) == key(text)
    ]
    if not spelled:
        return [entity.first_name]
    # One that joined through its own spelling goes wherever that one goes.
    names = {member.name for member in spelled}
    heads = [m for m in spelled if not (isinstance(m.pin, Join) and m.pin.through in names)]
    return [m.name for m in sorted(heads, key=lambda m: (bool(m.name.scope), -m.mentions, m.name))]


def pins_around(tx: Connection, names: Iterable[Name], ledger: Ledger) -> Pins:
    """The pins of the entities that hold these names or any that a verdict speaks of.

    They are enough to tell how those entities stand, even before the graph shows a verdict.
    """
    wanted = {*names, *(name for verdict in ledger.verdicts for name in names_in(verdict))}
    near = MEMBERS.where(tx, "key", {index_key(name.spelling) for name in wanted})
    ids = {member.entity_id for member in near if member.name in wanted}
    return {m.name: m.pin for m in MEMBERS.where(tx, "entity_id", ids) if m.pin is not None}


def _by_name(tx: Connection, text: str) -> list[Entity]:
    keys = [index_key(text)]
    ids = {member.entity_id for member in MEMBERS.where(tx, "key", keys)}
    ids.update(entity.id for entity in ENTITIES.where(tx, "key", keys))
    entities = entities_by_id(tx, ids).values()
    return (
        [entity for entity in entities if text in (entity.name, *entity.aliases)]
        or [entity for entity in entities if key(text) in map(key, (entity.name, *entity.aliases))]
        or list(entities)
    )


def _listed(entities: Iterable[Entity]) -> str:
    ranked = sorted(entities, key=lambda entity: (-entity.mentions, entity.id))[:_MOST_LISTED]
    return "".join(
        f"\n  {e.id}  {e.name} ({e.type or 'untyped'}, mentions: {e.mentions})" for e in ranked
    )
