"""Jupyter notebooks: what was written in the cells, and not what running them printed."""

from typing import Any, cast

import nbformat
from msgspec.structs import replace

from sameas.core.evidence import Content
from sameas.text.characters import storable
from sameas.text.limits import enforce
from sameas.text.readers import markdown, markup

MAX_CELLS = 50_000


def from_source(source: str) -> Content:
    # Unlike `nbformat.reads`, this does not validate, which takes long and only logs.
    library = cast(Any, nbformat)
    cells = library.convert(library.reader.reads(source), 4).cells
    enforce(len(cells), MAX_CELLS, "cells")
    contents = [_cell(cell.cell_type, cell.get("source", "")) for cell in cells]
    first = contents[0] if contents else Content()  # It may hold front matter.
    whole = markup.joined(contents)
    return replace(first, text=whole.text, hyperlinks=whole.hyperlinks)


def _cell(kind: str, source: str) -> Content:
    if kind == "code":
        return Content(markup.code_block(storable(source)))
    return markdown.from_source(source)
