"""The lines of the ledger. They refer to names, so they mean the same in any store."""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import astuple

from sameas.evidence import UNTYPED, Name


class Rule(StrEnum):
    """Why two names are one entity, surest first. An "apart" cuts the least sure join."""

    VERDICT = "verdict"
    ROW = "row"
    KEY = "key"
    TYPE = "type"
    LOCAL = "local"
    JUDGE = "judge"
    SCORE = "score"


class Reason(Struct, frozen=True, omit_defaults=True, gc=False):
    """One line of an explanation. The weights of a score's reasons add up to its log-odds."""

    feature: str
    why: str
    weight: float | None = None


class _Line(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="kind"):
    pass


class Founding(_Line, frozen=True, tag="founds"):
    """A pin: this is the first name of an entity."""

    name: Name
    id: str
    type: str = UNTYPED


class Join(_Line, frozen=True, tag="joins"):
    """A pin: this name joined an entity through another name."""

    name: Name
    through: Name
    rule: Rule
    reasons: tuple[Reason, ...] = ()
    score: float | None = None

    def summary(self) -> str:
        best = max(self.reasons, key=lambda reason: reason.weight or 0, default=None)
        why = best.why if best else self.rule
        return why if self.score is None else f"score {self.score:.2f}: {why}"


class Signature(Struct, frozen=True, omit_defaults=True):
    """One act of one person. All the lines that it wrote share it, and are undone together."""

    id: str
    by: str
    at: str
    note: str = ""

    def __str__(self) -> str:
        return f"verdict {self.id}, by {self.by} on {self.at[:10]}"


class Same(_Line, frozen=True, tag="same"):
    """The two names are one thing, and the entity of `left` survives."""

    left: Name
    right: Name
    signed: Signature
    score: float | None = None
    """That of the question which this answered, if it did."""

    def __str__(self) -> str:
        return f"{self.left} is the same as {self.right}"


class Apart(_Line, frozen=True, tag="apart"):
    left: Name
    right: Name
    signed: Signature
    score: float | None = None

    def __str__(self) -> str:
        return f"{self.left} is not {self.right}"


class Rename(_Line, frozen=True, tag="rename"):
    """The entity that holds `name` is called `to`."""

    name: Name
    to: str
    signed: Signature

    def __str__(self) -> str:
        return f'{self.name} is called "{self.to}"'


class Retype(_Line, frozen=True, tag="retype"):
    name: Name
    to: str
    signed: Signature

    def __str__(self) -> str:
        return f"{self.name} has the type {self.to or 'untyped'}"


class Ignore(_Line, frozen=True, tag="ignore"):
    name: Name
    signed: Signature

    def __str__(self) -> str:
        return f"{self.name} is not an entity"


class SetAside(_Line, frozen=True, tag="set aside"):
    """A question that is not asked again. It holds nothing apart."""

    left: Name
    right: Name
    signed: Signature
    score: float | None = None
    """Absent if the question was skipped, and so tells nothing about its score."""

    def __str__(self) -> str:
        return f"the question of {self.left} and {self.right} is set aside"


class Wish(_Line, frozen=True, tag="wish"):
    """Related, but not the same, and no relation type fits. The signature's note says how."""

    left: Name
    right: Name
    signed: Signature
    score: float | None = None

    def __str__(self) -> str:
        return f"{self.left} is related to {self.right}"


class Proposal(_Line, frozen=True, tag="proposal"):
    """A question to ask. It decides nothing. The signature's note says why."""

    left: Name
    right: Name
    signed: Signature

    def __str__(self) -> str:
        return f"{self.left} may be the same as {self.right}"


class Undo(_Line, frozen=True, tag="undo"):
    verdict: str
    signed: Signature

    def __str__(self) -> str:
        return f"verdict {self.verdict} is undone"


Pin = Founding | Join
Ruling = Same | Apart | Rename | Retype | Ignore
Remark = SetAside | Wish | Proposal
"""Signed like a ruling, and undone like one, but the graph does not depend on it."""
Verdict = Ruling | Remark | Undo
Entry = Pin | Verdict


def names_in(entry: Entry) -> list[Name]:
    return [value for value in astuple(entry) if isinstance(value, Name)]
