"""What identifies an extractor's behaviour, so that cached evidence is never stale."""

from collections.abc import Iterable
from hashlib import sha256
from importlib.resources import files
from importlib.resources.abc import Traversable

import msgspec
from msgspec.structs import replace

from sameas.schema import Schema
from sameas.schema.types import canonical_types


def fingerprint_of(name: str, inputs: object, *code: Traversable) -> str:
    """Digest the inputs, this package's code and word lists, and any further code.

    The files themselves stand in for a version number, which someone would forget to raise.
    """
    package = files("sameas.extract")
    own = [file for file in package.iterdir() if file.name.endswith((".py", ".toml"))]
    digest = sha256(msgspec.json.encode(inputs, order="deterministic"))
    for file in (*sorted(own, key=lambda file: file.name), *code):
        digest.update(file.read_text(encoding="utf-8").encode())
    return f"{name}-{digest.hexdigest()[:32]}"


def terms_in(schema: Schema) -> dict[str, list[str]]:
    return {name: sorted(kind.terms) for name, kind in schema.types.items() if kind.terms}


def patterns_in(schema: Schema, labels: Iterable[str]) -> object:
    """All of a schema that matters to patterns, for an extractor that gives these types.

    The rest only shapes the graph, and a change to it extracts nothing again.
    """
    relations = [
        (name, replace(relation, description="", inverse="", symmetric=False))
        for name, relation in schema.relations.items()
        if relation.clauses or relation.phrases
    ]
    return terms_in(schema), canonical_types(labels, schema), relations, schema.words
