"""Taking from a model's answers what the text bears out and the schema allows."""

from collections.abc import Iterable

from sameas.evidence import Mention, Relation, Span
from sameas.extract.found import Found, longest_first
from sameas.extract.grounding import closest, locate
from sameas.extract.known_terms import known_terms
from sameas.extract.llm.prompt import Answer
from sameas.extract.prose import HIDDEN, Prose
from sameas.extract.protocol import Extraction
from sameas.schema import RelationType, Schema

_Claim = tuple[Span, str, Span, Span]
"""A source, a relation type, a target, and the sentences that hold them."""


def held_to(
    schema: Schema, prose: Prose, answers: Iterable[tuple[Span, Answer]]
) -> tuple[Extraction, int]:
    """Also count the entities and relations that are refused."""
    candidates = list(known_terms(prose, schema))
    claims: list[_Claim] = []
    refused = offered = 0
    for passage, answer in answers:
        types = _types(answer, schema)
        places = locate(types, prose.text, passage)
        candidates += (Found(p.start, p.end, types[name]) for name in places for p in places[name])
        refused += len({entity.name.strip() for entity in answer.entities}) - len(places)
        offered += len(set(answer.relations))
        for statement in dict.fromkeys(answer.relations):
            ends = statement.source.strip(), statement.target.strip()
            if ends[0] != ends[1] and all(end in places for end in ends):
                source, target, sentences = closest(*ends, places, prose.sentences)
                cited = Span(sentences[0].start, sentences[-1].end)
                claims.append((source, statement.type, target, cited))

    found = longest_first(candidates)
    index = {Span(each.start, each.end): at for at, each in enumerate(found)}
    relations = tuple(
        Relation(index[source], kind, index[target], cited)
        for source, kind, target, cited in claims
        if source in index and target in index and kind in schema.relations
        if _joins(schema.relations[kind], found[index[source]], found[index[target]])
    )
    mentions = (Mention(prose.spelling(f.start, f.end), f.type, f.start, f.end) for f in found)
    return Extraction(tuple(mentions), relations), refused + offered - len(relations)


def _types(answer: Answer, schema: Schema) -> dict[str, str]:
    """The first type given for each name. Not every server holds a model to the format."""
    known = {name.casefold(): name for name in schema.types}
    return {
        entity.name.strip(): known[entity.type.casefold()]
        for entity in reversed(answer.entities)
        if entity.type.casefold() in known
        if any(map(str.isalnum, entity.name)) and HIDDEN not in entity.name
    }


def _joins(relation: RelationType, source: Found, target: Found) -> bool:
    ends = (source, relation.source), (target, relation.target)
    return all(not allowed or end.type in allowed for end, allowed in ends)
