import gzip
import subprocess
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sameas.core.errors import SameasError
from sameas.sources.table.formats import Table, check_writable, lines, read_table

SUFFIXES = ["csv", "tsv", "xlsx", "jsonl", "parquet", "jsonl.gz"]
OLD_OFFICE = bytes.fromhex("d0cf11e0a1b11ae1")

awkward = st.lists(st.sampled_from([*",;|\t\r\n\"'= \0\x1b_é😀", "_x000D", "_x005F_", "007"]))
strings = st.text() | awkward.map("".join)
scalars = strings | st.none() | st.booleans() | st.integers() | st.floats()
scalars |= st.dates() | st.datetimes() | st.times() | st.timedeltas().map(str)


def round_trip(saved, values, suffix):
    table = Table.of(["id", "name"], [{"id": "x", "name": value} for value in values])
    return table, read_table(saved(table, suffix), expect=["name"])


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=25)
@given(values=st.lists(strings, min_size=1))
@example(values=["\0"])
def test_text_survives_every_format(saved, suffix, values):
    _, again = round_trip(saved, values, suffix)
    assert [row["name"] or "" for row in again.rows] == values


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=25)
@given(values=st.lists(scalars, min_size=1))
def test_mixed_values_give_the_same_texts_in_every_format(saved, suffix, values):
    table, again = round_trip(saved, values, suffix)
    assert again.texts("name") == table.texts("name")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.csv", b"", "it is empty"),
        ("in.jsonl", b"\xef\xbb\xbf\r\n", "it is empty"),
        ("in.csv", b"PK\x03\x04", "not text; correct its suffix"),
        ("in.xls", OLD_OFFICE, "save it as .xlsx or .csv"),
        ("in.xlsx", OLD_OFFICE, "Office 97-2003"),
        ("in.xlsx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "without the password"),
        ("in.xlsx", b"name\nAcme\n", "not an Excel workbook"),
        ("in.parquet", b"name\nAcme\n", "not Parquet"),
        ("in.jsonl.gz", gzip.compress(b"{}")[:-9], "damaged or not gzip"),
        ("in.jsonl.gz", gzip.compress(b" " * 101), "unpacks to over 100 bytes"),
        ("in.pdf", b"%PDF", "use one of .csv, .tsv"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files(read, monkeypatch, name, content, message):
    monkeypatch.setattr(lines, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(SameasError, match=f"Cannot read .*{name}: .*{message}"):
        read(content, name)


@pytest.mark.parametrize(("name", "message"), [("absent.csv", "No such file"), (".", "a folder")])
def test_unreadable_paths(tmp_path, name, message):
    with pytest.raises(SameasError, match=message):
        read_table(tmp_path / name, expect=[])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("out.txt", "use one of .csv"),
        ("out.xlsx.gz", "use one of .csv"),
        ("absent/out.csv", "there is no folder"),
        (".", "it is a folder"),
    ],
)
def test_unwritable_paths(tmp_path, name, message):
    with pytest.raises(SameasError, match=f"Cannot write .*{message}"):
        check_writable(tmp_path / name)


def test_csv_and_lists_load_no_heavy_library(tmp_path):
    script = (
        "import sys; from sameas.sources.table.formats import *;"
        "from pathlib import Path; file = Path('a.csv');"
        "write_table(table_from(['A']), file); read_table(file, expect=['name']);"
        "assert not {'openpyxl', 'pandas', 'polars', 'pyarrow'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
