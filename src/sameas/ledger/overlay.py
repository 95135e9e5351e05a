"""Entities: the pins and local links, overlaid with the verdicts in force."""

from functools import cached_property
from typing import NamedTuple

from sameas.evidence import UNTYPED, Name
from sameas.ledger.entries import Founding, Join, Rule
from sameas.ledger.groups import Groups
from sameas.ledger.ids import entity_id, ids_given
from sameas.ledger.naming import Naming
from sameas.ledger.state import Ledger, Pins

_STRENGTH = {rule: rank for rank, rule in enumerate(Rule)}


class Identity(NamedTuple):
    id: str
    name: str
    type: str
    first_name: Name
    merged_ids: tuple[str, ...]


class Overlay:
    """Joins form trees, each under a first name. "Apart" cuts a tree, and "same" ties trees."""

    def __init__(self, naming: Naming, pins: Pins, ledger: Ledger) -> None:
        self._pins = pins
        self._ledger = ledger
        self._identities: dict[Name, Identity] = {}
        self.groups = Groups(ledger.aparts)
        self.joins: dict[Name, Join] = {}
        """The joins that no verdict has cut."""
        for same in ledger.sames:
            self.groups.unite(same.left, same.right)
        proposed = [pin for pin in {**pins, **naming.links}.values() if isinstance(pin, Join)]
        for join in sorted(proposed, key=lambda join: (_STRENGTH[join.rule], -(join.score or 0))):
            if self.groups.unite(join.name, join.through):
                self.joins[join.name] = join

    def identity(self, name: Name) -> Identity:
        handle = self.groups.handle(name)
        if handle not in self._identities:
            first = self._first_name(name)
            survivor, *merged = map(self._founding, self._merged_trees.get(first, [first]))
            self._identities[handle] = Identity(
                survivor.id,
                survivor.name.spelling,
                next((tree.type for tree in (survivor, *merged) if tree.type), UNTYPED),
                survivor.name,
                tuple(tree.id for tree in merged),
            )
        return self._identities[handle]

    def _first_name(self, name: Name) -> Name:
        while name in self.joins:
            name = self.joins[name].through
        return name

    def _founding(self, first_name: Name) -> Founding:
        pin = self._pins.get(first_name)
        if isinstance(pin, Founding):
            return pin
        return Founding(first_name, entity_id(first_name, self._ids_given), first_name.type)

    @cached_property
    def _ids_given(self) -> dict[str, Name]:
        return ids_given(self._pins.values())

    @cached_property
    def _merged_trees(self) -> dict[Name, list[Name]]:
        """For each tree in a merge, the first names of all trees tied to it, survivor first."""
        tied: dict[Name, list[Name]] = {}
        for same in self._ledger.sames:
            left, right = self._first_name(same.left), self._first_name(same.right)
            survivors, losers = tied.setdefault(left, [left]), tied.get(right, [right])
            if survivors is not losers and self.groups.together(left, right):
                survivors.extend(losers)
                tied.update(dict.fromkeys(losers, survivors))
        return tied
