"""Members and entities as their rows hold them: in JSON arrays that leave out what follows.

Most names found an entity of their own and are mentioned once, so a row need spell its name once.
"""

from msgspec import Struct, json

from sameas.core.evidence import Name
from sameas.core.scope import CORPUS, Scope
from sameas.graph.model import CountedEntity, Entity, Member, Words
from sameas.ledger.entries import Founding, Pin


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


_encode = json.Encoder().encode
_decode_member, _decode_entity = json.Decoder(_MemberBody).decode, json.Decoder(_EntityBody).decode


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
