"""The ledger, replayed: the pins and verdicts that are in force."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from sameas.evidence import Name
from sameas.ledger.entries import (
    Apart,
    Entry,
    Founding,
    Join,
    Pin,
    Ruling,
    Same,
    Undo,
    Verdict,
    names_in,
)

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
        self.in_force = [v for v in self.verdicts if v.signed.id not in self.undone]
        self.sames = self.of_kind(Same)
        self.aparts = self.of_kind(Apart)

    def of_kind(self, kind: type[V]) -> list[V]:
        return [verdict for verdict in self.in_force if isinstance(verdict, kind)]

    def judged_names(self) -> set[Name]:
        """The names that a ruling in force speaks of."""
        return {name for v in self.in_force if isinstance(v, Ruling) for name in names_in(v)}
