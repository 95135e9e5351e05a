"""Growing groups one join at a time, under the constraints that no score can outweigh."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from typing import NamedTuple

from sameas.core.evidence import Name
from sameas.ledger.groups import Groups
from sameas.matching.matcher import Match, strongest_first


class Traits(NamedTuple):
    """What a group brings to a join."""

    exists: bool = False
    types: frozenset[str] = frozenset()
    exclusive: frozenset[str] = frozenset()
    """Values of a column within which no row has a duplicate."""

    @staticmethod
    @cache
    def of(type: str, *, exists: bool) -> "Traits":
        return Traits(exists, frozenset({type} if type else ()))

    def allows(self, other: "Traits") -> bool:
        return (
            not (self.exists and other.exists)
            and not (self.types and other.types and self.types.isdisjoint(other.types))
            and self.exclusive.isdisjoint(other.exclusive)
        )

    def plus(self, other: "Traits") -> "Traits":
        if self == other:
            return self
        return Traits(
            self.exists or other.exists, self.types | other.types, self.exclusive | other.exclusive
        )


_NO_TRAITS = Traits()
Fits = Callable[[Sequence[Name], Sequence[Name]], bool]


class Clustering:
    def __init__(
        self,
        groups: Groups,
        own_traits: Callable[[Name], Iterable[Traits]] = lambda _: (),
        alike: Groups | None = None,
    ) -> None:
        """`alike` are the groups less people's merges, whose two sides need not look alike."""
        self.groups = groups
        self._alike = alike or groups
        self._own_traits = own_traits
        self._traits: dict[Name, Traits] = {}

    def traits(self, name: Name) -> Traits:
        """Found when first asked for, since most groups never come up."""
        handle = self.groups.handle(name)
        if handle not in self._traits:
            own = (t for member in self.groups.members(handle) for t in self._own_traits(member))
            self._traits[handle] = reduce(Traits.plus, own, next(own, _NO_TRAITS))
        return self._traits[handle]

    def may_join(self, left: Name, right: Name) -> bool:
        return (
            left.tenant == right.tenant
            and not self.groups.together(left, right)
            and self.traits(left).allows(self.traits(right))
            and not self.groups.held_apart(left, right)
        )

    def join(self, left: Name, right: Name, fits: Fits | None = None) -> bool:
        """Join the two groups if they are two and nothing forbids it. Say whether it did."""
        if not self.may_join(left, right):
            return False
        if fits and not fits(self._alike.members(left), self._alike.members(right)):
            return False
        traits = self.traits(left).plus(self.traits(right))
        self.groups.unite(left, right)
        self._alike.unite(left, right)
        self._traits[self.groups.handle(left)] = traits
        return True

    def join_sure(self, matches: Iterable[Match], fits: Fits) -> list[Match]:
        """Join the strongest pairs first, where the groups fit as wholes. Return those joined."""
        sure = strongest_first(match for match in matches if match.sure)
        return [match for match in sure if self.join(match.left, match.right, fits)]
