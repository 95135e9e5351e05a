"""Taking the ledger out of a store, and into another."""

from collections import Counter
from pathlib import Path

from msgspec import Struct

from sameas.errors import SameasError
from sameas.export.files import staged, write_jsonl
from sameas.ledger.conflicts import contradictions
from sameas.ledger.entries import (
    Entry,
    Founding,
    FrozenSchema,
    Join,
    Judgement,
    Tombstone,
    names_in,
)
from sameas.ledger.lines import parse_ledger
from sameas.ledger.state import Ledger
from sameas.operations.finding import pins_around
from sameas.operations.run import catch_up
from sameas.store.database import Database
from sameas.store.history import latest_version
from sameas.store.ledger import append_entries, load_entries


class LedgerExport(Struct, frozen=True):
    file: str
    entries: int


class LedgerImport(Struct, frozen=True):
    pins: int
    verdicts: int
    pins_left_out: int
    """This store has given ids of its own, and they stay."""
    conflicts: list[str]
    """The verdicts that were left out, each with those that it contradicts."""


def export_ledger(store: Database, file: str | Path, *, as_of: int | None = None) -> LedgerExport:
    """Write the ledger as it stands, or as it stood at a version."""
    path = Path(file).resolve()
    if path in store.files:
        raise SameasError(f"{file} is the store itself. Name another file.")
    if path.is_dir():
        raise SameasError(f"{file} is a folder. Name a file in it.")
    with store.reading() as tx:
        last = latest_version(tx).number
        if as_of is not None and not 0 <= as_of <= last:
            raise SameasError(f"There is no version {as_of}. The latest is {last}.")
        entries = load_entries(tx, as_of)
    with staged(path.parent) as scratch:
        return LedgerExport(str(file), write_jsonl(scratch / path.name, entries))


def import_ledger(store: Database, file: str | Path) -> LedgerImport:
    """Add what the file has and the store lacks. What the store has always stands."""
    try:
        theirs = parse_ledger(Path(file).read_bytes(), str(file))
    except OSError as error:
        raise SameasError(f"Cannot read {file}: {error.strerror}. Check the path.") from error

    with store.writing() as tx:
        ours = load_entries(tx)
        ledger, known = Ledger(ours), set(ours)
        verdicts = list(dict.fromkeys(v for v in Ledger(theirs).verdicts if v not in known))
        pins = pins_around(tx, (name for v in verdicts for name in names_in(v)), ledger)
        conflicts = contradictions(ledger, verdicts, pins)
        refused = {conflict.refused.signed for conflict in conflicts}

        our_pins, their_pins = _pins(ours), _pins(theirs)
        # Pins of another history would found second entities for things that have one here.
        continues = their_pins[: len(our_pins)] == our_pins
        new_pins = their_pins[len(our_pins) :] if continues else []

        # In the file's order, so that a new store exports the same file.
        others: set[Entry] = {e for e in theirs if isinstance(e, Judgement | Tombstone)}
        others -= known
        # A schema is taken only by a store that has none, and nothing extracted without it.
        if not (ledger.schema or latest_version(tx).number):
            others.update(entry for entry in theirs if isinstance(entry, FrozenSchema))
        wanted = Counter([*others, *new_pins, *(v for v in verdicts if v.signed not in refused)])
        taken: list[Entry] = []
        for entry in reversed(theirs):
            if wanted[entry]:
                wanted[entry] -= 1
                taken.append(entry)
        append_entries(tx, reversed(taken))
    catch_up(store)
    left_out = 0 if continues else sum(pin not in known for pin in their_pins)
    acts = {v.signed for v in verdicts} - refused
    return LedgerImport(len(new_pins), len(acts), left_out, [str(c) for c in conflicts])


def _pins(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if isinstance(entry, Founding | Join)]
