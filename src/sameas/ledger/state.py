"""The ledger, replayed: the pins and verdicts that are in force."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TypeVar

from sameas.core.evidence import Name
from sameas.ledger.entries import (
    Alternations,
    Answer,
    Apart,
    Endings,
    Entry,
    Founding,
    FrozenSchema,
    Inferred,
    Join,
    Judgement,
    Lesson,
    Pin,
    Redecided,
    Remark,
    Retraction,
    RowSeen,
    Same,
    TextSeen,
    Tombstone,
    Undo,
    Verdict,
    names_in,
)
from sameas.ledger.sightings import Sightings
from sameas.ledger.tombstones import Tombstones

Pins = Mapping[Name, Pin]
"""The pin of each name, oldest first."""

V = TypeVar("V", bound=Verdict)


class Ledger:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        entries = list(entries)
        self.undone = {entry.verdict for entry in entries if isinstance(entry, Undo)}
        self.pins: dict[Name, Pin] = {}
        self.foundings: dict[Name, Founding] = {}
        """The first founding by each name, oldest first, even if the name has joined since."""
        self.verdicts: list[Verdict] = []
        """Every verdict, undone ones too."""
        self.judgements: dict[tuple[Name, Name], Answer] = {}
        self.sightings = Sightings()
        self.tombstones = Tombstones()
        self.schema: str | None = None
        self.alternations: Alternations = ()
        self.has_endings = False
        """Whether any line gives the alternations, even as none."""
        self.guesser = ""
        """The extractor that guessed the types of the latest pins."""
        for entry in entries:
            self._replay(entry)
        self.in_force = [v for v in self.verdicts if v.signed.id not in self.undone]
        self.sames = self.of_kind(Same)
        self.aparts = self.of_kind(Apart)
        self.inferred = self.of_kind(Inferred)
        self.lesson = next(reversed(self.of_kind(Lesson)), None)

    def _replay(self, entry: Entry) -> None:
        match entry:
            case Founding():
                self.pins[entry.name] = entry
                self.foundings.setdefault(entry.name, entry)
                self.guesser = entry.guesser or self.guesser
            case Join():
                self.pins[entry.name] = entry
            case Judgement():
                self.judgements.setdefault((entry.left, entry.right), entry.answer)
            case RowSeen() | TextSeen():
                self.sightings.add(entry)
            case Tombstone():
                self.tombstones.add(entry)
            case FrozenSchema():
                self.schema = entry.toml
            case Endings():
                self.alternations, self.has_endings = entry.alternations, True
            case _:
                self.verdicts.append(entry)
                if isinstance(entry, Redecided) and entry.signed.id not in self.undone:
                    self.pins[entry.pin.name] = entry.pin

    @cached_property
    def retracted(self) -> set[str]:
        """The scopes and the digests of the documents that are kept out."""
        return {mark for line in self.of_kind(Retraction) for mark in (line.document, line.digest)}

    def names_by_scope(self) -> dict[str, list[Name]]:
        """The names that pins and verdicts speak of within each scope that they speak of."""
        names: dict[str, list[Name]] = {line.document: [] for line in self.of_kind(Retraction)}
        for name in dict.fromkeys((*self.pins, *(n for v in self.in_force for n in names_in(v)))):
            if name.scope:
                names.setdefault(name.scope, []).append(name)
        return names

    def of_kind(self, kind: type[V]) -> list[V]:
        return [verdict for verdict in self.in_force if isinstance(verdict, kind)]

    def judged_names(self) -> set[Name]:
        """The names that a ruling in force speaks of."""
        rulings = (v for v in self.in_force if not isinstance(v, Remark | Redecided))
        return {name for ruling in rulings for name in names_in(ruling)}
