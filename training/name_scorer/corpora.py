"""The labelled sets, cut into corpora like those that users bring."""

import json
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from sameas.core.evidence import UNTYPED, Content, Corpus, Evidence, Mention
from sameas.extract.links import propose_links
from sameas.text.chunking import split_sentences
from training.articles import Article

PROSE_SETS = ("gum", "ncbi-disease")
# How many rivals a name has depends on the size of its corpus, so the sizes vary.
_SHARES = (0.4, 0.18, 0.18, 0.12, 0.05, 0.03, 0.02, 0.01, 0.005, 0.005)
_LARGEST_TOPIC = 4000
_CROWD_SIZES = (2500, 3000, 3000, 1500, 300, 1000, 300, 100)
_LARGEST_FAMILY = 8
_SLIPS = 0.08
_SHORTEST_SLIPPED = 5
_PROSE_WEIGHT = {"gum": 8.0, "ncbi-disease": 2.0}
_GENRE_WEIGHTS = {"news": 6.0, "wikipedia": 6.0, "technical": 1.0}
_STAGED_PROSE_WEIGHT = 0.6
"""Lists presented as running text supply hard cases, but real documents know better."""


class Row(NamedTuple):
    document: str
    mention: Mention
    entity: str


class Sample(NamedTuple):
    """A corpus, with the entity of each of its mentions."""

    corpus: Corpus
    entities: dict[str, list[str]]
    weight: float


class Part(NamedTuple):
    """All the rows of some entities, and corpora made of those rows."""

    rows: list[Row]
    samples: list[Sample]


def read_sets(data: Path, leave_out: str | None) -> dict[str, list[Row]]:
    folders = [data / "training" / name for name in ("autofj", "openstates", "ror")]
    folders += (data / "mentions" / name for name in PROSE_SETS if name != leave_out)
    return {folder.name: _read(folder) for folder in folders}


def parts_of(sets: Mapping[str, list[Row]], data: Path, rng: random.Random) -> Iterator[Part]:
    for name in ("openstates", "ror"):
        for at, rows in enumerate(_by_share(sets[name], rng)):
            yield _part(rows, [rows, _untyped(rows)] if at % 3 == 1 else [rows], in_prose=False)
        for at, size in enumerate(_CROWD_SIZES):
            rows, thinned = _crowd(sets[name], size, rng)
            thinned = [*thinned, *_with_slips(thinned, rng)]
            view = _untyped(thinned) if at % 3 == 2 else thinned
            yield _part(rows, [view], in_prose=at % 4 > 0)
    topics = [rows for rows in _by_type(sets["autofj"]) if len(rows) <= _LARGEST_TOPIC]
    for at, rows in enumerate(topics):
        yield _part(rows, [_untyped(rows) if at % 3 == 0 else rows], in_prose=at % 2 == 1)
    yield from (_prose_part(sets[n], data / "mentions" / n) for n in PROSE_SETS if n in sets)


def part_of_articles(articles: Sequence[Article]) -> Part:
    rows = [Row(a.id, *row) for a in articles for row in zip(a.mentions, a.entities, strict=True)]
    texts, weight = {a.id: a.text for a in articles}, _GENRE_WEIGHTS[articles[0].genre]
    relations = {article.id: tuple(article.relations) for article in articles}
    typed = _sample(rows, texts, weight, is_prose=True)
    related = {id: replace(its, relations=relations[id]) for id, its in typed.corpus.items()}
    untyped = _sample(_untyped(rows), texts, weight / 3, is_prose=True)
    return Part(rows, [typed._replace(corpus=related), untyped])


def _lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _read(folder: Path) -> list[Row]:
    gold = {row["id"]: row["entity"] for row in _lines(folder / "gold.jsonl")}
    return [
        Row(r["doc"], Mention(r["name"], r["type"], r.get("start"), r.get("end")), gold[r["id"]])
        for r in _lines(folder / "mentions.jsonl")
    ]


def _by_share(rows: Sequence[Row], rng: random.Random) -> Iterator[list[Row]]:
    entities = sorted({row.entity for row in rows})
    drawn = rng.choices(range(len(_SHARES)), _SHARES, k=len(entities))
    share = dict(zip(entities, drawn, strict=True))
    return ([row for row in rows if share[row.entity] == at] for at in range(len(_SHARES)))


def _by_type(rows: Sequence[Row]) -> Iterator[list[Row]]:
    types = sorted({row.mention.type for row in rows})
    return ([row for row in rows if row.mention.type == type] for type in types)


def _crowd(rows: Sequence[Row], size: int, rng: random.Random) -> tuple[list[Row], list[Row]]:
    """Entities that share a rare word with others, and a few of the names of each.

    In a random sample, two names that share a rare word are nearly always one thing. Documents
    are no random sample: they speak of a family, or of a firm and its branches.
    """
    by_entity: defaultdict[str, list[Row]] = defaultdict(list)
    holders: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for row in rows:
        by_entity[row.entity].append(row)
        for word in row.mention.spelling.split():
            if word.isalpha() and len(word) > 2:
                holders[word][row.entity] = None
    families = [list(its) for its in holders.values() if 1 < len(its) <= _LARGEST_FAMILY]
    rng.shuffle(families)
    drawn = dict.fromkeys(e for family in families for e in rng.sample(family, min(len(family), 3)))
    chosen = [by_entity[entity] for entity in list(drawn)[:size]]
    thinned = [rng.sample(its, min(len(its), rng.choice((1, 2, 2, 3)))) for its in chosen]
    return [row for its in chosen for row in its], [row for its in thinned for row in its]


def _with_slips(rows: Iterable[Row], rng: random.Random) -> Iterator[Row]:
    """Copies of a few names with a typing slip inside a long word, as curated lists have none.

    Two letters change places, or one is doubled. Dropping one too often makes another real name.
    """
    for document, mention, entity in rows:
        words = mention.spelling.split()
        at = rng.randrange(len(words))
        if rng.random() < _SLIPS and len(words) > 1 and len(word := words[at]) >= _SHORTEST_SLIPPED:
            place = rng.randrange(1, len(word) - 2)
            one, two = word[place : place + 2]
            slip = rng.choice((two + one, two + one, one + one + two))
            words[at] = word[:place] + slip + word[place + 2 :]
            yield Row(f"{document} retyped", Mention(" ".join(words), mention.type), entity)


def _part(rows: list[Row], views: Sequence[list[Row]], *, in_prose: bool) -> Part:
    texts = {r.document: r.mention.spelling for view in views for r in view} if in_prose else {}
    weight = _STAGED_PROSE_WEIGHT if in_prose else 1.0
    return Part(rows, [_sample(view, texts, weight, is_prose=False) for view in views])


def _prose_part(rows: list[Row], folder: Path) -> Part:
    rows = sorted(rows, key=lambda row: (row.document, row.mention.start))
    texts = {row["id"]: row["text"] for row in _lines(folder / "documents.jsonl")}
    weight = _PROSE_WEIGHT[folder.name]
    return Part(rows, [_sample(it, texts, weight, is_prose=True) for it in (rows, _untyped(rows))])


def _untyped(rows: Iterable[Row]) -> list[Row]:
    return [Row(doc, Mention(m.spelling, UNTYPED, m.start, m.end), e) for doc, m, e in rows]


def _sample(rows: Iterable[Row], texts: dict[str, str], weight: float, *, is_prose: bool) -> Sample:
    documents: defaultdict[str, list[Row]] = defaultdict(list)
    for row in rows:
        documents[row.document].append(row)
    corpus: dict[str, Evidence] = {}
    for document, its_rows in documents.items():
        mentions, text = tuple(row.mention for row in its_rows), texts.get(document, "")
        corpus[document] = Evidence(Content(text), mentions=mentions)
        if is_prose:
            links, sentences = propose_links(mentions, text), split_sentences(text)
            corpus[document] = replace(corpus[document], links=links, sentences=sentences)
    return Sample(corpus, {d: [row.entity for row in rs] for d, rs in documents.items()}, weight)
