"""Tables that have no `name` column, and rows that have no name."""

import json

import pytest
from openpyxl import Workbook

import sameas
from sameas import SameasError
from tests.samples import save
from tests.support import command

CELLS = {
    "given": ["Martha", "Edward", "Alice", "Walter"],
    "middle": ["J", "", "Rose", ""],
    "family": ["Quill", "Ostrander", "Bexley", "Tamm"],
    "person": ["Martha Quill", "Edward Ostrander", "Alice Bexley", "Walter Tamm"],
    "longer": ["Martha J Quill", "Edward Ostrander", "Alice Rose Bexley", "Walter Tamm"],
    "other": ["Ines Varga", "Tom Okoro", "Lena Fisk", "Raj Mehta"],
    "firm": ["Weir Mills Ltd", "Kestrava GmbH", "Brindle Inc", "Tarnwick LLC"],
    "goods": ["Oak desk", "Brass lamp", "Wool rug", "Pine shelf"],
    "few": ["Northern Trust", "Northern Trust", "Harbour Fund", "Harbour Fund"],
    "town": ["Leeds", "Oslo", "Graz", "Lyon"],
    "mail": ["a@example.org", "b@example.org", "c@example.org", "d@example.org"],
    "number": ["1001", "1002", "1003", "1004"],
    "mrs": ["Mrs", "Mr", "Dr", "Mr"],
    "suffix": ["Jr", "", "III", ""],
    "empty": ["", "", "", ""],
}


def table(columns):
    """`columns` is written "Heading=kind of cells; ..."."""
    kinds = dict(column.split("=") for column in columns.split("; "))
    return [{heading: CELLS[kind][at] for heading, kind in kinds.items()} for at in range(4)]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ("last_name=family; first_name=given; email=mail", "Martha Quill"),
        ("Title=mrs; FirstName=given; MiddleName=middle; LastName=family", "Martha J Quill"),
        ("Company=firm; First=given; Last=family; Job Title=goods", "Martha Quill"),
        ("First=given; Last=family; Suffix=suffix", "Martha Quill Jr"),
        ("Name=family; Vorname=given; Ort=town", "Martha Quill"),
        ("Nom=family; Prénom=given", "Martha Quill"),
        ("Nombre=given; Apellidos=family", "Martha Quill"),
        ("Name=person; Surname=family", "Martha Quill"),
        ("Name=empty; Given Name=given; Family Name=family", "Martha Quill"),
        ("Фамилия=family; Имя=given; Отчество=middle", "Martha J Quill"),
        ("PRIMARY_NAME_LAST=family; PRIMARY_NAME_FIRST=given", "Martha Quill"),
        ("spouse_fname=other; spouse_lname=town; fname=given; lname=family", "Martha Quill"),
        ("Display name=person; Full name=longer; Surname=family", "Martha J Quill"),
        ("Program Name=few; Site name=firm; Street name=goods", "Weir Mills Ltd"),
        ("ContactName=person; CompanyName=firm", "Weir Mills Ltd"),
        ("Account Owner=person; Account Name=firm; Parent Account=few", "Weir Mills Ltd"),
        ("Firmenname=firm; Ansprechpartner=person", "Weir Mills Ltd"),
        ("Customer=number; Company=firm", "Weir Mills Ltd"),
        ("Name of school=goods; City=town", "Oak desk"),
        ("unique_id=number; title=goods; Vendor=few", "Oak desk"),
        ("Employee name=person; Title=goods", "Martha Quill"),
        ("a=town; b=firm; c=mail", "Weir Mills Ltd"),
        ("a=number; b=given; c=family; d=town", "Martha Quill"),
        ("sku=number; description=goods", "Oak desk"),
        ("city=town; population=number", "Leeds"),
        ("Country code=given; Country name=town", "Leeds"),
        ("city=town; email=mail", None),
    ],
)
def test_the_name_is_found(columns, expected):
    assert sameas.resolve(table(columns))[0]["canonical_name"] == expected


def test_a_real_ambiguity_is_refused_until_the_user_chooses():
    rows = table("Buyer name=person; Seller name=other")
    with pytest.raises(SameasError, match=r"'Buyer name', 'Seller name'.*--name-column"):
        sameas.resolve(rows)
    for choice in ({"columns": {"name": "seller_name"}}, {"ignore": ["Buyer name"]}):
        assert sameas.resolve(rows, **choice)[0]["canonical_name"] == "Ines Varga"


def test_the_command_takes_several_name_columns_and_says_what_it_took(tmp_path):
    save(tmp_path / "in.csv", table("z=family; y=middle; x=given; Customer ID=number"))
    options = "--name-column", "x,y", "--name-column", "z", "-o", "out.jsonl", "--no-store"
    said = command("resolve", "in.csv", *options, cwd=tmp_path).stdout
    first = json.loads((tmp_path / "out.jsonl").read_text().splitlines()[0])
    assert first["canonical_name"] == "Martha J Quill"
    assert "x name you chose it" in " ".join(said.split())
    assert "Customer ID id" in " ".join(said.split())


@pytest.mark.parametrize(
    "columns", ["name=person; first name=given; surname=family", "Person=person; Company=empty"]
)
def test_an_empty_name_is_taken_from_its_parts_or_from_the_column_that_stands_in(columns):
    rows = table(columns)
    rows[0] |= {"name": ""} if "name" in rows[0] else {"Person": "", "Company": "Martha Quill"}
    assert sameas.resolve(rows)[0]["canonical_name"] == "Martha Quill"


def test_the_parts_of_a_name_stay_among_the_cells(project):
    project.store.resolve(table("surname=family; given_name=given; email=mail"))
    cells = project.store.show("Martha Quill").sentences[0].cells
    assert cells == {"given_name": "Martha", "surname": "Quill", "email": "a@example.org"}


@pytest.mark.parametrize(
    ("text", "above"),
    [
        ("Contacts\nExported by:;Ann\n\nVorname;Nachname;Ort\nMartha;Quill;Graz\n", 2),
        ("Report,Q3,,\nfoo,bar,baz,qux\n7,Martha,Quill,1\n8,Edward,Tamm,2\n", 1),
        (",first,last\n0,Martha,Quill\n1,No,Name\n", 0),
        ("Customers\nCustomer\nMartha Quill\nTamm, Walter\nBexley, Alice\n", 1),
        ("r-1, Martha, Quill, 1970-01-02\nr-2, Edward, Tamm, 1981-03-04\n", 0),
        ("Martha Quill\nWalter Tamm\n", 0),
    ],
    ids=["title", "unfamiliar", "index", "one-column", "no-header", "bare-list"],
)
def test_the_header_is_found_by_its_look(project, tmp_path, text, above):
    (tmp_path / "in.csv").write_text(text)
    rows, report = project.store.resolve(tmp_path / "in.csv")
    assert (rows[0]["canonical_name"], report.above_header) == ("Martha Quill", above)


def test_the_sheet_that_has_names_is_read(project, tmp_path):
    book = Workbook()
    book.active.append(["Read me first"])
    sheets = {
        "Codes": [["Country", "Code"], ["Norway", "NO"]],
        "Staff": [["Staff list"], ["Forename", "Surname"], ["Martha", "Quill"]],
    }
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "in.xlsx")
    rows, report = project.store.resolve(tmp_path / "in.xlsx")
    assert (rows[0]["canonical_name"], report.sheet) == ("Martha Quill", "Staff")


def contact(name, who, **more):
    return {
        "name": name,
        "email": f"{who}@example.org",
        "ssn": f"{sum(who.encode())}-41-7702",
    } | more


OTHERS = [contact("Walter Tamm", "wtamm"), contact("Alice Bexley", "abexley")]


@pytest.mark.parametrize("nothing", ["", "Unknown", "n/a", "(no name)", "???"])
def test_a_row_with_no_name_is_matched_on_the_rest(nothing):
    given = [contact(nothing, "mq"), contact("Martha Quill", "mq"), *OTHERS]
    rows = sameas.resolve([*given, contact(nothing, "xavier"), contact(nothing, "yolanda")])
    assert [row["canonical_name"] for row in rows[:2]] == ["Martha Quill"] * 2
    assert len({row["entity_id"] for row in rows} - {None}) == 5


def test_equal_rows_with_no_name_and_nothing_telling_are_two_things():
    rows = sameas.resolve([{"name": "Unknown", "city": "Graz"}] * 2)
    assert len({row["entity_id"] for row in rows} - {None}) == 2


def test_a_nameless_entity_keeps_its_id_and_takes_the_name_that_arrives(project):
    first = project.store.resolve([contact("", "mq"), contact("", "xavier"), *OTHERS]).rows
    assert project.store.show(first[0]["entity_id"]).sentences[0].cells["email"].startswith("mq")
    project.store.merge(first[1]["entity_id"], "Walter Tamm")
    edited = [contact("", "mq"), contact("", "xavier", ssn=""), contact("Martha Quill", "mq")]
    second = project.store.resolve([*edited, *OTHERS]).rows
    assert [row["entity_id"] for row in second[:2]] == [row["entity_id"] for row in first[:2]]
    assert [row["canonical_name"] for row in second[:2]] == ["Martha Quill", "Walter Tamm"]
    assert all("" not in spellings for spellings in project.entities().values())
    assert project.store.verify().identical


def test_a_purged_nameless_row_stays_out_and_keeps_no_other_out(project):
    rows = [contact("", who, id=who, city="Graz") for who in ("mq", "xavier", "yolanda")]
    project.store.resolve(rows[:2], source="crm")
    project.store.purge("crm/#mq")
    again, report = project.store.resolve([rows[0] | {"city": "Oslo"}, *rows[1:]], source="crm")
    assert ([bool(row["entity_id"]) for row in again], report.purged) == ([False, True, True], 1)
    assert project.store.verify().identical
