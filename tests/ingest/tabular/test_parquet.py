from datetime import UTC, date, datetime

import pyarrow as pa
import pytest
from support.ingest import read_content, read_paragraphs
from support.tables import build_parquet

from tfidf_cli.ingest.tabular import parquet


def test_types():
    table = pa.table(
        {
            "id": [12345678901.0, None],
            "tags": [["red", "wine"], None],
            "kind": pa.array(["a", None]).dictionary_encode(),
            "raw": [b"\xff", b"b"],
            "large": pa.array(["x", "y"], pa.large_string()),
            "map": pa.array([[("k", "v")], None], pa.map_(pa.string(), pa.string())),
            "nothing": [None, None],
        }
    )
    result = read_content("a.parquet", build_parquet(table), text=table.column_names[1:], id="id")
    assert result.names == ["12345678901", "a.parquet:2"]
    assert [text.split() for text in result.texts] == [["red", "wine", "a", "\ufffd", "x", "k", "v"], ["b", "y"]]


def test_float32_has_its_shortest_digits():
    table = pa.table({"t": ["a", "b", "c"], "g": pa.array([4.3, 5, float("nan")], pa.float32())})
    assert read_content("a.parquet", build_parquet(table), text="t", group_by="g").names == ["4.3", "5", "(no value)"]


@pytest.mark.parametrize("value", [date(2026, 1, 2), datetime(2026, 1, 2, 3, 4, tzinfo=UTC)])
def test_typed_dates(value):
    content = build_parquet(pa.table({"t": ["a"], "d": [value]}))
    assert read_content("a.parquet", content, text="t", group_by="d:day").names == ["2026-01-02"]


def test_binary_data_is_not_text():
    table = pa.table({"post": [{"body": "coral reef", "thumbnail": b"\x89PNG", "mask": b"a\0b"}], "sound": [b"RIFF"]})
    assert read_paragraphs("a.parquet", build_parquet(table)) == ["coral reef"]


def test_column_name_with_a_dot():
    table = pa.table({"a": [{"b": "nested"}], "a.b": ["flat"]})
    assert read_content("a.parquet", build_parquet(table), text="a.b").texts == ["flat"]


def test_page_checksum_is_verified():
    options = {"write_page_checksum": True, "compression": "none", "write_statistics": False}
    content = build_parquet(pa.table({"t": ["coral reef"]}), **options).replace(b"coral", b"moral")
    result = read_content("a.parquet", content, text="t")
    assert (result.names, "checksum" in result.errors) == ([], True)


@pytest.mark.parametrize("nest", [str, lambda text: [{"text": text}]], ids=["flat", "nested"])
def test_block_size_is_bounded_by_the_longest_dictionary_value(nest, monkeypatch):
    table = pa.table({"t": [nest("a"), *[nest("wine " * 200)] * 99]})
    lengths, format_column = [], parquet._format_column
    monkeypatch.setattr(parquet, "_MAX_BLOCK_BYTES", 10_000)
    monkeypatch.setattr(parquet, "_format_column", lambda values: lengths.append(len(values)) or format_column(values))
    assert len(read_content("a.parquet", build_parquet(table, row_group_size=100), text="t").names) == 100
    assert lengths == [10] * 10


def test_row_that_decodes_past_the_limit(small_limit):
    assert "1 GB" in read_content("a.parquet", build_parquet(pa.table({"t": [["wine " * 200] * 11]})), text="t").errors


def test_empty_rows_in_later_blocks_of_a_row_group(monkeypatch):
    monkeypatch.setattr(parquet, "_MAX_ROWS_PER_BLOCK", 2)
    table = pa.table({"t": ["a", "b", None, None], "id": ["w", "x", None, "z"]})
    assert read_content("a.parquet", build_parquet(table, row_group_size=4), text="t").texts == ["a", "b", ""]


def test_no_rows():
    result = read_content("a.parquet", build_parquet(pa.table({"t": pa.array([], pa.string())})), text="t")
    assert (result.names, result.errors) == ([], "")
