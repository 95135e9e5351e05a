"""A corpus whose documents take little memory until they are read."""

from collections.abc import Iterable, Iterator, Mapping
from heapq import merge
from sys import intern
from typing import cast

from msgspec import msgpack
from msgspec.structs import replace

from sameas.core.evidence import Corpus, Evidence, Mention, Name
from sameas.core.scope import CORPUS

_decode = msgpack.Decoder(Evidence).decode
_SHORT = 500

Held = Mapping[str, Evidence | bytes]


class PackedCorpus(Mapping[str, Evidence]):
    """Holds a long text as MessagePack, and a document that is one name and no more as that name.

    Either takes about a quarter of the room of its objects. So go through it a document at a time,
    and take a subset with `part_of`, which decodes nothing.
    """

    def __init__(self, held: Held, lone: Mapping[str, Name]) -> None:
        self.held, self.lone = held, lone
        self._last = b"", Evidence()

    def __getitem__(self, id: str) -> Evidence:
        if (name := self.lone.get(id)) is not None:
            return as_evidence(name)
        found, last = self.held[id], self._last
        if not isinstance(found, bytes):
            return found
        if found is not last[0]:
            self._last = last = found, _decode(found)
        return last[1]

    def __contains__(self, id: object) -> bool:
        return id in self.lone or id in self.held

    def __iter__(self) -> Iterator[str]:
        return merge(self.held, self.lone) if self.held else iter(self.lone)

    def __len__(self) -> int:
        return len(self.held) + len(self.lone)


def packed(documents: Iterable[tuple[str, Evidence]], beside: Corpus | None = None) -> Corpus:
    """The documents and those `beside` them, in order of id. A row or a short text stays as is."""
    held, lone = dict[str, Evidence | bytes](), dict(lone_names(beside or {}))
    for part in (documents, without_lone_names(beside or {}).items()):
        for id, evidence in part:
            if len(evidence.content.text) > _SHORT:
                held[id] = msgpack.encode(replace(evidence, readings=""))  # For extractors alone.
            elif name := _as_lone_name(evidence):
                lone[id] = name
            else:
                held[id] = evidence
    return corpus_of({id: held[id] for id in sorted(held)}, {id: lone[id] for id in sorted(lone)})


def corpus_of(held: Held, lone: Mapping[str, Name]) -> Corpus:
    """`lone` has the name of each document that is that name and no more."""
    is_packed = lone or bytes in map(type, held.values())
    return PackedCorpus(held, lone) if is_packed else cast(Corpus, held)


def part_of(corpus: Corpus, ids: Iterable[str]) -> Corpus:
    return with_ids(corpus, {id: id for id in ids})


def with_ids(corpus: Corpus, ids: Mapping[str, str]) -> Corpus:
    """The documents that `ids` has, each under the id that it gives."""
    held, lone = _held_in(corpus), lone_names(corpus)
    others = {new: held[id] for id, new in ids.items() if id not in lone}
    return corpus_of(others, {new: lone[id] for id, new in ids.items() if id in lone})


def lone_names(corpus: Corpus) -> Mapping[str, Name]:
    """The documents that are held as a name. They have no text, record, relation or guess."""
    return corpus.lone if isinstance(corpus, PackedCorpus) else {}


def without_lone_names(corpus: Corpus) -> Corpus:
    """The others, for whoever looks for more than a name."""
    return corpus_of(_held_in(corpus), {}) if lone_names(corpus) else corpus


def _held_in(corpus: Corpus) -> Held:
    return corpus.held if isinstance(corpus, PackedCorpus) else corpus


def _as_lone_name(evidence: Evidence) -> Name | None:
    if not (evidence.mentions and evidence.is_bare):
        return None
    mention = evidence.mentions[0]
    name = Name(mention.spelling, intern(mention.type), CORPUS, evidence.tenant)
    return name if as_evidence(name) == evidence else None


def as_evidence(name: Name) -> Evidence:
    """That of a document that is this name and no more."""
    return Evidence(mentions=(Mention(name.spelling, name.type),), tenant=name.tenant)
