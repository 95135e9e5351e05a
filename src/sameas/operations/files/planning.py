"""What an ingest makes of each file, and of the documents that it does not read."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from sameas.documents.screening import Screening, is_facts_file
from sameas.errors import SameasError, Skipped, Unreadable
from sameas.graph.changes import Delta, delta
from sameas.ledger.state import Ledger
from sameas.operations.files.extraction import Origin
from sameas.operations.files.facts import Rereader, lines_of
from sameas.operations.files.recipe import Recipe, digest, is_facts, read_bytes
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
                add = self._add_facts if is_facts_file(file) else self._add_file
                try:
                    add(id, screening.files[file], exclusions)
                except (Skipped, Unreadable) as error:
                    self._note(id, error)
            elif file in screening.skipped:
                self.problems.append(Problem(id, "skipped", screening.skipped[file]))
            else:
                self.problems.append(Problem(id, "failed", screening.failed[file]))

    def _add_file(self, id: str, path: Path, exclusions: Ledger) -> None:
        document = self._recipe.from_bytes(id, self._source.name, digest(read_bytes(path)))
        self._add(document, self._by_text.get(document.text_key, path), exclusions)

    def _add_facts(self, file: str, path: Path, exclusions: Ledger) -> None:
        for id, line in lines_of(path, self._recipe.redact).items():
            document = self._recipe.from_facts(f"{file}/{id}", self._source.name, *line)
            self._add(document, line.evidence, exclusions)

    def _add(self, document: Document, origin: Origin, exclusions: Ledger) -> None:
        id = document.id
        if exclusions.has_purged(id):
            self.kept_out.append(Problem(id, "skipped", "it was purged"))
        elif exclusions.has_purged(document.digest):
            self.kept_out.append(Problem(id, "skipped", "its content was purged"))
        elif reason := self._source.textless.get(document.text_key):
            self._leave_out(document, Skipped(reason))
        else:
            # One that is retracted is still stored, so that an undo needs no file.
            self.read[id] = document, origin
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
        stored = (self._stored[id] for id in sorted(unread))
        return brought_up_to_date(stored, self._recipe, self._sources)

    def file_changes(self) -> Delta[str]:
        read = self.in_graph()
        before = {id: self._own[id].digest for id in (self._own.keys() & read) | self._removed()}
        return delta(before, {id: self.read[id][0].digest for id in read})

    def _leave_out(self, document: Document, error: SameasError) -> None:
        if isinstance(error, Skipped):
            self.textless[document.text_key] = str(error)
        self._note(document.id, error)

    def _note(self, id: str, error: SameasError) -> None:
        outcome = "skipped" if isinstance(error, Skipped) else "failed"
        self.problems.append(Problem(id, outcome, str(error)))

    def _removed(self) -> set[str]:
        failed = {problem.document for problem in self.problems if problem.outcome == "failed"}
        folders = tuple(name for name in failed if name.endswith("/"))
        folders += tuple(f"{name}/" for name in failed if is_facts_file(name))
        absent = self._own.keys() - self.read.keys() - failed
        return {id for id in absent if not id.startswith(folders)}


def brought_up_to_date(
    stored: Iterable[Document], recipe: Recipe, sources: Mapping[str, Source]
) -> list[Wanted]:
    """What each becomes under the recipe: from its stored text, unless it must be read again."""
    facts = Rereader(recipe.redact)

    def read_again(old: Document) -> Wanted | None:
        if is_facts(old):
            given = facts.evidence(old, sources[old.source])
            return given and (recipe.from_facts(old.id, old.source, old.digest, given), given)
        path = file_of(old, sources[old.source])
        with suppress(Unreadable):
            if digest(read_bytes(path)) == old.digest:
                return recipe.from_bytes(old.id, old.source, old.digest), path
        return None

    return [
        (old.reading != recipe.reading and read_again(old)) or (recipe.from_stored_text(old), old)
        for old in stored
    ]
