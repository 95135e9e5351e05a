"""What one document or row says: the one type that every source yields."""

from collections.abc import Mapping

from msgspec import Struct, field
from msgspec.structs import replace

from sameas.core.scope import CORPUS, ERASED, Scope

UNTYPED = ""
NO_NAME = "(no name)"
"""Shown to people for a row, or an entity, whose name is empty."""


class Span(Struct, frozen=True, order=True, array_like=True, gc=False):
    """Character offsets into the stored text."""

    start: int
    end: int


class Mention(Struct, frozen=True, array_like=True, gc=False):
    """One occurrence of a name. Offsets are absent where it is not in the text."""

    spelling: str
    type: str = UNTYPED
    start: int | None = None
    end: int | None = None
    confidence: float | None = None
    """The chance that it is a name, if a model that knows its odds found it."""


class Relation(Struct, frozen=True, array_like=True, gc=False):
    """A typed, directed statement. `source` and `target` index the document's mentions."""

    source: int
    type: str
    target: int
    sentence: Span
    confidence: float | None = None
    """The chance that the text states it, if a model that knows its odds found it."""
    field: str = ""
    """The key of the front matter that states it, where no sentence does."""


class LocalLink(Struct, frozen=True, array_like=True, gc=False):
    """A proposal that, in this document only, one name is short for another.

    `short` and `full` index the mentions. The link covers every mention of the document that
    has the spelling and type of `short`, and `full` is never itself the short side of a link.
    """

    short: int
    full: int
    reason: str


class Hyperlink(Struct, frozen=True, array_like=True, gc=False):
    """Words that the author linked, and where to: a URL, a path or a wiki page, as written."""

    span: Span
    target: str


class Content(Struct, frozen=True, omit_defaults=True):
    """A document as text, with headings written the Markdown way whatever the file kind."""

    # A field with a factory is never omitted. Ledgers hold digests of evidence that has these.
    text: str = field(default_factory=str)
    title: str = field(default_factory=str)
    metadata: dict[str, str] = field(default_factory=lambda: dict[str, str]())
    hyperlinks: tuple[Hyperlink, ...] = ()
    guessed_encoding: str = ""
    """Set if the file is not Unicode, and neither it nor the user named its encoding."""
    lists: tuple[str, ...] = ()
    """The keys of the metadata whose values are lists. A comma in any other is only a comma."""
    unread_front_matter: str = ""
    """Why its front matter gave no metadata, if it is faulty."""


class ColumnRules(Struct, frozen=True, omit_defaults=True):
    """What the user said about a table's columns, and which of them make up its names."""

    match_on: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    unique_within: str = ""
    name_parts: tuple[str, ...] = ()
    """The cells that the name was put together from, in order. None if it is one column."""


class Record(Struct, frozen=True, omit_defaults=True):
    """The cells of a row, as text, less its id, name and type. An empty cell is ""."""

    cells: dict[str, str]
    rules: ColumnRules = ColumnRules()


class Evidence(Struct, frozen=True, omit_defaults=True):
    content: Content = Content()
    sentences: tuple[Span, ...] = ()
    passages: tuple[Span, ...] = ()
    mentions: tuple[Mention, ...] = ()
    relations: tuple[Relation, ...] = ()
    links: tuple[LocalLink, ...] = ()
    guessed_types: bool = False
    """A model guessed the types, so the corpus may outvote them."""
    guesser: str = ""
    """The extractor that guessed them, and its version. Empty for another tool's guesses."""
    record: Record | None = None
    """Set for a row that has more than a name. It is its own scope, and has one mention.

    That is spelled "" if the row has no name.
    """
    scope: Scope = CORPUS
    """The scope of its own names, where that is not the document's id: it has moved since."""
    unread_language: str = ""
    """Set if the extractor passed over passages in a language that its model does not know."""
    arithmetic: str = ""
    """Identifies the numbers that a neural model gave on the processor that extracted it."""
    own_names: tuple[int, ...] = ()
    """The mentions that name a decision record itself: by its title, then by its file's name."""
    readings: str = ""
    """What a model found in each passage, as JSON, for the document's next version to reuse."""
    tenant: str = ""
    """Whose names these are."""

    def names(self) -> "list[Name]":
        """The name of each mention, as the whole corpus has it."""
        return [Name(m.spelling, m.type, CORPUS, self.tenant) for m in self.mentions]

    def scope_as(self, document: str) -> Scope:
        """The scope of its own names, given its document's id."""
        return self.scope or Scope(document)

    @property
    def metadata(self) -> dict[str, str]:
        """Its front matter or headers, or a row's cells."""
        return self.record.cells if self.record else self.content.metadata

    @property
    def is_bare(self) -> bool:
        """Whether it is one name in a list, which tells the resolver nothing once it is pinned."""
        return len(self.mentions) < 2 and not (
            self.content.text or self.record or self.guessed_types
        )

    def as_given(self) -> object:
        """What a source can hand in, to digest. Ledgers hold such digests, so the form is fixed."""
        mentions = [(m.spelling, m.type, m.start, m.end) for m in self.mentions]
        relations = [(r.source, r.type, r.target, r.sentence) for r in self.relations]
        return replace(self, mentions=tuple(mentions), relations=tuple(relations))


Corpus = Mapping[str, Evidence]
"""Evidence by document id."""


class Name(Struct, frozen=True, order=True, omit_defaults=True, gc=False, cache_hash=True):
    """What pins and verdicts speak of: a spelling of a type, within a scope and a tenant."""

    spelling: str
    type: str = UNTYPED
    scope: Scope = CORPUS
    tenant: str = ""
    """Names of two tenants are never compared, and are counted apart. Most names have none."""

    @property
    def is_erased(self) -> bool:
        return self.scope == ERASED

    def within(self, scope: Scope) -> "Name":
        return Name(self.spelling, self.type, scope, self.tenant)

    def unscoped(self) -> "Name":
        return Name(self.spelling, self.type, CORPUS, self.tenant)

    def __str__(self) -> str:
        where = self.scope and f"in {self.scope}", self.tenant and f"of {self.tenant}"
        details = [part for part in (self.type, *where) if part]
        spelled = f'"{self.spelling}"' if self.spelling else NO_NAME
        return spelled + (f" ({', '.join(details)})" if details else "")


class Profile(Struct, frozen=True, order=True):
    """A thing to resolve that brings its own context, where no document stands behind it."""

    spelling: str
    type: str = UNTYPED
    context: str = ""
