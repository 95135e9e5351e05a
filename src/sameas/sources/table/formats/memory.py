"""Tables that a caller holds: mappings, strings, or a pandas or Polars frame."""

import os
import sys
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any, cast

from sameas.core.errors import SameasError
from sameas.sources.table.formats.cells import native
from sameas.sources.table.formats.headings import name_columns
from sameas.sources.table.formats.table import FileLayout, Table

_FIX = "Pass a list of dicts, a list of strings, or a pandas or Polars DataFrame."


def table_from(data: Any) -> Table:
    """A table of the caller's rows. Strings go in a `name` column."""
    if _is_frame(data, "pandas"):
        return _from_columns(data.columns, [column.tolist() for _, column in data.items()])
    if _is_frame(data, "polars"):
        return _from_columns(data.columns, [column.to_list() for column in data.get_columns()])
    kind = type(data).__name__
    if isinstance(data, str | bytes | os.PathLike | Mapping) or not isinstance(data, Iterable):
        raise SameasError(f"Cannot take rows from a {kind}. {_FIX}")
    rows = [_row(item, number) for number, item in enumerate(cast(Iterable[object], data), 1)]
    return Table(list(dict.fromkeys(chain.from_iterable(rows))) if rows else ["name"], rows)


def like(data: Any, table: Table) -> Any:
    """A copy of a frame with the added columns of `table`; for anything else, a list of dicts."""
    added = {column: table.values(column) for column in table.added}
    if _is_frame(data, "pandas"):
        return data.assign(**added)
    if _is_frame(data, "polars"):
        polars = sys.modules["polars"]
        return data.with_columns(polars.Series(*item, polars.String) for item in added.items())
    return list(table.rows)


def _is_frame(data: object, library: str) -> bool:
    # Whoever holds a frame has imported its library, so we never need to.
    module = sys.modules.get(library)
    return module is not None and isinstance(data, module.DataFrame)


def _from_columns(labels: Iterable[object], columns: list[list[object]]) -> Table:
    named = name_columns([str(label) for label in labels])
    rows = [dict(zip(named, cells, strict=True)) for cells in zip(*columns, strict=True)]
    return Table(list(named), rows, "the frame", layout=FileLayout(headings=named))


def _row(item: object, number: int) -> dict[str, object]:
    if isinstance(item, Mapping):
        return {str(key): value for key, value in cast(Mapping[object, object], item).items()}
    if isinstance(item, str) or native(item) is None:
        return {"name": item}
    raise SameasError(f"Row {number} is of type {type(item).__name__}. {_FIX}")
