"""The record layouts, through the JSON, CSV and list writers."""

import json
from copy import replace

import pytest
from support.reports import (
    GROUP_REPORT,
    MATCH_SCHEMA,
    PETS,
    REPORTS,
    build_kept_report,
    build_report,
    build_top_report,
    render,
)


@pytest.mark.parametrize("format_name", ["csv", "list"])
def test_controls_are_exact_in_a_pipe_and_visible_on_a_terminal(format_name):
    report = build_report("terms", [{"term": "\x1b[2J", "df": 1}])
    assert "\x1b[2J" in render(report, format_name)
    assert "\\x1b[2J" in render(report, format_name, is_terminal=True)


def test_wide():
    report = build_top_report(PETS, wide=True)
    assert render(report, "csv") == "document,keywords\na.txt,cat; bed\nempty.txt,\nc.txt,dog\n"
    assert json.loads(render(report, "json"))[0] == {"document": "a.txt", "keywords": "cat; bed"}


def test_lists_of_terms():
    assert render(REPORTS["search"], "csv") == "rank,document,score,terms\n1,a.txt,0.5,cat; bed\n"
    assert json.loads(render(REPORTS["search"], "jsonl"))["terms"] == ["cat", "bed"]
    assert render(REPORTS["terms"], "list") == "cat\n"


@pytest.mark.parametrize(
    ("format_name", "expected"),
    [("json", "[]\n"), ("jsonl", ""), ("csv", "rank,document,score,terms\n"), ("table", "")],
)
def test_no_records(format_name, expected):
    assert render(build_report("search", [], MATCH_SCHEMA), format_name) == expected


@pytest.mark.parametrize("format_name", ["json", "csv", "markdown"])
def test_private_columns_are_omitted(format_name):
    assert "mean" not in render(REPORTS["explain"], format_name)


def test_flat_group_records_append_size_support_and_examples():
    assert render(GROUP_REPORT, "csv").splitlines() == [
        "document,rank,term,score,count,df,size,support,examples",
        "1,1,battery,8.0,14,1,37,12,🔋 Both batteries died! | Battery low.",
        "1,2,late,2.0,3,2,37,3,",
    ]


def test_wide_group_records():
    assert render(replace(GROUP_REPORT, wide=True), "csv").splitlines() == [
        "document,keywords,size,support,examples",
        "1,battery; late,37,12; 3,🔋 Both batteries died! | Battery low.",
        "5,,1,,",
    ]


def test_kept_columns_repeat_on_every_flat_row():
    assert render(build_kept_report({"_id": "007", "owner": "Ann"}), "csv").splitlines() == [
        "document,rank,term,score,count,df,_id,owner",
        "a.txt,1,cat,0.75,3,1,007,Ann",
        "a.txt,2,bed,0.375,1,2,007,Ann",
    ]
