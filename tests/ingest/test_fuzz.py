"""Any text is read, or rejected with a stated cause. No reader raises an unanticipated exception."""

from hypothesis import given
from hypothesis import strategies as st
from support.ingest import read_content

from tfidf_cli.ingest.file_reader import ReaderError
from tfidf_cli.ingest.tabular import csv

units = st.sampled_from(["file", "line", "paragraph"])


def generate_text(*tokens):
    return st.lists(st.sampled_from([*tokens, "t", "é", " ", "\n", "\r"]), max_size=40).map("".join)


def list_crashes(name, content, **options):
    errors = read_content(name, content, batch_bytes=40, **options).diagnostics.errors
    return [error for error in errors if isinstance(error, ReaderError)]


def test_a_crash_is_detected(monkeypatch):
    monkeypatch.setattr(csv, "read_rows", lambda input_file: [][0])
    assert len(list_crashes("a.csv", "t\nsoup", text="t")) == 1


@given(
    st.sampled_from(["", "t\n", "t,u\n", "u,t\n", "u\tt\n"]),
    generate_text('"', '""', ",", ", ", ";", "\t", "1,000", "sep=;\n"),
)
def test_csv(header, body):
    assert not list_crashes("a.csv", header + body)
    assert not list_crashes("a.csv", header + body, text="t")


@given(generate_text(*'{}[],:"\\', '"t":', '{"t":', '{"t":"a"}', "{}", "[]", "null", "1e999", "//"), units)
def test_json(content, per):
    for name in ("a.json", "a.jsonl"):
        assert not list_crashes(name, content, per=per)
        assert not list_crashes(name, content, text="t", group_by="t.t")


@given(generate_text(*"0123/-.:T+", "99", "2026", "Jan", "Mon", "PM", "UTC", "nan", "inf", "²", "年"))
def test_dates(dates):
    assert not list_crashes("a.csv", "t\n" + dates, text="t", group_by="t:week")


@given(st.lists(st.binary(max_size=4) | st.sampled_from([b"\xff\xfe", b"\x1b$B", b"a\0", b"\r"])).map(b"".join), units)
def test_bytes(content, per):
    assert not list_crashes("a.txt", content, per=per)


@given(
    generate_text(*"#*`[]()<>|-\\&", "---\n", "```\n", "<p>", "<title>", "<table>", "<sup>", "<!--", "[^t]", "\ufdd0"),
    units,
)
def test_markup(content, per):
    assert not list_crashes("a.md", content, per=per)
    assert not list_crashes("a.html", content, per=per)
