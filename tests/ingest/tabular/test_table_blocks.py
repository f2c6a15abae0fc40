"""The behavior that all table formats share."""

import gzip
import json

import pyarrow as pa
import pytest
from support.ingest import read_content, read_documents, read_paragraphs, write_file
from support.tables import build_ods, build_parquet, build_xlsx

RECORDS = [
    {"Key": "007", "Title": "Crème", "Body": "red\r\nwine", "Stars": 5.0},
    {"Key": None, "Title": None, "Body": None, "Stars": None},
    {"Key": None, "Title": None, "Body": None, "Stars": 4.5},
    {"Key": "x", "Title": "soup", "Body": "salad", "Stars": None},
]
SHEET = [["Survey"], [], list(RECORDS[0]), *(list(record.values()) for record in RECORDS)]
TABLES = {
    "csv": 'Key,Title,Body,Stars\n007,Crème,"red\r\nwine", 5 \n,,,\n,,,4.5\nx,soup,salad,\n'.encode(),
    "jsonl": "\n\n".join(map(json.dumps, RECORDS)).encode(),
    "json": json.dumps(RECORDS, indent=1).encode(),
    "parquet": build_parquet(pa.Table.from_pylist(RECORDS)),
    "xlsx": build_xlsx(data=SHEET),
    "ods": build_ods(SHEET),
}


@pytest.mark.parametrize("suffix", TABLES)
class TestEveryFormat:
    def test_rows(self, suffix):
        result = read_content(f"a.{suffix}", TABLES[suffix], text=("title", " BODY"), id="key", keep_column="KEY")
        assert result.documents == [("007", "Crème\n\nred\nwine"), (f"a.{suffix}:2", ""), ("x", "soup\n\nsalad")]
        assert result.columns == {"KEY": ["007", "", "x"]}
        assert not result.errors + result.notes

    def test_groups_of_a_compressed_file(self, suffix):
        result = read_content(f"a.{suffix}.gz", gzip.compress(TABLES[suffix]), text="body", id="key", group_by="stars")
        assert (result.names, result.member_names) == (["5", "4.5", "(no value)"], ["007", f"a.{suffix}.gz:2", "x"])

    def test_several_group_columns(self, suffix):
        result = read_content(f"a.{suffix}", TABLES[suffix], text="title", group_by=["stars", "title"])
        assert result.names == ["5 / Crème", "4.5 / (no value)", "(no value) / soup"]

    def test_format_is_detected_without_a_suffix(self, suffix, set_stdin):
        for path in (write_file("export", TABLES[suffix]), set_stdin(TABLES[suffix])):
            assert read_documents(path, text="title").texts == ["Crème", "", "soup"]

    def test_unknown_column(self, suffix):
        result = read_content(f"a.{suffix}", TABLES[suffix], text="title", id="name")
        assert result.names == []
        assert result.errors == f"a.{suffix}: no column 'name'. Its columns are Key, Title, Body, Stars"

    def test_without_text(self, suffix):
        assert {"Crème", "red wine", "soup", "salad"} <= set(read_paragraphs(f"a.{suffix}", TABLES[suffix]))
        assert "Key, Title, Body, Stars" in read_documents(f"a.{suffix}").notes
        assert len(read_documents(f"a.{suffix}", per="line").names) >= 3


@pytest.mark.parametrize("suffix", ["json", "parquet", "xlsx", "ods"])
def test_truncated_table(suffix):
    paths = write_file(f"a.{suffix}", TABLES[suffix][:-40]), write_file("b.csv", "body\nsoup")
    result = read_documents(*paths, text="body")
    assert result.names == ["b.csv:1"]
    assert result.errors.startswith((f"a.{suffix}: damaged", "a.json: invalid JSON at line"))


def test_separator_in_a_value_does_not_merge_groups():
    table = "x,y,text\na / b,c,comet\na,b / c,moon\n"
    assert read_content("a.csv", table, text="text", group_by=["x", "y"]).names == [
        "a\xa0/\xa0b / c",
        "a / b\xa0/\xa0c",
    ]
    assert read_content("a.csv", table, text="text", group_by=["x"]).names == ["a / b", "a"]


def test_slash_at_the_edge_of_a_value_does_not_merge_groups():
    table = "x,y,text\na /,b,comet\na,/ b,moon\n"
    assert read_content("a.csv", table, text="text", group_by=["x", "y"]).names == ["a\xa0/ / b", "a / /\xa0b"]
