"""The library: a store whose methods are the commands."""

from pathlib import Path
from typing import Any, Self

from sameas.api import (
    changes,
    copy,
    documents,
    entities,
    explain,
    export,
    filter_spelling,
    history,
    ingest,
    ledger_files,
    lookup,
    neo4j,
    remove,
    resolve_graph,
    schemas,
    search,
    show,
    status,
    verdicts,
    verify,
    walks,
    watch,
)
from sameas.api import resolve as resolving
from sameas.api.review import (
    aliases,
    answers,
    batches,
    calibration,
    cards,
    drift,
    learn,
    near_misses,
    questions,
    remarks,
    spreadsheets,
)
from sameas.store.database import Database


class Store(Database):
    """Every operation takes the store first, so each is a method just as it is written."""

    add = ingest.add
    ingest = ingest.ingest
    watch = watch.watch
    schema = schemas.schema
    freeze_schema = schemas.freeze_schema
    induce_schema = schemas.induce_schema
    resolve = resolving.resolve
    resolve_lightrag = resolve_graph.resolve_lightrag
    resolve_graph = resolve_graph.resolve_graph
    resolve_neo4j = neo4j.resolve_neo4j

    export = export.export
    changes = changes.changes
    sync = neo4j.sync
    copy = copy.copy

    profile = status.profile
    status = status.status
    show = show.show
    lookup = lookup.lookup
    entities = entities.entities
    document = documents.document
    documents = documents.documents
    explain = explain.explain
    diff = history.diff
    verify = verify.verify

    search = search.search
    suggest_filter = filter_spelling.suggest_filter
    neighbours = walks.neighbours
    path = walks.path

    merge = verdicts.merge
    separate = verdicts.separate
    split = verdicts.split
    rename = verdicts.rename
    retype = verdicts.retype
    ignore = verdicts.ignore
    reject = verdicts.reject
    undo = verdicts.undo
    log = history.log

    retract = remove.retract
    purge = remove.purge

    questions = questions.questions
    connections = cards.connections
    answer = answers.answer
    batch = batches.batch
    answer_batch = batches.answer_batch
    near_misses = near_misses.near_misses
    learn = learn.learn
    calibrate = calibration.calibrate
    drift = drift.drift
    propose = remarks.propose
    wish = remarks.wish
    wishes = remarks.wishes
    export_questions = spreadsheets.export_questions
    import_answers = spreadsheets.import_answers
    import_aliases = aliases.import_aliases

    export_ledger = ledger_files.export_ledger
    import_ledger = ledger_files.import_ledger

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open(store: str | Path | None = None) -> Store:
    """The store at a path, or else at `SAMEAS_STORE` or `sameas.db`. The first write creates it."""
    return Store(store)


def resolve(rows: Any, **options: Any) -> Any:
    """The rows with `entity_id` and `canonical_name` added, using no store.

    Takes dicts, strings, a pandas or Polars frame, or a file, and the options of `Store.resolve`.
    """
    return resolving.resolve(None, rows, **options).rows
