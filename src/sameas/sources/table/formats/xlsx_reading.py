"""A table from a sheet of an Excel workbook."""

import re
import warnings
from collections.abc import Collection, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from io import BytesIO
from typing import Any, cast
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.worksheet.cell_range import CellRange

from sameas.core.errors import SameasError, Unreadable
from sameas.sources.table.formats import grid
from sameas.sources.table.formats.grid import GridRow
from sameas.sources.table.formats.headings import MissingColumn, fold, hold, listed
from sameas.sources.table.formats.table import Table
from sameas.sources.table.formats.vocabulary import Familiarity, familiarity
from sameas.text.limits import enforce
from sameas.text.readers.office import limited, unpack
from sameas.text.readers.xlsx import merged_ranges

# Only what XML cannot hold. Any other _x0020_ is the user's text, which openpyxl has unescaped.
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F|D[89A-F][0-9A-F]{2}|FFF[EF])_")
_MOST_MERGED = 10_000_000
_ANNOTATIONS = re.compile(r"xl/(?:comments|threadedComments|drawings)")


def read(data: bytes, name: str, expect: Collection[str], sheet: str | None) -> Table:
    try:
        archive = unpack(data)
        with _sheets(archive, values=True) as sheets:
            title, header = _choose(sheets, name, expect, sheet)
        table = _read_sheet(archive, name, expect, title, header)
        if len(sheets) > 1:
            return replace(table, left_out="other sheets")
        if any(map(_ANNOTATIONS.match, ZipFile(archive).namelist())):
            return replace(table, left_out="comments or drawings")
        return table
    except SameasError:
        raise
    except Exception as error:  # A damaged archive surfaces as any of a dozen kinds of error.
        raise Unreadable(
            f"it is damaged or not an Excel workbook ({error}); save it again as .xlsx or .csv"
        ) from error


@contextmanager
def _sheets(archive: BytesIO, *, values: bool) -> Generator[dict[str, Any]]:
    """The sheets by title, with either the formulas or their saved values."""
    with warnings.catch_warnings(action="ignore"):  # About styles and features that we skip.
        book = load_workbook(archive, read_only=True, data_only=values, keep_links=False)
        with closing(book):
            sheets = {sheet.title: sheet for sheet in cast(list[Any], book.worksheets)}
            for sheet in sheets.values():
                sheet.reset_dimensions()  # Often declared too small, which would lose rows.
            yield sheets


def _choose(
    sheets: dict[str, Any], name: str, expect: Collection[str], wanted: str | None
) -> tuple[str, GridRow]:
    titles = list(sheets)
    if wanted is not None:
        titles = [wanted] if wanted in sheets else [t for t in sheets if fold(t) == fold(wanted)]
        if not titles:
            raise Unreadable(f"it has no sheet {wanted!r}; choose one of {listed(sheets)}")
    headers = {t: header for t in titles if (header := grid.find_header(_rows(sheets[t]), expect))}
    shown = [title for title in headers if sheets[title].sheet_state == "visible"] or list(headers)
    if not expect and shown:
        # Notes and lists of codes give way to a sheet that has names.
        fit = {t: (max(headers[t].familiarities()), len(headers[t].cells) > 1) for t in shown}
        best = max(fit.values())
        shown = [title for title in shown if fit[title] == best]
    if len(shown) > 1:
        raise Unreadable(f"the sheets {listed(shown)} could each be the table; choose one sheet")
    if shown:
        return shown[0], headers[shown[0]]
    for title in titles:
        if found := grid.likeliest_headings(_rows(sheets[title])):
            raise MissingColumn(f"{name} (sheet {title!r})", expect, found)
    raise Unreadable("it is empty; a table needs at least a header")


def _rows(sheet: Any) -> Iterator[GridRow]:
    for number, values in enumerate(limited(sheet.iter_rows(values_only=True)), 1):
        yield GridRow(number, [_unescape(value) for value in values])


def _read_sheet(
    archive: BytesIO, name: str, expect: Collection[str], title: str, header: GridRow
) -> Table:
    with _sheets(archive, values=False) as sheets:
        cells: list[list[Any]] = [list(row) for row in limited(sheets[title].iter_rows())]
        merged = merged_ranges(sheets[title])
    if has_formulas := any(cell.data_type == "f" for row in cells for cell in row):
        with _sheets(archive, values=True) as sheets:
            for row, saved in zip(cells, sheets[title].iter_rows(), strict=True):
                row[:] = map(_calculated, row, saved)
    _fill_down(cells, (area for area in merged if area.min_row > header.number))

    rows = [GridRow(n, [_unescape(cell.value) for cell in row]) for n, row in enumerate(cells, 1)]
    table, indexes = grid.tabulate(name, header, lambda: rows, blank=None)
    formats: dict[str, dict[int, str]] = {}
    for column, position in indexes.items():
        needed = any(hold([column], [wanted]) for wanted in expect)
        needed |= not expect and familiarity(column) >= Familiarity.OF_NAMES
        for index, number in enumerate(table.positions):
            for cell in cells[number - 1][position : position + 1]:
                if needed and cell.data_type == "f":
                    raise Unreadable(
                        f"cell {cell.coordinate} has a formula but no saved value; "
                        "open the workbook in a spreadsheet program and save it again"
                    )
                if cell.value is not None and cell.number_format != "General":
                    formats.setdefault(column, {})[index] = cell.number_format
    layout = table.layout._replace(sheet=title, number_formats=formats)
    return replace(table, layout=layout, left_out="formulas" if has_formulas else table.left_out)


def _fill_down(cells: list[list[Any]], merged: Iterable[CellRange]) -> None:
    """Give a merged cell to each of its rows. A row with nothing of its own is still no row."""
    has_own = [any(grid.is_filled(cell.value) for cell in row) for row in cells]
    covered = 0
    for area in merged:
        column, first = area.min_col - 1, area.min_row - 1
        below = range(first + 1, min(area.max_row, len(cells)))
        covered += len(below)
        enforce(covered, _MOST_MERGED, "merged cells")
        for index in below:
            if has_own[index] and column < len(cells[first]):
                cells[index] += [EMPTY_CELL] * (column + 1 - len(cells[index]))
                cells[index][column] = cells[first][column]


def _calculated(cell: Any, saved: Any) -> Any:
    """The cell with its formula's value, or with the formula if no program ever worked it out."""
    return cell if saved.value is None and saved.data_type == "n" else saved


def _unescape(value: object) -> object:
    if isinstance(value, str):
        return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value)
    return getattr(value, "text", value)  # An array formula is an object.
