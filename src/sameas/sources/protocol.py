"""What a source is: it yields evidence by id, says what is gone, and may write results back.

`pipeline.apply` does all the rest. To add a source, subclass `Source` in a folder of its own.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, Protocol, TypeVar

from msgspec import Struct
from sqlalchemy import Connection

from sameas.core.batches import batched
from sameas.core.evidence import Corpus
from sameas.core.progress import Progress
from sameas.core.settings import Settings
from sameas.graph.build import Build
from sameas.graph.changes import Changes, Delta, T
from sameas.graph.model import Member, Mentions, Ref
from sameas.ledger.entries import Entry
from sameas.ledger.state import Ledger
from sameas.ledger.tombstones import Tombstones
from sameas.matching.matcher import Match
from sameas.matching.row_identity import FollowedRows
from sameas.schema import Schema
from sameas.sources.naming import source_for
from sameas.store.database import Database
from sameas.store.documents import Document, StoredSource, load_documents
from sameas.store.graph import MEMBERS, MENTIONS, entities_by_id
from sameas.store.history import Version

Report = TypeVar("Report")


class RunContext(NamedTuple):
    """What a source may go by. It holds for the whole run."""

    store: Database | None
    """None for a run that remembers nothing."""
    settings: Settings
    schema: Schema
    sources: Mapping[str, StoredSource] = {}
    purged: Tombstones = Ledger().tombstones
    name: str | None = None
    """The name that the user gave the source."""
    allow_removals: bool = False
    progress: Progress | None = None
    """For the bytes of files that `prepare` extracts."""

    def source_at(
        self,
        location: Path | None,
        kind: str,
        likeness: Callable[[StoredSource], float],
        usual: str,
    ) -> StoredSource:
        """The source that is named or lies there, or else the likest whose next edition this is.

        A new one without a location, or without a store, gets the `usual` name.
        """
        name, alike = self.name, [source for source in self.sources.values() if source.kind == kind]
        if not name and all(source.location != str(location) for source in alike):
            continued = {source.name: score for source in alike if (score := likeness(source))}
            name = max(continued, key=continued.__getitem__, default=None)
        location = (self.store and location) or Path(name or usual)
        return source_for(self.sources, location, kind, name)


class Losses(NamedTuple):
    """What a run takes from a source, for the guard against emptying it by accident."""

    lost: int
    held: int
    things: str


class Edition(NamedTuple):
    """What a source holds now. Each id starts with the source's name and a slash."""

    source: StoredSource
    documents: Corpus
    gone: Collection[str] | None = None
    """The ids that it no longer has. None is for all that are not in `documents`."""
    extracted: Mapping[str, Document] = {}
    """More documents, whose evidence `prepare` has stored."""
    entries: Sequence[Entry] = ()
    """Lines for the ledger that hold only together with the documents."""
    doubts: Sequence[Match] = ()
    """Pairs for a judge, from a source that brings its names' pins among its `entries`."""
    is_redacted: bool = False
    """Set by a source that had to call the redactor itself, to spare a second pass."""
    losses: Losses | Callable[[FollowedRows], Losses] | None = None
    """A function, where they depend on which earlier row each row is."""


class Tally(Struct, frozen=True):
    """How many things of one kind a run changed, for its report."""

    added: int = 0
    changed: int = 0
    removed: int = 0

    @staticmethod
    def of(differences: Delta[T]) -> "Tally":
        added = sum(old is None for old, _ in differences.values())
        removed = sum(new is None for _, new in differences.values())
        return Tally(added, len(differences) - added - removed, removed)


class Judged(Struct):
    same: int = 0
    different: int = 0
    unsure: int = 0
    failed: int = 0
    not_asked: int = 0
    """Past the budget, or after repeated failures. These and the failed stay questions."""


class Applied(NamedTuple):
    """What a run did, and the graph as it left it."""

    graph: Connection | Build
    """The store's transaction, or the build of a run without a store."""
    source: str
    documents: Collection[str]
    """The ids of the edition's documents that went in. Others were purged, or all secret."""
    version: Version | None = None
    changes: Changes = Changes()
    judged: Judged | None = None
    by_content: int = 0
    """How many rows were told by their content, since their ids had changed."""
    built: Sequence[Mentions] = ()
    """The mentions in those documents, if the run has them all at hand."""

    def mentions(self) -> Iterator[tuple[Mentions, Ref]]:
        """The names in those documents, each with its entity."""
        if isinstance(graph := self.graph, Build):
            yield from graph.mentions_with_entities()
            return
        changed = self.changes.entities  # In a first run, that spares reading any.
        refs = {id: Ref(id, new.name, new.type) for id, (_, new) in changed.items() if new}
        for found in batched(self.built or MENTIONS.each(graph, "document", self.documents)):
            others = entities_by_id(graph, {m.entity_id for m in found if m.entity_id not in refs})
            refs |= {id: entity.ref for id, entity in others.items()}
            yield from ((each, refs[each.entity_id]) for each in found)

    def members(self, entity_ids: Iterable[str]) -> list[Member]:
        """The members of at least these entities."""
        graph = self.graph
        is_whole = isinstance(graph, Build)
        return graph.members if is_whole else MEMBERS.where(graph, "entity_id", entity_ids)


class WriteBack(NamedTuple, Generic[Report]):
    """Carries a run's result to where the source lives. A dry run does not call it."""

    write: Callable[[Report], Report]
    before_commit: bool = False
    """If set, the store commits only once this has succeeded. Otherwise the store goes first."""


class Source(Protocol[Report]):
    kind: str
    write_back: WriteBack[Report] | None = None
    reports_reasons: bool = True
    """Whether its report says why names joined. If not, only a store needs that worked out."""

    def prepare(self, run: RunContext) -> None:
        """Do any slow work, ahead of the run's transaction."""
        return

    def read(self, tx: Connection | None, run: RunContext) -> Edition:
        """With a judge this is called twice, and the first transaction is rolled back."""
        ...

    def report(self, applied: Applied, run: RunContext) -> Report:
        """Say what became of the edition. The transaction is still open."""
        ...


def mentions_in(tx: Connection | None, source: StoredSource) -> list[Mentions]:
    """The names that a source has in the graph."""
    return MENTIONS.where(tx, "document", load_documents(tx, [source.name])) if tx else []
