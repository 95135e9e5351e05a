"""Redacting names and ids, which must still tell things apart afterwards."""

import re
from collections.abc import Collection
from hashlib import blake2b

from sameas.core.scope import key_of
from sameas.core.settings import Redaction
from sameas.text.kinds import FACTS_SUFFIX, KINDS
from sameas.text.redaction import MARKER, redacted_spans

PSEUDONYM = re.compile(rf"{re.escape(MARKER)}#[0-9a-f]{{12}}")
_SUFFIXES = (FACTS_SUFFIX, *KINDS)


def pseudonymised(text: str, kinds: Collection[Redaction]) -> str:
    """The text, with a marker and a hash in place of each thing that redaction finds."""
    parts: list[str] = []
    position = 0
    for start, end in redacted_spans(text, kinds):
        # In "ida@example.com.eml", the suffix is what gives the file its kind.
        end -= next((len(s) for s in _SUFFIXES if text[start:end].lower().endswith(s)), 0)
        hashed = blake2b(text[start:end].encode(), digest_size=6).hexdigest()
        parts += (text[position:start], f"{MARKER}#{hashed}")
        position = end
    return "".join([*parts, text[position:]]) if parts else text


def pseudonymised_id(id: str, kinds: Collection[Redaction]) -> str:
    """A document's id or a scope. The name of its source stays."""
    key = key_of(id)
    return id.removesuffix(key) + pseudonymised(key, kinds)
