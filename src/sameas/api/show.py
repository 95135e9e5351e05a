"""One entity: its names, its relations, and where it is mentioned."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct
from sqlalchemy import Connection

from sameas.core.evidence import Evidence, Name
from sameas.core.filter import Filter
from sameas.graph.citations import cite_offset
from sameas.graph.model import Citation, Edge, Entity, Mentions, Ref
from sameas.ledger.entries import Join
from sameas.pipeline.find import find_entity
from sameas.pipeline.run import current
from sameas.pipeline.visible import Visible
from sameas.store.database import Database
from sameas.store.documents import load_corpus
from sameas.store.graph import MEMBERS


class NameUse(Struct, frozen=True):
    name: Name
    mentions: int
    through: Name | None
    why: str


class ShownRelation(Struct, frozen=True, tag_field="kind", tag="edge"):
    source: Ref
    type: str
    target: Ref
    evidence: tuple[Citation, ...]
    inferred: bool = False
    premises: tuple["ShownRelation", ...] = ()
    """If it is inferred, the asserted relations that it follows from. They hold the evidence."""
    confidence: float | None = None
    first_stated: str | None = None
    """The earliest date of a document that states it. None if none has a date."""
    last_stated: str | None = None


class Sighting(Struct, frozen=True):
    """A mention in its sentence, or a record with its cells."""

    document: str
    name: str
    sentence: str = ""
    at: tuple[int, int] | None = None
    """Where the name stands in the sentence."""
    cells: dict[str, str] = {}

    def quote(self) -> str:
        cells = (f"{column}: {cell}" for column, cell in self.cells.items() if cell)
        return " ".join((self.sentence or "; ".join(filter(None, [self.name, *cells]))).split())


class EntityView(Struct, frozen=True):
    id: str
    name: str
    type: str
    aliases: tuple[str, ...]
    mentions: int
    documents: list[str]
    names: list[NameUse]
    relations: list[ShownRelation]
    sentences: list[Sighting]


def show(
    store: Database, entity: str, *, sentences: int = 10, filter: Filter | None = None
) -> EntityView:
    """An entity, by id or by name, with up to `sentences` of its mentions in context."""
    with current(store) as tx:
        seen = Visible(tx, filter)
        found = find_entity(tx, entity, seen)
        return view(found, seen, relations_of(tx, found.id, seen), sentences)


def view(
    entity: Entity, seen: Visible, relations: list[ShownRelation], sentences: int
) -> EntityView:
    tx = seen.tx
    mentions = seen.mentions([entity.id])
    return EntityView(
        entity.id,
        entity.name,
        entity.type,
        entity.aliases,
        entity.mentions,
        sorted({found.document for found in mentions}),
        _names(tx, entity) if seen.is_whole else _names_in(mentions),
        relations,
        sightings(tx, mentions, sentences),
    )


def relations_of(tx: Connection, id: str, seen: Visible | None = None) -> list[ShownRelation]:
    """The entity's edges, best attested first, and the inferred ones last."""
    edges = (seen or Visible(tx)).edges_at([id])
    found = as_relations(tx, sorted(edges, key=lambda edge: edge.triple), seen)
    return sorted(found, key=lambda r: (-len(r.evidence), len(r.premises), r.type, r.source.name))


def as_relations(
    tx: Connection, edges: Sequence[Edge], seen: Visible | None = None
) -> list[ShownRelation]:
    """The edges with their entities named, and their premises looked up."""
    seen = seen or Visible(tx)
    premises = seen.edges_by_triple({premise for edge in edges for premise in edge.premises})
    ids = (end for edge in (*edges, *premises.values()) for end in (edge.source, edge.target))
    ends = seen.entities(ids)

    def relation(edge: Edge) -> ShownRelation:
        return ShownRelation(
            ends[edge.source].ref,
            edge.type,
            ends[edge.target].ref,
            edge.evidence,
            edge.inferred,
            tuple(relation(premises[premise]) for premise in edge.premises),
            edge.confidence,
            edge.first_stated,
            edge.last_stated,
        )

    return [relation(edge) for edge in edges]


def sightings(tx: Connection, mentions: Iterable[Mentions], limit: int) -> list[Sighting]:
    """One mention from each of many documents, before a second from any."""
    turns = [(turn, found) for found in mentions for turn in range(min(len(found.offsets), limit))]
    turns = sorted(turns, key=lambda pick: (pick[0], pick[1].document, pick[1].name))[:limit]
    corpus = load_corpus(tx, {found.document for _, found in turns})
    seen: dict[tuple[str, str], Sighting] = {}
    for turn, found in sorted(turns, key=lambda pick: pick[1].document):
        sighting = _sighting(found, corpus[found.document], *found.offsets[turn])
        seen.setdefault((found.document, sighting.sentence or sighting.name), sighting)
    return list(seen.values())


def _sighting(found: Mentions, evidence: Evidence, start: int | None, end: int | None) -> Sighting:
    document, name = found.document, found.name.spelling
    if start is None or end is None or not evidence.sentences:
        return Sighting(document, name, cells=evidence.record.cells if evidence.record else {})
    cited = cite_offset(document, evidence, start)
    return Sighting(document, name, cited.sentence, (start - cited.start, end - cited.start))


def _names(tx: Connection, entity: Entity) -> list[NameUse]:
    members = MEMBERS.where(tx, "entity_id", [entity.id])
    inside = {member.name for member in members}
    uses: list[NameUse] = []
    for member in members:
        name, pin = member.name, member.pin
        if name == entity.first_name:
            uses.append(NameUse(name, member.mentions, None, "its first name"))
        elif isinstance(pin, Join) and pin.through in inside:
            uses.append(NameUse(name, member.mentions, pin.through, pin.summary()))
        else:
            uses.append(NameUse(name, member.mentions, None, "a person's verdict"))
    return sorted(uses, key=lambda use: (use.name != entity.first_name, -use.mentions, use.name))


def _names_in(mentions: Iterable[Mentions]) -> list[NameUse]:
    """With no reasons and no scopes, either of which may come from a document that is not shown."""
    counts = Counter[Name]()
    for found in mentions:
        counts[found.name.unscoped()] += len(found.offsets)
    ranked = sorted(counts, key=lambda name: (-counts[name], name))
    return [NameUse(name, counts[name], None, "") for name in ranked]
