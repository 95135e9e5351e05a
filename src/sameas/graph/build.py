"""`build(evidence, ledger) -> graph`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from sameas.evidence import Corpus, Name
from sameas.graph.citations import cite
from sameas.graph.completion import Declarations, infer
from sameas.graph.model import Citation, Edge, Entity, Graph, Member, Mentions, Redirect
from sameas.ledger.entries import Founding, Join, Rule
from sameas.ledger.naming import Naming, name_mentions
from sameas.ledger.overlay import Identity, Overlay
from sameas.ledger.state import Ledger, Pins
from sameas.schema import Schema


def build(
    corpus: Corpus,
    pins: Pins,
    ledger: Ledger,
    retired: Iterable[Founding] = (),
    schema: Schema | None = None,
) -> Graph:
    """`retired` are the foundings of entities that a regrouping has taken into others.

    Without a schema, no edge is inferred.
    """
    naming = name_mentions(corpus, pins, ledger)
    pins = naming.over(pins)
    overlay = Overlay(pins, ledger)
    judged = ledger.judged_names()
    identities = {name: overlay.identity(name) for name in {*pins, *naming.counts, *judged}}
    ids = {name: identities[name].id for name in naming.counts if not overlay.ignores(name)}

    members = [
        Member(name, identity.id, naming.counts[name], pins.get(name))
        for name, identity in identities.items()
    ]
    mentions = _mentions(corpus, naming, ids)

    by_entity: defaultdict[str, list[Member]] = defaultdict(list)
    for member in members:
        if member.mentions or (member.name in judged and not member.name.scope):
            by_entity[member.entity_id].append(member)
    documents: defaultdict[str, set[str]] = defaultdict(set)
    for found in mentions:
        documents[found.entity_id].add(found.document)
    retired_ids: defaultdict[str, list[str]] = defaultdict(list)
    for founding in retired:
        if founding.name in identities:
            retired_ids[identities[founding.name].id].append(founding.id)

    entities = [
        _entity(
            identities[by_entity[id][0].name], by_entity[id], len(where), retired_ids.get(id, ())
        )
        for id, where in documents.items()
    ]
    redirects = [Redirect(old, entity.id) for entity in entities for old in entity.merged_ids]
    edges = _edges(corpus, naming, ids)
    if schema is not None:
        edges += infer(edges, _declarations(schema))
    return Graph(entities, members, mentions, edges, redirects)


def _entity(
    identity: Identity, members: Collection[Member], documents: int, retired_ids: Iterable[str]
) -> Entity:
    local = {m.name for m in members if isinstance(m.pin, Join) and m.pin.rule is Rule.LOCAL}
    aliases = {m.name.spelling for m in members if m.name not in local} | {identity.name}
    return Entity(
        identity.id,
        identity.name,
        identity.type,
        aliases=tuple(sorted(aliases - {identity.name})),
        local_names=tuple(sorted({name.spelling for name in local} - aliases)),
        mentions=sum(member.mentions for member in members),
        documents=documents,
        merged_ids=tuple(sorted({*identity.merged_ids, *retired_ids} - {identity.id})),
        first_name=identity.first_name,
    )


def _mentions(corpus: Corpus, naming: Naming, ids: Mapping[Name, str]) -> list[Mentions]:
    found: list[Mentions] = []
    for document, names in naming.by_document.items():
        offsets: defaultdict[Name, list[tuple[int | None, int | None]]] = defaultdict(list)
        for name, mention in zip(names, corpus[document].mentions, strict=True):
            offsets[name].append((mention.start, mention.end))
        found += (Mentions(document, n, ids[n], tuple(at)) for n, at in offsets.items() if n in ids)
    return found


def _edges(corpus: Corpus, naming: Naming, ids: Mapping[Name, str]) -> list[Edge]:
    """One edge for each source, type and target, with all its evidence, and no loops."""
    citations: defaultdict[tuple[str, str, str], set[Citation]] = defaultdict(set)
    for document, names in naming.by_document.items():
        evidence = corpus[document]
        for relation in evidence.relations:
            source, target = ids.get(names[relation.source]), ids.get(names[relation.target])
            if source and target and source != target:
                around = evidence.mentions[relation.source].start
                citation = cite(document, evidence, relation.sentence, around)
                citations[source, relation.type, target].add(citation)
    return [Edge(*ends, tuple(sorted(cited))) for ends, cited in citations.items()]


def _declarations(schema: Schema) -> Declarations:
    relations = schema.relations.items()
    return Declarations(
        inverses=[(name, type.inverse) for name, type in relations if type.inverse],
        symmetric=[name for name, type in relations if type.symmetric],
        transitive=[name for name, type in relations if type.transitive],
    )
