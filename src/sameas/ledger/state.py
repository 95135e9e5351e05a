"""The ledger, replayed: the pins and verdicts that are in force."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from sameas.evidence import Name
from sameas.ledger.entries import Apart, Entry, Founding, Join, Pin, Same, Undo, Verdict

Pins = Mapping[Name, Pin]
"""The pin of each name, oldest first."""

V = TypeVar("V", bound=Verdict)


class Ledger:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.pins: dict[Name, Pin] = {}
        self.foundings: dict[Name, Founding] = {}
        """The first founding by each name, oldest first, even if the name has joined since."""
        self.verdicts: list[Verdict] = []
        """Every verdict, undone ones too."""
        for entry in entries:
            if isinstance(entry, Founding | Join):
                self.pins[entry.name] = entry
                if isinstance(entry, Founding):
                    self.foundings.setdefault(entry.name, entry)
            else:
                self.verdicts.append(entry)
        self.undone = {v.verdict for v in self.verdicts if isinstance(v, Undo)}
        self.sames = self.in_force(Same)
        self.aparts = self.in_force(Apart)

    def in_force(self, kind: type[V]) -> list[V]:
        return [v for v in self.verdicts if isinstance(v, kind) and v.signed.id not in self.undone]

    def judged_names(self) -> set[Name]:
        """The names that a verdict in force speaks of."""
        return {name for v in (*self.sames, *self.aparts) for name in (v.left, v.right)}
