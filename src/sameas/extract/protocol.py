"""What every extractor offers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from sameas.evidence import Mention, Relation, Span


class Extraction(NamedTuple):
    mentions: tuple[Mention, ...]
    relations: tuple[Relation, ...] = ()


class Extractor(Protocol):
    """Finds names and relations in text. It is pickled and sent to the worker processes."""

    @property
    def name(self) -> str: ...

    def fingerprint(self) -> str:
        """Identify everything but the text that shapes the result: code, patterns and model.

        Called in the main process before any extraction, so a model is fetched here, once.
        """
        ...

    def extract(self, text: str, sentences: Sequence[Span]) -> Extraction:
        """Return the same result for the same text, whatever was extracted before."""
        ...
