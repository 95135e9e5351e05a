"""Names with equal keys join, and nobody is asked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from sameas.core.evidence import Name
from sameas.ledger.entries import Join, Reason, Rule
from sameas.ledger.state import Pins
from sameas.matching.clustering import Clustering
from sameas.matching.keys import key
from sameas.matching.names.code_names import are_two_addresses

_REASONS = (Reason("key", "equal but for case, accents, spacing or punctuation"),)


def with_equal_keys(old: Pins, ranked: Sequence[Name]) -> list[list[Name]]:
    """For each key that a new name shares with another name, all that have it. Old ones first."""
    first: dict[str, Name] = {}
    others: defaultdict[str, list[Name]] = defaultdict(list)
    for name in ranked:
        if not name.scope and first.setdefault(its := _key(name), name) is not name:
            others[its].append(name)
    pinned: defaultdict[str, list[Name]] = defaultdict(list)
    for name in old:
        if not name.scope and (its := _key(name)) in first:
            pinned[its].append(name)
    return [
        [*sorted(pinned[its], key=lambda n: (isinstance(old[n], Join), n)), name, *others[its]]
        for its, name in first.items()
        if its in others or its in pinned
    ]


def join_equal_keys(clustering: Clustering, old: Pins, groups: Iterable[list[Name]]) -> list[Join]:
    """Join each new name to the first of its group that can take it."""
    return [
        Join(name, other, Rule.KEY, _REASONS)
        for equals in groups
        for name, other in _pairs(clustering, equals, old)
        if not are_two_addresses(name.spelling, other.spelling) and clustering.join(name, other)
    ]


def _key(name: Name) -> str:
    return f"{key(name.spelling)}\0{name.tenant}" if name.tenant else key(name.spelling)


def _pairs(
    clustering: Clustering, equals: Sequence[Name], old: Pins
) -> Iterator[tuple[Name, Name]]:
    """Pairs to try. It is lazy, since what the first pairs joined decides on the later ones."""
    pairs = [
        (name, other) for at, name in enumerate(equals) if name not in old for other in equals[:at]
    ]
    yield from ((name, other) for name, other in pairs if name.type == other.type)
    # Two types pass only where a verdict has put both in one group.
    across = [(name, other) for name, other in pairs if name.type != other.type]
    yield from ((name, other) for name, other in across if name.type and other.type)
    # An untyped name that fits two readings takes neither.
    if len({clustering.groups.handle(name) for name in equals if name.type}) == 1:
        yield from across
