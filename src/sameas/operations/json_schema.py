"""JSON Schema for structs, with the docstring under each field as its description."""

import ast
from collections.abc import Iterator, Sequence
from functools import cache
from inspect import cleandoc, getsource
from itertools import pairwise
from typing import Any, cast

import msgspec
from msgspec import Struct

JsonSchema = dict[str, Any]


def schemas_of(types: Sequence[Any], where: str) -> tuple[list[JsonSchema], dict[str, JsonSchema]]:
    """A schema for each type, and the definitions that they refer to as `where` and a name."""
    schemas, definitions = msgspec.json.schema_components(types, ref_template=where + "{name}")
    for struct in _structs(msgspec.inspect.multi_type_info(types), set()):
        properties = definitions.get(struct.__name__, {}).get("properties", {})
        for base in struct.__mro__[: struct.__mro__.index(Struct)]:
            for name, text in _field_docstrings(base).items():
                properties.get(name, {}).setdefault("description", text)
    return list(schemas), definitions


def inlined_schema(type: Any) -> JsonSchema:
    """One with no references, which not every model's API follows. It must not be recursive."""
    [schema], definitions = schemas_of([type], "")

    def inlined(node: Any) -> Any:
        if isinstance(node, list):
            return [inlined(item) for item in cast(list[object], node)]
        if not isinstance(node, dict):
            return node
        own = dict(cast(JsonSchema, node))
        referred = definitions[own.pop("$ref")] if "$ref" in own else {}
        return {name: inlined(value) for name, value in (referred | own).items()}

    return inlined(schema)


def _structs(node: Any, seen: set[type[Struct]]) -> Iterator[type[Struct]]:
    """Those in msgspec's description of a type, which is itself made of structs."""
    if isinstance(node, msgspec.inspect.StructType):
        if node.cls in seen:
            return
        seen.add(node.cls)
        yield node.cls
    parts: Any = msgspec.structs.astuple(node) if isinstance(node, Struct) else node
    for part in cast(tuple[object, ...], parts) if isinstance(parts, tuple) else ():
        yield from _structs(part, seen)


@cache
def _field_docstrings(struct: type) -> dict[str, str]:
    try:
        [definition] = ast.parse(getsource(struct)).body
    except (OSError, TypeError):  # It was made at run time.
        return {}
    found: dict[str, str] = {}
    for pair in pairwise(cast(ast.ClassDef, definition).body):
        match pair:
            case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = cleandoc(text)
            case _:
                pass
    return found
