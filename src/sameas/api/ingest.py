"""Taking documents in: from a folder, or from memory with their entities and relations."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Unpack, cast

from sameas.api.schemas import read_schema
from sameas.extract import extractor_for
from sameas.extract.protocol import Extractor
from sameas.pipeline.apply import RunOptions, apply
from sameas.sources.facts.source import AddReport, FactsSource
from sameas.sources.files.rules import changed_rules
from sameas.sources.files.source import FolderSource, IngestReport
from sameas.sources.protocol import RunContext
from sameas.store.database import Database
from sameas.store.documents import FACTS

Given = Mapping[str, Any]


def ingest(
    store: Database,
    path: str | Path,
    *,
    only: str | Path | Iterable[str | Path] | None = None,
    include: Iterable[str] | None = None,
    exclude: Iterable[str] | None = None,
    read_as: Mapping[str, str] | Iterable[str] | None = None,
    encoding: str | None = None,
    extractor: str | Extractor | None = None,
    model: str | Path | None = None,
    endpoint: str | None = None,
    timeout: float | None = None,
    schema: str | Path | None = None,
    workers: int | None = None,
    **options: Unpack[RunOptions],
) -> IngestReport:
    """Read a folder or a file, and commit one version. Settings left out stay as they were.

    `include` and `exclude` are patterns as in .gitignore, and `read_as` maps suffixes to kinds, as
    in `{".md.erb": "markdown"}`. Each adds to what the source keeps, and "none" drops that.

    `only` names the files and folders that were added, changed or removed since the last ingest,
    from `path` or in full. The run then looks only at what they bear on.
    """
    if extractor is None or isinstance(extractor, str):
        own, name = None, extractor
    else:
        own, name = extractor, extractor.name
    folder = FolderSource(
        Path(path).expanduser(),
        partial(
            changed_rules, include=include, exclude=exclude, read_as=read_as, encoding=encoding
        ),
        lambda run: own or extractor_for(run.settings, run.schema, timeout),
        workers,
        [only] if isinstance(only, str | Path) else only,
    )
    toml = None if schema is None else read_schema(schema)
    return apply(store, folder, options, toml, extractor=name, model=model, endpoint=endpoint)


def add(
    store: Database,
    documents: Given | Iterable[Given],
    *,
    extract: bool | Extractor = False,
    **options: Unpack[RunOptions],
) -> AddReport:
    """Commit one document or several, shaped like the lines of a facts file, as one version.

    One whose id the source has already takes its place. The source's others stay.
    With `extract`, the store's extractor finds the names and relations in those that bring none.
    """
    listed = [cast(Given, documents)] if isinstance(documents, Mapping) else documents
    name = options.get("source")

    def extractor(run: RunContext) -> Extractor:
        return extractor_for(run.settings, run.schema) if isinstance(extract, bool) else extract

    source = FactsSource(listed, FACTS if name is None else name, extractor if extract else None)
    return apply(store, source, options)
