"""Documents that a program hands in, with their entities and relations."""

from collections.abc import Callable, Iterable

from msgspec import Struct
from sqlalchemy import Connection

from sameas.core.errors import SameasError, Unreadable
from sameas.core.evidence import Evidence
from sameas.extract.protocol import Extractor
from sameas.sources.facts.evidence import evidence_of
from sameas.sources.facts.extraction import extracted
from sameas.sources.facts.model import facts_by_id
from sameas.sources.protocol import Applied, Edition, Judged, RunContext, Source, Tally
from sameas.store.documents import FACTS, StoredSource
from sameas.store.history import Totals
from sameas.text.pseudonyms import pseudonymised_id


class AddReport(Struct, frozen=True):
    version: int
    source: str
    added: int
    changed: int
    unchanged: int
    purged: int
    """Those that stay out, since they were purged."""
    entities: Tally
    edges: Tally
    totals: Totals
    judged: Judged | None


class FactsSource(Source[AddReport]):
    kind = FACTS

    def __init__(
        self,
        documents: Iterable[object],
        name: str,
        extractor: Callable[[RunContext], Extractor] | None = None,
    ) -> None:
        """The `extractor` reads the documents that bring only text."""
        if not name.strip() or "/" in name or not name.isprintable():
            raise SameasError(f"{name!r} cannot name a source. Give a name without a slash.")
        self._name, self._extractor = name, extractor
        self._documents: dict[str, Evidence] = {}
        try:
            self._facts = facts_by_id((f"document {at}", d) for at, d in enumerate(documents, 1))
        except Unreadable as error:
            raise SameasError(f"Nothing was added. See {error}.") from None

    def prepare(self, run: RunContext) -> None:
        self._source(run)
        kinds = run.settings.redact
        given = {pseudonymised_id(f"{self._name}/{id}", kinds): f for id, f in self._facts.items()}
        self._documents = {id: evidence_of(facts, kinds) for id, facts in given.items()}
        bare = {id: e.content for id, e in self._documents.items() if not e.mentions}
        if self._extractor and bare:
            self._documents |= extracted(bare, self._extractor(run), run)

    def read(self, tx: Connection | None, run: RunContext) -> Edition:
        return Edition(self._source(run), self._documents, gone=())

    def _source(self, run: RunContext) -> StoredSource:
        name = self._name
        source = run.sources.get(name, StoredSource(name, FACTS, "Store.add"))
        if source.kind != FACTS:
            raise SameasError(f"The source {name} is {source.location}. Give another `source`.")
        return source

    def report(self, applied: Applied, run: RunContext) -> AddReport:
        assert applied.version is not None
        changes, admitted = applied.changes, applied.documents
        moved = Tally.of({id: both for id, both in changes.documents.items() if id in admitted})
        return AddReport(
            version=applied.version.number,
            source=self._name,
            added=moved.added,
            changed=moved.changed,
            unchanged=len(admitted) - moved.added - moved.changed,
            purged=len(self._facts) - len(admitted),
            entities=Tally.of(changes.entities),
            edges=Tally.of(changes.edges),
            totals=applied.version.totals,
            judged=applied.judged,
        )
