"""Looking up rejected edges, and the documents that a rejection bears on, during an update."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

from sqlalchemy import Connection

from sameas.core.evidence import Name
from sameas.graph.completion import Declarations, rejected_triples
from sameas.graph.model import Member, Triple
from sameas.ledger.entries import Reject, names_in
from sameas.store.graph import MEMBERS, MENTIONS, entities_by_id, members_by_name
from sameas.store.ledger import verdicts_about
from sameas.store.sql import row_key


def documents_that_may_state(tx: Connection, triples: Iterable[Triple]) -> set[str]:
    """Those that mention both ends of one of these edges. A rejected statement is not stored."""
    pairs = {frozenset((triple.source, triple.target)) for triple in triples}
    entities = entities_by_id(tx, (id for pair in pairs for id in pair))
    found = set[str]()
    for pair in pairs:
        if len(pair) == 2 and pair <= entities.keys():
            rarer, other = sorted(pair, key=lambda id: entities[id].documents)
            its = (mentions.document for mentions in MENTIONS.where(tx, "entity_id", [rarer]))
            beside = MENTIONS.where(tx, "document", its)
            found.update(mentions.document for mentions in beside if mentions.entity_id == other)
    return found


def rejected_among(tx: Connection, declared: Declarations, ids: Iterable[str]) -> set[Triple]:
    """The rejected edges of these entities, in the graph as it is stored."""
    of, judged = rejected_at(tx, (), declared), MEMBERS.where(tx, "judged_in", map(row_key, ids))
    return {triple for id in {member.entity_id for member in judged} for triple in of(id)}


def rejected_at(
    tx: Connection, rebuilt: Collection[Member], declared: Declarations
) -> Callable[[str], set[Triple]]:
    """Gives the rejected edges of an entity, as they will be once these members are stored."""
    judged = {member.name: member for member in rebuilt if member.judged}
    by_entity: defaultdict[str, list[Name]] = defaultdict(list)
    for member in judged.values():
        by_entity[member.entity_id].append(member.name)

    def of(id: str) -> set[Triple]:
        stored = (member.name for member in MEMBERS.where(tx, "judged_in", [row_key(id)]))
        lines = verdicts_about(tx, [*stored, *by_entity[id]]).of_kind(Reject)
        ends = {name for line in lines for name in names_in(line)}
        members = members_by_name(tx, ends) | {name: judged[name] for name in ends & judged.keys()}
        return rejected_triples(lines, members.values(), declared)

    return of
