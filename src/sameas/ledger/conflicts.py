"""A verdict that contradicts earlier ones is refused, naming them."""

from collections.abc import Iterable, Sequence

from sameas.core.errors import Conflict
from sameas.core.evidence import Name
from sameas.ledger.entries import Apart, Rename, Retype, Same, Verdict
from sameas.ledger.groups import Groups, shortest_path
from sameas.ledger.overlay import Overlay
from sameas.ledger.state import Ledger, Pins


class Contradiction(Conflict):
    def __init__(self, refused: Verdict, earlier: Sequence[Verdict]) -> None:
        self.refused, self.earlier = refused, earlier
        cited = "; ".join(f"{verdict} ({verdict.signed})" for verdict in earlier)
        super().__init__(
            f"Cannot record that {refused}: it contradicts that {cited}. "
            f"If that was wrong, run `sameas undo {earlier[-1].signed.id}` and try again."
        )


def contradictions(ledger: Ledger, new: Sequence[Verdict], pins: Pins) -> list[Contradiction]:
    """The new verdicts that the ledger, or those before them, rule out."""
    combined = Ledger([*ledger.verdicts, *new])
    fresh = set(new)
    found = {c.refused: c for c in _among_verdicts(combined) if c.refused in fresh}
    # Two entities are also held apart by a verdict on any of their other names.
    splits = {apart.signed for apart in combined.aparts}
    merges = [s for s in combined.sames if s in fresh and s not in found and s.signed not in splits]
    waiting = {*merges, *found}
    groups = Overlay(pins, Ledger(v for v in combined.verdicts if v not in waiting)).groups
    age = {verdict: at for at, verdict in enumerate(combined.verdicts)}
    for same in merges:
        if not groups.unite(same.left, same.right):
            earlier = [v for v in groups.held_apart(same.left, same.right) if age[v] < age[same]]
            if earlier:
                found[same] = Contradiction(same, earlier)
    return list(found.values())


def rival_corrections(ours: Ledger, theirs: Ledger, pins: Pins) -> list[Contradiction]:
    """Their names and types for an entity to which we gave another, neither knowing the other's."""
    in_both = {v.signed.id for v in ours.verdicts} & {v.signed.id for v in theirs.verdicts}
    groups = Overlay(pins, Ledger([*ours.verdicts, *theirs.verdicts])).groups
    found: list[Contradiction] = []
    for kind in (Rename, Retype):
        our_lines, their_lines = (
            [v for v in side.of_kind(kind) if v.signed.id not in in_both] for side in (ours, theirs)
        )
        our_last, their_last = (
            {groups.handle(v.name): v for v in lines} for lines in (our_lines, their_lines)
        )
        for line in their_lines:
            entity = groups.handle(line.name)
            if entity in our_last and our_last[entity].to != their_last[entity].to:
                found.append(Contradiction(line, [our_last[entity]]))
    return found


def _among_verdicts(ledger: Ledger) -> list[Contradiction]:
    groups = Groups()
    sames: list[Same] = []
    found: list[Contradiction] = []
    for verdict in ledger.in_force:
        if isinstance(verdict, Same):
            if groups.unite(verdict.left, verdict.right):
                sames.append(verdict)
            else:
                found.append(Contradiction(verdict, groups.held_apart(verdict.left, verdict.right)))
        elif isinstance(verdict, Apart):
            if not groups.together(verdict.left, verdict.right):
                groups.hold_apart(verdict)
            elif chain := _chain(sames, verdict.left, verdict.right):
                found.append(Contradiction(verdict, chain))
    return found


def _chain(sames: Iterable[Same], left: Name, right: Name) -> list[Same]:
    steps = shortest_path(((same.left, same.right, same) for same in sames), left, right)
    return [same for _, _, same in steps]
