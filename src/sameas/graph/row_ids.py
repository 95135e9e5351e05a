"""The ids by which other systems keep passages and edges. Each is a UUID, as Qdrant demands."""

from collections import Counter
from collections.abc import Iterable, Iterator
from uuid import NAMESPACE_URL, uuid5

import msgspec

from sameas.graph.model import Triple


def passage_ids(document: str, texts: Iterable[str]) -> Iterator[str]:
    """The id of each passage of a document. Repeats of one text are told apart by their order."""
    seen = Counter[str]()
    for text in texts:
        yield _uuid("passage", document, text, seen[text])
        seen[text] += 1


def edge_id(triple: Triple) -> str:
    return _uuid("edge", triple.source, triple.type, triple.target)


def _uuid(*parts: object) -> str:
    return str(uuid5(NAMESPACE_URL, f"sameas:{msgspec.json.encode(parts).decode()}"))
