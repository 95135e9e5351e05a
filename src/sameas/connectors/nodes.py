"""What every graph connector reads, and what it is told to write back."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from sameas.graph.model import Ref


class Node(NamedTuple):
    key: str
    """How the graph's own tool refers to it."""
    name: str
    type: str = ""
    description: str = ""


class Link(NamedTuple):
    source: str
    target: str
    type: str = ""
    description: str = ""


class Duplicate(Struct, frozen=True):
    key: str
    name: str
    reason: str


class Merge(Struct, frozen=True):
    """The node that stays, and the nodes that go into it."""

    key: str
    name: str
    type: str
    """The type for it to have, in the graph's own spelling."""
    entity: Ref
    duplicates: tuple[Duplicate, ...]


def survivors(merges: Iterable[Merge]) -> dict[str, str]:
    """The key that each duplicate's key becomes."""
    return {duplicate.key: merge.key for merge in merges for duplicate in merge.duplicates}
