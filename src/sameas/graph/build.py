"""Building the graph from evidence and the ledger, for a whole store or for a part of one.

Each document contributes mentions and statements. Every count is then the stored count, less the
contributions that are replaced, plus the new ones. A first build has nothing to replace.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Set

from msgspec.structs import astuple, replace

from sameas.core.dates import document_date
from sameas.core.evidence import Corpus, Name
from sameas.graph.citations import cite_relation
from sameas.graph.completion import Declarations, rejected_triples
from sameas.graph.model import (
    NO_ROWS,
    CountedEntity,
    Edge,
    Graph,
    Member,
    Mentions,
    Redirect,
    Rows,
    Statement,
    Support,
    Triple,
)
from sameas.ledger.entries import is_link
from sameas.ledger.naming import Naming, name_mentions
from sameas.ledger.overlay import Identity, Overlay
from sameas.ledger.state import Ledger, Pins

_NO_NAME = Name("")


def build(
    corpus: Corpus,
    pins: Pins,
    ledger: Ledger,
    declared: Declarations,
    retired: Mapping[Name, str],
    old: Rows = NO_ROWS,
) -> Rows:
    """The rows that take the place of `old`, but for the edges, which `count_edges` gives.

    `old` has what the documents contributed until now, and the stored members that `pins` and
    `ledger` speak of, with their entities. `retired` has the id that each name founded before a
    regrouping took it into another entity.
    """
    naming = name_mentions(corpus, pins, ledger)
    members, identities = _members(naming, pins, ledger, retired, old)
    ids = {member.name: member.entity_id for member in members if not member.ignored}
    mentions = list(_mentions(corpus, naming, ids))
    entities = list(_entities(identities, members, mentions, old))
    redirects = [Redirect(id, entity.id) for entity in entities for id in entity.merged_ids]
    rejected = rejected_triples(ledger.in_force, members, declared)
    statements = list(_statements(corpus, naming, ids, rejected))
    return Rows(mentions, statements, members, entities, redirects, [])


def build_graph(corpus: Corpus, pins: Pins, ledger: Ledger) -> Graph:
    """A graph that is not to be stored, and in which nothing is inferred."""
    rows = build(corpus, pins, ledger, Declarations(), {})
    mentions = [found for found in rows.mentions if found.entity_id]
    edges = with_evidence(count_edges(rows), rows.statements)
    return Graph([*rows.entities], rows.members, mentions, edges, rows.redirects)


def with_evidence(edges: Iterable[Edge], statements: Iterable[Statement]) -> list[Edge]:
    evidence: defaultdict[Triple, list[Support]] = defaultdict(list)
    for statement in sorted(statements, key=lambda statement: statement.document):
        evidence[statement.triple] += statement.evidence
    return [replace(edge, evidence=tuple(evidence[edge.triple])) for edge in edges]


def count_edges(new: Rows, old: Rows = NO_ROWS) -> list[Edge]:
    """The asserted edges: one for each triple that some document still states."""
    documents = Counter(statement.triple for statement in new.statements)
    documents.update({edge.triple: edge.documents for edge in old.edges})
    documents.subtract(statement.triple for statement in old.statements)
    return [Edge(t.source, t.type, t.target, (), documents=n) for t, n in documents.items() if n]


def _members(
    naming: Naming, pins: Pins, ledger: Ledger, retired: Mapping[Name, str], old: Rows
) -> tuple[list[Member], dict[str, Identity]]:
    """Each name in its entity, and the identity of each entity that is not ignored."""
    elsewhere = Counter({member.name: member.mentions for member in old.members})
    elsewhere -= Counter(found.name for found in old.mentions for _ in found.offsets)
    counts = naming.counts.copy()
    counts.update(elsewhere)
    replaced = {found.name for found in old.mentions}
    kept = (member.pin for member in old.members if member.name not in replaced)
    links = {pin.name: pin for pin in kept if pin and is_link(pin)}
    linked = naming.over({**pins, **links} if links else pins)
    overlay, judged = Overlay(linked, ledger), ledger.judged_names()

    members: list[Member] = []
    identities: dict[str, Identity] = {}
    # Those of the documents first: a million names are read faster in the order they were made.
    for name in {**counts, **linked, **dict.fromkeys(judged)}:
        identity, ignored, pin = overlay.identity(name), overlay.ignores(name), linked.get(name)
        member = Member(
            name,
            identity.id,
            0 if ignored else counts.get(name, 0),
            pin,
            pins.get(name) if is_link(pin) else None,
            retired.get(name, ""),
            ignored,
            name in judged,
        )
        members.append(member)
        if not ignored:
            identities[identity.id] = identity
    return members, identities


def _entities(
    identities: Mapping[str, Identity], members: list[Member], mentions: list[Mentions], old: Rows
) -> Iterator[CountedEntity]:
    """Those that some document mentions."""
    documents = Counter(_entities_by_document(mentions))
    documents.update({entity.id: entity.documents for entity in old.entities})
    documents.subtract(_entities_by_document(old.mentions))
    # What the members that are not being built again add to each entity.
    others = {e.id: {(s, is_local): n for s, is_local, n in e.spellings} for e in old.entities}
    for member in old.members:
        if member.mentions:
            others[member.entity_id][member.name.spelling, is_link(member.pin)] -= member.mentions
    by_entity: defaultdict[str, list[Member]] = defaultdict(list)
    for member in members:
        by_entity[member.entity_id].append(member)
    for id, count in documents.items():
        if count and id in identities:
            yield _entity(identities[id], by_entity[id], others.get(id, {}), count)


def _entities_by_document(mentions: Iterable[Mentions]) -> Iterator[str]:
    return (id for id, _ in {(found.entity_id, found.document): None for found in mentions})


def _entity(
    identity: Identity,
    members: Collection[Member],
    counts: dict[tuple[str, bool], int],
    documents: int,
) -> CountedEntity:
    aliases, merged_ids = [identity.name], [*identity.merged_ids]
    local: list[str] = []
    for member in members:
        use = member.name.spelling, is_link(member.pin)
        counts[use] = counts.get(use, 0) + member.mentions
        if member.judged and not member.name.scope:
            aliases.append(member.name.spelling)
        if member.retired_id:
            merged_ids.append(member.retired_id)
    spellings = tuple(sorted([(*use, count) for use, count in counts.items() if count]))
    for spelling, is_local, _ in spellings:
        (local if is_local else aliases).append(spelling)
    # An entity that a nameless row founded goes by the commonest name that it has since gained.
    name = identity.name or min((not s, -count, s) for s, _, count in spellings)[2]
    return CountedEntity(
        identity.id,
        name,
        identity.type,
        aliases=_sorted_without(aliases, (name, "")),
        local_names=_sorted_without(local, aliases),
        mentions=sum(counts.values()),
        documents=documents,
        merged_ids=_sorted_without(merged_ids, (identity.id,)),
        first_name=identity.first_name,
        spellings=spellings,
    )


def _sorted_without(words: list[str], others: Iterable[str]) -> tuple[str, ...]:
    kept = words and set(words).difference(others)
    return tuple(sorted(kept)) if kept else ()


def _mentions(corpus: Corpus, naming: Naming, ids: Mapping[Name, str]) -> Iterator[Mentions]:
    """A document that mentions nothing has one empty row, so that the rows count documents too."""
    for document, names in naming.by_document.items():
        offsets: defaultdict[Name, list[tuple[int | None, int | None]]] = defaultdict(list)
        for name, mention in zip(names, corpus[document].mentions, strict=True):
            offsets[name].append((mention.start, mention.end))
        for name, at in offsets.items():
            yield Mentions(document, name, ids.get(name, ""), tuple(at))
        if not names:
            yield Mentions(document, _NO_NAME, "", ())


def _statements(
    corpus: Corpus, naming: Naming, ids: Mapping[Name, str], rejected: Set[Triple]
) -> Iterator[Statement]:
    """A relation of an entity to itself, or to an ignored name, states nothing."""
    for document, names in naming.by_document.items():
        evidence = corpus[document]
        date = document_date(document, evidence) if evidence.relations else None
        cited: dict[Triple, list[Support]] = {}
        for relation in evidence.relations:
            source, target = ids.get(names[relation.source]), ids.get(names[relation.target])
            if source and target and source != target:
                citation = cite_relation(document, evidence, relation)
                support = Support(*astuple(citation), confidence=relation.confidence, date=date)
                cited.setdefault(Triple(source, relation.type, target), []).append(support)
        for triple, supports in cited.items():
            if triple not in rejected:
                yield Statement(document, triple, _surest_of_each_place(supports))


def _surest_of_each_place(citations: Iterable[Support]) -> tuple[Support, ...]:
    rising = sorted(citations, key=lambda c: (c.start, c.end, c.confidence or 0))
    return tuple({(c.start, c.end): c for c in rising}.values())
