"""Reading a schema, freezing it as the store's, and proposing additions to it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from sameas.core.digests import digest
from sameas.core.errors import SameasError, Unreadable
from sameas.core.evidence import Evidence, Span
from sameas.core.progress import Progress
from sameas.core.settings import INDUCTION_SAMPLE
from sameas.extract import BUILT_IN, extractor_for
from sameas.extract.induction import Inducer, SampledPassage
from sameas.extract.induction.frequent_phrases import RecurringWordings
from sameas.extract.patterns import compile_patterns
from sameas.pipeline.run import run
from sameas.pipeline.settings import schema_for_run
from sameas.pipeline.update import Update, write_documents
from sameas.schema import EntityType, RelationType, default_toml
from sameas.schema.extending import extended, new_in
from sameas.schema.parsing import parse_schema
from sameas.sources.files.extraction import EvidenceMaker
from sameas.sources.files.recipe import Recipe
from sameas.sources.outputs import OutputFile, Outputs, remade_file
from sameas.sources.protocol import Tally
from sameas.store.database import Database
from sameas.store.documents import FILES, load_documents, load_in_graph, load_sources
from sameas.store.history import Totals, latest_version, load_changes
from sameas.store.ledger import append_entries, load_schema, version_of_schema
from sameas.text.encoding import decode

_NOT_APPLIED = (
    "The schema cannot be applied to {document}: {error}. It is not frozen. "
    "Mend that and freeze it again; what was extracted is kept."
)


def read_schema(file: str | Path) -> str:
    """A user's schema file, checked in full before it can change anything."""
    try:
        toml = re.sub(r"\r\n?", "\n", decode(Path(file).expanduser().read_bytes()).text)
    except (OSError, Unreadable) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise SameasError(f"Cannot read the schema {file}: {cause}.") from error
    compile_patterns(parse_schema(toml, str(file)))
    return toml


class SchemaInForce(Struct, frozen=True):
    toml: str
    frozen: bool
    """If not, it is the default of this release."""


class FreezeReport(Struct, frozen=True):
    version: int
    changed: bool
    extracted: int
    entities: Tally
    edges: Tally
    totals: Totals


def schema(store: Database) -> SchemaInForce:
    toml = None
    if store.exists():
        with store.reading() as tx:
            toml = load_schema(tx)
    return SchemaInForce(toml or default_toml(), toml is not None)


def freeze_schema(
    store: Database,
    file: str | Path,
    *,
    workers: int | None = None,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> FreezeReport:
    """Commit the schema in one version, or not at all. Documents' stored text is used."""
    toml = read_schema(file)
    with store.run_lock():
        with store.reading() as tx:
            settings, (wanted, entries) = latest_version(tx).settings, schema_for_run(tx, toml)
            sources = {name: s for name, s in load_sources(tx).items() if s.kind == FILES}
            # An extractor of the user's own is never told the schema, so its evidence stands.
            before = load_documents(tx, sources if settings.extractor in BUILT_IN else ())

        update, extracted = None, 0
        if before:
            recipe = Recipe(settings, extractor_for(settings, wanted, timeout), sources)
            maker = EvidenceMaker(store, recipe, workers, progress)
            after = maker.update(before.values(), _NOT_APPLIED)
            update = Update(sources[next(iter(before.values())).source], settings, before, after)
            extracted = maker.extracted

        with store.writing() as tx:
            append_entries(tx, entries)
            version, changes = run(tx, settings, write_documents(tx, update) if update else {})

    entities, edges = Tally.of(changes.entities), Tally.of(changes.edges)
    return FreezeReport(version.number, bool(entries), extracted, entities, edges, version.totals)


class SchemaProposal(Struct, frozen=True):
    documents: list[str]
    """Those that the inducer saw."""
    seeded_with_frozen: bool
    types: dict[str, EntityType]
    relations: dict[str, RelationType]
    toml: str
    """The schema in force, with these additions."""


def induce_schema(
    store: Database,
    output: str | Path | None = None,
    *,
    inducer: Inducer | None = None,
    sample: int = INDUCTION_SAMPLE,
    everything: bool = False,
    overwrite: bool = False,
) -> SchemaProposal:
    """Propose additions to the schema in force, for `freeze_schema`. It changes nothing.

    Once a schema is frozen, only the documents added since are sampled, unless `everything`.
    """
    if sample < 1:
        raise SameasError(f"A sample of {sample} documents shows nothing. Give 1 or more.")
    file = None if output is None else _output(store, Path(output), overwrite)
    with store.reading() as tx:
        frozen = load_schema(tx)
        corpus = {id: found for id, found in load_in_graph(tx).items() if found.passages}
        if not corpus:
            raise SameasError("The store has no text to induce a schema from. Run `ingest` first.")
        eligible = corpus.keys() & (
            _added_since_freezing(tx) if frozen and not everything else corpus
        )

    documents = sorted(sorted(eligible, key=lambda id: digest(id.encode()))[:sample])
    passages = [passage for id in documents for passage in _passages(id, corpus[id])]
    toml = frozen or default_toml()
    seed = parse_schema(toml)
    inducer = inducer or RecurringWordings()
    additions = new_in(inducer.propose(passages, seed) if passages else seed, seed)
    toml = extended(toml, additions)
    compile_patterns(parse_schema(toml, "The inducer's proposal"))
    if file:
        with file.replacing() as draft:
            draft.write_text(toml, encoding="utf-8")
    return SchemaProposal(documents, frozen is not None, additions.types, additions.relations, toml)


def _output(store: Database, file: Path, overwrite: bool) -> OutputFile:
    """A proposal extends the schema in force, so a file that holds just that loses nothing."""

    def is_in_force(path: Path) -> bool:
        with suppress(SameasError):
            return read_schema(path) == schema(store).toml
        return False

    return remade_file(Outputs(store, overwrite), file, "schema", is_held=is_in_force)


def _added_since_freezing(tx: Connection) -> set[str]:
    later = load_changes(tx, version_of_schema(tx), latest_version(tx).number)
    return {id for changes in later for id, (old, _) in changes.documents.items() if old is None}


def _passages(document: str, evidence: Evidence) -> Iterator[SampledPassage]:
    for passage in evidence.passages:
        start, end = passage.start, passage.end
        sentences = (s for s in evidence.sentences if start <= s.start < end)
        mentions = (
            replace(m, start=m.start - start, end=m.end - start)
            for m in evidence.mentions
            if m.start is not None and m.end is not None and start <= m.start < m.end <= end
        )
        yield SampledPassage(
            document,
            evidence.content.text[start:end],
            tuple(Span(s.start - start, s.end - start) for s in sentences),
            tuple(mentions),
        )
