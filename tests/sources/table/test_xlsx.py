from datetime import UTC, date, datetime
from io import BytesIO

import pytest
import xlsxwriter
from openpyxl import load_workbook

from sameas.core.errors import SameasError
from sameas.sources.table.formats import Table, read_table, xlsx_writing


def workbook(hidden=(), **sheets):
    """A cell is a value, a (number, format) pair, or a [formula, saved value] pair."""
    file = BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            if title in hidden:
                sheet.hide()
            for r, row in enumerate(rows):
                for c, cell in enumerate(row):
                    match cell:
                        case tuple((number, shown)):
                            sheet.write(r, c, number, book.add_format({"num_format": shown}))
                        case list((formula, value)):
                            sheet.write_formula(r, c, formula, None, value)
                        case _:
                            sheet.write(r, c, cell)
    return file.getvalue()


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("007", "007"),
        ("two\r\nlines", "two\r\nlines"),
        ("First_x0020_Name", "First_x0020_Name"),
        (7, "7"),
        ((7, "000"), "007"),
        ((12345, "000"), "12345"),
        ((1234567, "00000\\-0000"), "00123-4567"),
        ((7, '"ID-"000'), "ID-007"),
        ((7, "0.00"), "7"),
        ((0.25, "0%"), "0.25"),
        ((45322, "dd/mm/yyyy"), "2024-01-31"),
        (["=1+1", 2], "2"),
        (['="A"&"B"', "AB"], "AB"),
        (["=1+1", ""], "=1+1"),
    ],
)
@pytest.mark.parametrize("suffix", ["xlsx", "csv", "jsonl", "parquet"])
def test_cells_read_as_the_user_saw_them(read, saved, cell, text, suffix):
    table = read(workbook(Data=[["name", "code"], ["A", cell]]), "in.xlsx")
    assert table.texts("code") == [text]
    assert read_table(saved(table, suffix), expect=["name"]).texts("code") == [text]


def test_types_formats_and_the_sheets_title_are_written_back(read, saved):
    table = read(workbook(Data=[["name", "code"], [], ["A", (7, "000")]]), "in.xlsx")
    cell = load_workbook(saved(table, "xlsx"))["Data"]["B2"]
    assert (cell.value, cell.number_format) == (7, "000")


def test_title_margins_and_empty_rows(read):
    rows = [["Suppliers"], [], [None, "Name", 2024], [], [None, "A", 1, "unheaded"]]
    table = read(workbook(Notes=[["Read me"]], Data=rows), "in.XLSX")
    assert list(table.rows) == [{"Name": "A", "2024": 1, "column 3": "unheaded"}]
    assert table.place(0) == "row 5"


TWO = {"Old": [["name"], ["A"]], "New": [["name"], ["B"]]}


def test_a_sheet_is_picked_by_name_or_by_being_the_visible_one(read):
    assert read(workbook(**TWO), "in.xlsx", sheet="new").texts("name") == ["B"]
    assert read(workbook(hidden=["New"], **TWO), "in.xlsx").texts("name") == ["A"]


@pytest.mark.parametrize(
    ("sheets", "sheet", "message"),
    [
        (TWO, None, "sheets 'Old', 'New' could each be the table"),
        (TWO, "Next", "no sheet 'Next'; choose one of 'Old', 'New'"),
        ({"Data": [["id", "title"]]}, None, "no column 'name'. Its columns are 'id', 'title'"),
        ({"Data": []}, None, "it is empty"),
        ({"Data": [["name"], [["=B2", ""]]]}, None, "cell A2 has a formula but no saved value"),
    ],
)
def test_refusals_name_the_cause(read, sheets, sheet, message):
    with pytest.raises(SameasError, match=message):
        read(workbook(**sheets), "in.xlsx", sheet=sheet)


@pytest.mark.parametrize(
    ("value", "stored", "kind"),
    [
        ("=1+1", "=1+1", "s"),
        ("#N/A", "#N/A", "s"),
        ("007", "007", "s"),
        ("bell\x07 _x0007_", "bell_x0007_ _x005F_x0007_", "s"),
        (0.1 + 0.2, 0.1 + 0.2, "n"),
        (True, True, "b"),
        (1234567890123456, "1234567890123456", "s"),
        (float("inf"), "inf", "s"),
        (date(2024, 1, 31), datetime(2024, 1, 31), "d"),
        (date(1815, 12, 10), "1815-12-10", "s"),
        (datetime(2024, 1, 31, tzinfo=UTC), "2024-01-31T00:00:00+00:00", "s"),
        (["a", 1], '["a",1]', "s"),
    ],
)
def test_what_excel_would_change_or_run_is_written_as_text(saved, value, stored, kind):
    sheet = load_workbook(saved(Table.of(["=a"], [{"=a": value}]), "xlsx")).active
    assert (sheet["A2"].value, sheet["A2"].data_type, sheet["A1"].data_type) == (stored, kind, "s")


@pytest.mark.parametrize(
    ("values", "message"),
    [(["x" * 32_768], "'a' in row 1 has 32,768 characters"), ([1, 2, 3], "has 3 rows")],
)
def test_excels_limits_are_refused(saved, monkeypatch, values, message):
    monkeypatch.setattr(xlsx_writing, "MAX_ROWS", 2)
    with pytest.raises(SameasError, match=message):
        saved(Table.of(["a"], [{"a": value} for value in values]), "xlsx")
