"""The lines of the change feed: the export's rows, less what shifts when something else changes."""

from typing import Any, Literal

from msgspec import Struct

from sameas.core.dates import document_date
from sameas.core.evidence import Evidence
from sameas.graph.model import Triple

Kind = Literal["passage", "entity", "edge"]


class Change(Struct, frozen=True, omit_defaults=True):
    """A row to write or to delete. A delete has only these fields, and an upsert the row's too."""

    kind: Kind
    op: Literal["upsert", "delete"]
    id: str
    version: int
    """The version in which the row last changed."""
    cursor: str
    """What to give as `since` to go on after this change."""


class PassageUpsert(Change, frozen=True):
    document: str
    title: str
    metadata: dict[str, str]
    date: str | None
    text: str
    header: str
    entity_ids: tuple[str, ...]
    vector: dict[str, Any] | None = None
    """The kinds that were asked for, as an export has them."""


class EntityUpsert(Change, frozen=True):
    name: str
    type: str
    aliases: tuple[str, ...]
    local_names: tuple[str, ...]
    mentions: int
    documents: int
    merged_ids: tuple[str, ...]


class Quotation(Struct, frozen=True):
    """A citation without its offsets."""

    document: str
    sentence: str


class EdgeUpsert(Change, frozen=True):
    source: str
    type: str
    target: str
    evidence: tuple[Quotation, ...]
    inferred: bool
    premises: tuple[Triple, ...]
    confidence: float | None
    first_stated: str | None
    last_stated: str | None


class Feed(Struct, frozen=True):
    """One page of changes."""

    changes: list[Change]
    cursor: str
    """What to give as `since` next time. After the last page, it is the version."""
    more: bool
    """Whether the limit cut the page short."""
    version: int
    """The store's latest."""


def labels_of(document: str, evidence: Evidence) -> tuple[dict[str, str], str | None]:
    """A document's metadata and date, which its passages carry for a consumer to filter by."""
    return dict(sorted(evidence.metadata.items())), document_date(document, evidence)
