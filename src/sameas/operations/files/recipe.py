"""Cache keys. Each covers the whole input of its stage, so nothing cached is ever stale."""

from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from sameas.documents import reading
from sameas.documents.screening import kind_of
from sameas.errors import Unreadable
from sameas.extract.protocol import Extractor
from sameas.settings import Settings
from sameas.store.documents import Document

LINKS_VERSION = 1
"""Raise it when the same mentions give other local links."""


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"the file cannot be opened: {error.strerror}") from error


def _key(*inputs: object) -> str:
    return digest(repr(inputs).encode())


def reading_key(settings: Settings) -> str:
    return _key(reading.VERSION, *sorted(map(str, settings.redact)))


class Recipe(NamedTuple):
    reading: str
    extraction: str

    @staticmethod
    def of(settings: Settings, extractor: Extractor) -> "Recipe":
        extraction = _key(extractor.name, extractor.fingerprint(), LINKS_VERSION)
        return Recipe(reading_key(settings), extraction)

    def from_bytes(self, id: str, source: str, content_digest: str) -> Document:
        text_key = _key(content_digest, kind_of(id), self.reading)
        return self._document(id, source, content_digest, text_key)

    def from_stored_text(self, old: Document) -> Document:
        """What a document becomes without its file. It is `old` if that is up to date."""
        text_key = old.text_key if old.reading == self.reading else _key(old.text_key, self.reading)
        return self._document(old.id, old.source, old.digest, text_key)

    def _document(self, id: str, source: str, content_digest: str, text_key: str) -> Document:
        evidence_key = _key(text_key, self.extraction)
        return Document(id, source, content_digest, self.reading, text_key, evidence_key)
