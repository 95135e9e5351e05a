"""Names with equal keys join, and nobody is asked."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from sameas.core.evidence import Name
from sameas.ledger.entries import Join, Reason, Rule
from sameas.ledger.state import Pins
from sameas.matching.clustering import Clustering
from sameas.matching.keys import key
from sameas.matching.names.code_names import are_two_addresses

_REASONS = (Reason("key", "equal but for case, accents, spacing or punctuation"),)


def join_equal_keys(clustering: Clustering, old: Pins, ranked: Sequence[Name]) -> list[Join]:
    """Join each new name to the first that has its key and can take it. Old names come first."""
    by_key: defaultdict[tuple[str, str], list[Name]] = defaultdict(list)
    new = dict.fromkeys(name for name in ranked if not name.scope)
    for name in new:
        by_key[name.tenant, key(name.spelling)].append(name)
    equal = (n for n in old if not n.scope and (n.tenant, key(n.spelling)) in by_key)
    for name in sorted(equal, key=lambda n: (isinstance(old[n], Join), n), reverse=True):
        by_key[name.tenant, key(name.spelling)].insert(0, name)
    return [
        Join(name, other, Rule.KEY, _REASONS)
        for equals in by_key.values()
        if len(equals) > 1
        for name, other in _pairs(clustering, equals, new)
        if not are_two_addresses(name.spelling, other.spelling) and clustering.join(name, other)
    ]


def _pairs(
    clustering: Clustering, equals: Sequence[Name], new: Collection[Name]
) -> Iterator[tuple[Name, Name]]:
    """Pairs to try. It is lazy, since what the first pairs joined decides on the later ones."""
    pairs = [
        (name, other) for at, name in enumerate(equals) if name in new for other in equals[:at]
    ]
    yield from ((name, other) for name, other in pairs if name.type == other.type)
    # Two types pass only where a verdict has put both in one group.
    across = [(name, other) for name, other in pairs if name.type != other.type]
    yield from ((name, other) for name, other in across if name.type and other.type)
    # An untyped name that fits two readings takes neither.
    if len({clustering.groups.handle(name) for name in equals if name.type}) == 1:
        yield from across
