import csv
import io
import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.ingest import read_content


def read_dates(values, period="day", **options):
    csv.writer(buffer := io.StringIO()).writerows([("text", "Date"), *(("soup", value) for value in values)])
    return read_content("a.csv", buffer.getvalue(), text="text", group_by=f"date:{period}", **options)


@pytest.mark.parametrize(
    ("period", "expected"),
    [
        ("year", ["2026", "2027", "2026"]),
        ("quarter", ["2026-Q1", "2027-Q1", "2026-Q2"]),
        ("month", ["2026-03", "2027-01", "2026-04"]),
        ("week", ["2026-W14", "2026-W53", "2026-W14"]),
        ("DAY", ["2026-03-31", "2027-01-01", "2026-04-01"]),
    ],
)
def test_periods(period, expected):
    assert read_dates(["2026-03-31", "2027-01-01", "2026-04-01", " "], period).names == [*expected, "(no value)"]


@pytest.mark.parametrize(
    "value",
    [
        "2026-01-02T23:59:59.123-08:00",
        "2026-01-02 00:00:01Z",
        "2026/1/2",
        "2026.01.02.",
        "20260102",
        "20260102T101500",
        "2-Jan-26",
        "Jan 2, 2026 12:30 PM",
        "Friday, January 2nd, 2026 at 9:05am",
        "Fri, 2 Jan 2026 23:30:00 -0800 (PST)",
        "Fri Jan 02 20:19:24 +0000 2026",
        "2026年1月2日 10:15",
        "2026년 1월 2일",
        "46024",
        "46024.75",
        "1767355200",
        "1767355200000",
        "'2026-01-02",
    ],
)
def test_unambiguous_spellings(value):
    result = read_dates([value])
    assert (result.names, result.errors) == (["2026-01-02"], "")


@given(
    st.lists(st.dates(date(2000, 1, 1), date(2050, 1, 1)), max_size=8),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y %H:%M", "%m-%d-%y", "%d/%m/%y %I:%M %p", "%a %d. %m. %Y"]),
)
def test_one_late_date_settles_the_order(days, pattern):
    days.append(date(2026, 1, 13))
    assert read_dates([day.strftime(pattern) for day in days]).names == list(map(str, days))


def test_order_is_settled_across_batches():
    result = read_dates(["01/02/2026"] * 9000 + ["13/02/2026"], "month", batch_bytes=4000)
    assert result.names == ["2026-02"] * 9001


def test_ambiguous_order_is_an_error_only_if_it_matters():
    values = ["01/01/2026", "01/02/2026", "2026-01-15"]
    result = read_dates(values, "month")
    assert result.names == []
    assert result.errors.startswith("a.csv: no date in column 'date' settles whether '01/02/2026' is day/month or")
    assert read_dates(values, "quarter").names == ["2026-Q1"] * 3


def test_contradicting_order_is_an_error_for_its_row():
    result = read_dates(["13/01/2026", "01/13/2026"])
    assert result.names == ["2026-01-13"]
    assert result.errors.startswith(
        "a.csv:2: '01/13/2026' in column 'date' is not a date with a day in the column's day/"
    )


def test_invalid_dates_make_one_error():
    result = read_dates(["2026-01-02", "soon", "2026-02-30", "7", "March 5", "2026-01", "10:30", "201201"])
    assert result.member_names == ["a.csv:1"]
    assert result.errors.startswith(
        "a.csv:2: 'soon' in column 'date' is not a date with a day (and 6 more rows). Write"
    )


def test_partial_date_suffices_for_a_longer_period():
    assert read_dates(["2026-01", "March 2026", "04/2026", "2026年5月"], "month").names == [
        "2026-01",
        "2026-03",
        "2026-04",
        "2026-05",
    ]
    assert read_dates(["2026"], "year").names == ["2026"]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "t,d,d:year\na,2026-01-02,first"), ("a.jsonl", '{"t": "a", "d": "2026-01-02", "d:year": "first"}')],
)
def test_column_with_the_full_name_takes_precedence(name, content):
    assert read_content(name, content, text="t", group_by=["d:year", "d:month"]).names == ["first / 2026-01"]


def test_json_records_without_the_date():
    content = "\n".join(map(json.dumps, [{"t": "a"}, {"t": "b", "meta": {"at": 1767355200.5}}]))
    assert read_content("a.jsonl", content, text="t", group_by="meta.at:year").names == ["(no value)", "2026"]


def test_unknown_period_lists_the_periods():
    assert read_dates(["2026-01-02"], "decade").errors.endswith("The periods are year, quarter, month, week, day")
