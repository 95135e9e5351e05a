"""The vocabulary of entity types and relation types."""

from functools import cache
from importlib.resources import files

import msgspec
from msgspec import Struct


class EntityType(Struct, frozen=True, forbid_unknown_fields=True):
    synonyms: tuple[str, ...] = ()


class Schema(Struct, frozen=True, forbid_unknown_fields=True):
    types: dict[str, EntityType]


@cache
def default_schema() -> Schema:
    return msgspec.toml.decode(files(__name__).joinpath("default.toml").read_bytes(), type=Schema)
