"""The lines of the ledger. They refer to names, so they mean the same in any store."""

from enum import StrEnum

from msgspec import Struct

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

    def __str__(self) -> str:
        return f"{self.left} is the same as {self.right}"


class Apart(_Line, frozen=True, tag="apart"):
    left: Name
    right: Name
    signed: Signature

    def __str__(self) -> str:
        return f"{self.left} is not {self.right}"


class Undo(_Line, frozen=True, tag="undo"):
    verdict: str
    signed: Signature

    def __str__(self) -> str:
        return f"verdict {self.verdict} is undone"


Pin = Founding | Join
Verdict = Same | Apart | Undo
Entry = Pin | Verdict
