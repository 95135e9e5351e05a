"""Adding to a schema's TOML, with its comments and layout left as they are."""

from collections.abc import Mapping
from typing import Any

import msgspec
import tomlkit
from msgspec import Struct
from tomlkit.items import InlineTable

from sameas.schema import Schema
from sameas.schema.types import canonical_types


def new_in(proposed: Schema, seed: Schema) -> Schema:
    """What the seed lacks. A type that it has under another name is not new."""
    canonical = canonical_types(proposed.types, seed)
    return Schema(
        {name: kind for name, kind in proposed.types.items() if canonical[name] not in seed.types},
        {name: kind for name, kind in proposed.relations.items() if name not in seed.relations},
    )


def extended(toml: str, additions: Schema) -> str:
    document: Any = tomlkit.parse(toml)
    sections: Mapping[str, Mapping[str, Struct]] = {
        "types": additions.types,
        "relations": additions.relations,
    }
    # As text at the end: put in place, a table would swallow the dotted keys that follow it.
    appended = ""
    for section, entries in sections.items():
        for name, entry in entries.items():
            fields = {key: value for key, value in msgspec.to_builtins(entry).items() if value}
            if isinstance(document.get(section), InlineTable):
                document[section][name] = fields
            else:
                appended += "\n" + tomlkit.dumps({section: {name: fields}})
    return document.as_string() + appended
