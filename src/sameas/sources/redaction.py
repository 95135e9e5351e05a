"""Redacting the documents that a source hands in, or that it has stored."""

from collections.abc import Iterator

from sameas.core.digests import digest
from sameas.core.evidence import Corpus, Evidence, Mention, Name
from sameas.core.scope import has_own_id, key_of, source_of
from sameas.matching.row_identity import content_id
from sameas.store.documents import FACTS, TABLE
from sameas.text.redaction.evidence import Kinds, redacted


def id_of_name(mention: Mention | Name) -> str:
    """The id, within its table, of a row that is no more than a name."""
    return digest(f"{mention.spelling}\n{mention.type}".encode())[:16]


def redacted_documents(kind: str, given: Corpus, kinds: Kinds) -> Iterator[tuple[str, Evidence]]:
    """Each under the id that it has now. One that is about a secret name is left out."""
    for id, old in given.items():
        new = redacted(old, kinds, pseudonyms=kind == TABLE)
        if new == old or kind == FACTS:
            yield id, new
        elif new.mentions and kind == TABLE:
            yield f"{source_of(id)}/{_row_key(id, old, new)}", new
        elif new.mentions and new.mentions[0].spelling == old.mentions[0].spelling:
            yield id, new


def _row_key(id: str, old: Evidence, new: Evidence) -> str:
    """An id that was made from a row's content follows that content."""
    if new.record and not has_own_id(id):
        return content_id(new.mentions[0], new.record.cells)
    return id_of_name(new.mentions[0]) if key_of(id) == id_of_name(old.mentions[0]) else key_of(id)
