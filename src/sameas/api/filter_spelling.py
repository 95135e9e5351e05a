"""What a filter that lets nothing pass was probably meant to be."""

from collections.abc import Iterable
from functools import cache

from msgspec.structs import replace

from sameas.core.filter import Filter
from sameas.core.scope import source_of
from sameas.pipeline.visible import checked
from sameas.store.database import Database
from sameas.store.documents import load_heads, load_sources, retracted_documents
from sameas.store.ledger import load_exclusions
from sameas.text.filtering import Conditions

_LEAST_LIKENESS = 0.6


def suggest_filter(store: Database, filter: Filter) -> Filter | None:
    """If no document passes the filter, one with its keys and source respelled that some do pass.

    It may read the head of every document. The suggestion comes from a document that meets all
    the other conditions, and never changes a value.
    """
    filter = checked(filter)
    if not filter.where and not filter.source:
        return None
    sources = (filter.source,) if isinstance(filter.source, str) else tuple(filter.source or ())

    @cache
    def respelled(source: str, keys: tuple[str, ...]) -> tuple[int, Filter, Conditions]:
        held = {key.casefold() for key in keys}
        where = {
            key if key.casefold() in held else _nearest(key, keys): values
            for key, values in filter.where.items()
        }
        meant = replace(filter, where=where) if len(where) == len(filter.where) else filter
        if source not in sources and any(_nearest(name, [source]) == source for name in unknown):
            meant = replace(meant, source=source)
        changes = len(meant.where.keys() - filter.where.keys()) + (meant.source != filter.source)
        return changes, meant, Conditions(meant)

    found: list[tuple[int, str, Filter]] = []
    with store.reading() as tx:
        unknown = set(sources) - load_sources(tx).keys()
        retracted = retracted_documents(tx, load_exclusions(tx).retracted)
        for id, head in load_heads(tx):
            changes, meant, conditions = respelled(source_of(id), tuple(head.metadata))
            if id not in retracted and conditions.admit_id(id) and conditions.admit_head(id, head):
                if meant == filter:
                    return None
                found = [min([*found, (changes, id, meant)])]
    return found[0][2] if found else None


def _nearest(name: str, known: Iterable[str]) -> str:
    """The known name that it is a slip for, or the end of, as `team` is of `owner.team`."""
    from rapidfuzz.distance import OSA

    def likeness(other: str) -> float:
        forms = other, other.rpartition(".")[2]
        return max(OSA.normalized_similarity(name, form, processor=str.casefold) for form in forms)

    best = max(sorted(known), key=likeness, default=name)
    return best if likeness(best) >= _LEAST_LIKENESS else name
