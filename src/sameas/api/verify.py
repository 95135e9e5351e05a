"""Proving that a store equals a rebuild."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct
from sqlalchemy import Connection, select

from sameas.core.errors import ModelUnavailable, SameasError
from sameas.core.evidence import Evidence
from sameas.core.progress import Progress
from sameas.core.settings import Settings
from sameas.export.files import write_jsonl
from sameas.extract import BUILT_IN, extractor_for
from sameas.extract.llm import LlmExtractor
from sameas.extract.protocol import Extractor, arithmetic_of
from sameas.pipeline.corpus import schema_in
from sameas.pipeline.redact_store import redacted_sources
from sameas.pipeline.run import current, run
from sameas.pipeline.update import stored_document
from sameas.sources.files.extraction import EvidenceMaker
from sameas.sources.files.recipe import Recipe, is_facts, reading_key
from sameas.sources.files.rereading import Rereader
from sameas.store import name_index
from sameas.store.database import Database
from sameas.store.documents import (
    FILES,
    Document,
    Problem,
    StoredSource,
    load_corpus,
    load_documents,
    load_sources,
    replace_documents,
    save_evidence,
)
from sameas.store.feed import live_entries
from sameas.store.history import latest_version
from sameas.store.ledger import append_entries, load_entries
from sameas.store.sql import as_json, every_row
from sameas.store.tables import DERIVED, indexed_names, uses

_SEARCH_INDEX = "search index"
_OUTDATED = "sameas, a library or the model has changed since it was read; ingest again"
_OTHER_PROCESSOR = "the model gives other numbers on this processor than on the one that read it"


class FileDifference(Struct, frozen=True):
    """The first line at which an exported file differs."""

    file: str
    line: int
    stored: str
    rebuilt: str


class Verification(Struct, frozen=True):
    version: int
    identical: bool
    extracted: int
    differences: list[FileDifference]
    not_extracted: dict[str, str]
    """Why the stored evidence had to do, by document, or by source for a whole table."""
    failed: list[Problem]
    """The files that the last run of their source could not read."""


def verify(
    store: Database,
    *,
    extractor: Extractor | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Verification:
    """Rebuild in a scratch store, with no cache, and compare the exports byte for byte."""
    from sameas.api.export_files import Exported
    from sameas.pipeline.search_index import index_contents
    from sameas.store.search import load_state

    with TemporaryDirectory(prefix="sameas-") as folder:
        stored, rebuilt = Path(folder, "stored"), Path(folder, "rebuilt")
        with current(store) as tx:
            version, sources, entries = latest_version(tx), load_sources(tx), load_entries(tx)
            documents = load_documents(tx, sources)
            corpus = load_corpus(tx, documents)
            ours = Exported(tx).loaded()
            _dump(tx, stored)
            if has_index := bool(load_state(tx).version):
                write_jsonl(stored / _SEARCH_INDEX, index_contents(tx))
            of_questions = _compare_questions(store, tx, Path(folder))
            settings = version.settings
            for source, clean in redacted_sources(tx, settings.redact):
                documents = {id: d for id, d in documents.items() if d.source != source.name}
                documents |= {id: stored_document(id, source.name, e) for id, e in clean.items()}
                corpus.update(clean)
            if extractor is None and settings.extractor in BUILT_IN:
                extractor = extractor_for(settings, schema_in(tx))

        scratch = Database(Path(folder, "scratch.db"))
        with scratch.writing() as tx:
            replace_documents(tx, (), documents.values())
            append_entries(tx, entries)
        origins, reasons = _origins(documents, sources, settings, _why_not(extractor))
        files = {d: origin for d, origin in origins.items() if isinstance(origin, Path)}
        facts = {d.evidence_key: e for d, e in origins.items() if isinstance(e, Evidence)}
        extracted = 0
        if files and extractor is not None:
            recipe, arithmetic = Recipe(settings, extractor, sources), arithmetic_of(extractor)
            for document in list(files):
                if why := _why_unlike(document, corpus[document.id], recipe, arithmetic):
                    reasons[document.id] = why
                    del files[document]
            maker = EvidenceMaker(scratch, recipe, workers, progress)
            maker.make(files.items())
            extracted, errors = maker.extracted, maker.errors
            reasons |= {d.id: str(error) for d in files if (error := errors.get(d.evidence_key))}
        with scratch.writing() as tx:
            save_evidence(tx, facts)
            save_evidence(tx, {d.evidence_key: corpus[id] for id, d in documents.items()})
            if version.number:  # An imported ledger waits for the first run.
                run(tx, settings, {})
            theirs = Exported(tx).loaded()
            _dump(tx, rebuilt)
            if has_index:
                write_jsonl(rebuilt / _SEARCH_INDEX, index_contents(tx))
        # Equal values in an equal order give equal files.
        if (ours.corpus, ours.graph) != (theirs.corpus, theirs.graph):
            ours.write(stored, "jsonl")
            theirs.write(rebuilt, "jsonl")
        # The rows behind an export that differs would only say the same less plainly.
        differences = _differences(stored, rebuilt, "*.jsonl") or _differences(stored, rebuilt, "*")
        differences += [of_questions] if of_questions else []

    return Verification(
        version.number,
        not differences,
        extracted,
        differences,
        dict(sorted(reasons.items())),
        [p for source in sources.values() for p in source.problems if p.outcome == "failed"],
    )


def _compare_questions(store: Database, tx: Connection, folder: Path) -> FileDifference | None:
    """The stored questions, if there are any, against those that the graph gives anew."""
    from sameas.api.review.question_index import QuestionIndex, stored_floor

    stored, rebuilt = folder / "questions", folder / "questions-anew"
    with suppress(ModelUnavailable):
        if floor := stored_floor(tx):
            write_jsonl(stored, QuestionIndex(store, tx, floor).ranked())
            write_jsonl(rebuilt, QuestionIndex(store, tx, floor, anew=True).ranked())
            return _compare(stored, rebuilt)
    return None


def _why_not(extractor: Extractor | None) -> str:
    if extractor is None:
        return "its extractor is not built in; pass it to Store.verify"
    return "an LLM is not asked again" if isinstance(extractor, LlmExtractor) else ""


def _why_unlike(document: Document, stored: Evidence, recipe: Recipe, arithmetic: str) -> str:
    """Why extracting here and now need not give the stored evidence, or "" if it must."""
    now = recipe.from_bytes(document.id, document.source, document.digest)
    if now.evidence_key != document.evidence_key:
        return _OUTDATED
    return "" if stored.arithmetic == arithmetic else _OTHER_PROCESSOR


def _origins(
    documents: Mapping[str, Document],
    sources: Mapping[str, StoredSource],
    settings: Settings,
    why_not: str,
) -> tuple[dict[Document, Path | Evidence], dict[str, str]]:
    """The files and facts that are still what was ingested, and what is wrong with the others."""
    reader, reading = Rereader(settings.redact), reading_key(settings)
    origins: dict[Document, Path | Evidence] = {}
    reasons: dict[str, str] = {}
    for id, document in documents.items():
        source = sources[document.source]
        if source.kind != FILES:
            reasons[source.name] = f"a {source.kind} source is kept as it was handed in"
        elif why_not and not is_facts(document):
            reasons[source.name] = why_not
        elif is_facts(document) and document.reading != reading:
            reasons[id] = _OUTDATED
        else:
            try:
                origins[document] = reader.origin(document, source)
            except SameasError as error:
                reasons[id] = str(error)
    return origins, reasons


def _dump(tx: Connection, folder: Path) -> None:
    """The rows that later updates will start from."""
    folder.mkdir()
    write_jsonl(folder / "feed table", live_entries(tx))
    # Not the names' postings: which holders a common term keeps depends on the order they came in.
    for table in (*DERIVED, indexed_names, uses) if name_index.load_state(tx) else DERIVED:
        rows = sorted(map(tuple, every_row(tx, select(table))))
        with (folder / f"{table.name} table").open("w", encoding="utf-8") as file:
            file.writelines(f"{as_json(row)}\n" for row in rows)


def _differences(stored: Path, rebuilt: Path, pattern: str) -> list[FileDifference]:
    return [
        d for file in sorted(stored.glob(pattern)) if (d := _compare(file, rebuilt / file.name))
    ]


def _compare(stored: Path, rebuilt: Path) -> FileDifference | None:
    with stored.open("rb") as ours, rebuilt.open("rb") as theirs:
        for number, (line, other) in enumerate(zip_longest(ours, theirs, fillvalue=b""), 1):
            if line != other:
                return FileDifference(
                    stored.name, number, line.decode().strip(), other.decode().strip()
                )
    return None
