"""Building the graph from evidence and the ledger, for a whole store or for a part of one.

Each document contributes mentions and statements. Every count is then the stored count, less the
contributions that are replaced, plus the new ones. A first build has nothing to replace.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from functools import cached_property
from itertools import chain

from msgspec.structs import astuple, replace

from sameas.core.dates import document_date
from sameas.core.evidence import Corpus, Name
from sameas.graph.citations import cite_relation
from sameas.graph.completion import Declarations, rejected_triples
from sameas.graph.model import (
    NO_ROWS,
    UNPLACED,
    CountedEntity,
    Edge,
    Graph,
    Member,
    Mentions,
    Offsets,
    Redirect,
    Ref,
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


class Build:
    """The rows that take the place of `old`. Each kind is worked out when it is first asked for.

    `old` has what the documents contributed until now, and the stored members that `pins` and
    `ledger` speak of, with their entities. `retired` has the id that each name founded before a
    regrouping took it into another entity.
    """

    def __init__(
        self,
        corpus: Corpus,
        pins: Pins,
        ledger: Ledger,
        retired: Mapping[Name, str] | None = None,
        old: Rows = NO_ROWS,
    ) -> None:
        self._corpus, self._pins, self._ledger, self._old = corpus, pins, ledger, old
        self._retired = retired or {}
        self._naming = naming = name_mentions(corpus, pins, ledger)
        replaced = {found.name for found in old.mentions}
        kept = (member.pin for member in old.members if member.name not in replaced)
        links = {pin.name: pin for pin in kept if pin and is_link(pin)}
        self._linked = naming.over({**pins, **links} if links else pins)
        self._overlay = Overlay(self._linked, ledger)

    @cached_property
    def _ids(self) -> dict[Name, str]:
        """The entity of each name that the documents mention, unless that is ignored."""
        overlay = self._overlay
        return {n: overlay.identity(n).id for n in self._naming.counts if not overlay.ignores(n)}

    def rows(self, declared: Declarations) -> Rows:
        """All but the edges, which `count_edges` gives."""
        mentions, members, entities = self._mentions(), self.members, self.entities
        redirects = [Redirect(id, entity.id) for entity in entities for id in entity.merged_ids]
        rejected = rejected_triples(self._ledger.in_force, members, declared)
        statements = list(_statements(self._corpus, self._naming, self._ids, rejected))
        return Rows(mentions, statements, members, entities, redirects, [])

    def mentions_with_entities(self) -> Iterator[tuple[Mentions, Ref]]:
        """Less those that are ignored. It is much quicker than making the rows."""
        overlay, gained = self._overlay, dict[str, str]()
        for document, name, offsets in self._places():
            if offsets and not overlay.ignores(name):
                it = overlay.identity(name)
                if not (it.name or it.id in gained):
                    gained[it.id] = self._gained_name(name)
                entity = Ref(it.id, it.name or gained[it.id], it.type)
                yield Mentions(document, name, it.id, offsets), entity

    def _mentions(self) -> list[Mentions]:
        ids = self._ids
        return [Mentions(id, name, ids.get(name, ""), at) for id, name, at in self._places()]

    def _places(self) -> Iterator[tuple[str, Name, Offsets]]:
        """A document that mentions nothing has one empty row, so the rows count documents too."""
        for document, names in self._naming.others.items():
            offsets: defaultdict[Name, list[tuple[int | None, int | None]]] = defaultdict(list)
            for name, mention in zip(names, self._corpus[document].mentions, strict=True):
                offsets[name].append((mention.start, mention.end))
            for name, places in offsets.items():
                at = tuple(places)
                yield document, name, UNPLACED if at == UNPLACED else at
            if not names:
                yield document, _NO_NAME, ()
        for document, name in self._naming.lone.items():
            yield document, name, UNPLACED

    @cached_property
    def members(self) -> list[Member]:
        """Each name in its entity."""
        counts, old, linked, ids = self._naming.counts, self._old, self._linked, self._ids
        elsewhere = Counter({member.name: member.mentions for member in old.members})
        elsewhere -= Counter(found.name for found in old.mentions for _ in found.offsets)
        if elsewhere:
            counts = counts + elsewhere
        overlay, judged = self._overlay, self._ledger.judged_names()
        unmentioned = dict.fromkeys(name for name in chain(linked, judged) if name not in counts)

        members: list[Member] = []
        # Those of the documents first: a million names are read faster in the order they were made.
        for name in chain(counts, unmentioned):
            ignored, pin = name not in ids and overlay.ignores(name), linked.get(name)
            member = Member(
                name,
                ids.get(name) or overlay.identity(name).id,
                0 if ignored else counts.get(name, 0),
                pin,
                self._pins.get(name) if is_link(pin) else None,
                self._retired.get(name, ""),
                ignored,
                name in judged,
            )
            members.append(member)
        return members

    @cached_property
    def entities(self) -> list[CountedEntity]:
        """Those that some document mentions, and that are not ignored."""
        old, ids, naming = self._old, self._ids, self._naming
        documents = Counter(map(ids.get, naming.lone.values()))
        documents.update(id for names in naming.others.values() for id in set(map(ids.get, names)))
        documents.update({entity.id: entity.documents for entity in old.entities})
        documents.subtract(id for id, _ in {(m.entity_id, m.document) for m in old.mentions})
        # What the members that are not being built again add to each entity.
        others = {e.id: {(s, is_local): n for s, is_local, n in e.spellings} for e in old.entities}
        for it in old.members:
            if it.mentions:
                others[it.entity_id][it.name.spelling, is_link(it.pin)] -= it.mentions

        entities: list[CountedEntity] = []
        for members in _by_entity(self.members):
            id = members[0].entity_id
            if (count := documents.get(id)) and (heeded := [m for m in members if not m.ignored]):
                identity = self._overlay.identity(heeded[-1].name)
                entities.append(_entity(identity, members, others.get(id, {}), count))
        return entities

    def _gained_name(self, name: Name) -> str:
        uses = Counter[tuple[str, bool]]()
        for other in self._overlay.groups.members(name):
            uses[other.spelling, is_link(self._linked.get(other))] += self._naming.counts[other]
        return _commonest(uses)


def build_graph(corpus: Corpus, pins: Pins, ledger: Ledger) -> Graph:
    """A graph that is not to be stored, and in which nothing is inferred."""
    rows = Build(corpus, pins, ledger).rows(Declarations())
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


def _by_entity(members: Iterable[Member]) -> Iterator[list[Member]]:
    first: dict[str, Member] = {}
    later: defaultdict[str, list[Member]] = defaultdict(list)
    for member in members:
        if first.setdefault(member.entity_id, member) is not member:
            later[member.entity_id].append(member)
    return ([member, *later.get(id, ())] for id, member in first.items())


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
    name = identity.name or _commonest(counts)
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


def _commonest(uses: Mapping[tuple[str, bool], int]) -> str:
    """An entity that a nameless row founded goes by the commonest name that it has since gained."""
    return min((not s, -count, s) for (s, _), count in uses.items() if count)[2]


def _sorted_without(words: list[str], others: Iterable[str]) -> tuple[str, ...]:
    kept = words and set(words).difference(others)
    return tuple(sorted(kept)) if kept else ()


def _statements(
    corpus: Corpus, naming: Naming, ids: Mapping[Name, str], rejected: Set[Triple]
) -> Iterator[Statement]:
    """A relation of an entity to itself, or to an ignored name, states nothing."""
    for document, names in naming.others.items():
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
