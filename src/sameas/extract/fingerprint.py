"""What identifies an extractor's behaviour, so that cached evidence is never stale."""

from hashlib import sha256
from importlib.resources import files

import msgspec

from sameas.schema import Schema


def fingerprint_of(name: str, schema: Schema, *packages: str, model: str = "") -> str:
    """Digest the patterns, the model, and the code and word lists of this and other packages.

    The files themselves stand in for a version number, which someone would forget to raise.
    """
    digest = sha256(msgspec.json.encode([schema, model]))
    for package in ("sameas.extract", *packages):
        for file in sorted(files(package).iterdir(), key=lambda file: file.name):
            if file.name.endswith((".py", ".toml")):
                digest.update(file.read_text(encoding="utf-8").encode())
    return f"{name}-{digest.hexdigest()[:32]}"
