"""What an ingest makes of each file, and of the documents that it does not read."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection

from sameas.core.digests import digest
from sameas.core.errors import SameasError, Skipped, Unreadable
from sameas.core.evidence import Evidence
from sameas.graph.changes import Delta, delta
from sameas.ledger.entries import TextSeen, Tombstone
from sameas.ledger.sketches import sketch
from sameas.ledger.tombstones import Tombstones, tombstone_hash
from sameas.matching.moved_texts import find_moves
from sameas.sources.files.extraction import Origin, Wanted
from sameas.sources.files.facts import digest_of_line, evidence_of_line, facts_in
from sameas.sources.files.recipe import FROM_STORED, Recipe, read_bytes
from sameas.sources.files.work import PURGED
from sameas.sources.naming import guard_removals, is_too_many, with_pseudonyms
from sameas.store.database import Database
from sameas.store.documents import (
    Document,
    Problem,
    StoredSource,
    count_documents,
    documents_by_id,
    documents_with_digests,
    load_evidence,
)
from sameas.text.kinds import is_facts_file
from sameas.text.pseudonyms import pseudonymised_id
from sameas.text.screening import Screening


class IngestPlan:
    def __init__(
        self,
        recipe: Recipe,
        stored: Mapping[str, Document],
        source: StoredSource,
        screening: Screening,
        purged: Tombstones,
        is_current: bool,
    ) -> None:
        """`is_current` says that the stored documents were made by this recipe."""
        self._recipe, self._source = recipe, source
        self._by_text = {document.text_key: document for document in stored.values()}
        # Under tighter redaction a stored document's id is about to change, and it stays itself.
        stored = self._stored = stored if is_current else with_pseudonyms(stored, recipe.redact)
        self._own = {id: old for id, old in stored.items() if old.source == source.name}
        self._current = self._own if is_current else {}
        self.read: dict[str, Wanted] = {}
        """The source's files that are documents, as far as is known."""
        self.problems: list[Problem] = []
        self.textless: dict[str, str] = {}

        self.kept_out: list[Problem] = []
        """Named in the report only, since the store may not hold the name of what was purged."""
        self._purged = purged
        self._moved_purged: set[str] = set()
        self._edited_purged: set[str] = set()

        for file in sorted({*screening.files, *screening.skipped, *screening.failed}):
            plain = f"{source.name}/{file}"
            id = plain if plain in self._current else pseudonymised_id(plain, recipe.redact)
            if purged.has(id, plain):
                self.kept_out.append(Problem(id, "skipped", "it was purged"))
                self._note_edit_of_purged(screening.files.get(file))
            elif file in screening.files:
                add = self._add_facts if is_facts_file(file) else self._add_file
                try:
                    add(id, screening.files[file])
                except (Skipped, Unreadable) as error:
                    self._note(id, error)
            elif file in screening.skipped:
                self.problems.append(Problem(id, "skipped", screening.skipped[file]))
            else:
                self.problems.append(Problem(id, "failed", screening.failed[file]))

    def _add_file(self, id: str, path: Path) -> None:
        content = digest(read_bytes(path))
        document = self._recipe.from_bytes(id, self._source.name, content, self._current.get(id))
        self._add(document, self._by_text.get(document.text_key, path))

    def _add_facts(self, file: str, path: Path) -> None:
        for line, facts in facts_in(path, self._recipe.redact).items():
            id, content = f"{file}/{line}", digest_of_line(facts)
            old = self._current.get(id)
            if old and old.digest == content and not old.evidence_key.startswith(FROM_STORED):
                self._add(old, old)
            else:
                given = evidence_of_line(facts, self._recipe.redact)
                self._add(self._recipe.from_facts(id, self._source.name, content, given), given)

    def _add(self, document: Document, origin: Origin) -> None:
        id, purged = document.id, self._purged
        is_new = document != self._own.get(id)
        is_like = is_new and isinstance(origin, Evidence) and purged.has_text(origin)
        if purged.has(id):
            self.kept_out.append(Problem(id, "skipped", "it was purged"))
        elif purged.has(document.digest) or is_like:
            self._leave_out_purged(document)
        elif reason := self._source.textless.get(document.text_key):
            self._leave_out(document, Skipped(reason))
        else:
            self.read[id] = document, origin  # Even if it is retracted, so an undo needs no file.

    def _leave_out_purged(self, document: Document) -> None:
        self.kept_out.append(Problem(document.id, "skipped", PURGED))
        # One that the text was pasted into returns once it is taken out.
        if document.id not in self._own:
            self._moved_purged.add(document.id)
            self._edited_purged.add(document.digest)

    def _note_edit_of_purged(self, path: Path | None) -> None:
        with suppress(Unreadable):
            self._edited_purged.update([digest(read_bytes(path))] if path else ())

    def tombstones(self, tx: Connection) -> list[Tombstone]:
        """The paths and contents that purged files have come to have, to keep them out by."""
        contents = self._edited_purged - {document.digest for document, _ in self.read.values()}
        replaced = self._removed() | self.read.keys()
        contents = {each for each in contents if documents_with_digests(tx, [each]) <= replaced}
        new = [mark for mark in self._moved_purged | contents if not self._purged.has(mark)]
        return [Tombstone(tuple(sorted(map(tombstone_hash, new))))] if new else []

    def note_retracted(self, ids: Iterable[str]) -> None:
        self.kept_out += (Problem(i, "skipped", "it is retracted") for i in ids if i in self.read)

    def in_graph(self) -> set[str]:
        return self.read.keys() - {problem.document for problem in self.kept_out}

    def leave_out_failures(self, errors: Mapping[str, SameasError]) -> None:
        for document, _ in list(self.read.values()):
            if error := errors.get(document.evidence_key):
                del self.read[document.id]
                self._leave_out(document, error)

    def guard_removals(self, store: Database, *, extracted: bool, is_whole: bool) -> None:
        """A file that has moved takes nothing out of the graph, and does not count.

        Until the store has `extracted` the new files, any of them may be one that has moved.
        Unless the plan `is_whole`, the source has more documents than those looked at.
        """
        contents = {document.digest for document, _ in self.read.values()}
        lost = [self._own[id] for id in self._removed() if self._own[id].digest not in contents]
        held = len(self._own)
        if lost and not is_whole:
            with store.reading() as tx:
                held = count_documents(tx, self._source.name)
                copies = documents_with_digests(tx, (d.digest for d in lost)) - self._own.keys()
                others = documents_by_id(tx, copies).values()
            contents = {d.digest for d in others if d.source == self._source.name}
            lost = [document for document in lost if document.digest not in contents]
        new = [self.read[id][0] for id in self.read.keys() - self._own.keys()]
        moved = min(len(lost), len(new))
        if extracted and moved and is_too_many(len(lost), held):
            with store.reading() as tx:
                gone = {d.id: load_evidence(tx, d.evidence_key) for d in lost}
                arrivals = {d.id: load_evidence(tx, d.evidence_key) for d in new}
            seen = [TextSeen(id, sketch=sketch(evidence)) for id, evidence in gone.items()]
            moved = len(find_moves(arrivals, seen, {}))
        guard_removals(self._source, len(lost) - moved, held, "documents")

    def unread(self) -> list[Document]:
        """Other sources' documents, and the last versions of files that failed."""
        unread = self._stored.keys() - self.read.keys() - self._removed()
        return [self._stored[id] for id in sorted(unread)]

    def file_changes(self) -> Delta[str]:
        read = self.in_graph()
        before = {id: self._own[id].digest for id in (self._own.keys() & read) | self._removed()}
        return delta(before, {id: self.read[id][0].digest for id in read})

    def _leave_out(self, document: Document, error: SameasError) -> None:
        if isinstance(error, Skipped):
            self.textless[document.text_key] = str(error)
        if str(error) == PURGED:
            self._leave_out_purged(document)
        else:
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
