"""From what a person types to the entity or the names that it means."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from sameas.core.errors import Conflict, NotFound, SameasError
from sameas.core.evidence import Name
from sameas.core.scope import ScopeKind, kind_of
from sameas.graph.model import Entity, Member
from sameas.ledger.entries import Ignore, Join, Ruling, names_in
from sameas.ledger.state import Ledger, Pins
from sameas.matching.keys import key
from sameas.pipeline.similar_names import similar_entities
from sameas.pipeline.visible import Visible
from sameas.store.documents import FILES, documents_ending, load_documents, load_sources
from sameas.store.graph import (
    MEMBERS,
    REDIRECTS,
    entity_ids_by_key,
    index_key,
    judged_members,
    members_by_name,
)
from sameas.store.history import latest_version
from sameas.store.ledger import Lines, lines_about, replayed
from sameas.store.scopes import bearers_of
from sameas.text.pseudonyms import pseudonymised

_MOST_LISTED = 10


class UnknownEntity(NotFound):
    def __init__(self, message: str, suggestions: Iterable[Entity] = ()) -> None:
        super().__init__(message)
        self.suggestions = [entity.ref for entity in suggestions]
        """The entities with a similar name, the likeliest first."""


class AmbiguousName(Conflict):
    def __init__(self, message: str, bearers: Iterable[Entity] = ()) -> None:
        super().__init__(message)
        self.suggestions = [entity.ref for entity in _most_mentioned(bearers)]


def find_entity(tx: Connection, text: str, seen: Visible | None = None) -> Entity:
    """By id, by name or alias, then by key, then by a short form. Never by guessing."""
    text, seen = " ".join(text.split()), seen or Visible(tx)
    ids = [text, *(redirect.entity_id for redirect in REDIRECTS.where(tx, "id", [text]))]
    found = list(seen.entities(ids).values()) or entities_by_name(tx, [text], seen)[text]
    if len(found) > 1:
        message = f'"{text}" could be any of {len(found)} entities. Give one by its id:'
        raise AmbiguousName(message + _listed(tx, _most_mentioned(found)), found)
    if not found:
        if seen.is_whole:
            _refuse_if_ignored(tx, text)
        near = [entity for _, entity in similar_entities(tx, text, seen)[:_MOST_LISTED]]
        hint = "Did you mean:" + _listed(tx, near) if near else "Check the spelling, or give an id."
        within = "" if seen.is_whole else " in the documents that pass the filter"
        raise UnknownEntity(f'No entity has the name or id "{text}"{within}. {hint}', near)
    return found[0]


def find_names(tx: Connection, what: str | Name) -> list[Name]:
    """The names of one entity that are spelled so, best first. For an id, its first name."""
    return [what] if isinstance(what, Name) else names_spelled(tx, find_entity(tx, what), what)


def names_spelled(tx: Connection, entity: Entity, text: str) -> list[Name]:
    members = MEMBERS.where(tx, "entity_id", [entity.id])
    text = " ".join(text.split())
    spelled = [m for m in members if m.name.spelling == text] or [
        m for m in members if key(m.name.spelling) == key(text)
    ]
    if not spelled:
        return [entity.first_name]
    # One that joined through its own spelling goes wherever that one goes.
    names = {member.name for member in spelled}
    heads = [m for m in spelled if not (isinstance(m.pin, Join) and m.pin.through in names)]
    return [m.name for m in sorted(heads, key=lambda m: (bool(m.name.scope), -m.mentions, m.name))]


def find_document(tx: Connection, document: str | Path) -> str:
    """By id, by the path of its file, or by the end of its id where only one has that."""
    if (id := _document(tx, str(document))) is None:
        raise NotFound(
            f"The store has no document {document}. An id is SOURCE/PATH, as `search` prints it."
        )
    return id


def find_documents(tx: Connection, text: str) -> set[str]:
    """One document, or all those of a source, given its name or its path."""
    whole = find_source(tx, text)
    return set(load_documents(tx, [whole])) if whole else {find_document(tx, text)}


def find_source(tx: Connection, text: str) -> str | None:
    """The source of that name or path, unless the text also stands for a document."""
    sources, path = load_sources(tx).values(), str(Path(text).resolve())
    named = [s.name for s in sources if s.name == text] or [
        s.name for s in sources if s.location == path
    ]
    return named[0] if named and _document(tx, text) is None else None


def _document(tx: Connection, text: str) -> str | None:
    kinds = latest_version(tx).settings.redact
    ids = documents_ending(tx, pseudonymised(text, kinds)) or documents_ending(tx, text)
    # The disk is asked only about a text that is no id.
    for source in () if ids else load_sources(tx).values():
        path = Path(text).resolve()
        if not ids and source.kind == FILES and path.is_relative_to(source.location):
            within = (
                path.relative_to(source.location).as_posix()
                if path != Path(source.location)
                else path.name
            )
            ids = documents_ending(tx, f"{source.name}/{pseudonymised(within, kinds)}")
    if len(ids) > 1:
        listed = "".join(f"\n  {id}" for id in ids[:_MOST_LISTED])
        raise SameasError(f"{text} could be any of {len(ids)} documents. Give one of:{listed}")
    return ids[0] if ids else None


class Around(NamedTuple):
    members: dict[Name, Member]
    ledger: Ledger
    """The verdicts and judgements on them."""

    @property
    def pins(self) -> Pins:
        return {name: member.pin for name, member in self.members.items() if member.pin}


def around(
    tx: Connection, names: Iterable[Name], scopes: Iterable[str] = (), *, whole: bool = False
) -> Around:
    """All that decides which entities these names are in, even before the graph shows a verdict.

    That is the names they joined through, the judged members of their entities, and whatever
    rulings tie to those. Other members decide nothing, so only `whole` reads them.
    `scopes` adds the names that verdicts speak of within them.
    """
    position = latest_version(tx).ledger_position
    members: dict[Name, Member] = {}
    lines, ids = lines_about(tx, scopes), set[str]()
    wanted, seen = {*names, *_names_ruled_on(lines)}, set[Name]()
    while wanted:
        members |= members_by_name(tx, wanted - members.keys())
        found = [members[name] for name in wanted if name in members]
        new = {member.entity_id for member in found} - ids
        mates = MEMBERS.where(tx, "entity_id", new) if whole else judged_members(tx, new, position)
        members |= {member.name: member for member in mates}
        about = lines_about(tx, wanted)
        lines |= about
        ids |= new
        seen |= wanted
        joins = (pin for m in found for pin in (m.pin, m.covered) if isinstance(pin, Join))
        wanted = {*(m.name for m in mates), *(j.through for j in joins), *_names_ruled_on(about)}
        wanted -= seen
    return Around(members, replayed(tx, lines))


def _names_ruled_on(lines: Lines) -> Iterator[Name]:
    return (name for line in lines.values() if isinstance(line, Ruling) for name in names_in(line))


def entities_by_name(
    tx: Connection, texts: Iterable[str], seen: Visible | None = None
) -> dict[str, list[Entity]]:
    """For each text, the entities of that very name or alias, or else of its key."""
    keys = {text: index_key(text) for text in texts}
    ids = entity_ids_by_key(tx, keys.values())
    seen = seen or Visible(tx)
    entities = seen.entities(id for each in ids.values() for id in each)

    def named(text: str) -> list[Entity]:
        near = [entities[id] for id in sorted(ids[keys[text]]) if id in entities]
        return (
            [entity for entity in near if text in (entity.name, *entity.aliases)]
            or [entity for entity in near if key(text) in map(key, (entity.name, *entity.aliases))]
            or [entity for entity in near if seen.is_whole or key(text) in _keys(entity)]
        )

    return {text: named(text) for text in keys}


def _keys(entity: Entity) -> Iterator[str]:
    return map(key, (entity.name, *entity.aliases, *entity.local_names))


def _refuse_if_ignored(tx: Connection, text: str) -> None:
    members = [m for m in MEMBERS.where(tx, "key", [index_key(text)]) if m.ignored]
    ids, near = {member.entity_id for member in members}, around(tx, (m.name for m in members))
    for line in near.ledger.of_kind(Ignore):
        if line.name in near.members and near.members[line.name].entity_id in ids:
            raise UnknownEntity(
                f'"{text}" is ignored ({line.signed}). '
                f"To bring it back, run `sameas undo {line.signed.id}`."
            )


def _most_mentioned(entities: Iterable[Entity]) -> list[Entity]:
    return sorted(entities, key=lambda entity: (-entity.mentions, entity.id))[:_MOST_LISTED]


def _listed(tx: Connection, ranked: list[Entity]) -> str:
    scopes = (entity.first_name.scope for entity in ranked)
    placed = ScopeKind.DOCUMENT, ScopeKind.ROW
    places = bearers_of(tx, (scope for scope in scopes if kind_of(scope) in placed))
    return "".join(
        f"\n  {e.id}  {e.name} ({e.type or 'untyped'}, mentions: {e.mentions})"
        + (f", in {places[e.first_name.scope]}" if e.first_name.scope in places else "")
        for e in ranked
    )
