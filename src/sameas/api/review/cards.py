"""What a reviewer is shown: each side of a question, and what a new document connected to."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct
from sqlalchemy import Connection

from sameas.api.review.current_entities import Standing
from sameas.api.review.questions import Question
from sameas.api.show import ShownRelation, Sighting, as_relations, sightings
from sameas.core.evidence import Name
from sameas.graph.model import Mentions, Ref
from sameas.pipeline.find import find_document
from sameas.pipeline.run import current
from sameas.store.database import Database
from sameas.store.graph import MENTIONS, edges_at, entities_by_id

_SENTENCES = 3
_MOST_NEIGHBOURS = 6
_NEARBY_CHARACTERS = 200


class Card(Struct, frozen=True):
    entity: Ref
    names: list[str]
    mentions: int
    documents: int
    sentences: list[Sighting]
    """Of records, the row that was scored comes first."""
    relations: list[ShownRelation]
    neighbours: list[Ref]
    """The entities that are mentioned close by."""


def cards(store: Database, question: Question) -> tuple[Card, Card]:
    with store.reading() as tx:
        now = Standing(tx, question.names)
        left, right = question.names
        return _card(tx, now, question, question.left, left), _card(
            tx, now, question, question.right, right
        )


def _card(tx: Connection, now: Standing, question: Question, entity: Ref, name: Name) -> Card:
    members = now.members_with(name)
    if question.joined:
        members = [m for m in members if name in (m.name, m.name.unscoped())]
    ids, names = {m.entity_id for m in members}, {m.name for m in members}
    mentions = [found for found in MENTIONS.where(tx, "entity_id", ids) if found.name in names]
    uses: Counter[str] = Counter()
    for found in sorted(mentions, key=lambda found: found.name):
        uses[found.name.spelling] += len(found.offsets)
    edges = edges_at(tx, ids)
    edges.sort(key=lambda edge: (-len(edge.evidence), edge.source, edge.type, edge.target))
    scored = [found for found in mentions if found.name in question.rows]
    sentences = sightings(tx, scored, _SENTENCES)
    others = (found for found in mentions if found.name not in question.rows)
    sentences += sightings(tx, others, _SENTENCES - len(sentences))
    quoted = {sighting.document for sighting in sentences}
    return Card(
        entity,
        [spelling for spelling, _ in uses.most_common()],
        uses.total(),
        len({found.document for found in mentions}),
        sentences,
        as_relations(tx, edges[:_MOST_NEIGHBOURS]),
        neighbours(tx, [found for found in mentions if found.document in quoted]),
    )


def neighbours(
    tx: Connection, mentions: Sequence[Mentions], most: int = _MOST_NEIGHBOURS
) -> list[Ref]:
    """The entities most often mentioned close to these mentions."""
    stretches: defaultdict[str, set[int]] = defaultdict(set)
    for found in mentions:
        stretches[found.document].update(_stretch(start) for start, _ in found.offsets)
    own = {found.entity_id for found in mentions}
    nearby = Counter(
        other.entity_id
        for other in MENTIONS.where(tx, "document", stretches)
        for start, _ in other.offsets
        if other.entity_id not in own and _stretch(start) in stretches[other.document]
    )
    best = sorted(nearby, key=lambda id: (-nearby[id], id))[:most]
    entities = entities_by_id(tx, best)
    return [entities[id].ref for id in best]


def _stretch(offset: int | None) -> int:
    return (offset or 0) // _NEARBY_CHARACTERS


class KnownEntity(Struct, frozen=True):
    entity: Ref
    names: list[str]
    """What the document calls it."""
    other_documents: int


class Connections(Struct, frozen=True):
    document: str
    connected: list[KnownEntity]
    new: list[Ref]
    """The entities that no other document mentions."""


def connections(store: Database, document: str) -> Connections:
    """What a document connected to. It is information, and asks nothing."""
    with current(store) as tx:
        id = find_document(tx, document)
        names: defaultdict[str, set[str]] = defaultdict(set)
        for found in MENTIONS.where(tx, "document", [id]):
            names[found.entity_id].add(found.name.spelling)
        entities = sorted(entities_by_id(tx, names).values(), key=lambda e: (-e.documents, e.ref))
    return Connections(
        id,
        [
            KnownEntity(e.ref, sorted(names[e.id]), e.documents - 1)
            for e in entities
            if e.documents > 1
        ],
        [entity.ref for entity in entities if entity.documents == 1],
    )
