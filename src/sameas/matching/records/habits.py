"""How the cells of a column go with the names: the evidence for its role."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from sameas.matching.records.kinds import Kind

_PAIRS_PER_NAME = 10
_SAME_NUMBER = 1e-4


class Tally(NamedTuple):
    cases: int
    share: float


def steadiness(kind: Kind, names: Sequence[str], cells: Sequence[str]) -> Tally:
    """Over the names that repeat, how far their cells agree: 0 by chance, and 1 always."""
    by_name: defaultdict[str, list[str]] = defaultdict(list)
    for name, cell in zip(names, cells, strict=True):
        if cell:
            by_name[name].append(cell)
    repeated = [own for own in by_name.values() if len(own) > 1]
    if not repeated:
        return Tally(0, 0.0)
    within = fmean(_agreement(kind, own, _PAIRS_PER_NAME) for own in repeated)
    chance = _agreement(kind, [own[0] for own in by_name.values()], len(by_name))
    return Tally(len(repeated), (within - chance) / (1 - chance) if chance < 1 else 0.0)


def likeness_of_holders(names: Sequence[str], cells: Sequence[str]) -> Tally:
    """Over the rows that repeat a value, how many share a word of their name with its last."""
    holders = sorted((cell, name) for name, cell in zip(names, cells, strict=True) if cell)
    alike = [_shared_words(a, b) > 0 for (x, a), (y, b) in pairwise(holders) if x == y]
    return Tally(len(alike), fmean(alike) if alike else 0.0)


def _agreement(kind: Kind, cells: Sequence[str], most_pairs: int) -> float:
    # Neighbours may be the lines of one invoice, so the two halves are compared.
    half = len(cells) // 2
    starts = range(0, len(cells) - half, half // most_pairs + 1)
    return fmean(_agree(kind, cells[at], cells[at + half]) for at in starts) if half else 0.0


def _agree(kind: Kind, left: str, right: str) -> float:
    if kind is Kind.NUMBER:
        return abs(float(left) - float(right)) <= _SAME_NUMBER * abs(float(left))
    return _shared_words(left, right) if kind in (Kind.TEXT, Kind.CATEGORY) else left == right


def _shared_words(left: str, right: str) -> float:
    ours, theirs = set(left.split()), set(right.split())
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))
