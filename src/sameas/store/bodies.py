"""Bodies of the rows that a store has for each name: JSON arrays that leave out what follows.

Most names found an entity of their own and are mentioned once, so a row need spell its name once.
Most of the others joined for the usual reasons, which need not be spelled out at all.
"""

from sys import intern

from msgspec import Struct, json

from sameas.core.evidence import Evidence, Name
from sameas.core.packed import as_evidence
from sameas.core.scope import CORPUS, Scope
from sameas.graph.model import UNPLACED, CountedEntity, Entity, Member, Mentions, Offsets, Words
from sameas.ledger.entries import Entry, Founding, Join, Pin, Reason, Rule
from sameas.store.sql import as_json
from sameas.store.usual_reasons import USUAL_REASONS

_NameBody = tuple[str, ...]
_JoinBody = tuple[
    _NameBody, Rule, float | None, tuple[tuple[int | tuple[str, str], float | None], ...]
]
"""Through which name, by which rule, with what score, and for what reasons."""
_NUMBER_OF = {reason: number for number, reason in enumerate(USUAL_REASONS)}


class _MemberBody(Struct, array_like=True, gc=False):
    spelling: str
    type: str
    mentions: int = 1
    scope: Scope = CORPUS
    pin: Pin | _JoinBody | bool | None = True
    """True is for the founding of this entity, with the name's own type."""
    tenant: str = ""
    covered: Pin | None = None
    retired_id: str = ""
    ignored: bool = False
    judged: bool = False


class _EntityBody(Struct, array_like=True, gc=False):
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
    offsets: Offsets = UNPLACED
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
_decode_join = json.Decoder(tuple[_NameBody, _JoinBody]).decode
_decode_name, _decode_evidence = json.Decoder(_NameBody).decode, json.Decoder(Evidence).decode


def _name_body(name: Name) -> _NameBody:
    usual = name.spelling, name.type
    return (*usual, name.scope, name.tenant) if name.scope or name.tenant else usual


def _name_of(body: _NameBody) -> Name:
    spelling, type, scope, tenant, *_ = *body, CORPUS, ""
    return Name(spelling, intern(type), Scope(scope), tenant)


def _join_body(join: Join) -> _JoinBody:
    reasons = [(_NUMBER_OF.get(said := (r.feature, r.why), said), r.weight) for r in join.reasons]
    return _name_body(join.through), join.rule, join.score, tuple(reasons)


def _join_of(name: Name, body: _JoinBody) -> Join:
    through, rule, score, weighed = body
    reasons = [
        Reason(*(USUAL_REASONS[said] if isinstance(said, int) else said), weight)
        for said, weight in weighed
    ]
    return Join(name, _name_of(through), rule, tuple(reasons), score)


def lone_name_body(name: Name) -> str:
    """The evidence of a document that is this name and no more."""
    return _encode(_name_body(name)).decode()


def evidence_of(body: str) -> Evidence:
    return as_evidence(_name_of(_decode_name(body))) if body[0] == "[" else _decode_evidence(body)


def entry_body(entry: Entry) -> str:
    if isinstance(entry, Join):
        return _encode((_name_body(entry.name), _join_body(entry))).decode()
    if isinstance(entry, Founding) and entry.type == entry.name.type and not entry.guesser:
        return _encode((entry.id, *_name_body(entry.name))).decode()
    return as_json(entry)


def entry_of(body: str) -> Entry:
    if body[0] != "[":
        return _decode_entry(body)
    if body[1] == "[":
        name, join = _decode_join(body)
        return _join_of(_name_of(name), join)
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
    name, pin = member.name, member.pin
    if isinstance(pin, Join) and pin.name == name:
        pin = _join_body(pin)
    elif pin == Founding(name, member.entity_id, name.type):
        pin = True
    usual, other = (name.spelling, name.type), (member.mentions, name.scope, pin)
    rare = name.tenant, member.covered, member.retired_id, member.ignored, member.judged
    if any(rare):
        return _encode(usual + other + rare)
    return _encode(usual if other == (1, CORPUS, True) else usual + other)


def member_of(entity_id: str, body: str) -> Member:
    it = _decode_member(body)
    name = Name(it.spelling, it.type, it.scope, it.tenant)
    pin = Founding(name, entity_id, it.type) if isinstance(it.pin, bool) else it.pin
    pin = _join_of(name, pin) if isinstance(pin, tuple) else pin
    rare = it.covered, it.retired_id, it.ignored, it.judged
    return Member(name, entity_id, it.mentions, pin, *rare)


def entity_body(it: CountedEntity) -> bytes:
    first_name = None if it.first_name == Name(it.name, it.type) else it.first_name
    spellings = None if it.spellings == ((it.name, False, it.mentions),) else it.spellings
    usual, rare = (it.name, it.type), (it.aliases, it.local_names, it.merged_ids)
    other = it.mentions, it.documents, first_name, spellings, *rare
    return _encode(usual if other == (1, 1, None, None, (), (), ()) else usual + other)


def entity_of(id: str, body: str) -> Entity:
    return Entity(id, *_entity_fields(_decode_entity(body)))


def counted_entity_of(id: str, body: str) -> CountedEntity:
    it = _decode_entity(body)
    spellings = ((it.name, False, it.mentions),) if it.spellings is None else it.spellings
    return CountedEntity(id, *_entity_fields(it), spellings)


def _entity_fields(it: _EntityBody) -> tuple[str, str, Words, Words, int, int, Words, Name]:
    names = it.name, it.type, it.aliases, it.local_names
    first_name = it.first_name or Name(it.name, it.type)
    return *names, it.mentions, it.documents, it.merged_ids, first_name
