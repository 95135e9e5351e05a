"""What identifies an extractor's behaviour, so that cached evidence is never stale."""

from hashlib import sha256
from importlib.resources import files
from importlib.resources.abc import Traversable

import msgspec

from sameas.schema import Schema


def fingerprint_of(name: str, schema: Schema, *code: Traversable, model: str = "") -> str:
    """Digest the patterns, the model, this package's code and word lists, and any further code.

    The files themselves stand in for a version number, which someone would forget to raise.
    """
    package = files("sameas.extract")
    own = [file for file in package.iterdir() if file.name.endswith((".py", ".toml"))]
    digest = sha256(msgspec.json.encode([schema, model]))
    for file in (*sorted(own, key=lambda file: file.name), *code):
        digest.update(file.read_text(encoding="utf-8").encode())
    return f"{name}-{digest.hexdigest()[:32]}"
