import pandas as pd
import polars as pl
import pytest

from sameas.core.errors import SameasError
from sameas.sources.table.formats import like, table_from


def with_ids(data):
    table = table_from(data)
    ids = [name.lower() or None for name in table.texts("name")]
    return like(data, table.with_columns({"entity_id": ids}))


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ([], []),
        (iter(["A", None]), [{"name": "A", "entity_id": "a"}, {"name": None, "entity_id": None}]),
        (pd.Series(["A"]), [{"name": "A", "entity_id": "a"}]),
        (
            [{"Name": "A"}, {"size": 7.0}],
            [{"Name": "A", "entity_id": "a"}, {"size": 7.0, "entity_id": None}],
        ),
    ],
)
def test_iterables_give_a_list_of_dicts(data, expected):
    assert with_ids(data) == expected


def test_the_callers_rows_are_untouched():
    rows = [{"name": "A"}]
    with_ids(rows)
    assert rows == [{"name": "A"}]


def test_pandas_keeps_labels_index_and_dtypes():
    columns = {"name": pd.Categorical(["B", "A"]), 2024: pd.array([7, None], "Int8"), "x": [1, 2]}
    frame = pd.DataFrame(columns, index=[9, 9]).set_axis(["name", 2024, 2024], axis=1)
    before = frame.copy()
    result = with_ids(frame)
    assert table_from(frame).texts("2024 (1)") == ["7", ""]
    assert result.pop("entity_id").tolist() == ["b", "a"]
    pd.testing.assert_frame_equal(result, before)
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(("name", "entity_id"), [("A", "a"), (None, None)])
def test_polars_keeps_dtypes(name, entity_id):
    frame = pl.DataFrame({"name": [name], "size": [7]}, {"name": pl.Categorical, "size": pl.UInt8})
    result = with_ids(frame)
    assert result.schema == {**frame.schema, "entity_id": pl.String}
    assert result.rows() == [(name, 7, entity_id)]
    assert frame.columns == ["name", "size"]


@pytest.mark.parametrize("data", ["names.csv", {"name": ["A"]}, 7, [("A", "B")], pl.LazyFrame()])
def test_other_things_are_refused(data):
    with pytest.raises(SameasError, match="Pass a list of dicts"):
        table_from(data)
