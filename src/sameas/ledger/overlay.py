"""Entities: the pins and local links, overlaid with the verdicts in force."""

from functools import cached_property

from msgspec import Struct

from sameas.core.evidence import Name
from sameas.ledger.entries import Founding, Ignore, Inferred, Join, Rename, Retype, Rule, Same
from sameas.ledger.groups import Groups
from sameas.ledger.ids import entity_id, ids_given
from sameas.ledger.state import Ledger, Pins

_STRENGTH = {rule: rank for rank, rule in enumerate(Rule)}


class Identity(Struct, gc=False):
    id: str
    name: str
    type: str
    first_name: Name
    merged_ids: tuple[str, ...] = ()


class Overlay:
    """Joins form trees, each under a first name. "Apart" cuts a tree, and "same" ties trees.

    An entity depends on its own pins alone, so the pins of a few entities are enough for those.
    """

    def __init__(self, pins: Pins, ledger: Ledger) -> None:
        self._pins = pins
        self._ledger = ledger
        self._ignored = [verdict.name for verdict in ledger.of_kind(Ignore)]
        self.groups = Groups(ledger.aparts)
        self.joins: dict[Name, Join] = {}
        """The joins that no verdict has cut."""
        for same in ledger.sames:
            self.groups.unite(same.left, same.right)
        # An edit can move a link, so one that a person has merged elsewhere could tie two entities.
        placed = {name for same in ledger.sames for name in (same.left, same.right)}
        joins = (pin for pin in pins.values() if isinstance(pin, Join))
        proposed = [j for j in joins if not (j.rule is Rule.LOCAL and j.name in placed)]
        for join in sorted(proposed, key=lambda j: (_STRENGTH[j.rule], -(j.score or 0), j.name)):
            if self.groups.unite(join.name, join.through):
                self.joins[join.name] = join
        inferred = sorted(ledger.inferred, key=lambda line: (-line.score, line.left, line.right))
        self.learned = [i.as_join() for i in inferred if self.groups.unite(i.left, i.right)]
        """What lessons have joined, and no verdict has cut."""

    def identity(self, name: Name) -> Identity:
        first = self._first_name(name)
        return self._corrected.get(first) or self._as_founded(first)

    def ignores(self, name: Name) -> bool:
        return bool(self._ignored) and self.groups.handle(name) in self._ignored_groups

    def _first_name(self, name: Name) -> Name:
        while name in self.joins:
            name = self.joins[name].through
        return name

    def _as_founded(self, first: Name) -> Identity:
        pin = self._pins.get(first)
        if isinstance(pin, Founding):
            return Identity(pin.id, first.spelling, pin.type, first)
        return Identity(entity_id(first, self._ids_given), first.spelling, first.type, first)

    @cached_property
    def _ids_given(self) -> dict[str, Name]:
        return ids_given(self._pins.values())

    @cached_property
    def _ignored_groups(self) -> set[Name]:
        return {self.groups.handle(name) for name in self._ignored}

    @cached_property
    def _corrected(self) -> dict[Name, Identity]:
        """Replay the verdicts in order, on the trees that they touch."""
        identities: dict[Name, Identity] = {}
        trees: dict[str, list[Name]] = {}

        def current(name: Name) -> Identity:
            first = self._first_name(name)
            if first not in identities:
                identities[first] = self._as_founded(first)
                trees[identities[first].id] = [first]
            return identities[first]

        for verdict in self._ledger.in_force:
            if isinstance(verdict, Rename):
                current(verdict.name).name = verdict.to
            elif isinstance(verdict, Retype):
                current(verdict.name).type = verdict.to
            elif isinstance(verdict, Same | Inferred) and self.groups.together(
                verdict.left, verdict.right
            ):
                survivor, loser = current(verdict.left), current(verdict.right)
                if survivor is not loser:
                    survivor.name = survivor.name or loser.name
                    survivor.type = survivor.type or loser.type
                    survivor.merged_ids += (loser.id, *loser.merged_ids)
                    trees[survivor.id] += trees[loser.id]
                    identities.update(dict.fromkeys(trees.pop(loser.id), survivor))
        return identities
