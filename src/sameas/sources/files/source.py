"""A folder, or one file, as a source. Its evidence is extracted and stored ahead of the run."""

from collections.abc import Callable, Collection, Iterable
from itertools import accumulate
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from sameas.core.errors import SameasError
from sameas.core.settings import FileRules, Redaction
from sameas.extract.protocol import Extractor
from sameas.sources.files.extraction import EvidenceMaker
from sameas.sources.files.llm_calls import drop_orphaned_answers
from sameas.sources.files.plan import IngestPlan
from sameas.sources.files.recipe import Recipe
from sameas.sources.files.rules import warn_of_unused_patterns
from sameas.sources.naming import source_for
from sameas.sources.protocol import Applied, Edition, Judged, RunContext, Source, Tally
from sameas.store.documents import (
    FILES,
    Problem,
    StoredSource,
    any_document,
    documents_at,
    evidence_with_notices,
    load_documents,
    retracted_documents,
)
from sameas.store.history import Totals
from sameas.store.ledger import load_exclusions
from sameas.text import exclusion
from sameas.text.attachments import unread_in
from sameas.text.changed_paths import parts_affected, relative_paths
from sameas.text.pseudonyms import pseudonymised_id
from sameas.text.screening import printable, root_of, screen

_MOST_PATHS = 1000
"""Each costs a query, so for more than these it is quicker to look at everything."""
_NOT_APPLIED = (
    "The settings cannot be applied to {document}: {error}. "
    "Mend or remove that file and ingest its source, then change the settings."
)


class IngestReport(Struct, frozen=True):
    """`added` to `failed` count the files looked at; `extracted` counts distinct contents."""

    version: int
    source: str
    added: int
    changed: int
    removed: int
    unchanged: int
    extracted: int
    skipped: int
    failed: int
    problems: tuple[Problem, ...]
    entities: Tally
    edges: Tally
    totals: Totals
    judged: Judged | None
    left_out: int
    """How many of the skipped were hidden, ignored or excluded. A folder counts as one."""
    guessed_encodings: dict[str, str]
    """By document."""
    unread_attachments: tuple[Problem, ...]
    file_rules: FileRules
    unread_languages: dict[str, str]
    """By document, the language of passages that the English model passed over."""
    unread_front_matter: dict[str, str]
    """By document, why its front matter gave no metadata."""


class FolderSource(Source[IngestReport]):
    kind = FILES

    def __init__(
        self,
        path: Path,
        rules: Callable[[FileRules], FileRules],
        extractor: Callable[[RunContext], Extractor],
        workers: int | None,
        only: Iterable[str | Path] | None = None,
    ) -> None:
        """`rules` gives the source's new file rules from its old ones.

        `only` are all the paths that have changed since its last run, if those are known.
        """
        if workers is not None and workers < 0:
            raise SameasError(
                f"Cannot use {workers} workers. Give 1 or more, or 0 for this process."
            )
        self._path, self._root = path, root_of(path)
        self._rules, self._extractor = rules, extractor
        self._workers = workers
        self._changed = None if only is None else relative_paths(self._root, only)

    def prepare(self, run: RunContext) -> None:
        store, old = run.store, source_for(run.sources, self._root, FILES, run.name)
        assert store is not None
        source = replace(old, file_rules=self._rules(old.file_rules))
        sources = {s.name: s for s in (*run.sources.values(), source) if s.kind == FILES}
        recipe = Recipe(run.settings, self._extractor(run), sources)
        with store.reading() as tx:
            # Each run leaves every folder under one recipe, so one document speaks for all.
            sample = any_document(tx, sources)
            is_current = sample is None or recipe.from_stored_text(sample) == sample
            is_as_before = sample and is_current and source == run.sources.get(source.name)
            parts = self._parts(source, run) if is_as_before else None
            if parts is None:
                self._stored = load_documents(tx, [source.name] if is_current else sources)
                ids = None
            else:
                ids = _ids_of(parts, source, run.settings.redact)
                self._stored = documents_at(tx, ids)
        screening = screen(self._path, store.files, source.file_rules, parts)
        warn_of_unused_patterns(old.file_rules, source.file_rules, screening)

        plan = IngestPlan(recipe, self._stored, source, screening, run.purged, is_current)
        self._plan = plan
        maker = EvidenceMaker(store, recipe, self._workers, run.progress)
        if not run.allow_removals:
            plan.guard_removals(store, extracted=False, is_whole=parts is None)
        new = (each for id, each in plan.read.items() if each[0] != self._stored.get(id))
        maker.make(new, run.purged.has_text)
        plan.leave_out_failures(maker.errors)
        if not run.allow_removals:  # Again, now that it is known what the files hold.
            plan.guard_removals(store, extracted=True, is_whole=parts is None)

        self._after = {id: document for id, (document, _) in plan.read.items()}
        self._after |= maker.update(plan.unread(), _NOT_APPLIED)  # They too follow the settings.
        self._extracted = maker.extracted
        problems, textless, self._looked_at = plan.problems, plan.textless, None
        if ids is not None:  # What is known of the rest of the folder stands.
            stale = {p.document for p in source.problems if _is_at(p.document, ids)}
            problems = [*problems, *(p for p in source.problems if p.document not in stale)]
            textless, self._looked_at = source.textless | textless, {*stale, *self._stored}
        self._source = replace(source, problems=tuple(sorted(problems)), textless=textless)

    def _parts(self, source: StoredSource, run: RunContext) -> set[Path] | None:
        """The parts of the folder to look at, or None for all of it."""
        if self._changed is None or len(self._changed) > _MOST_PATHS:
            return None
        return parts_affected(self._root, self._changed, source.file_rules, run.settings.redact)

    def read(self, tx: Connection | None, run: RunContext) -> Edition:
        assert tx is not None
        changed = {id: d for id, d in self._after.items() if d != self._stored.get(id)}
        gone, tombstones = self._stored.keys() - self._after.keys(), self._plan.tombstones(tx)
        return Edition(self._source, {}, gone=gone, extracted=changed, entries=tombstones)

    def report(self, applied: Applied, run: RunContext) -> IngestReport:
        tx, plan, source = applied.graph, self._plan, self._source
        assert isinstance(tx, Connection)
        assert applied.version is not None
        drop_orphaned_answers(tx, source, self._after, self._looked_at)
        plan.note_retracted(retracted_documents(tx, load_exclusions(tx).retracted))
        in_graph, files = plan.in_graph(), Tally.of(plan.file_changes())
        noted = evidence_with_notices(tx, [plan.read[id][0] for id in in_graph]).items()
        unread = ((f"{id}/{name}", why) for id, e in noted for name, why in unread_in(e.content))
        problems = tuple(sorted([*plan.problems, *plan.kept_out]))
        failed = sum(problem.outcome == "failed" for problem in problems)
        return IngestReport(
            version=applied.version.number,
            source=source.name,
            added=files.added,
            changed=files.changed,
            removed=files.removed,
            unchanged=len(in_graph) - files.added - files.changed,
            extracted=self._extracted,
            skipped=len(problems) - failed,
            failed=failed,
            problems=problems,
            entities=Tally.of(applied.changes.entities),
            edges=Tally.of(applied.changes.edges),
            totals=applied.version.totals,
            judged=applied.judged,
            left_out=sum(problem.reason in exclusion.REASONS for problem in problems),
            guessed_encodings={id: how for id, e in noted if (how := e.content.guessed_encoding)},
            unread_attachments=tuple(sorted(Problem(id, "skipped", why) for id, why in unread)),
            file_rules=source.file_rules,
            unread_languages={id: e.unread_language for id, e in noted if e.unread_language},
            unread_front_matter={
                id: why for id, e in noted if (why := e.content.unread_front_matter)
            },
        )


def _ids_of(parts: Iterable[Path], source: StoredSource, kinds: Collection[Redaction]) -> set[str]:
    plain = {f"{source.name}/{printable(part.as_posix())}" for part in parts}
    return plain | {pseudonymised_id(id, kinds) for id in plain}


def _is_at(id: str, paths: Collection[str]) -> bool:
    return any(start in paths for start in accumulate(id.split("/"), "{}/{}".format))
