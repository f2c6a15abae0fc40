import json

import pytest
from support.ingest import read_content, read_paragraphs


@pytest.mark.parametrize("suffix", ["json", "jsonl"])
@pytest.mark.parametrize(
    "content",
    [
        '{"t": "a"}\n{"T": "b", "n": NaN}',
        '[{"t": "a"}, {"t": ["b"]}]',
        '{\n  "t": "a"\n}\n{\n  "t": "b"\n}\n',
        '{\n"meta": [{"page": 1}], "data": {"items": [{"t": "a"}, {"t": "b"}]}}',
        '[\n{"t": "a"}, // first\n{"t": "b"},\n]',
        '{"t": "a"}\n\ufeff{"t": "b"}\n',
    ],
)
def test_layouts(content, suffix):
    result = read_content(f"a.{suffix}", content, text="t")
    assert (result.texts, result.errors) == (["a", "b"], "")


@pytest.mark.parametrize(
    "table",
    [
        {"t": {"0": "a", "1": "b"}, "n": {"0": 1, "1": 2}},
        {"t": ["a", "b"], "n": [1, 2]},
        {"x": {"t": "a"}, "y": {"t": "b"}},
    ],
)
def test_column_oriented_and_keyed_tables(table):
    assert read_content("a.json", json.dumps(table), text="t").texts == ["a", "b"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"t": "sal', "invalid JSON at column 7: unterminated string. Fix or delete line 2"),
        ('"bare"', "not a JSON object"),
        ("[" * 100_000, ""),
    ],
    ids=["truncated", "bare", "deep"],
)
def test_invalid_line_keeps_its_number(line, message):
    result = read_content("a.jsonl", f'{{"t": "soup"}}\n{line}\n{{"t": "wine"}}\n', text="t")
    assert result.names == ["a.jsonl:1", "a.jsonl:3"]
    assert result.errors.startswith(f"a.jsonl:2: {message}")


def test_unpaired_surrogate():
    assert read_content("a.jsonl", r'{"t": "cut \ud83d"}', text="t").texts == ["cut ?"]


def test_nested_column():
    assert read_content("a.jsonl", '{"t": "a", "user": {"Name": "ann"}}', text="t", id="user.name").names == ["ann"]


def test_key_that_first_appears_late():
    result = read_content("a.jsonl", '{"n": 1}\n' * 8000 + '{"t": "soup"}', text="t", batch_bytes=3000)
    assert result.texts == [""] * 8000 + ["soup"]


def test_any_json_is_a_document_of_its_values():
    assert read_paragraphs("a.json", '{"name": "caf\\u00e9", /* note */ "deps": {"a": ["x"]},}') == ["café", "x"]
    assert read_paragraphs("a.json", "") == []
