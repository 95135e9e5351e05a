"""A corpus whose texts take little memory until they are read."""

from collections.abc import Iterable, Iterator, Mapping
from typing import cast

from msgspec import msgpack
from msgspec.structs import replace

from sameas.core.evidence import Corpus, Evidence

_decode = msgpack.Decoder(Evidence).decode
_SHORT = 500


class PackedCorpus(Mapping[str, Evidence]):
    """Holds each long text as MessagePack, in about a quarter of the room that its objects take.

    So go through it a document at a time, and take a subset with `part_of`, which decodes nothing.
    """

    def __init__(self, held: dict[str, Evidence | bytes]) -> None:
        self.held = held
        self._last = b"", Evidence()

    def __getitem__(self, id: str) -> Evidence:
        found, last = self.held[id], self._last
        if not isinstance(found, bytes):
            return found
        if found is not last[0]:
            self._last = last = found, _decode(found)
        return last[1]

    def __contains__(self, id: object) -> bool:
        return id in self.held

    def __iter__(self) -> Iterator[str]:
        return iter(self.held)

    def __len__(self) -> int:
        return len(self.held)


def packed(documents: Iterable[tuple[str, Evidence]]) -> Corpus:
    """In order of id. A row or a short text is held as it is."""
    held = {id: _pack(e) if len(e.content.text) > _SHORT else e for id, e in documents}
    return _corpus_of({id: held[id] for id in sorted(held)})


def part_of(corpus: Corpus, ids: Iterable[str]) -> Corpus:
    held = corpus.held if isinstance(corpus, PackedCorpus) else corpus
    return _corpus_of({id: held[id] for id in ids})


def _pack(evidence: Evidence) -> bytes:
    return msgpack.encode(replace(evidence, readings=""))  # Only an extractor needs those.


def _corpus_of(held: dict[str, Evidence | bytes]) -> Corpus:
    return PackedCorpus(held) if bytes in map(type, held.values()) else cast(Corpus, held)
