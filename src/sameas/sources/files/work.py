"""The work on one document: a picklable function from bytes and settings to evidence."""

import faulthandler
import os
from collections.abc import Callable, Generator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from sameas.core.errors import SameasError, Skipped, Unreadable
from sameas.core.evidence import Content, Evidence
from sameas.core.settings import Redaction
from sameas.extract.links import propose_links
from sameas.extract.passages import Readings
from sameas.extract.protocol import ByPassage, Extraction, Extractor, arithmetic_of
from sameas.extract.structure import Structure
from sameas.text.chunking import group_passages, split_sentences
from sameas.text.reading import read
from sameas.text.redaction import MARKER, redact
from sameas.text.redaction.evidence import without_names

READING_SECONDS = 300
PURGED = "its content was purged"


class Raw(NamedTuple):
    data: bytes
    kind: str
    encoding: str = ""
    """The one that the user named, if any."""


class Input(NamedTuple):
    document: Raw | Content
    """Text that is stored already skips the parser."""
    fingerprint: str = ""
    """The extractor's, which a worker is spared working out."""
    readings: str = ""
    """Those of the document's last version."""
    structure: Structure | None = None


Outcome = Evidence | SameasError
IsPurged = Callable[[Content], bool]


class Work(NamedTuple):
    extractor: Extractor
    redact: frozenset[Redaction]
    reading_seconds: float | None = None
    """How long a parser may take before it is taken to hang, and ends its process."""
    is_purged: IsPurged | None = None
    """Tells a text that must be neither stored nor shown to a model."""

    def __call__(self, given: Input) -> Evidence:
        document = given.document
        if isinstance(document, Raw):
            with _deadline(self.reading_seconds):
                document = read(*document)
        content = redact(document, self.redact)
        if self.is_purged and self.is_purged(content):
            raise Skipped(PURGED)
        sentences = split_sentences(content.text)
        passages = group_passages(content.text, sentences)
        text_only = Evidence(
            content,
            sentences,
            passages,
            guesser=guesser_of(self.extractor, given.fingerprint),
            arithmetic=arithmetic_of(self.extractor),
        )
        readings = Readings(given.fingerprint + text_only.arithmetic, given.readings)
        if isinstance(self.extractor, ByPassage):
            extraction = self.extractor.extract_reusing(content.text, sentences, readings)
        else:
            extraction = self.extractor.extract(content.text, sentences)
        text_only = replace(text_only, readings=readings.saved())
        return with_extraction(text_only, extraction, given.structure)

    def outcome(self, document: Input) -> Outcome:
        try:
            return self(document)
        except (Skipped, Unreadable) as error:
            return error
        except SameasError as error:
            return Unreadable(str(error))  # Not every kind can be unpickled.
        except Exception as error:
            return Unreadable(f"the extractor failed on it: {type(error).__name__}: {error}")


def guesser_of(extractor: Extractor, fingerprint: str) -> str:
    return f"{extractor.name}:{sha256(fingerprint.encode()).hexdigest()[:8]}"


def with_extraction(
    text_only: Evidence, extraction: Extraction, structure: Structure | None
) -> Evidence:
    found = replace(
        text_only,
        mentions=tuple(extraction.mentions),
        relations=tuple(extraction.relations),
        guessed_types=True,
        unread_language=extraction.unread_language,
    )
    # Two names that differ only in what was redacted would be taken for one.
    found = without_names(found, {m.spelling for m in found.mentions if MARKER in m.spelling})
    evidence = replace(found, links=propose_links(found.mentions, found.content.text))
    return structure.added_to(evidence) if structure else evidence


@contextmanager
def _deadline(seconds: float | None) -> Generator[None]:
    if seconds is None:
        yield
        return
    # Unlike a signal or a thread, this watchdog also stops a parser that is stuck in C.
    with Path(os.devnull).open("w") as nowhere:
        faulthandler.dump_traceback_later(seconds, file=nowhere, exit=True)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
