import pytest

from sameas.core.dates import document_date, is_within, parse_date
from sameas.core.evidence import Content, Evidence, Record

MARCH_15 = """
    2024-03-15
    2024-3-15
    2024/03/15
    2024.03.15
    2024-03-15T23:30:00-08:00
    2024-03-15 09:00:00+00:00
    20240315
    D:20240315101500Z
    1710500000
    Fri, 15 Mar 2024 10:02:03 +0100
    15 Mar 24 10:02 GMT
    Fri Mar 15 10:02:03 UTC 2024
    March 15, 2024
    Mar. 15th 2024
    Friday, the 15th of March, 2024
    15-Mar-2024
    2024-Mar-15
    15/03/2024
    3/15/24
    15.03.2024
    15.03.24
    15. März 2024
    15 de marzo de 2024
    15 марта 2024 г.
    2024年3月15日
    ２０２４-０３-１５
    accepted on 2024-03-15, revised 1 May 2025
"""


@pytest.mark.parametrize("text", MARCH_15.strip().splitlines(), ids=str.strip)
def test_one_day_however_it_is_written(text):
    assert parse_date(text) == "2024-03-15"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sept 2021", "2021-09"),
        ("1er août 2021", "2021-08-01"),
        ("2 juil. 2021", "2021-07-02"),
        ("2021-09", "2021-09"),
        ("09/2021", "2021-09"),
        ("Q3 2021", "2021"),
        ("03/04/2021", "2021"),
        ("04/04/2021", "2021-04-04"),
        ("March 15,2024", "2024-03-15"),
        ("March 15-17, 2024", "2024-03-15"),
        ("15\u201317 March 2024", "2024-03-15"),
        ("15 Mar '24", "2024-03-15"),
        ("2024년 3월 15일", "2024-03-15"),
        ("15 мая 2024", "2024-05-15"),
        ("10:30 March 2024", "2024-03"),
        ("Monday 4 March, 10am", None),
        ("4 March, 11 a.m.", None),
        ("4 March 10.30", None),
        ("4 mars 14h", None),
        ("2021-02-30", None),
        ("YYYY-MM-DD", None),
        ("last Tuesday", None),
        ("may be 12", None),
        ("v1.2.3", None),
        ("", None),
    ],
)
def test_a_date_is_only_as_precise_as_it_is_known(text, expected):
    assert parse_date(text) == expected


@pytest.mark.parametrize(
    ("id", "text", "metadata", "expected"),
    [
        ("s/a.md", "", {"updated": "2023-01-01", "Date": "2 May 2020"}, "2020-05-02"),
        ("s/a.md", "", {"date": "soon", "lastModified": "2023-01-01"}, "2023-01-01"),
        ("s/a.md", "", {"last_reviewed_on": "2023-01-01"}, "2023-01-01"),
        ("s/a.md", "", {"due_date": "2023-01-01", "time": "2020", "review_by": "2024"}, None),
        ("s/a.md", "# 7. Queues\n\nDate: 2019-06-01\n\nText.", {}, "2019-06-01"),
        ("s/a.md", "# Queues\n\n## Date\n\n1 June 2019", {}, "2019-06-01"),
        ("s/a.md", "Date: 2019-06-01", {"modified": "2024-01-01"}, "2019-06-01"),
        ("s/a.md", "Date: 2019-06-01", {"date": "2024-01-01"}, "2024-01-01"),
        ("s/a.md", "The war ended on 8 May 1945.", {}, None),
        ("s/posts/2022-11-05-launch.md", "", {}, "2022-11-05"),
        ("2022-11-05/a.md", "", {}, None),
    ],
)
def test_a_document_is_dated_by_what_it_says_of_itself(id, text, metadata, expected):
    assert document_date(id, Evidence(Content(text, "", metadata))) == expected


def test_a_row_is_dated_by_its_cells():
    cells = {"Birth date": "1970-01-01", "Created at": "2024-03-15"}
    assert document_date("t/#2001-01-01", Evidence(record=Record(cells))) == "2024-03-15"


@pytest.mark.parametrize(
    ("date", "since", "until", "expected"),
    [
        ("2024-03-31", "2024-03", "2024-03", True),
        ("2024-03-15", "2024-03-15", "2024-03-15", True),
        ("2024-04-01", "", "2024-03", False),
        ("2024-02-29", "2024-03", "", False),
        ("2024", "2024-06-01", "2024-06-02", True),
        ("2023", "2024-01-01", "", False),
    ],
)
def test_both_ends_of_a_period_are_included(date, since, until, expected):
    assert is_within(date, since, until) is expected
