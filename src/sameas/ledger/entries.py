"""The lines of the ledger. They refer to names, so they mean the same in any store."""

from collections.abc import Callable
from enum import StrEnum
from typing import Literal, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, astuple, replace

from sameas.core.evidence import UNTYPED, Name
from sameas.core.scope import Scope
from sameas.ledger.sketches import RowHashes, Sketch

Answer = Literal["same", "different", "unsure"]
Alternations = tuple[tuple[str, str], ...]
Terms = tuple[tuple[str, float], ...]
"""Named numbers: what a model knows of a pair, or the weight that it gives to each."""


class Rule(StrEnum):
    """Why two names are one entity, surest first. An "apart" cuts the least sure join."""

    VERDICT = "verdict"
    ROW = "row"
    KEY = "key"
    TYPE = "type"
    LOCAL = "local"
    JUDGE = "judge"
    LINK = "link"
    SCORE = "score"
    ACROSS = "across sources"
    LEARNED = "learned"


class Reason(Struct, frozen=True, omit_defaults=True, gc=False):
    """One line of an explanation. The weights of a score's reasons add up to its log-odds."""

    feature: str
    why: str
    weight: float | None = None

    @property
    def is_specific(self) -> bool:
        """The prior and the remainder make a score add up, but say nothing of the pair."""
        return self.feature not in ("prior", "other")


class _Line(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="kind"):
    pass


class Founding(_Line, frozen=True, tag="founds", gc=False):
    """A pin: this is the first name of an entity. A later one of that name has a new type."""

    name: Name
    id: str
    type: str = UNTYPED
    guesser: str = ""
    """Marks where a new extractor began to guess the types."""


class Join(_Line, frozen=True, tag="joins", gc=False):
    """A pin: this name joined an entity through another name."""

    name: Name
    through: Name
    rule: Rule
    reasons: tuple[Reason, ...] = ()
    score: float | None = None

    def summary(self) -> str:
        best = max(self.reasons, key=lambda r: (r.is_specific, r.weight or 0), default=None)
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


class Asked(Struct, frozen=True, omit_defaults=True):
    """How the question that a verdict answered had scored, to calibrate and to learn by."""

    score: float | None = None
    cosine: float | None = None
    chance: float | None = None
    """The score before any answer had corrected it."""
    terms: Terms = ()


class Same(_Line, frozen=True, tag="same"):
    """The two names are one thing, and the entity of `left` survives."""

    left: Name
    right: Name
    signed: Signature
    asked: Asked | None = None

    def __str__(self) -> str:
        return f"{self.left} is the same as {self.right}"


class Apart(_Line, frozen=True, tag="apart"):
    left: Name
    right: Name
    signed: Signature
    asked: Asked | None = None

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


class Reject(_Line, frozen=True, tag="reject"):
    """The entities that hold these names have no such edge, whatever states or implies it."""

    source: Name
    type: str
    target: Name
    signed: Signature

    def __str__(self) -> str:
        return f"the edge {self.source} —{self.type}→ {self.target} is wrong"


class Retraction(_Line, frozen=True, tag="retract"):
    """A document is kept out of the graph, wherever it moves and whatever has its content."""

    document: Scope
    digest: str
    signed: Signature
    sketch: Sketch | None = None

    def __str__(self) -> str:
        return f"{self.document} is retracted"


class Redecided(_Line, frozen=True, tag="redecided"):
    """The pin that stands in for one that rested on a retracted document alone."""

    pin: Founding | Join
    signed: Signature

    def __str__(self) -> str:
        return f"{self.pin.name} leaves the entity that only the document tied it to"


class Correction(Struct, frozen=True):
    """What answers add to the log-odds of a pair: a weight for each term that it has."""

    subject: str
    """The pairs that it is for: names, or the rows of a table."""
    weights: Terms
    confirmed: tuple[str, ...]
    """The kinds of pair that were confirmed often enough for it to join them."""


class Lesson(_Line, frozen=True, tag="lesson"):
    """The corrections that were fitted to the answers so far. They hold until the next lesson."""

    corrections: tuple[Correction, ...]
    answers: str
    """A digest of those answers."""
    teachers: tuple[Name, ...]
    """The names that it was fitted on. If one is erased, the whole act goes."""
    signed: Signature

    def __str__(self) -> str:
        return "the answers so far are learned from"


class Inferred(_Line, frozen=True, tag="inferred"):
    """A lesson joins two entities, and that of `left` survives. Any "apart" cuts this first."""

    left: Name
    right: Name
    score: float
    reasons: tuple[Reason, ...]
    signed: Signature

    def as_join(self) -> Join:
        return Join(self.right, self.left, Rule.LEARNED, self.reasons, self.score)

    def __str__(self) -> str:
        return f"{self.left} is taken to be the same as {self.right}"


class SetAside(_Line, frozen=True, tag="set aside"):
    """A question that is not asked again. It holds nothing apart."""

    left: Name
    right: Name
    signed: Signature
    asked: Asked | None = None
    """Absent if the question was skipped, which is neither a yes nor a no."""

    def __str__(self) -> str:
        if self.asked is None:
            return f"the question of {self.left} and {self.right} is skipped"
        return f"{self.left} and {self.right} are not the same, and the question is set aside"


class Wish(_Line, frozen=True, tag="wish"):
    """Related, but not the same, and no relation type fits. The signature's note says how."""

    left: Name
    right: Name
    signed: Signature
    asked: Asked | None = None

    def __str__(self) -> str:
        return f"{self.left} is related to {self.right}"


class Proposal(_Line, frozen=True, tag="proposal"):
    """A question to ask. It decides nothing. The signature's note says why."""

    left: Name
    right: Name
    signed: Signature
    joined: bool = False
    """The two are one entity, and the question is whether they should stay so."""

    def __str__(self) -> str:
        return f"{self.left} may {'not be' if self.joined else 'be'} the same as {self.right}"


class Undo(_Line, frozen=True, tag="undo"):
    verdict: str
    signed: Signature

    def __str__(self) -> str:
        return f"verdict {self.verdict} is undone"


class Judgement(_Line, frozen=True, tag="judged"):
    """A judge's answer on a pair, kept so that it is never asked again. `left` sorts first."""

    left: Name
    right: Name
    answer: Answer


class _Sighting(_Line, frozen=True):
    """Where the document that bears a scope is now. Pins and verdicts follow it there."""

    document: str
    bears: str = ""
    """The scope, if that is not the document's id."""

    @property
    def scope(self) -> Scope:
        return Scope(self.bears or self.document)


class RowSeen(_Sighting, frozen=True, tag="row", kw_only=True):
    hashes: RowHashes


class TextSeen(_Sighting, frozen=True, tag="text", kw_only=True):
    """Only for the texts that verdicts speak of, and those that could be taken for them."""

    sketch: Sketch


class PurgedRow(Struct, frozen=True, array_like=True):
    id: int
    """A hash, and only a hint: another row may have that id next month."""
    hashes: RowHashes
    own: tuple[int, ...]
    """The cells that no other row had."""
    words: tuple[int, ...]
    """Hashes of the words of its name."""


class Tombstone(_Line, frozen=True, tag="tombstone"):
    """Hashes of what was purged, to keep it out by."""

    hashes: tuple[str, ...]
    """Of documents' ids and contents."""
    names: tuple[str, ...] = ()
    """Of the names that only they held, and of those words of them that nothing else had."""
    texts: tuple[Sketch, ...] = ()
    rows: tuple[PurgedRow, ...] = ()


class FrozenSchema(_Line, frozen=True, tag="schema"):
    """The schema from here on, as its TOML text."""

    toml: str


class Endings(_Line, frozen=True, tag="endings"):
    """The endings that alternate in the corpus's language, by which names are stemmed from here."""

    alternations: Alternations


Pin = Founding | Join
Ruling = (
    Same | Apart | Rename | Retype | Ignore | Reject | Retraction | Redecided | Lesson | Inferred
)
Remark = SetAside | Wish | Proposal
"""Signed like a ruling, and undone like one, but the graph does not depend on it."""
Verdict = Ruling | Remark | Undo
Sighting = RowSeen | TextSeen
Entry = Pin | Verdict | Judgement | Sighting | Tombstone | FrozenSchema | Endings
Line = TypeVar("Line", bound=Entry)


def is_link(pin: Pin | None) -> bool:
    return isinstance(pin, Join) and pin.rule is Rule.LOCAL


def names_in(entry: Entry) -> list[Name]:
    fields = astuple(entry.pin if isinstance(entry, Redecided) else entry)
    return [value for value in fields if isinstance(value, Name)]


def with_names(entry: Line, change: Callable[[Name], Name]) -> Line:
    """The entry, with each name that it speaks of changed."""
    if isinstance(entry, Lesson):
        return replace(entry, teachers=tuple(map(change, entry.teachers)))
    changed = {
        field: change(value) if isinstance(value, Name) else with_names(value, change)
        for field, value in asdict(entry).items()
        if isinstance(value, Name | Founding | Join)
    }
    return replace(entry, **changed)


def with_scopes(entry: Line, change: Callable[[str], str]) -> Line:
    """The entry, with each scope and document id that it speaks of changed."""
    if isinstance(entry, Sighting):
        document, scope = change(entry.document), change(entry.scope)
        return replace(entry, document=document, bears="" if scope == document else scope)
    if isinstance(entry, Retraction):
        return replace(entry, document=Scope(change(entry.document)))
    return with_names(entry, lambda name: name.within(Scope(change(name.scope))))


def with_signature(entry: Line, **changes: Callable[[str], str]) -> Line:
    """The entry, with its `note` or its `by` changed."""
    if not isinstance(entry, Verdict):
        return entry
    fields = {field: change(getattr(entry.signed, field)) for field, change in changes.items()}
    return replace(entry, signed=replace(entry.signed, **fields))
