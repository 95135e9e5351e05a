"""Entity ids."""

from collections.abc import Iterable, Mapping
from hashlib import blake2b, sha256

import msgspec

from sameas.core.evidence import Name
from sameas.core.scope import key_of
from sameas.ledger.entries import Founding, Pin


def ids_given(pins: Iterable[Pin]) -> dict[str, Name]:
    return {pin.id: pin.name for pin in pins if isinstance(pin, Founding)}


def entity_id(first_name: Name, given: Mapping[str, Name]) -> str:
    """Hash an entity's first name, to an id that no other name has been given."""
    if first_name.is_erased:
        return first_name.spelling
    place = first_name.scope or (first_name.tenant and own_document(first_name.tenant, first_name))
    salt = 0
    while True:
        fields = msgspec.json.encode((first_name.spelling, first_name.type, place, salt))
        id = f"e{blake2b(fields, digest_size=8).hexdigest()}"
        if id not in given or given[id] == first_name:
            return id
        salt += 1


def own_document(folder: str, name: Name) -> str:
    """The id of a document that holds this name alone. It sets a tenant's entity ids apart too."""
    identity = f"{name.spelling}\0{name.type}"
    return f"{folder}/{sha256(identity.encode()).hexdigest()[:16]}"


def with_tenant(name: Name) -> Name:
    """Format 0.1.0 had no tenants. It scoped each of a tenant's names to its own document."""
    folder = name.scope.rpartition("/")[0]
    if name.tenant or not key_of(folder) or name.scope != own_document(folder, name):
        return name
    return Name(name.spelling, name.type, tenant=folder)
