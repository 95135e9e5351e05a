"""Which document supersedes which, and ranking each under its successor.

A document's claims speak of documents by terms of the index, so they hold whatever else changes.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from graphlib import TopologicalSorter
from itertools import product

from msgspec import Struct

from sameas.core.evidence import Evidence
from sameas.core.fields import fields_at_top, split_items, words_of_key
from sameas.core.scope import source_of
from sameas.graph.model import Graph
from sameas.matching.keys import key
from sameas.matching.record_names import RECORD_TYPE

HANDLE, TITLE = "=", "#"
"""Before a document's path or its entity's id, and before the key of its title."""

_REPLACES = "REPLACES"
_NEWER = re.compile(r"(?:super[sc]eded|replaced|obsoleted) by")
_OLDER = re.compile(r"super[sc]edes|replaces|obsoletes")
_SUPERSEDED = re.compile(r"\W*(?:super[sc]eded|replaced|obsoleted?)\b(?: by\b(.*))?", re.IGNORECASE)
_NOT_IN_FORCE = re.compile(r"\W*(?:draft|proposed|rejected|withdrawn)", re.IGNORECASE)
_LINK = re.compile(r"\[.*\]\((.*)\)|\[\[(.*)\]\]")
_SUFFIX = re.compile(r"\.[a-z]{2,8}$")


class Claim(Struct, frozen=True, order=True, array_like=True, gc=False):
    """That one document supersedes another. A successor that is not named has no terms."""

    older: tuple[str, ...]
    newer: tuple[str, ...]


def handles_of(id: str, evidence: Evidence, graph: Graph) -> set[str]:
    """The terms that stand for a document. `graph` is its own part of the graph."""
    own = {evidence.mentions[at].spelling for at in evidence.own_names}
    records = (found.entity_id for found in graph.mentions if found.name.spelling in own)
    return {_path(id), *(HANDLE + entity_id for entity_id in records)}


def claims_of(id: str, evidence: Evidence, graph: Graph) -> list[Claim]:
    """By its edges between decision records, its status, and its front matter."""
    records = {found.entity_id for found in graph.mentions if found.name.type == RECORD_TYPE}
    edges = (e for e in graph.edges if e.type == _REPLACES and e.target in records)
    claims = {Claim((HANDLE + edge.target,), (HANDLE + edge.source,)) for edge in edges}

    named = (*evidence.metadata.items(), *fields_at_top(evidence.content.text))
    fields = [(" ".join(words_of_key(name)), value) for name, value in named]
    status, itself = next((value for name, value in fields if name == "status"), ""), (_path(id),)
    if superseded := _SUPERSEDED.match(status):
        claims.add(Claim(itself, _meant(id, superseded[1] or "")))
    for name, value in fields:
        if _NEWER.fullmatch(name) and _names_something(value):
            claims.add(Claim(itself, _meant(id, value)))
        elif _OLDER.fullmatch(name) and not _NOT_IN_FORCE.match(status):
            claims.add(Claim(_meant(id, value), itself))
    return sorted(claims)


def successors(
    claims: Iterable[Claim], bearers: Callable[[Iterable[str]], set[str]]
) -> dict[str, list[str]]:
    """The successors of each superseded document, oldest document first.

    `bearers` gives the documents that have any of some terms. A claim that would close a circle
    is left out.
    """
    found: defaultdict[str, set[str]] = defaultdict(set)
    pairs: set[tuple[str, str]] = set()
    for claim in claims:
        newer = bearers(claim.newer)
        older = bearers(claim.older)
        older = older - newer or older  # Two editions may have one title.
        pairs.update(product(older, newer - older))
        found.update({id: set() for id in older})
    for older, newer in sorted(pairs):
        if older not in _later(newer, found):
            found[older].add(newer)
    newest_first = list(TopologicalSorter(found).static_order())
    return {id: sorted(found[id]) for id in reversed(newest_first) if id in found}


def _later(id: str, successors: Mapping[str, set[str]]) -> set[str]:
    seen, waiting = {id}, [id]
    while waiting:
        new = successors.get(waiting.pop(), set()) - seen
        seen |= new
        waiting += new
    return seen


def _names_something(value: str) -> bool:
    """Templates leave the field in, with a dash or the like."""
    return not re.fullmatch(
        r"\W*(?:none|null|nil|false|no|n/?a|tbd|<.*>|\{.*\})?\W*", value.lower()
    )


def _meant(id: str, value: str) -> tuple[str, ...]:
    """The terms of the documents that a field may name: by a path, or by a title."""

    def readings(item: str) -> Iterator[str]:
        if link := _LINK.fullmatch(item):
            item = link[1] or link[2] or item
        yield TITLE + key(item)
        for folder in (posixpath.dirname(id), source_of(id)):
            yield _path(posixpath.normpath(f"{folder}/{item.partition('#')[0]}"))

    items = filter(None, (value.strip(), *split_items(value)))
    return tuple(sorted({term for item in items for term in readings(item)}))


def _path(id: str) -> str:
    return HANDLE + _SUFFIX.sub("", id)
