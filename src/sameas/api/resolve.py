"""Resolving a table of names, mentions or records."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, Unpack, cast

from sameas.pipeline.apply import RunOptions, apply
from sameas.pipeline.garbage_collection import collector_paused
from sameas.sources.outputs import Outputs
from sameas.sources.table.columns import Named
from sameas.sources.table.formats import Table, read_table, table_from
from sameas.sources.table.formats.headings import MissingColumn
from sameas.sources.table.outputs import TableOutputs
from sameas.sources.table.request import TableRequest
from sameas.sources.table.source import Resolved, TableSource
from sameas.store.database import Database


@collector_paused()
def resolve(
    store: Database | None,
    rows: Any,
    *,
    out: str | Path | None = None,
    golden: str | Path | None = None,
    report: str | Path | None = None,
    documents: Any = None,
    columns: Named | None = None,
    match_on: Iterable[str] = (),
    ignore: Iterable[str] = (),
    unique_within: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    overwrite: bool = False,
    return_rows: bool = True,
    **options: Unpack[RunOptions],
) -> Resolved:
    """Give each row of a file, a frame or a list its entity. The table becomes a source.

    `columns` maps a role, such as "name" or "id", to the table's own heading for it.
    A name may have several, in order. If it has none, it is found.
    `report` names an HTML file for a picture of the model that matched the rows.
    `documents` holds the text that mentions come from: a table of `id` and `text`, or a dict.
    Without `return_rows` the result has None for its rows, and a file's rows are never all held.
    """
    path = _path(rows)
    named = dict(columns or {})
    table = _table_with(rows, named.get("name", ()), encoding, sheet)
    outputs = Outputs(store, overwrite, inputs=[*filter(None, [_path(documents)])])
    files = TableOutputs(outputs, table, path, out, golden, report)
    texts = _texts(documents, encoding)
    request = TableRequest(table, named, match_on, ignore, unique_within, texts)
    return apply(store, TableSource(rows if return_rows else None, path, request, files), options)


def _path(given: Any) -> Path | None:
    return Path(cast(Path, given)).resolve() if isinstance(given, str | PathLike) else None


def _table_with(
    given: Any, name: str | Sequence[str], encoding: str | None, sheet: str | None
) -> Table:
    """The headings that the user gave for the name say where the header is, if they are in it."""
    listed = [name] if isinstance(name, str) else list(name)
    readings = [tuple(listed), tuple(",".join(listed).split(","))] if name else []
    for expect in dict.fromkeys(readings):
        with suppress(MissingColumn):
            return _table(given, list(expect), encoding, sheet)
    return _table(given, [], encoding, sheet)


def _table(given: Any, expect: list[str], encoding: str | None, sheet: str | None = None) -> Table:
    if isinstance(given, str | PathLike):
        return read_table(cast(Path, given), expect=expect, sheet=sheet, encoding=encoding)
    return table_from(given)


def _texts(documents: Any, encoding: str | None) -> dict[str, str]:
    if documents is None:
        return {}
    if isinstance(documents, Mapping):
        return {str(id): text for id, text in cast(Mapping[object, str], documents).items()}
    table = _table(documents, ["id", "text"], encoding)
    # Untrimmed, since offsets count from the first character.
    texts = (text if isinstance(text, str) else "" for text in table.values(table.column("text")))
    return dict(zip(table.texts("id"), texts, strict=True))
