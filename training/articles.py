"""The extractor's labelled passages, put together as documents whose mentions have entities.

A passage's labels say which of its own spellings are one thing. `written/same_names.txt` says
that of spellings in different passages.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from sameas.core.evidence import Mention, Name, Relation, Span
from sameas.core.scope import Scope
from sameas.ledger.groups import Groups
from sameas.matching.keys import key
from sameas.matching.names.wordlists import PERSON
from training.passages import Passage, read_passages
from training.places import places_in

SAME_NAMES = Path(__file__).parent / "written" / "same_names.txt"
TECHNICAL = "technical"
_PASSAGES_IN_A_PAGE = 5


class Article(NamedTuple):
    id: str
    genre: str
    text: str
    mentions: list[Mention]
    relations: list[Relation]
    entities: list[str]
    """Of each mention."""


def read_collections(data: Path) -> dict[str, list[Article]]:
    """The news, the encyclopedia, and each technical repository."""
    split = read_passages(data / "extraction")
    by_source: defaultdict[str, list[Passage]] = defaultdict(list)
    for passage in (*split.fitted, *split.held_out):
        by_source[passage.source].append(passage)
    collections: defaultdict[str, list[Article]] = defaultdict(list)
    for source, passages in sorted(by_source.items()):
        if (genre := passages[0].genre) == TECHNICAL:
            pages = enumerate(_pages(passages))
            collections[source] += (_joined(f"{source}/{at}", page) for at, page in pages)
        else:
            file = data / source.replace("/", "/corpus/")
            collections[genre].append(_joined(source, _in_order(passages, file)))
    return {name: _across_passages(articles) for name, articles in collections.items()}


def _in_order(passages: list[Passage], file: Path) -> list[Passage]:
    text = file.read_text("utf-8")
    return sorted(passages, key=lambda passage: text.find(passage.text[:40]))


def _pages(passages: list[Passage]) -> list[list[Passage]]:
    """A repository's passages do not say which file they are from, so they go by their subject."""
    counts = Counter(name for p in passages for entity in p.entities for name in entity.names)

    def subject(passage: Passage) -> tuple[int, str]:
        held = ((counts[name], name) for entity in passage.entities for name in entity.names)
        return min((it for it in held if it[0] > 2), default=(0, ""))

    ordered = sorted(passages, key=subject)
    starts = range(0, len(ordered), _PASSAGES_IN_A_PAGE)
    return [ordered[start : start + _PASSAGES_IN_A_PAGE] for start in starts]


def _joined(id: str, passages: Sequence[Passage]) -> Article:
    text = "\n\n".join(passage.text for passage in passages)
    article, offset = Article(id, passages[0].genre, text, [], [], []), 0
    for passage in passages:
        first: dict[int, int] = {}
        for start, end, entity, is_certain in places_in(passage):
            if is_certain:
                first.setdefault(entity, len(article.mentions))
                spelling, type = passage.text[start:end], passage.entities[entity].type
                article.mentions.append(Mention(spelling, type, offset + start, offset + end))
                article.entities.append(f"{offset} {entity}")
        whole = Span(offset, offset + len(passage.text))
        article.relations.extend(
            Relation(first[said.source], said.type, first[said.target], whole)
            for said in passage.relations
            if said.source in first and said.target in first
        )
        offset = whole.end + 2
    return article


def _across_passages(articles: Sequence[Article]) -> list[Article]:
    """A spelling names one thing in an article, and in all of them if none makes it short."""
    lines = SAME_NAMES.read_text("utf-8").splitlines()
    everywhere, locally = (
        [[key(side) for side in line.split(sign)] for line in lines if sign in line]
        for sign in (" = ", " < ")
    )
    partners: defaultdict[str, list[str]] = defaultdict(list)
    for short, full in (*everywhere, *locally):
        partners[short].append(full)
    groups, known = Groups(), {key(m.spelling) for article in articles for m in article.mentions}
    for one, other in filter(known.issuperset, everywhere):
        groups.unite(Name(one), Name(other))
    for article in articles:
        for one, other in _ties(article, partners):
            groups.unite(one, other)
    return [
        a._replace(entities=[str(groups.handle(_here(key(m.spelling), a))) for m in a.mentions])
        for a in articles
    ]


def _here(its_key: str, article: Article) -> Name:
    return Name(its_key, scope=Scope(article.id))


def _ties(article: Article, partners: dict[str, list[str]]) -> Iterator[tuple[Name, Name]]:
    mentions = {key(mention.spelling): mention for mention in article.mentions}
    labelled: defaultdict[str, list[str]] = defaultdict(list)
    for mention, entity in zip(article.mentions, article.entities, strict=True):
        labelled[entity].append(key(mention.spelling))
    pairs = [pair for keys in labelled.values() for pair in pairwise(keys)]
    pairs += ((s, full) for s in mentions for full in partners.get(s, ()) if full in mentions)
    people = {its: m.spelling.split() for its, m in mentions.items() if m.type == PERSON}
    for its, words in people.items():
        bearers = [full for full, held in people.items() if full != its and words[0] in held]
        if len(words) == len(bearers) == 1:
            pairs.append((its, bearers[0]))
    things = Groups()
    for one, other in pairs:
        things.unite(Name(one), Name(other))
    for its in mentions:
        fullest = max((name.spelling for name in things.members(Name(its))), key=len)
        is_known = len(people.get(fullest, ())) != 1
        yield _here(its, article), Name(fullest) if is_known else _here(fullest, article)
