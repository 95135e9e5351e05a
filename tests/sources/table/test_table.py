from datetime import UTC, date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from sameas.core.errors import SameasError
from sameas.sources.table.formats import Table


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (" 007\xa0", "007"),
        ("7.0", "7.0"),
        ("nan", "nan"),
        ("a\0b\ud83d", "ab"),
        (7.0, "7"),
        (0.1, "0.1"),
        (1e300, "1e+300"),
        (Decimal("1.10"), "1.10"),
        (False, "false"),
        (0, "0"),
        (None, ""),
        (float("nan"), ""),
        (pd.NaT, ""),
        (pd.NA, ""),
        (np.datetime64("NaT"), ""),
        (np.int64(7), "7"),
        (np.datetime64("2024-01-31", "ns"), "2024-01-31"),
        (pd.Timestamp("2024-01-31"), "2024-01-31"),
        (date(2024, 1, 31), "2024-01-31"),
        (datetime(2024, 1, 31, 9, 30), "2024-01-31T09:30:00"),
        (datetime(2024, 1, 31, tzinfo=UTC), "2024-01-31T00:00:00+00:00"),
        (["a", None, 2.0], "a, 2"),
        (np.array(["a", "b"]), "a, b"),
        pytest.param({"b", "a"}, "a, b", id="set"),
        ({"zip": 75, "city": "Paris", "floor": None}, "city: Paris, zip: 75"),
        (b"bytes", "bytes"),
    ],
    ids=ascii,
)
def test_texts(value, expected):
    assert Table.of(["a"], [{"a": value}, {}]).texts("a") == [expected, ""]


@pytest.mark.parametrize(
    ("columns", "asked", "expected"),
    [
        (["Name", "name"], "name", "name"),
        ([" NAME "], "name", " NAME "),
        (["Company Name"], "company_name", "Company Name"),
        (["company-name"], "CompanyName", "company-name"),
        (["names"], "name", None),
    ],
)
def test_find_column(columns, asked, expected):
    assert Table.of(columns, []).find_column(asked) == expected


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (["Name", "NAME"], "several columns that could be 'name': 'Name', 'NAME'"),
        (["id", "title"], "no column 'name'. Its columns are 'id', 'title'"),
    ],
)
def test_column_is_refused(columns, message):
    with pytest.raises(SameasError, match=message):
        Table.of(columns, []).column("name")


def test_with_columns_replaces_in_place_and_appends_to_a_copy():
    table = Table.of(["id", "name"], [{"id": "old", "name": "Acme"}])
    changed = table.with_columns({"extra": [None], "id": ["new"]})
    assert changed.columns == ["id", "name", "extra"]
    assert list(changed.rows) == [{"id": "new", "name": "Acme", "extra": None}]
    assert table.rows == [{"id": "old", "name": "Acme"}]
