"""Formulas, errors and encodings, from a user's table to what is written and recorded."""

import csv

import pytest
from openpyxl import Workbook

import sameas
from sameas import SameasError

pytestmark = pytest.mark.sqlite_file

POLISH = "name;city\r\nZakłady Mięsne Łuków;Łódź\r\nŚląska Spółka Węglowa;Gdańsk\r\n"


def cells(file):
    return list(csv.reader(file.read_text("utf-8-sig").splitlines()))


def workbook(file, rows, merged=()):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for cell in (cell for row in book.active for cell in row if cell.data_type == "f"):
        cell.data_type = "s"
    for area in merged:
        book.active.merge_cells(area)
    book.save(file)
    return file


def test_only_a_cell_that_passes_from_csv_to_csv_stays_live(tmp_path):
    source, out = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text("name,=sum,'@note\n=Ash(),=1+1,'=2\n")
    for table in (source, out):
        sameas.resolve(table, out=out, golden=tmp_path / "golden.csv")
        header, row = cells(out)
        assert header[:3] + row[:3] == ["name", "=sum", "'@note", "=Ash()", "=1+1", "'=2"]
        assert row[4] == "'=Ash()"
        assert cells(tmp_path / "golden.csv")[1][1:5] == ["'=Ash()", "'=Ash()", "'=1+1", "'=2"]


@pytest.mark.parametrize("suffix", ["csv", "tsv"])
def test_a_workbooks_text_is_no_formula_in_csv_and_reads_back_the_same(tmp_path, suffix):
    book = workbook(tmp_path / "in.xlsx", [["name", "=h", "n"], ["@Ash", "=1+1", -2.5]])
    out = tmp_path / f"out.{suffix}"
    (first,) = sameas.resolve(book, out=out)
    assert out.read_text().replace("\t", ",").splitlines()[1].startswith("'@Ash,'=1+1,-2.5,")
    assert sameas.resolve(out) == [first | {"n": "-2.5"}]


def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path):
    rows = [
        ["Name"],
        ["name", "site", "country"],
        ["Ash Ltd", "Leeds", "UK"],
        [None, "York"],
        ["Elm Ltd", "Hull"],
        [],
        ["Oak Ltd", "unknown"],
    ]
    merged = ["A1:C1", "A3:A4", "C3:C6", "A5:A6", "B7:C7"]
    found = sameas.resolve(workbook(tmp_path / "in.xlsx", rows, merged))
    assert [(row["name"], row["site"], row["country"]) for row in found] == [
        ("Ash Ltd", "Leeds", "UK"),
        ("Ash Ltd", "York", "UK"),
        ("Elm Ltd", "Hull", "UK"),
        ("Oak Ltd", "unknown", None),
    ]


def test_a_failed_formula_is_no_name():
    rows = sameas.resolve(["#N/A", "#N/A", "#REF!", "#1 Taxis"])
    assert [row["canonical_name"] for row in rows] == [None, None, None, "#1 Taxis"]


@pytest.mark.parametrize(
    "missing", ["#N/A", "#NV", "#¡VALOR!", "n/a", "NULL", "nan", "<NA>", "-", "?", "0", "\\N"]
)
def test_a_missing_value_in_a_list_of_aliases_merges_nothing(project, missing):
    project.ingest(a="[Ash], [Birch], [Cedar] and [Elm]")
    file = project.root / "aliases.csv"
    rows = ["Ash,{}", "Birch,{}", "{},Ash", "{},Birch", "Cedar,Elm"]
    file.write_text("\n".join(["alias,canonical", *(row.format(missing) for row in rows)]))
    result = project.store.import_aliases(file)
    assert (result.recorded, len(result.refused)) == (1, 4)
    assert set(project.entities()) == {"Ash", "Birch", "Elm"}


def test_a_guessed_encoding_is_named_and_a_given_one_is_obeyed(project, caplog):
    file = project.root / "in.csv"
    file.write_bytes(POLISH.encode("cp1250"))
    rows, report = project.store.resolve(file)
    assert (rows[0]["city"], report.guessed_encoding) == ("Łódź", "cp1250")
    assert "cp1250" in caplog.text
    rows, report = project.store.resolve(file, encoding="cp1252", allow_removals=True)
    assert (rows[0]["city"], report.guessed_encoding) == ("£ódŸ", None)


@pytest.mark.parametrize(
    "data",
    [
        POLISH.encode("cp1250"),
        POLISH.encode("utf-8-sig"),
        "name;city\r\n株式会社みどり商事;東京都\r\n".encode("cp932"),
        pytest.param(b"name;city\r\nAsh;\xa3\r\n", id="too-short-to-guess"),
    ],
)
def test_in_place_every_byte_stays_whatever_the_guess(tmp_path, data):
    file = tmp_path / "in.csv"
    file.write_bytes(data)
    sameas.resolve(file, out=file)
    lines = file.read_bytes().splitlines()
    assert [line.rsplit(b";", 2)[0] for line in lines] == data.splitlines()


def test_in_place_a_guess_is_never_converted(project):
    file = project.root / "in.csv"
    file.write_bytes(POLISH.encode("cp1250"))
    project.store.rename(project.store.resolve(file).rows[0]["entity_id"], "肉屋")
    with pytest.raises(SameasError, match="--encoding"):
        project.store.resolve(file, out=file)
    assert file.read_bytes() == POLISH.encode("cp1250")
    project.store.resolve(file, out=file, encoding="cp1250")
    assert all(word in file.read_text("utf-8") for word in ("肉屋", "Łódź"))


@pytest.mark.parametrize("at_first", [True, False])
def test_a_heading_is_redacted_like_a_cell(project, at_first):
    heading, wanted = "Phone given to ida@example.org", {"redact": ["emails"]}
    phones = {"Jo Poe": "01632 960441", "Jo Poe ": "01632960441", "Al Roe": "01632 960872"}
    rows = [{"name": name, heading: phone} for name, phone in phones.items()]
    for options in [wanted] if at_first else [{}, wanted]:
        resolved, report = project.store.resolve(rows, match_on=[heading], **options)
    assert resolved[0]["entity_id"] == resolved[1]["entity_id"]
    assert heading in resolved[0].keys() & {role.column for role in report.columns}
    stored = [project.ledger().read_bytes(), *project.export().values()]
    assert not any(b"ida@example" in data for data in stored)
    assert project.store.verify().identical
