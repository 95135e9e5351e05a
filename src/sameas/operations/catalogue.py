"""The operations that servers offer."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from sameas.api.review.answers import Reply
from sameas.core.filter import Filter
from sameas.export.feed import Kind
from sameas.graph.model import Ref
from sameas.library import Store
from sameas.operations.arguments import MOST_ITEMS, Argument
from sameas.operations.operation import Operation
from sameas.sources.facts.model import Facts
from sameas.store.documents import FACTS


class LookedUp(Struct, frozen=True, omit_defaults=True):
    entity: Ref | None
    suggestions: list[Ref] = []


class Proposed(Struct, frozen=True):
    asked: bool
    detail: str


def _with_suggestions(
    store: Store, found: Ref | None, name: str, filter: Filter | None = None, **_: Any
) -> LookedUp:
    """If there is none, `entity` is null, and `suggestions` has those with a similar name."""
    if found or not name.strip():
        return LookedUp(found)
    near = store.entities(name, filter=filter, limit=5).entities
    return LookedUp(None, [Ref(each.id, each.name, each.type) for each in near])


def propose_merge(
    store: Store,
    left: str,
    right: str,
    reason: Annotated[str, Meta(min_length=1, max_length=1000)],
    *,
    by: str | None = None,
) -> Proposed:
    """Ask a person whether two entities are one thing. This merges nothing."""
    if store.propose(left, right, by=by or "assistant", note=reason).verdict is None:
        return Proposed(False, "They are one already, or this was asked before.")
    return Proposed(True, "A person will see the question in `sameas review`.")


_READING = {"length": Argument(Annotated[int, Meta(ge=1, le=1_000_000)], 20_000)}
_FEED = {
    "since": Argument(Annotated[str, Meta(max_length=20)] | Annotated[int, Meta(ge=0)], 0),
    "kinds": Argument(list[Kind], []),
    "vectors": Argument(list[Literal["dense", "sparse", "tokens"]], []),
    "limit": Argument(Annotated[int, Meta(ge=1, le=MOST_ITEMS)], 100),
}
_ADDING = {
    "documents": Argument(Annotated[list[Facts], Meta(min_length=1, max_length=MOST_ITEMS)]),
    "source": Argument(Annotated[str, Meta(max_length=200)], FACTS),
    "extract": Argument(bool, True),
}

FOR_ASSISTANTS = (
    Operation(Store.search, paged=("passages",)),
    Operation(Store.lookup, then=_with_suggestions),
    Operation(Store.entities, paged=("entities",)),
    Operation(Store.show, paged=("documents", "names", "relations")),
    Operation(Store.neighbours, paged=("neighbours",)),
    Operation(Store.path, paged=("hops",)),
    Operation(Store.documents, paged=("documents",)),
    Operation(Store.document, replaced=_READING),
    Operation(propose_merge, writes=True),
)
"""An assistant reads and asks. Only a person decides."""

OPERATIONS = (
    *FOR_ASSISTANTS,
    Operation(Store.changes, replaced=_FEED),
    Operation(Store.questions, paged=("questions",)),
    Operation(Store.log, paged=("verdicts",)),
    Operation(Store.add, writes=True, replaced=_ADDING),
    Operation(Store.answer, writes=True, replaced={"reply": Argument(Reply)}),
    Operation(Store.merge, writes=True),
    Operation(Store.separate, writes=True),
    Operation(Store.split, writes=True),
    Operation(Store.rename, writes=True),
    Operation(Store.retype, writes=True),
    Operation(Store.ignore, writes=True),
    Operation(Store.reject, writes=True),
    # With several people at work, "the latest" may be somebody else's.
    Operation(
        Store.undo,
        writes=True,
        replaced={"verdict": Argument(Annotated[str, Meta(min_length=1, max_length=100)])},
    ),
)
