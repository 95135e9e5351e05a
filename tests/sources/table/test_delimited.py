import csv
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sameas.core.errors import SameasError
from sameas.sources.table.formats import Table, read_table

CLEAN = 'id,name\n007,"Acme, Inc."\n008,Café Müller\n'
SEMICOLONS = "id;name\n007;Acme, Inc.\n008;Café Müller\n"


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(CLEAN, id="clean"),
        pytest.param(SEMICOLONS, id="semicolons"),
        pytest.param(SEMICOLONS.replace(";", "\t"), id="tabs"),
        pytest.param(SEMICOLONS.replace(";", "|"), id="pipes"),
        pytest.param("sep=^\r\n" + SEMICOLONS.replace(";", "^"), id="declared-separator"),
        pytest.param(CLEAN.encode("utf-8-sig"), id="byte-order-mark"),
        pytest.param(CLEAN.encode("utf-16"), id="utf-16"),
        pytest.param(CLEAN.encode("cp1252"), id="windows-1252"),
        pytest.param(CLEAN.replace("\n", "\r\n"), id="crlf"),
        pytest.param(CLEAN.replace("\n", "\r"), id="cr"),
        pytest.param("Suppliers, by country, 2024\n\n" + SEMICOLONS, id="title"),
        pytest.param("Name,\n" + CLEAN, id="title-like-a-heading"),
        pytest.param(CLEAN.replace("name", "Name"), id="capital"),
        pytest.param("\n" + CLEAN.replace("\n", "\n\n , \n"), id="empty-rows"),
        pytest.param(CLEAN.replace("\n", ",,\n"), id="trailing-empty-columns"),
        pytest.param(CLEAN.replace("Müller", "Müller,,"), id="trailing-separators"),
        pytest.param('"id", "name"\n007, "Acme, Inc."\n008, Café Müller', id="spaced"),
    ],
)
def test_files_as_people_save_them(read, content):
    rows = [list(row.values()) for row in read(content).rows]
    assert rows == [["007", "Acme, Inc."], ["008", "Café Müller"]]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        pytest.param('name\nAcme, Inc.\nA; B\n"C, D"\n', ["Acme, Inc.", "A; B", "C, D"], id="lone"),
        pytest.param(
            'id\tname\n1\t"Al" Roe\n2\t5" Disk', ['"Al" Roe', '5" Disk'], id="bare-quotes"
        ),
        pytest.param("id,name\n1\n2,Acme\n", ["", "Acme"], id="short-row"),
        pytest.param(",name\n0,Acme\n1,Name\n", ["Acme", "Name"], id="value-like-a-heading"),
        pytest.param("id,name\n", [], id="no-rows"),
        pytest.param("name,id\n" + "x" * 200_000, ["x" * 200_000], id="huge-cell"),
    ],
)
def test_names(read, content, names):
    assert read(content).texts("name") == names


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,city\nAcme, Inc.,Paris\n", "line 2 has 3 values, but the header on line 1 has 2"),
        ('name,city\nA,B\n"Acme,Paris\nC,D\n', "line 3 has a quote that does not close"),
        ('name,city\n"Acme,Paris\n"C",D\n', "line 2 has a quote that does not close"),
        ('"name,city\nA,B\n', "line 1 has a quote that does not close"),
        ("Report\nid;title\n1;A\n", "no column 'name'. Its columns are 'id', 'title'"),
        ("name,name\nA,B\n", r"could be 'name': 'name \(1\)', 'name \(2\)'"),
    ],
)
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(SameasError, match=message):
        read(content)


def test_places_are_the_lines_of_the_file(read):
    table = read('sep=,\nTitle\n\nname,note\nA,"two\nlines"\n\nB,\n')
    assert [table.place(0), table.place(1), table.passed_over] == ["line 5", "line 8", 1]


def test_repeated_and_blank_headings_lose_nothing(read, saved):
    content = "name;note;note;;column 4\r\nA; b ;c;d;=1\r\n"
    table = read(content)
    assert table.columns == ["name", "note (1)", "note (2)", "column 4'", "column 4"]
    assert saved(table, "csv").read_bytes() == content.encode()


def test_tsv_becomes_csv_with_commas(read, saved):
    assert saved(read("id\tname\n1\tA\n", "in.tsv"), "csv").read_text() == "id,name\n1,A\n"


@pytest.mark.parametrize(
    ("value", "written"),
    [
        ("=1+1", "'=1+1"),
        (" =1+1", "' =1+1"),
        ("@home", "'@home"),
        ("+44 20 7946", "'+44 20 7946"),
        ("-2+3", "'-2+3"),
        ("'=1+1", "''=1+1"),
        ("＝1+1", "'＝1+1"),
        ("\tx", "'\tx"),
        ("-2.5", "-2.5"),
        ("-1,234.50", "-1,234.50"),
        ("-5%", "-5%"),
        ("-1e-07", "-1e-07"),
        ("'t Hooft", "'t Hooft"),
    ],
)
def test_formulas_are_defused_and_restored(saved, value, written):
    table = Table.of(["name", "=note"], [{"name": value, "=note": ""}])
    path = saved(table, "csv")
    lines = path.read_text("utf-8-sig").splitlines()
    assert list(csv.reader(lines)) == [["name", "'=note"], [written, ""]]
    assert list(read_table(path, expect=["name"]).rows) == table.rows


@given(st.lists(st.sampled_from(["name", "a", "sep=", *',;\t"\n\r \0'])), st.booleans())
def test_any_text_is_read_or_refused(read, pieces, expect):
    with suppress(SameasError):
        table = read("".join(pieces), expect=["name"] * expect)
        assert all(list(row) == table.columns for row in table.rows)
