"""Taking names out of the ledger for good, while the entities that held them keep their ids."""

from collections.abc import Collection, Sequence

from msgspec.structs import asdict, replace

from sameas.evidence import Name
from sameas.ledger.entries import Entry, Founding, Join, Reason, Rule, names_in
from sameas.ledger.state import Ledger, Pins

_THROUGH_ERASED = (Reason("erased", "joined through a name that has since been erased"),)


def erase_names(entries: Sequence[Entry], doomed: Collection[Name]) -> list[Entry | None]:
    """What each entry becomes: itself, an entry that speaks of heirs instead, or nothing.

    The heir of an erased name is the nearest name that it joined through, or else the oldest
    that joined through it.
    """
    pins = Ledger(entries).pins
    heirs = _heirs(pins, doomed)

    def rewritten(entry: Entry) -> Entry | None:
        if isinstance(entry, Join) and pins[entry.name] != entry:
            return None  # Superseded, and it must not come back into force.
        erased = [name for name in names_in(entry) if name in doomed]
        if not erased:
            return entry
        if isinstance(entry, Join):
            heir = heirs.get(entry.through)
            if entry.name in doomed or heir in (None, entry.name):
                return None
            return Join(entry.name, heir, Rule.SCORE, _THROUGH_ERASED, entry.score)
        if not all(name in heirs for name in erased):
            return None
        if isinstance(entry, Founding) and pins[entry.name] != entry:
            return None
        fields = asdict(entry).items()
        return replace(
            entry, **{k: heirs[v] for k, v in fields if isinstance(v, Name) and v in erased}
        )

    return [rewritten(entry) for entry in entries]


def _heirs(pins: Pins, doomed: Collection[Name]) -> dict[Name, Name]:
    def highest(name: Name) -> Name:
        """The first name that stays on the way to the root, or else the root."""
        while name in doomed and isinstance(pin := pins.get(name), Join):
            name = pin.through
        return name

    successors: dict[Name, Name] = {}
    for name, pin in sorted(pins.items(), key=lambda item: bool(item[0].scope)):
        if isinstance(pin, Join) and name not in doomed and highest(pin.through) in doomed:
            successors.setdefault(highest(pin.through), name)
    heirs = {name: successors.get(highest(name), highest(name)) for name in doomed}
    return {name: heir for name, heir in heirs.items() if heir not in doomed}
