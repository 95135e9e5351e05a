"""Cache keys. Each covers the whole input of its stage, so nothing cached is ever stale."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from sameas.core import versions
from sameas.core.digests import digest, digest_of
from sameas.core.errors import Unreadable
from sameas.core.evidence import Evidence
from sameas.core.settings import Settings
from sameas.extract.protocol import Extractor
from sameas.extract.structure import Structure
from sameas.store.documents import Document, StoredSource
from sameas.text.kinds import format_of

FROM_STORED = "stored:"
"""Starts the key of facts that were redacted from what was stored, and not from their line."""


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb", buffering=0) as file:
            return file.read()
    except OSError as error:
        raise Unreadable(f"the file cannot be opened: {error.strerror}") from error


def _key(*inputs: object) -> str:
    return digest(repr(inputs).encode())


def reading_key(settings: Settings) -> str:
    return _key(versions.READING.version, *sorted(map(str, settings.redact)))


def is_facts(document: Document) -> bool:
    """It came with its evidence, so there is no text that an extractor works from."""
    return not document.text_key


class Recipe:
    """All that decides a document's evidence, besides its bytes."""

    def __init__(
        self, settings: Settings, extractor: Extractor, sources: Mapping[str, StoredSource]
    ) -> None:
        self.redact, self.reading = settings.redact, reading_key(settings)
        self.extractor, self.sources = extractor, sources

    @cached_property
    def _extraction(self) -> str:
        """Late, since a folder of facts alone needs no model."""
        return _key(self.extractor.name, self.extractor.fingerprint())

    def from_bytes(
        self, id: str, source: str, content_digest: str, current: Document | None = None
    ) -> Document:
        """`current` is what is stored under the id, if that was made by this recipe."""
        rules = self.sources[source].file_rules
        text_key = _key(content_digest, *format_of(id, rules), self.reading)
        if current and current.text_key == text_key:
            return current
        return self._document(id, source, content_digest, text_key)

    def from_facts(self, id: str, source: str, content_digest: str, given: Evidence) -> Document:
        return Document(id, source, content_digest, self.reading, "", digest_of(given.as_given()))

    def from_stored_text(self, old: Document) -> Document:
        """What a document becomes without its file. It is `old` if that is up to date."""
        if is_facts(old):
            key = FROM_STORED + _key(old.evidence_key, self.reading)
            is_current = old.reading == self.reading
            return old if is_current else old._replace(reading=self.reading, evidence_key=key)
        text_key = old.text_key if old.reading == self.reading else _key(old.text_key, self.reading)
        return self._document(old.id, old.source, old.digest, text_key)

    def _document(self, id: str, source: str, content_digest: str, text_key: str) -> Document:
        evidence_key = _key(text_key, self._extraction, Structure.of(self.extractor, id))
        return Document(id, source, content_digest, self.reading, text_key, evidence_key)
