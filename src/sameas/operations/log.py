"""The history of verdicts."""

from msgspec import Struct

from sameas.ledger.entries import Signature, Undo, Verdict
from sameas.store.database import Database
from sameas.store.ledger import load_verdicts


class Logged(Struct, frozen=True):
    id: str
    by: str
    at: str
    note: str
    statements: list[str]
    undone: bool
    can_undo: bool


def log(store: Database) -> list[Logged]:
    """Every verdict, newest first."""
    with store.reading() as tx:
        ledger = load_verdicts(tx)
    acts: dict[Signature, list[Verdict]] = {}
    for line in ledger.verdicts:
        acts.setdefault(line.signed, []).append(line)
    return [
        Logged(
            signed.id,
            signed.by,
            signed.at,
            signed.note,
            [str(line) for line in lines],
            undone=signed.id in ledger.undone,
            can_undo=not (signed.id in ledger.undone or isinstance(lines[0], Undo)),
        )
        for signed, lines in reversed(acts.items())
    ]
