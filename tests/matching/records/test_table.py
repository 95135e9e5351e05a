import subprocess
import sys

import pytest

from sameas.core.evidence import Evidence, Mention
from sameas.matching.records import Kind
from tests.matching.records.tables import corpus_of, table_of, tables_of

NAMES = ["Acme", "Globex", "Initech", "Hooli"]


def role_of(header, cells, names=NAMES, beside=None, **rules):
    rows = [
        {"name": name, header: cell} | ({beside: f"{at}.50"} if beside else {})
        for at, (name, cell) in enumerate(zip(names, cells, strict=True))
    ]
    return table_of(rows, **rules).roles[header].kind


@pytest.mark.parametrize(("header", "cells", "expected"), [
    ("VAT number", "GB123456789|GB987654321|DE811907980|", Kind.IDENTIFIER),
    ("taxId", "12-3456789|98-7654321|11-2223334|n/a", Kind.IDENTIFIER),
    ("vat", "240.00|17.50|60.00|1200.00", Kind.IGNORED),
    ("vat", "yes|no|yes|maybe", Kind.TEXT),
    ("x", "a@example.com|b@example.com|c@example.org|", Kind.EMAIL),
    ("x", "+44 20 7946 0001|(415) 555-0134|415-555-0199|", Kind.PHONE),
    ("Teléfono", "912345678|934567890|600111222|", Kind.PHONE),
    ("x", "12 Oak Street|Hafenstraße 9|3 Mill Lane|Via Roma 1", Kind.ADDRESS),
    ("Postcode", "LS1 4AB|YO1 7HH|10115|62701", Kind.PLACE),
    ("website", "acme.example|https://globex.example||", Kind.WEBSITE),
    ("Geburtsdatum", "14.03.1950|02.11.1981|01.01.2000|", Kind.DATE),
    ("birth_year", "1950|1981|2000|", Kind.DATE),
    ("lat", "46.46|39.78|-13.16|", Kind.COORDINATE),
    ("sector", "retail|steel|retail|steel", Kind.CATEGORY),
    ("description", "Makes anvils|Runs the world|Software|A search engine", Kind.DESCRIPTION),
    ("description", "|||", Kind.IGNORED),
    ("country", "UK|UK|uk|U K", Kind.PLACE),
    ("country", "UK|UK|uk|", Kind.IGNORED),
    ("source", "crm|erp|crm|web", Kind.IGNORED),
    ("x", "2024-01-05|2024-02-11|2024-03-02|", Kind.IGNORED),
    ("x", "A-100|A-101|A-102|A-103", Kind.IGNORED),
    ("Montant", "12,00|87,50|300,00|9,99", Kind.IGNORED),
])  # fmt: skip
def test_role_by_header_and_look(header, cells, expected):
    assert role_of(header, cells.split("|")) is expected


TWELVE_TWICE = [f"Firm{letter}" for letter in "ABCDEFGHIJKL"] * 2
WORDS = [f"{a}{b}{a}" for a in "bcdf" for b in "aeiouy"]


@pytest.mark.parametrize(("header", "cells", "beside", "expected"), [
    pytest.param("x", [str(1990 + at % 12) for at in range(24)], None, Kind.NUMBER, id="steady"),
    pytest.param("x", [str(1990 + at) for at in range(24)], None, Kind.IGNORED, id="varying"),
    pytest.param("x", WORDS, None, Kind.IGNORED, id="varying text"),
    pytest.param("acct_no", [str(at % 12 + 1) for at in range(24)], "amount", Kind.CODE, id="code"),
    pytest.param("x", [f"K-{at % 3}" for at in range(24)], None, Kind.CATEGORY, id="shared code"),
    pytest.param("amount", [str(at % 12) for at in range(24)], None, Kind.IGNORED, id="rent"),
    pytest.param("city", WORDS, None, Kind.PLACE, id="namesakes"),
    pytest.param("city", WORDS, "amount", Kind.IGNORED, id="deliveries"),
])  # fmt: skip
def test_role_by_how_cells_follow_names(header, cells, beside, expected):
    assert role_of(header, cells, TWELVE_TWICE, beside) is expected


def test_the_number_that_an_invoices_lines_share_weighs_nothing():
    names = [name for name in NAMES for _ in range(6)]
    assert role_of("x", [f"D-{at // 3}" for at in range(24)], names) is Kind.IGNORED


def test_an_employers_vat_number_identifies_no_employee():
    assert role_of("vat", [f"GB1234567{at // 2}" for at in range(24)], WORDS) is Kind.PLACE


ROWS = [
    {"name": "Acme", "city": "Leeds", "amount": "12.00", "source": "crm"},
    {"name": "Acme", "city": "York", "amount": "99.00", "source": " "},
]


@pytest.mark.parametrize(("rules", "compared", "names_only"), [
    ({}, ["city"], False),
    ({"ignore": ("city",)}, [], True),
    ({"match_on": ("amount",)}, ["amount"], False),
    ({"match_on": ("name",)}, [], True),
    ({"match_on": ("city", "source"), "ignore": ("city",)}, ["source"], False),
    ({"unique_within": "city"}, [], False),
])  # fmt: skip
def test_rules_override_roles(rules, compared, names_only):
    table = table_of(ROWS, **rules)
    assert (list(table.compared), table.names_only) == (compared, names_only)
    assert all(role.why for role in table.roles.values())


def test_a_row_without_a_value_is_unique_within_nothing():
    assert list(table_of(ROWS, unique_within="source").unique_within.values()) == ["crm"]


@pytest.mark.parametrize(("pattern", "names_only"), [
    ("Department of Physics, University of {}, Sweden", False),
    ("{} Heavy Industrial Supplies Co., Ltd.", True),
    ("{} Phone 12, black, with a case", True),
])  # fmt: skip
def test_names_that_are_lists_are_matched_as_records(pattern, names_only):
    rows = [{"name": pattern.format(a + b), "description": ""} for a in WORDS for b in "lmn"]
    assert table_of(rows).names_only is names_only


def test_tables_are_told_apart_by_columns_and_rules():
    corpus = {
        "a": corpus_of([{"name": "A", "x": "1", "y": "2"}]).popitem()[1],
        "b": corpus_of([{"name": "B", "y": "2", "x": "1"}]).popitem()[1],
        "c": corpus_of([{"name": "C", "x": "1"}]).popitem()[1],
        "d": corpus_of([{"name": "D", "x": "1"}], ignore=("x",)).popitem()[1],
        "e": Evidence(mentions=(Mention("E"),)),
    }
    found = [[row.spelling for row in table.rows] for table in tables_of(corpus)]
    assert found == [["A", "B"], ["C"], ["D"]]


def test_finding_tables_imports_nothing_heavy():
    code = "import sys, sameas.matching.records; print({'numpy', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
