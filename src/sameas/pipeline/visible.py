"""The graph as the documents that pass a filter show it.

Readers get entities, mentions and edges only from here, so nothing of another document comes out.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence, Set
from functools import partial
from typing import NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection

from sameas.core.dates import document_date
from sameas.core.errors import SameasError
from sameas.core.evidence import Name
from sameas.core.filter import Filter
from sameas.core.scope import source_of
from sameas.graph.completion import Declarations, infer_at
from sameas.graph.model import Edge, Entity, Mentions, Triple
from sameas.pipeline.corpus import schema_in
from sameas.pipeline.rejections import rejected_among
from sameas.store.documents import load_heads
from sameas.store.graph import MENTIONS, edges_at, edges_by_triple, edges_of_type, entities_by_id
from sameas.text.filtering import Conditions


class Cover(NamedTuple):
    """What a document says of itself."""

    source: str
    title: str
    metadata: dict[str, str]
    date: str | None


class Visible:
    """One snapshot seen through a filter. Only the documents that a reader meets are tested."""

    def __init__(
        self, tx: Connection, filter: Filter | None = None, tested: dict[str, bool] | None = None
    ) -> None:
        """`tested` keeps whether each document passes, and may be shared within one version."""
        self.tx, self.filter = tx, checked(filter)
        self.is_whole = self.filter == Filter()
        self._conditions = Conditions(self.filter)
        self._tested = {} if tested is None else tested

    def documents(self, ids: Iterable[str]) -> set[str]:
        """Those of the ids that pass."""
        ids, conditions, tested = set(ids), self._conditions, self._tested
        if self.is_whole:
            return ids
        new = [id for id in ids if id not in tested]
        passing = set(filter(conditions.admit_id, new))
        if conditions.need_head:
            heads = load_heads(self.tx, passing)
            passing = {id for id, head in heads if conditions.admit_head(id, head)}
        tested.update({id: id in passing for id in new})
        return {id for id in ids if tested[id]}

    def covers(self, ids: Iterable[str]) -> dict[str, Cover]:
        return {
            id: Cover(source_of(id), head.content.title, head.metadata, document_date(id, head))
            for id, head in load_heads(self.tx, self.documents(ids))
        }

    def mentions(self, entity_ids: Iterable[str]) -> list[Mentions]:
        mentions = MENTIONS.where(self.tx, "entity_id", entity_ids)
        shown = self.documents(found.document for found in mentions)
        return [found for found in mentions if found.document in shown]

    def entities(self, ids: Iterable[str]) -> dict[str, Entity]:
        """Those that a visible document mentions, with only the names and counts from those."""
        entities = entities_by_id(self.tx, ids)
        if self.is_whole:
            return entities
        mentions: defaultdict[str, list[Mentions]] = defaultdict(list)
        for found in MENTIONS.where(self.tx, "entity_id", entities):
            mentions[found.entity_id].append(found)
        shown = self.documents(found.document for each in mentions.values() for found in each)
        return {
            id: _as_mentioned(entities[id], own, every)
            for id, every in mentions.items()
            if (own := [found for found in every if found.document in shown])
        }

    def edges_at(self, ids: Collection[str]) -> list[Edge]:
        """Those that start or end at these entities, with only the visible evidence.

        A stored inference may rest on a hidden document though a visible chain gives it too, so
        under a filter the edges are inferred again.
        """
        edges = self._stated(edges_at(self.tx, ids))
        if self.is_whole:
            return edges
        declared = Declarations.of(schema_in(self.tx))
        rejected = partial(rejected_among, self.tx, declared)
        return [*edges, *infer_at(set(ids), declared, self._stated_at, rejected)]

    def edges_by_triple(self, triples: Iterable[Triple]) -> dict[Triple, Edge]:
        """Under a filter, only those that a visible document states."""
        edges = self._stated([*edges_by_triple(self.tx, triples).values()])
        return {edge.triple: edge for edge in edges}

    def _stated_at(self, end: str, ids: Set[str], type: str) -> set[Triple]:
        edges = edges_of_type(type).where(self.tx, end, ids)
        return {edge.triple for edge in self._stated(edges)}

    def _stated(self, edges: list[Edge]) -> list[Edge]:
        if self.is_whole:
            return edges
        shown = self.documents(cited.document for edge in edges for cited in edge.evidence)
        kept: list[Edge] = []
        for edge in edges:
            if evidence := tuple(cited for cited in edge.evidence if cited.document in shown):
                documents = len({cited.document for cited in evidence})
                kept.append(replace(edge, evidence=evidence, documents=documents))
        return kept


def checked(filter: Filter | None) -> Filter:
    """A filter that is made in Python has had no check of its types."""
    try:
        return msgspec.convert(msgspec.to_builtins(filter or {}), Filter)
    except (msgspec.ValidationError, TypeError) as error:
        raise SameasError(
            f"That is no filter: {error}. Give one such as "
            'sameas.Filter(where={"team": "search"}, since="2024-03").'
        ) from None


def _as_mentioned(entity: Entity, own: Sequence[Mentions], every: Sequence[Mentions]) -> Entity:
    """The entity as its `own` mentions show it. A name or a type that a person gave it stays."""
    names, spellings = Counter[Name](), Counter[str]()
    for found in own:
        names[found.name] += len(found.offsets)
        spellings[found.name.spelling] += len(found.offsets)
    others = [entity.first_name, *(found.name for found in every)]
    hidden = {name.spelling for name in others} - spellings.keys()
    hidden_types = {name.type for name in others} - {name.type for name in names}

    def standing(name: Name) -> tuple[bool, bool, int, Name]:
        spelling = name.spelling
        return not spelling, spelling in entity.local_names, -spellings[spelling], name

    first = entity.first_name if entity.first_name in names else min(names, key=standing)
    name = first.spelling if entity.name in hidden else entity.name
    return Entity(
        entity.id,
        name,
        first.type if entity.type in hidden_types else entity.type,
        # A verdict keeps an alias whose documents have gone, and they may have been hidden ones.
        aliases=tuple(a for a in entity.aliases if a in spellings and a != name),
        local_names=tuple(n for n in entity.local_names if n not in hidden and n != name),
        mentions=names.total(),
        documents=len({found.document for found in own}),
        merged_ids=(),
        first_name=first,
    )
