"""What an ingest makes of each file, and of the documents that it does not read."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from sameas.documents.screening import Screening
from sameas.errors import SameasError, Skipped, Unreadable
from sameas.graph.changes import Delta, delta
from sameas.ledger.state import Ledger
from sameas.operations.files.extraction import Origin
from sameas.operations.files.recipe import Recipe, digest, read_bytes
from sameas.operations.sources import file_of, guard_removals
from sameas.store.documents import Document, Problem, Source

Wanted = tuple[Document, Origin]
Tried = Mapping[str, SameasError | None]


class Plan:
    def __init__(
        self,
        recipe: Recipe,
        sources: Mapping[str, Source],
        stored: Mapping[str, Document],
        source: Source,
        screening: Screening,
        exclusions: Ledger,
    ) -> None:
        self._recipe, self._sources, self._stored, self._source = recipe, sources, stored, source
        self._by_text = {document.text_key: document for document in stored.values()}
        self._own = {id: old for id, old in stored.items() if old.source == source.name}
        self.read: dict[str, Wanted] = {}
        """The source's files that are documents, as far as is known."""
        self.problems: list[Problem] = []
        self.textless: dict[str, str] = {}

        self.kept_out: list[Problem] = []
        """Named in the report only, since the store may not hold the name of what was purged."""

        prefix = f"{source.name}/"
        for file in sorted({*screening.files, *screening.skipped, *screening.failed}):
            id = prefix + file
            if exclusions.has_purged(id):
                self.kept_out.append(Problem(id, "skipped", "it was purged"))
            elif file in screening.files:
                self._add(id, screening.files[file], exclusions)
            elif file in screening.skipped:
                self.problems.append(Problem(id, "skipped", screening.skipped[file]))
            else:
                self.problems.append(Problem(id, "failed", screening.failed[file]))

    def _add(self, id: str, path: Path, exclusions: Ledger) -> None:
        try:
            document = self._recipe.from_bytes(id, self._source.name, digest(read_bytes(path)))
        except Unreadable as error:
            self.problems.append(Problem(id, "failed", str(error)))
            return
        if exclusions.has_purged(document.digest):
            self.kept_out.append(Problem(id, "skipped", "its content was purged"))
        elif reason := self._source.textless.get(document.text_key):
            self._leave_out(document, Skipped(reason))
        else:
            # One that is retracted is still stored, so that an undo needs no file.
            self.read[id] = document, self._by_text.get(document.text_key, path)
            if not exclusions.retracted.isdisjoint((id, document.digest)):
                self.kept_out.append(Problem(id, "skipped", "it is retracted"))

    def in_graph(self) -> set[str]:
        return self.read.keys() - {problem.document for problem in self.kept_out}

    def leave_out_failures(self, tried: Tried) -> None:
        for document, _ in list(self.read.values()):
            if error := tried.get(document.evidence_key):
                del self.read[document.id]
                self._leave_out(document, error)

    def guard_removals(self) -> None:
        """A file that was only renamed takes nothing out of the graph, and does not count."""
        contents = {document.digest for document, _ in self.read.values()}
        lost = [id for id in self._removed() if self._own[id].digest not in contents]
        guard_removals(self._source, len(lost), len(self._own), "documents")

    def kept(self) -> list[Wanted]:
        """Other sources' documents, and the last versions of files that failed.

        They too must follow the settings, from their stored text where that is enough.
        """
        unread = self._stored.keys() - self.read.keys() - self._removed()
        return [self._brought_up_to_date(self._stored[id]) for id in sorted(unread)]

    def file_changes(self) -> Delta[str]:
        read = self.in_graph()
        before = {id: self._own[id].digest for id in (self._own.keys() & read) | self._removed()}
        return delta(before, {id: self.read[id][0].digest for id in read})

    def _leave_out(self, document: Document, error: SameasError) -> None:
        if isinstance(error, Skipped):
            self.textless[document.text_key] = str(error)
        outcome = "skipped" if isinstance(error, Skipped) else "failed"
        self.problems.append(Problem(document.id, outcome, str(error)))

    def _removed(self) -> set[str]:
        failed = {problem.document for problem in self.problems if problem.outcome == "failed"}
        folders = tuple(name for name in failed if name.endswith("/"))
        absent = self._own.keys() - self.read.keys() - failed
        return {id for id in absent if not id.startswith(folders)}

    def _brought_up_to_date(self, old: Document) -> Wanted:
        if old.reading != self._recipe.reading:
            path = file_of(old, self._sources[old.source])
            with suppress(Unreadable):
                if digest(read_bytes(path)) == old.digest:
                    return self._recipe.from_bytes(old.id, old.source, old.digest), path
        return self._recipe.from_stored_text(old), old
