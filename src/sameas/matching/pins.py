"""Turning joined pairs into pins: trees that lead from each name to its entity's first name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from sameas.core.evidence import UNTYPED, Name
from sameas.ledger.entries import Founding, Join, Pin, Reason, Rule
from sameas.ledger.ids import entity_id, ids_given
from sameas.ledger.state import Pins

_OWN_READING = (Reason("type vote", "the corpus now supports this type"),)


class _Forest:
    """Joins without a direction, which take one as they are walked from a root."""

    def __init__(self, joins: Iterable[Join]) -> None:
        self.joins: defaultdict[Name, list[Join]] = defaultdict(list)
        self.walked: set[Name] = set()
        for join in joins:
            self.joins[join.name].append(join)
            self.joins[join.through].append(join)

    def walk(self, root: Name) -> list[Join]:
        self.walked.add(root)
        reached = [root]
        tree: list[Join] = []
        for parent in reached:
            for join in self.joins.get(parent, ()):
                child = join.through if join.name == parent else join.name
                if child not in self.walked:
                    self.walked.add(child)
                    reached.append(child)
                    tree.append(replace(join, name=child, through=parent))
        return tree


def pin_trees(ranked: Sequence[Name], joins: Sequence[Join], pinned: Pins) -> list[Pin]:
    """Hang new names under the pinned name that they reach, or else under the best of them."""
    forest = _Forest(joins)
    pins: list[Pin] = [pin for name in forest.joins if name in pinned for pin in forest.walk(name)]
    given = ids_given(pinned.values())
    for name in ranked:
        if name not in forest.walked:
            tree = forest.walk(name) if name in forest.joins else []
            pins.append(Founding(name, entity_id(name, given), name.type or _commonest_type(tree)))
            pins += tree
    return pins


def _commonest_type(tree: Sequence[Join]) -> str:
    types = [join.name.type for join in tree if join.name.type]
    return Counter(types).most_common(1)[0][0] if types else UNTYPED


def prefer_oldest(pins: Pins, foundings: Mapping[Name, Founding]) -> Pins:
    """Put each tree under the oldest first name that it holds, with that entity's id."""
    forest = _Forest(pin for pin in pins.values() if isinstance(pin, Join))
    given = ids_given(foundings.values())
    roots = [founding for name, founding in foundings.items() if name in pins]
    roots += (
        replace(pin, id=entity_id(name, given))
        for name, pin in pins.items()
        if isinstance(pin, Founding) and name not in foundings
    )
    return {
        pin.name: pin
        for root in roots
        if root.name not in forest.walked
        for pin in (root, *forest.walk(root.name))
    }


def changed_pins(pins: Pins, old: Pins) -> list[Pin]:
    """The pins that make `old` group names as `pins` does. A new score alone is no change."""

    def place(pin: Pin | None) -> object:
        return pin.through if isinstance(pin, Join) else pin

    released = {
        name: Join(name, name.unscoped(), Rule.TYPE, _OWN_READING)
        for name, pin in old.items()
        if isinstance(pin, Join) and pin.rule is Rule.TYPE and name.unscoped() in pins
    }
    return [pin for name, pin in {**released, **pins}.items() if place(pin) != place(old.get(name))]
