"""Bodies of the rows that a store has for each name: JSON arrays that leave out what follows.

Most names found an entity of their own and are mentioned once, so a row need spell its name once.
"""

from sys import intern

from msgspec import Struct, json

from sameas.core.evidence import Name
from sameas.core.scope import CORPUS, Scope
from sameas.graph.model import UNPLACED, CountedEntity, Entity, Member, Mentions, Words
from sameas.ledger.entries import Entry, Founding, Pin
from sameas.store.sql import as_json


class _MemberBody(Struct, array_like=True, gc=False):
    entity_id: str
    spelling: str
    type: str
    mentions: int = 1
    scope: Scope = CORPUS
    pin: Pin | bool | None = True
    """True is for the founding of this entity, with the name's own type."""
    tenant: str = ""
    covered: Pin | None = None
    retired_id: str = ""
    ignored: bool = False
    judged: bool = False


class _EntityBody(Struct, array_like=True, gc=False):
    id: str
    name: str
    type: str
    mentions: int = 1
    documents: int = 1
    first_name: Name | None = None
    """None is for its own name and type."""
    spellings: tuple[tuple[str, bool, int], ...] | None = None
    """None is for its own name in every mention."""
    aliases: Words = ()
    local_names: Words = ()
    merged_ids: Words = ()


class _MentionsBody(Struct, array_like=True, gc=False):
    spelling: str
    type: str
    scope: Scope | None = CORPUS
    """None is for the id of the document."""
    offsets: tuple[tuple[int | None, int | None], ...] = UNPLACED
    tenant: str = ""


class _FoundingBody(Struct, array_like=True, gc=False):
    """One that gives the entity its name's own type, and marks no guesser."""

    id: str
    spelling: str
    type: str
    scope: Scope = CORPUS
    tenant: str = ""


_encode = json.Encoder().encode
_decode_mentions = json.Decoder(_MentionsBody).decode
_decode_founding, _decode_entry = json.Decoder(_FoundingBody).decode, json.Decoder(Entry).decode
_decode_member, _decode_entity = json.Decoder(_MemberBody).decode, json.Decoder(_EntityBody).decode


def entry_body(entry: Entry) -> str:
    if isinstance(entry, Founding) and entry.type == entry.name.type and not entry.guesser:
        name = entry.name
        usual, rare = (entry.id, name.spelling, name.type), (name.scope, name.tenant)
        return _encode(usual + rare if any(rare) else usual).decode()
    return as_json(entry)


def entry_of(body: str) -> Entry:
    if body[0] != "[":
        return _decode_entry(body)
    it = _decode_founding(body)
    type = intern(it.type)
    return Founding(Name(it.spelling, type, it.scope, it.tenant), it.id, type)


def mentions_body(it: Mentions) -> bytes:
    name = it.name
    rare = None if name.scope == it.document else name.scope, it.offsets, name.tenant
    usual = name.spelling, name.type
    return _encode(usual if rare == (CORPUS, UNPLACED, "") else usual + rare)


def mentions_in_row(document: str, entity_id: str, body: str) -> Mentions:
    it = _decode_mentions(body)
    name = Name(it.spelling, it.type, Scope(document) if it.scope is None else it.scope, it.tenant)
    return Mentions(document, name, entity_id, it.offsets)


def member_body(member: Member) -> bytes:
    name, id = member.name, member.entity_id
    pin = member.pin == Founding(name, id, name.type) or member.pin
    usual = id, name.spelling, name.type
    rare = name.tenant, member.covered, member.retired_id, member.ignored, member.judged
    body = _MemberBody(*usual, member.mentions, name.scope, pin, *rare)
    return _encode(usual if body == _MemberBody(*usual) else body)


def member_of(body: str) -> Member:
    it = _decode_member(body)
    name = Name(it.spelling, it.type, it.scope, it.tenant)
    pin = Founding(name, it.entity_id, it.type) if isinstance(it.pin, bool) else it.pin
    rare = it.covered, it.retired_id, it.ignored, it.judged
    return Member(name, it.entity_id, it.mentions, pin, *rare)


def entity_body(it: CountedEntity) -> bytes:
    first_name = None if it.first_name == Name(it.name, it.type) else it.first_name
    spellings = None if it.spellings == ((it.name, False, it.mentions),) else it.spellings
    usual, rare = (it.id, it.name, it.type), (it.aliases, it.local_names, it.merged_ids)
    body = _EntityBody(*usual, it.mentions, it.documents, first_name, spellings, *rare)
    return _encode(usual if body == _EntityBody(*usual) else body)


def entity_of(body: str) -> Entity:
    return Entity(*_entity_fields(_decode_entity(body)))


def counted_entity_of(body: str) -> CountedEntity:
    it = _decode_entity(body)
    spellings = ((it.name, False, it.mentions),) if it.spellings is None else it.spellings
    return CountedEntity(*_entity_fields(it), spellings)


def _entity_fields(it: _EntityBody) -> tuple[str, str, str, Words, Words, int, int, Words, Name]:
    names = it.name, it.type, it.aliases, it.local_names
    first_name = it.first_name or Name(it.name, it.type)
    return it.id, *names, it.mentions, it.documents, it.merged_ids, first_name
