"""The parts of the graph."""

from typing import NamedTuple

from msgspec import Struct

from sameas.core.evidence import NO_NAME, Name
from sameas.ledger.entries import Pin, is_link

Words = tuple[str, ...]
Offsets = tuple[tuple[int | None, int | None], ...]
UNPLACED = ((None, None),)
"""The offsets of a name that is mentioned once, and not in a text."""


class Ref(Struct, frozen=True, order=True, gc=False):
    """An entity, as a report points to it."""

    id: str
    name: str
    type: str

    def __str__(self) -> str:
        return f"{self.name or NO_NAME} ({self.type or 'untyped'}, {self.id})"


class Entity(Struct, frozen=True, gc=False):
    id: str
    name: str
    type: str
    aliases: tuple[str, ...]
    """Its other spellings, which mean it in any document."""
    local_names: tuple[str, ...]
    """Short forms that mean it only in the documents that introduce them."""
    mentions: int
    documents: int
    merged_ids: tuple[str, ...]
    first_name: Name
    """The name that its id follows, and by which a verdict speaks of it."""

    @property
    def ref(self) -> Ref:
        return Ref(self.id, self.name, self.type)

    @property
    def exported(
        self,
    ) -> tuple[str, str, Words, Words, int, int, Words]:
        """What an export and the change feed say of it, after its id."""
        names = self.name, self.type, self.aliases, self.local_names
        return *names, self.mentions, self.documents, self.merged_ids


class CountedEntity(Entity, frozen=True, gc=False):
    """An entity as it is stored, with the counts that its aliases follow from."""

    spellings: tuple[tuple[str, bool, int], ...] = ()
    """Each spelling, whether it is meant through a local link, and how often it is mentioned."""


class Member(Struct, frozen=True, omit_defaults=True, gc=False):
    """A name, the entity that it is in, and how it got there."""

    name: Name
    entity_id: str
    mentions: int = 0
    """0 if it is ignored."""
    pin: Pin | None = None
    """Its pin, or the local link that lies over that."""
    covered: Pin | None = None
    """The pin under a local link."""
    retired_id: str = ""
    """The id that it founded, if a regrouping has since taken it into another entity."""
    ignored: bool = False
    judged: bool = False
    """A ruling in force speaks of it."""

    @property
    def own_pin(self) -> Pin | None:
        """Its pin in the ledger, whatever link lies over that."""
        return self.covered if is_link(self.pin) else self.pin


class Mentions(Struct, frozen=True, array_like=True, gc=False):
    """Every mention of one name in one document."""

    document: str
    name: Name
    entity_id: str
    """Empty if the name is ignored. Such rows are stored, but are no part of the `Graph`."""
    offsets: Offsets


class Citation(Struct, frozen=True, order=True, gc=False):
    document: str
    start: int
    end: int
    sentence: str


class Support(Citation, frozen=True, omit_defaults=True, gc=False):
    """The words that state an edge, and how sure a model is that they do."""

    confidence: float | None = None
    date: str | None = None
    """That of its document."""


class Triple(Struct, frozen=True, order=True, gc=False):
    """What an edge says. No two edges say the same."""

    source: str
    type: str
    target: str


class Statement(Struct, frozen=True, array_like=True, gc=False):
    """All the evidence that one document gives for one edge."""

    document: str
    triple: Triple
    evidence: tuple[Support, ...]


class Edge(Struct, frozen=True, omit_defaults=True, gc=False):
    source: str
    type: str
    target: str
    evidence: tuple[Support, ...]
    """Empty if it is inferred: the evidence is then that of its premises."""
    inferred: bool = False
    premises: tuple[Triple, ...] = ()
    """The asserted edges that it follows from, in order from its source to its target."""
    documents: int = 0
    """How many documents state it."""

    @property
    def triple(self) -> Triple:
        return Triple(self.source, self.type, self.target)

    @property
    def confidence(self) -> float | None:
        """That of its surest evidence, of those that have one."""
        return max((c.confidence for c in self.evidence if c.confidence is not None), default=None)

    @property
    def first_stated(self) -> str | None:
        """The earliest date of a document that states it, if any has one."""
        return min((cited.date for cited in self.evidence if cited.date), default=None)

    @property
    def last_stated(self) -> str | None:
        return max((cited.date for cited in self.evidence if cited.date), default=None)


class Redirect(Struct, frozen=True, gc=False):
    id: str
    entity_id: str


class Graph(NamedTuple):
    entities: list[Entity]
    members: list[Member]
    mentions: list[Mentions]
    edges: list[Edge]
    redirects: list[Redirect]


class Rows(NamedTuple):
    """The graph as it is stored, or a part of it.

    Mentions and statements are what each document contributes. The rest is summed from them.
    """

    mentions: list[Mentions]
    statements: list[Statement]
    members: list[Member]
    entities: list[CountedEntity]
    redirects: list[Redirect]
    edges: list[Edge]
    """Without their evidence, which is in the statements."""

    @property
    def documents(self) -> set[str]:
        return {found.document for found in self.mentions}


NO_ROWS = Rows([], [], [], [], [], [])
