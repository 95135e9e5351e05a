"""Taking names out of the ledger for good.

An erased name is replaced by its id, so every tree and merge keeps its shape, and every entity
its id. Lines that speak only for entities with no name left go altogether.
"""

from collections.abc import Callable, Sequence

from msgspec.structs import asdict, replace

from sameas.core.evidence import Name
from sameas.core.scope import ERASED
from sameas.ledger.entries import (
    Apart,
    Entry,
    Founding,
    Inferred,
    Join,
    Judgement,
    Lesson,
    Reason,
    Redecided,
    Remark,
    Rename,
    Retraction,
    Same,
    Sighting,
    Tombstone,
    Undo,
    Verdict,
    names_in,
)
from sameas.ledger.ids import entity_id, ids_given
from sameas.ledger.overlay import Overlay
from sameas.ledger.state import Ledger
from sameas.ledger.tombstones import Tombstones

ERASED_REASONS = (Reason("erased", "one of the two names has since been erased"),)


def erased_in(erased: Sequence[Entry], other: Sequence[Entry]) -> Callable[[Name], bool]:
    """Tells which names of the `other` ledger the first has lost to erasure."""
    unseen = {e for e in erased if isinstance(e, Tombstone)}.difference(other)
    tombstones = Tombstones(unseen)
    kept, theirs = ({n for e in each for n in names_in(e)} for each in (erased, other))
    stand_ins = {name.spelling for name in kept - theirs if name.is_erased}
    spellings = {name.spelling for name in kept}
    doomed = {
        name
        for name in theirs - kept
        if entity_id(name, {}) in stand_ins
        or (
            unseen
            and not name.is_erased
            and tombstones.has_name(name.spelling)
            and name.spelling not in spellings
        )
    }
    # A row's scope may have been given again, so only its name shows whose it was.
    scopes = {name.scope for name in doomed} - {name.scope for name in kept} - {""}
    return lambda name: name in doomed or name.scope in scopes or tombstones.has(name.scope)


class Erasure:
    """A doomed name with no spelling stands for its whole scope."""

    def __init__(self, entries: Sequence[Entry], doomed: Callable[[Name], bool]) -> None:
        self._entries, self._is_doomed = entries, doomed
        ledger = Ledger(entries)
        names = {name for entry in entries for name in names_in(entry)}
        self.doomed = {name for name in names if doomed(name)}
        self._spellings = {name.spelling for name in self.doomed} - {
            name.spelling for name in names - self.doomed
        }
        lessons = (line for line in ledger.verdicts if isinstance(line, Lesson))
        self.forgotten = {line.signed.id for line in lessons if any(map(doomed, line.teachers))}
        """The lessons that a doomed name taught. All that they joined goes with them."""
        staying = Ledger(v for v in ledger.verdicts if v.signed.id not in self.forgotten)
        self._groups = Overlay(ledger.pins, staying).groups
        self._foundings = ledger.foundings
        self._given = ids_given(ledger.foundings.values())

    def stand_in(self, name: Name) -> Name:
        if not self._is_doomed(name):
            return name
        founding = self._foundings.get(name)
        return Name(founding.id if founding else entity_id(name, self._given), scope=ERASED)

    def rewritten(self) -> list[Entry | None]:
        """What each entry becomes: itself, the same with stand-ins, or nothing."""
        lines = [self._rewrite(entry) for entry in self._entries]
        acts = {line.signed.id for line in lines if isinstance(line, Verdict)}
        return [None if isinstance(x, Undo) and x.verdict not in acts else x for x in lines]

    def _rewrite(self, entry: Entry) -> Entry | None:
        if isinstance(entry, Lesson | Inferred) and entry.signed.id in self.forgotten:
            return None
        if isinstance(entry, Rename) and entry.to in self._spellings:
            return None
        if isinstance(entry, Sighting | Retraction):
            scope = entry.document if isinstance(entry, Retraction) else entry.scope
            return None if self._is_doomed(Name("", scope=scope)) else entry
        doomed = [name for name in names_in(entry) if name in self.doomed]
        if not doomed:
            return entry
        if isinstance(entry, Judgement | Remark):
            return None
        if isinstance(entry, Redecided):
            pin = self._rewrite(entry.pin)
            return replace(entry, pin=pin) if isinstance(pin, Founding | Join) else None
        nameless = any(map(self._leaves_no_name, doomed))
        if isinstance(entry, Founding):
            # It stays even so, that its id may never be given again.
            return replace(
                entry, name=self.stand_in(entry.name), type="" if nameless else entry.type
            )
        if nameless and not isinstance(entry, Join):
            return None
        fields = {k: self.stand_in(v) for k, v in asdict(entry).items() if isinstance(v, Name)}
        if isinstance(entry, Join | Inferred):
            return replace(entry, **fields, reasons=ERASED_REASONS)
        if isinstance(entry, Same | Apart) and entry.asked:
            entry = replace(entry, asked=replace(entry.asked, terms=()))
        # A note may well quote the name.
        signed = {"signed": replace(entry.signed, note="")} if isinstance(entry, Verdict) else {}
        return replace(entry, **fields, **signed)

    def _leaves_no_name(self, name: Name) -> bool:
        return all(n in self.doomed or n.is_erased for n in self._groups.members(name))
