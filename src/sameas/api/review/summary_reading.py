"""Reading from the graph the summaries of the entities that a change has touched."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Set
from heapq import nsmallest

from msgspec.structs import replace
from sqlalchemy import Connection

from sameas.graph.changes import Touched
from sameas.graph.model import Entity, Member, Mentions
from sameas.matching.questions.summaries import Summary, summarise
from sameas.matching.questions.surroundings import Surroundings, surroundings_in
from sameas.store.documents import load_in_graph
from sameas.store.graph import ENTITIES, MEMBERS, MENTIONS
from sameas.store.questions import BufferedTable
from sameas.store.sql import row_key

Summaries = dict[int, Summary]

SAMPLED_DOCUMENTS = 8


def read_summaries(
    tx: Connection, touched: Touched | None, stored: BufferedTable[Summary], thinning: int
) -> tuple[Summaries, Summaries]:
    """The summaries of the touched entities, or of all, as they were and as they are."""
    documents = touched.documents if touched else frozenset[str]()
    arrived = MENTIONS.where(tx, "document", documents)
    ids = touched and touched.entities | {found.entity_id for found in arrived}
    entities = ENTITIES.all(tx) if ids is None else ENTITIES.about(tx, ids)
    members: defaultdict[str, list[Member]] = defaultdict(list)
    for member in MEMBERS.where(tx, "entity_id", (entity.id for entity in entities)):
        members[member.entity_id].append(member)
    old = stored.load([row_key(id) for id in ids or ()])
    bare = {e.id: summary for e in entities if (summary := _summary(e, members[e.id]))}

    # A sample is the documents with the lowest digests, so that of a hub seldom has to be redrawn.
    settled = {id for id in bare if _is_full(old.get(row_key(id)), documents)}
    for found in arrived:
        if found.entity_id in settled:
            last = max(map(row_key, old[row_key(found.entity_id)].surroundings))
            settled -= {found.entity_id} if row_key(found.document) < last else set()
    samples = _samples(tx, MENTIONS.where(tx, "entity_id", bare.keys() - settled), old, documents)

    new: Summaries = {}
    for id, summary in bare.items():
        at = row_key(id)
        was = old.get(at, summary)
        has_vector = thinning and at % thinning < summary.mentions
        new[at] = replace(
            summary,
            surroundings=was.surroundings if id in settled else samples[at],
            embedded=summary.names[0].spelling if has_vector else "",
            nearest=was.nearest if has_vector else (),
        )
    return old, new


def _summary(entity: Entity, members: list[Member]) -> Summary | None:
    pins = {member.name: member.pin for member in members if member.pin}
    uses = Counter({member.name: member.mentions for member in members if member.mentions})
    return summarise(entity.first_name, entity.type, pins, uses)


def _is_full(summary: Summary | None, changed: Set[str]) -> bool:
    sample = summary.surroundings if summary else {}
    return len(sample) == SAMPLED_DOCUMENTS and changed.isdisjoint(sample)


def _samples(
    tx: Connection, mentions: Iterable[Mentions], old: Summaries, changed: Set[str]
) -> Mapping[int, dict[str, Surroundings]]:
    """Draw each entity's sample. Only the documents that are new to it, or changed, are read."""
    spellings: defaultdict[str, dict[str, set[str]]] = defaultdict(dict)
    for found in mentions:
        spellings[found.entity_id].setdefault(found.document, set()).add(found.name.spelling)
    samples: defaultdict[int, dict[str, Surroundings]] = defaultdict(dict)
    unread: defaultdict[str, dict[int, set[str]]] = defaultdict(dict)
    for id, by_document in spellings.items():
        at = row_key(id)
        for document in nsmallest(SAMPLED_DOCUMENTS, by_document, key=row_key):
            if at in old and document in old[at].surroundings and document not in changed:
                samples[at][document] = old[at].surroundings[document]
            else:
                unread[document][at] = by_document[document]
    for document, evidence in load_in_graph(tx, unread).items():
        for at, around in surroundings_in(document, evidence, unread[document]).items():
            samples[at][document] = around
    return samples
