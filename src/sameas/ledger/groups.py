"""Disjoint groups of names that never unite two names held apart, and the paths within one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from sameas.core.evidence import Name
from sameas.ledger.entries import Apart

Why = TypeVar("Why")


class Groups:
    """Every name is in a group: one of its own, until it is united with another."""

    def __init__(self, aparts: Iterable[Apart] = ()) -> None:
        self._handles: dict[Name, Name] = {}
        self._members: dict[Name, list[Name]] = {}
        self._aparts: dict[Name, list[Apart]] = {}
        for apart in aparts:
            self.hold_apart(apart)

    def hold_apart(self, apart: Apart) -> None:
        for name in (apart.left, apart.right):
            self._aparts.setdefault(self.handle(name), []).append(apart)

    def handle(self, name: Name) -> Name:
        """A member that stands for the group until the next union. It has no other meaning."""
        return self._handles.get(name, name)

    def together(self, left: Name, right: Name) -> bool:
        return self.handle(left) == self.handle(right)

    def members(self, name: Name) -> Sequence[Name]:
        return self._members.get(self.handle(name), (name,))

    def held_apart(self, left: Name, right: Name) -> list[Apart]:
        """The verdicts that uniting the two groups would break."""
        if not self._aparts:
            return []
        handles = {self.handle(left), self.handle(right)}
        fewest = min((self._aparts.get(handle, []) for handle in handles), key=len)
        return [v for v in fewest if {self.handle(v.left), self.handle(v.right)} == handles]

    def unite(self, left: Name, right: Name) -> bool:
        """Unite the two groups unless they are held apart. Say whether they are one now."""
        large, small = self.handle(left), self.handle(right)
        if large == small:
            return True
        if self.held_apart(large, small):
            return False
        kept, moved = self._members.pop(large, [large]), self._members.pop(small, [small])
        if len(kept) < len(moved):
            large, small, kept, moved = small, large, moved, kept
        kept += moved
        self._members[large] = kept
        for name in moved:
            self._handles[name] = large
        if small in self._aparts:
            self._aparts.setdefault(large, []).extend(self._aparts.pop(small))
        return True


def shortest_path(
    links: Iterable[tuple[Name, Name, Why]], start: Name, end: Name
) -> list[tuple[Name, Name, Why]]:
    """The links from `start` to `end`, each turned to face that way. Empty if there are none."""
    around: defaultdict[Name, list[tuple[Name, Why]]] = defaultdict(list)
    for left, right, why in links:
        around[left].append((right, why))
        around[right].append((left, why))
    towards_end: dict[Name, tuple[Name, Why]] = {}
    reached = [end]
    for name in reached:
        for neighbour, why in around[name]:
            if neighbour != end and neighbour not in towards_end:
                towards_end[neighbour] = (name, why)
                reached.append(neighbour)
    path: list[tuple[Name, Name, Why]] = []
    while start in towards_end:
        following, why = towards_end[start]
        path.append((start, following, why))
        start = following
    return path
