"""A knowledge graph that stays in step with changing documents, with one node for each thing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sameas.errors import SameasError
from sameas.evidence import Mention, Name, Relation, Span

if TYPE_CHECKING:
    from sameas.extract.protocol import Extraction, Extractor
    from sameas.library import Store, open, resolve
    from sameas.models.embedder import load_embedder
    from sameas.operations.components import ComponentMetadata, EntityResolver
    from sameas.operations.evaluate import evaluate
    from sameas.operations.judging import EndpointJudge, Judge, Side
    from sameas.operations.mentions.table import MentionsTable

__all__ = [
    "ComponentMetadata",
    "EndpointJudge",
    "EntityResolver",
    "Extraction",
    "Extractor",
    "Judge",
    "Mention",
    "MentionsTable",
    "Name",
    "Relation",
    "SameasError",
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
    "ComponentMetadata": "operations.components",
    "EntityResolver": "operations.components",
    "Extraction": "extract.protocol",
    "Extractor": "extract.protocol",
    "EndpointJudge": "operations.judging",
    "Judge": "operations.judging",
    "MentionsTable": "operations.mentions.table",
    "Side": "operations.judging",
    "Store": "library",
    "evaluate": "operations.evaluate",
    "load_embedder": "models.embedder",
    "open": "library",
    "resolve": "library",
}


def __getattr__(name: str) -> Any:
    if name not in _LATE:
        raise AttributeError(f"module 'sameas' has no attribute {name!r}")
    return getattr(import_module(f"sameas.{_LATE[name]}"), name)
