import csv
import json
import random
import re

import pandas as pd
import polars as pl
import pytest
from openpyxl import load_workbook

import sameas
from sameas import SameasError
from tests.samples import save

CUSTOMERS = [
    {
        "name": "Harrowfen Mills Ltd",
        "vat": "GB 123 4567 89",
        "address": "1 Weir Lane",
        "code": "007",
    },
    {"name": "Harrowfen Mills", "vat": "GB123456789", "address": "1 Weir Lane", "code": "007"},
    {"name": "John Smith", "vat": "", "address": "14 Quay Street", "code": "031"},
    {"name": "John Smith", "vat": "", "address": "9 Orchard Road", "code": "052"},
    {"name": "Brindle & Oakes", "vat": "GB555000111", "address": "3 Mint Yard", "code": "068"},
]


def groups(rows, label="name"):
    by_entity = {}
    for row in rows:
        by_entity.setdefault(row["entity_id"], []).append(row[label])
    return sorted(map(sorted, by_entity.values()))


def load(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_bare_names_need_no_store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = sameas.resolve(["I.B.M.", "IBM", "C", "C++", ""])
    assert [row["canonical_name"] for row in rows] == ["IBM", "IBM", "C", "C++", None]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_frame_comes_back_as_a_frame(frame):
    result = sameas.resolve(frame({"Name": ["IBM", "I.B.M."], "n": [1, 2]}))
    assert isinstance(result, frame)
    assert list(result["n"]) == [1, 2]
    assert list(result["canonical_name"]) == ["IBM", "IBM"]


def test_records_are_matched_on_all_columns_and_kept_as_given(project, tmp_path):
    out = tmp_path / "out.csv"
    report = project.store.resolve(save(tmp_path / "in.csv", CUSTOMERS), out=out).report
    assert groups(load(out), "code") == [["007", "007"], ["031"], ["052"], ["068"]]
    assert [{column: row[column] for column in CUSTOMERS[0]} for row in load(out)] == CUSTOMERS
    assert {role.column: role.role for role in report.columns}["vat"] == "identifier"


def test_columns_that_vary_within_one_thing_do_no_harm():
    rng = random.Random(1)
    names = [
        rng.choice(["IBM", "I.B.M.", "Harrowfen Mills Ltd", "Harrowfen Mills Limited"])
        for _ in range(40)
    ]
    invoices = [
        {
            "name": name,
            "amount": f"{rng.uniform(1, 900):.2f}",
            "date": f"2025-03-{rng.randint(1, 28):02}",
        }
        for name in names
    ]
    assert groups(sameas.resolve(invoices)) == groups(sameas.resolve(names))


def test_rows_that_share_a_unique_within_value_never_join():
    rows = [{"name": "Ash Ltd", "source": "crm"}] * 2 + [
        {"name": "Elm Ltd", "source": s} for s in "ab"
    ]
    assert groups(sameas.resolve(rows, unique_within="source")) == [
        ["Ash Ltd"],
        ["Ash Ltd"],
        ["Elm Ltd", "Elm Ltd"],
    ]


@pytest.mark.parametrize("with_ids", [True, False])
def test_next_months_file_keeps_ids_names_and_verdicts(project, tmp_path, with_ids):
    rows = [row | ({"id": str(n)} if with_ids else {}) for n, row in enumerate(CUSTOMERS)]
    first = project.store.resolve(save(tmp_path / "january.csv", rows)).rows
    project.store.merge(first[2]["entity_id"], first[3]["entity_id"])

    rows[0] = rows[0] | {"name": "Harrowfen Mills Limited"}
    rows[3] = rows[3] | {"address": "77 New Wharf"}
    rows[4] = rows[4] | {
        "name": "Kestrava",
        "vat": "DE999888777",
        "address": "5 Ring",
        "code": "090",
    }
    if with_ids:
        rows[4]["id"] = "9"
    result = project.store.resolve(save(tmp_path / "february.csv", rows[::-1]))

    second, report = result.rows[::-1], result.report
    identities = [[(row["entity_id"], row["canonical_name"]) for row in r] for r in (first, second)]
    assert identities[1][:4] == [*identities[0][:3], identities[0][2]]
    assert (report.source, report.new, report.changed, report.gone) == ("january.csv", 1, 2, 1)
    assert project.store.verify().identical


def test_an_unrelated_table_with_the_same_ids_is_another_source(project, tmp_path):
    project.store.resolve(save(tmp_path / "a.csv", [{"id": "1", "name": "Ash", "city": "Oslo"}]))
    project.store.resolve(save(tmp_path / "b.csv", [{"id": "1", "name": "Elm", "city": "Rome"}]))
    assert set(project.entities()) == {"Ash", "Elm"}


def test_the_same_file_again_makes_no_version(project, tmp_path):
    file = save(tmp_path / "in.csv", CUSTOMERS)
    first = project.store.resolve(file).report
    again = project.store.resolve(save(file, CUSTOMERS[::-1])).report
    assert (again.version, again.new, again.changed, again.gone) == (first.version, 0, 0, 0)


def test_shuffling_the_rows_changes_no_entity(shared):
    with (shared / "data/mentions/reuters-128/mentions.jsonl").open() as lines:
        rows = [json.loads(line) for line in lines]
    shuffled = random.Random(1).sample(rows, len(rows))
    results = [{row["id"]: row for row in sameas.resolve(each)} for each in (rows, shuffled)]
    assert results[0] == results[1]


def test_mentions_use_their_documents_and_offsets_survive_redaction(project):
    text = f"Key ghp_{'a1B2' * 9}. The Lakeshore Planning Board (LPB) met."
    rows = [
        {"name": name, "doc": "d1", "start": text.index(name), "end": text.index(name) + len(name)}
        for name in ("Lakeshore Planning Board", "LPB")
    ]
    assert len(groups(project.store.resolve(rows, documents={"d1": text}).rows)) == 1
    stored = project.records("documents")[0]["text"]
    assert "ghp_" not in stored
    assert all(stored[m["start"] : m["end"]] == m["name"] for m in project.records("mentions"))


def test_offsets_move_past_each_secret_and_a_mention_that_holds_one_has_none(project):
    text = f"Ida paid 4111 1111 1111 1111 Bo, with ghp_{'a1B2' * 9} for Cy. Bo left."
    places = [
        (name, at.start(), at.end())
        for name in ("Ida", "Bo", "Cy")
        for at in re.finditer(name, text)
    ]
    places.append(("Visa", text.index("paid"), text.index("1111")))
    rows = [{"name": name, "doc": "d", "start": start, "end": end} for name, start, end in places]
    project.store.resolve(rows, documents={"d": text})
    assert project.records("documents")[0]["text"] == (
        "Ida paid [redacted] Bo, with [redacted] for Cy. Bo left."
    )
    stored = {(m["name"], m["start"], m["end"]) for m in project.records("mentions")}
    assert stored == {
        ("Ida", 0, 3),
        ("Bo", 20, 22),
        ("Cy", 44, 46),
        ("Bo", 48, 50),
        ("Visa", None, None),
    }


def test_golden_records_take_the_commonest_value_and_list_conflicts(tmp_path):
    rows = [
        {"name": "Ash Ltd", "vat": "GB123456789", "city": city}
        for city in ("", "Leeds", "York", "York")
    ]
    sameas.resolve(rows, golden=tmp_path / "golden.csv")
    (golden,) = load(tmp_path / "golden.csv")
    assert (golden["city"], golden["rows"]) == ("York", "4")
    assert json.loads(golden["conflicts"]) == {"city": ["York", "Leeds"]}


def test_a_file_as_people_save_it_gives_the_clean_result(tmp_path):
    (tmp_path / "in.csv").write_text(
        "\ufeffSuppliers 2025\n\nName;Note\nIBM;=1+1\n;;\n;lost\nI.B.M.;\n"
    )
    result = sameas.open(tmp_path / "s.db").resolve(
        tmp_path / "in.csv", out=tmp_path / "out.xlsx", ignore=["note"]
    )
    assert [row["canonical_name"] for row in result.rows] == ["IBM", None, "IBM"]
    assert (result.report.nameless, result.report.above_header) == (1, 1)
    cell = load_workbook(tmp_path / "out.xlsx").active["B2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_a_users_own_entity_id_column_is_kept():
    (row,) = sameas.resolve([{"name": "Ash", "entity_id": "42"}])
    assert row["original_entity_id"] == "42"
    (row,) = sameas.resolve([{"name": "Ash", "entity_id": "42", "original_entity_id": "7"}])
    assert (row["original_entity_id"], row["_original_entity_id"]) == ("7", "42")
    assert sameas.resolve(sameas.resolve(["Ash"])) == sameas.resolve(["Ash"])


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ([{"id": "1"}], {}, "has no names.*--name-column"),
        ([{"title": "Ash"}], {"columns": {"name": "title,firm"}}, "no column 'firm'"),
        ([{"name": "Ash", "doc": "d1", "start": "9" * 30}], {}, "no offset"),
        ([{"name": "Ash"}], {"match_on": ["vat"]}, "'vat'"),
        ([{"name": "Ash"}], {"out": "out.pdf"}, "suffix"),
        ([{"name": "Ash"}], {"documents": {"d1": "Ash"}}, "--doc-column"),
        (
            [{"name": "Ash", "doc": "d1", "start": 5, "end": 8}],
            {"documents": {"d1": "Ash"}},
            "row 1",
        ),
    ],
)
def test_bad_input_names_its_cause(rows, options, cause):
    with pytest.raises(SameasError, match=cause):
        sameas.resolve(rows, **options)


def test_a_name_may_end_past_its_text_but_not_start_there():
    row = {"doc": "d", "name": "Ida Roe", "start": 4, "end": 12}
    assert sameas.resolve([row], documents={"d": "See Ida Roe"})[0]["canonical_name"] == "Ida Roe"
    with pytest.raises(SameasError, match="starts at 4, past the end of document d"):
        sameas.resolve([row], documents={"d": "See"})


def test_a_file_is_written_over_only_if_nothing_is_lost(tmp_path):
    plain, titled, book = (tmp_path / name for name in ("a.csv", "b.csv", "c.xlsx"))
    plain.write_text("name\nAsh\n")
    titled.write_text("Customers\nname\nAsh\n")
    sameas.resolve(plain, out=book)
    sameas.resolve(plain, out=plain)
    assert load(plain)[0]["canonical_name"] == "Ash"
    styled = load_workbook(book)
    styled.active.column_dimensions["A"].width = 40
    styled.save(book)
    for file in (titled, book):
        with pytest.raises(SameasError, match="would lose"):
            sameas.resolve(file, out=file)


@pytest.mark.parametrize("full", ["Siemens AG", "Apple Inc.", "Tarnwick GmbH", "Barclays plc"])
def test_a_legal_form_alone_parts_nothing(full):
    rows = sameas.resolve([full, full.split()[0]])
    assert rows[0]["entity_id"] == rows[1]["entity_id"]


def test_a_score_of_records_names_each_column(project):
    rows = [{"name": name, "email": "jo@example.com"} for name in ("Jo Poe", "J. Poe")]
    project.store.resolve([*rows, {"name": "Al Roe", "email": "al@example.com"}])
    [step] = project.store.explain("Jo Poe", "J. Poe").steps
    assert "email: equal" in [reason.why for reason in step.reasons]
