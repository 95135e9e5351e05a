"""The current state of some entities, including verdicts that the graph does not show yet."""

from collections.abc import Iterable
from functools import cached_property

from sqlalchemy import Connection

from sameas.core.evidence import Name
from sameas.graph.model import Member, Ref
from sameas.ledger.entries import Proposal, SetAside, Wish
from sameas.ledger.overlay import Overlay
from sameas.matching.judge_answers import pair
from sameas.pipeline.find import around


class Standing:
    """It reads only those entities and what verdicts tie to them, however large the corpus."""

    def __init__(self, tx: Connection, names: Iterable[Name]) -> None:
        near = around(tx, names, whole=True)
        self.members, self.ledger = near.members, near.ledger
        self.overlay = Overlay(near.pins, near.ledger)
        self.groups = self.overlay.groups

    def ref(self, name: Name) -> Ref:
        identity = self.overlay.identity(name)
        return Ref(identity.id, identity.name, identity.type)

    def members_with(self, name: Name) -> list[Member]:
        return [self.members[n] for n in self.groups.members(name) if n in self.members]

    def is_live(self, name: Name) -> bool:
        mentioned = any(member.mentions for member in self.members_with(name))
        return mentioned and not self.overlay.ignores(name)

    def said_to_be_same(self, left: Name, right: Name) -> bool:
        return self._by_verdicts_alone.groups.together(left, right)

    def subject(self, left: Name, right: Name) -> tuple[Name, Name]:
        """What a question is about: two entities, or two names if they are in one."""
        if self.groups.together(left, right):
            return pair(left, right)
        return pair(self.groups.handle(left), self.groups.handle(right))

    @cached_property
    def set_aside(self) -> set[tuple[Name, Name]]:
        """The questions that are not asked again. A later proposal brings a skipped one back."""
        skipped: dict[tuple[Name, Name], bool] = {}
        for line in self.ledger.in_force:
            if isinstance(line, SetAside | Proposal):
                skipped[self.subject(line.left, line.right)] = isinstance(line, SetAside)
        return self.declined.union(subject for subject, is_so in skipped.items() if is_so)

    @cached_property
    def declined(self) -> set[tuple[Name, Name]]:
        """Those of them that got "not the same" or "related", as opposed to a skip."""
        noes = (line for line in self.ledger.of_kind(SetAside) if line.asked)
        return {self.subject(r.left, r.right) for r in (*noes, *self.ledger.of_kind(Wish))}

    @cached_property
    def _by_verdicts_alone(self) -> Overlay:
        return Overlay({}, self.ledger)
