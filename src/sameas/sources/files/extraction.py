"""Getting evidence for the documents that have none cached."""

from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from sameas.core.digests import digest
from sameas.core.errors import SameasError, Unreadable
from sameas.core.evidence import Content, Evidence
from sameas.core.progress import Progress
from sameas.extract.llm import LlmExtractor
from sameas.extract.protocol import ByPassage
from sameas.extract.structure import Structure
from sameas.sources.files.llm_calls import Asker, TextOnly, tried_in_vain
from sameas.sources.files.recipe import Recipe, is_facts, read_bytes
from sameas.sources.files.rereading import Rereader
from sameas.sources.files.work import Input, IsPurged, Raw, Work
from sameas.sources.files.workers import run_jobs
from sameas.store.database import Database
from sameas.store.documents import (
    Document,
    documents_by_id,
    known_evidence,
    load_corpus,
    load_evidence,
    save_ahead,
)
from sameas.text.kinds import format_of
from sameas.text.redaction.evidence import redacted

Origin = Path | Document | Evidence
"""A file to read, a stored document whose text will do, or the evidence that facts gave."""
Wanted = tuple[Document, Origin]

_USUAL_TEXT_BYTES = 10_000
_BYTES_A_WORKER = 50_000
"""Extracting this much costs about twice what it does to start a worker and load its model."""
_SHARE_EDITED = 0.1


@dataclass
class EvidenceMaker:
    """Extracts each key that the store lacks once, and commits it at once, to survive a kill."""

    store: Database
    recipe: Recipe
    workers: int | None
    progress: Progress | None
    errors: dict[str, SameasError] = field(default_factory=dict[str, SameasError])
    """What went wrong, by key."""
    extracted: int = 0

    def make(self, wanted: Iterable[Wanted], is_purged: IsPurged | None = None) -> None:
        jobs = {document.evidence_key: (document, origin) for document, origin in wanted}
        with self.store.reading() as tx:
            missing = jobs.keys() - known_evidence(tx, jobs) - self.errors.keys()
            stored = documents_by_id(tx, (jobs[key][0].id for key in missing))
        if facts := {key: self._facts(jobs[key][1]) for key in missing if is_facts(jobs[key][0])}:
            with self.store.writing() as tx:
                save_ahead(tx, facts)
        if texts := {key: jobs[key] for key in missing - facts.keys()}:
            self._extract(texts, stored, is_purged)

    def update(self, stored: Iterable[Document], refusal: str) -> dict[str, Document]:
        """What stored documents become under the recipe. If one fails, `refusal` is filled in."""
        reader = Rereader(self.recipe.redact)
        kept = [self._updated(old, reader) for old in stored]
        self.make(kept)
        for document, _ in kept:
            if error := self.errors.get(document.evidence_key):
                raise SameasError(refusal.format(document=document.id, error=error))
        return {document.id: document for document, _ in kept}

    def _updated(self, old: Document, reader: Rereader) -> Wanted:
        """From its stored text, unless it must be read again."""
        recipe = self.recipe
        with suppress(Unreadable):
            if old.reading != recipe.reading:
                origin = reader.origin(old, recipe.sources[old.source])
                if isinstance(origin, Path):
                    return recipe.from_bytes(old.id, old.source, old.digest), origin
                return recipe.from_facts(old.id, old.source, old.digest, origin), origin
        return recipe.from_stored_text(old), old

    def _extract(
        self, jobs: Mapping[str, Wanted], stored: Mapping[str, Document], is_purged: IsPurged | None
    ) -> None:
        work = Work(self.recipe.extractor, self.recipe.redact, is_purged=is_purged)
        sizes = {key: _size(origin) for key, (_, origin) in jobs.items()}
        # Largest first, or one big file at the end would leave the other cores idle.
        queue = sorted(jobs, key=lambda key: (-sizes[key], jobs[key][0].id))
        done, total = 0, sum(sizes.values())
        progress: Progress = self.progress or (lambda _done, _total: None)
        progress(done, total)
        asker, workers, worth, fingerprint = None, self.workers, None, work.extractor.fingerprint()
        if isinstance(llm := work.extractor, LlmExtractor):
            last = tried_in_vain(self.recipe.sources.values())
            queue.sort(key=lambda key: jobs[key][0].id in last)
            asker, work = Asker(self.store, llm, workers), work._replace(extractor=TextOnly())
            workers = 0 if workers == 0 else 1  # One reader keeps any endpoint busy.
        elif isinstance(work.extractor, ByPassage):
            worth = _workers_worth_starting(((jobs[key][0], sizes[key]) for key in jobs), stored)

        def load(document: Document, origin: Origin) -> Input:
            id = origin.id if isinstance(origin, Document) else document.id
            readings = self._last_version(id).readings if id in stored else ""
            structure = Structure.of(work.extractor, document.id)
            return Input(self._content(document, origin), fingerprint, readings, structure)

        loaders = ((key, partial(load, *jobs[key])) for key in queue)
        outcomes = run_jobs(work, loaders, workers, worth)
        with self.store.writing_often() as writing, closing(outcomes):
            for key, outcome in outcomes:
                if asker and isinstance(outcome, Evidence):
                    outcome = asker.complete(jobs[key][0].id, outcome)
                if isinstance(outcome, Evidence):
                    with writing() as tx:
                        save_ahead(tx, {key: outcome})
                    self.extracted += 1
                else:
                    self.errors[key] = outcome
                done += sizes[key]
                progress(done, total)

    def _facts(self, origin: Origin) -> Evidence:
        assert not isinstance(origin, Path)
        is_stored = isinstance(origin, Document)
        return redacted(self._evidence(origin), self.recipe.redact) if is_stored else origin

    def _content(self, document: Document, origin: Origin) -> Raw | Content:
        if isinstance(origin, Document):
            return self._evidence(origin).content
        assert isinstance(origin, Path)
        data = read_bytes(origin)
        if digest(data) != document.digest:
            raise Unreadable("it changed while the run was reading it; ingest again")
        return Raw(data, *format_of(document.id, self.recipe.sources[document.source].file_rules))

    def _last_version(self, id: str) -> Evidence:
        with self.store.reading() as tx:
            return load_corpus(tx, [id]).get(id, Evidence())

    def _evidence(self, document: Document) -> Evidence:
        with self.store.reading() as tx:
            return load_evidence(tx, document.evidence_key)


def _workers_worth_starting(
    sizes: Iterable[tuple[Document, int]], stored: Mapping[str, Document]
) -> int:
    """Most of an edited document's passages have been read already."""
    unread = sum(
        size * (_SHARE_EDITED if stored.get(new.id, new).digest != new.digest else 1)
        for new, size in sizes
    )
    return 1 + int(unread // _BYTES_A_WORKER)


def _size(origin: Origin) -> int:
    try:
        return origin.stat().st_size if isinstance(origin, Path) else _USUAL_TEXT_BYTES
    except OSError:
        return 0
