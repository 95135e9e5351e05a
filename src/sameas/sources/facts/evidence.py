"""Facts as evidence. What their text does not bear out is written below it, to be cited."""

from collections.abc import Collection

from sameas.core.evidence import UNTYPED, Content, Evidence, Mention, Relation, Span
from sameas.core.fields import join_items
from sameas.core.settings import Redaction
from sameas.extract.grounding import closest, locate
from sameas.extract.links import propose_links
from sameas.sources.facts.model import Facts, GivenRelation, MetadataValue
from sameas.text.characters import storable
from sameas.text.chunking import GrowingText, group_passages
from sameas.text.redaction import redact_text


class _PlacedNames(GrowingText):
    """A text, and the places of the names in it."""

    def __init__(self, text: str, names: Collection[str]) -> None:
        super().__init__(text)
        self.places = locate(names, text, Span(0, len(text)))
        self.named = {place: name for name in self.places for place in self.places[name]}

    def cite(self, relation: GivenRelation) -> tuple[Span, Span, Span]:
        """The places of its source and target, and a sentence that holds both."""
        if relation.source in self.places and relation.target in self.places:
            found = closest(relation.source, relation.target, self.places, self.sentences)
            if len(found[2]) == 1:
                return found[0], found[1], found[2][0]
        line = self.write(f"{relation.source} {relation.type} {relation.target}")
        source = Span(line.start, line.start + len(relation.source))
        target = Span(line.end - len(relation.target), line.end)
        self.named |= {source: relation.source, target: relation.target}
        return source, target, line


def evidence_of(facts: Facts, kinds: Collection[Redaction]) -> Evidence:
    """It is not yet redacted, but for the types of relations."""
    fields = sorted((facts.metadata or {}).items())
    metadata = {storable(k): storable(_as_text(v)) for k, v in fields if v is not None}
    lists = tuple(storable(key) for key, value in fields if isinstance(value, list))
    relations = [
        GivenRelation(_tidy(r.source), _relation_type(r.type, kinds), _tidy(r.target))
        for r in facts.relations or ()
    ]
    types = {end: UNTYPED for relation in relations for end in (relation.source, relation.target)}
    for entity in facts.entities or ():
        name = _tidy(entity.name)
        types[name] = _tidy(entity.type or "") or types.get(name, UNTYPED)

    types.pop("", None)
    relations = [r for r in dict.fromkeys(relations) if r.source in types and r.target in types]

    page = _PlacedNames(storable(facts.text or "").rstrip(), types)
    cited = [(relation.type, *page.cite(relation)) for relation in relations]
    for name in sorted(types.keys() - page.named.values()):
        page.named[page.write(name)] = name

    places = sorted(page.named)
    index = {place: at for at, place in enumerate(places)}
    mentions = tuple(Mention(page.named[p], types[page.named[p]], p.start, p.end) for p in places)
    return Evidence(
        Content(page.text, _tidy(facts.title or ""), metadata, lists=lists),
        tuple(page.sentences),
        group_passages(page.text, page.sentences),
        mentions,
        tuple(
            Relation(index[source], type, index[target], at) for type, source, target, at in cited
        ),
        propose_links(mentions, page.text),
    )


def _tidy(words: str) -> str:
    return " ".join(storable(words).split())


def _relation_type(words: str, kinds: Collection[Redaction]) -> str:
    """Redacted now, as a key or a card number would not be known in capitals and underscores."""
    return "_".join(redact_text(storable(words), kinds).upper().split())


def _as_text(value: MetadataValue) -> str:
    """As the same value is stored from front matter."""
    if isinstance(value, list):
        return join_items(value)
    return str(value).lower() if isinstance(value, bool) else str(value)
