"""A knowledge graph that stays in step with changing documents, with one node for each thing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sameas.core.errors import SameasError
from sameas.core.evidence import Mention, Name, Relation, Span
from sameas.core.filter import Filter
from sameas.core.scope import Scope

if TYPE_CHECKING:
    from sameas.api.components import ComponentMetadata, EntityResolver
    from sameas.api.evaluate import evaluate
    from sameas.api.mentions_table import MentionsTable
    from sameas.api.review.staleness import OutOfDate
    from sameas.extract.protocol import Extraction, Extractor
    from sameas.library import Store, open, resolve
    from sameas.models.embedder import load_embedder
    from sameas.pipeline.judge import EndpointJudge, Judge, Side

__all__ = [
    "ComponentMetadata",
    "EndpointJudge",
    "EntityResolver",
    "Extraction",
    "Extractor",
    "Filter",
    "Judge",
    "Mention",
    "MentionsTable",
    "Name",
    "OutOfDate",
    "Relation",
    "SameasError",
    "Scope",
    "Side",
    "Span",
    "Store",
    "evaluate",
    "load_embedder",
    "open",
    "resolve",
]

# Imported on first use: every worker process, and `sameas --help`, pays for what loads here.
_LATE = {
    "api.components": ("ComponentMetadata", "EntityResolver"),
    "api.evaluate": ("evaluate",),
    "api.mentions_table": ("MentionsTable",),
    "api.review.staleness": ("OutOfDate",),
    "extract.protocol": ("Extraction", "Extractor"),
    "library": ("Store", "open", "resolve"),
    "models.embedder": ("load_embedder",),
    "pipeline.judge": ("EndpointJudge", "Judge", "Side"),
}


def __getattr__(name: str) -> Any:
    for module, names in _LATE.items():
        if name in names:
            return getattr(import_module(f"sameas.{module}"), name)
    raise AttributeError(f"module 'sameas' has no attribute {name!r}")
