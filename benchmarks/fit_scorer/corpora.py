"""The labelled sets, cut into corpora like those that users bring."""

import json
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sameas.evidence import UNTYPED, Content, Corpus, Evidence, Mention
from sameas.extract.links import propose_links

PROSE_SETS = ("gum", "ncbi-disease")
# How many rivals a name has depends on the size of its corpus, so the sizes vary.
_SHARES = (0.4, 0.18, 0.18, 0.12, 0.05, 0.03, 0.02, 0.01, 0.005, 0.005)
_LARGEST_TOPIC = 4000
_PROSE_WEIGHT = {"gum": 4.0, "ncbi-disease": 1.0}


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
    """Entities that no other part has, and the corpora made of them."""

    rows: list[Row]
    samples: list[Sample]


def read_parts(data: Path, leave_out: str | None, seed: int) -> list[Part]:
    rng = random.Random(seed)
    parts = [
        _list_part(rows, also_untyped=at % 3 == 1)
        for name in ("openstates", "ror")
        for at, rows in enumerate(_by_share(_read(data / "training" / name), rng))
    ]
    parts += (
        _list_part(rows, also_untyped=at % 4 == 0)
        if len(rows) <= _LARGEST_TOPIC
        else Part(rows, [])
        for at, rows in enumerate(_by_type(_read(data / "training" / "autofj")))
    )
    parts += (_prose_part(data / "mentions" / name) for name in PROSE_SETS if name != leave_out)
    return parts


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


def _list_part(rows: list[Row], *, also_untyped: bool) -> Part:
    views = [rows, _untyped(rows)] if also_untyped else [rows]
    return Part(rows, [_sample(view, {}, 1.0, linked=False) for view in views])


def _prose_part(folder: Path) -> Part:
    """Without local links too, since the scorer gets whatever they miss."""
    rows = sorted(_read(folder), key=lambda row: (row.document, row.mention.start))
    texts = {row["id"]: row["text"] for row in _lines(folder / "documents.jsonl")}
    samples = [
        _sample(view, texts, _PROSE_WEIGHT[folder.name], linked=linked)
        for view in (rows, _untyped(rows))
        for linked in (True, False)
    ]
    return Part(rows, samples)


def _untyped(rows: Iterable[Row]) -> list[Row]:
    return [Row(doc, Mention(m.spelling, UNTYPED, m.start, m.end), e) for doc, m, e in rows]


def _sample(rows: Iterable[Row], texts: dict[str, str], weight: float, *, linked: bool) -> Sample:
    documents: defaultdict[str, list[Row]] = defaultdict(list)
    for row in rows:
        documents[row.document].append(row)
    corpus: dict[str, Evidence] = {}
    for document, its_rows in documents.items():
        mentions, text = tuple(row.mention for row in its_rows), texts.get(document, "")
        links = propose_links(mentions, text) if linked else ()
        corpus[document] = Evidence(Content(text), mentions=mentions, links=links)
    return Sample(corpus, {d: [row.entity for row in rs] for d, rs in documents.items()}, weight)
