import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.ingest import read_content, read_documents, read_paragraphs, write_file

from tfidf_cli.ingest.tabular import csv as csv_reader

tokens = st.sampled_from(["a", "é", "1", '"', '""', ",", ", ", ";", "|", "\t", " ", "\n", "\n\t", "word " * 12])
cells = st.lists(tokens, max_size=8).map("".join)


def read_rows(content, name="a.csv", **options):
    return read_content(name, content, **{"text": "text", "id": "id"} | options)


@pytest.mark.parametrize("separator", ",;\t|")
@given(
    rows=st.lists(st.lists(cells, min_size=3, max_size=3), max_size=20),
    column_count=st.integers(1, 3),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    batch_bytes=st.sampled_from([300, 5000]),
)
def test_csv_writer_output_reads_back_exactly(separator, monkeypatch, rows, column_count, quoting, batch_bytes):
    monkeypatch.setattr(csv_reader, "_SAMPLE_BYTES", 200)
    header, rows = ["x", "y", "z"][:column_count], [row[:column_count] for row in rows]
    csv.writer(buffer := io.StringIO(), delimiter=separator, quoting=quoting).writerows([header, *rows])
    result = read_content("a.csv", buffer.getvalue(), text=header[-1], keep_column=header, batch_bytes=batch_bytes)
    assert list(map(list, zip(*result.columns.values(), strict=True))) == [row for row in rows if "".join(row).strip()]
    assert not result.errors


@pytest.mark.parametrize(
    "content",
    [
        "id,text\n1,soup\n2,\n3,red wine",
        "\ufeff ID ,Text\r\n1,soup\r\n2,\r\n3,red wine\r\n",
        "id;text\r1;soup\r2;\r3;red wine\r".encode("utf-16"),
        "sep=:\nid:text\n1:soup\n2:\n3:red wine\n",
        'sep= \nid text\n1 soup\n2 ""\n3 "red wine"\n',
        'Survey, "spring\n\nid|text\n1|soup\n\n|\n2\n3|red wine||\n \n',
        'id, text\n1, "soup"\n2,""\n3, "red wine" \n',
        "id,text\n1,soup\nid,text\n2,\n3,red wine\n",
        "text,,\nid,text,n\n1,soup,5\n2,,5\n3,red wine,5\n",
        ",,\n,id,text\n,1,soup\n,2,\n,3,red wine\n",
    ],
)
def test_dialects(content):
    result = read_rows(content)
    assert (result.documents, result.errors) == ([("1", "soup"), ("2", ""), ("3", "red wine")], "")


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ('"unclosed', '"unclosed'),
        ('a 55" screen', 'a 55" screen'),
        ('"Great" value', '"Great" value'),
        ('"a "fine" day, all told"', 'a "fine" day, all told'),
        ("soup, salad, and wine", "soup, salad, and wine"),
        ("paid 1,000,000 dollars, sadly", "paid 1,000,000 dollars, sadly"),
        ('"', '"'),
    ],
)
def test_malformed_field_preserves_rows(field, expected):
    result = read_rows(f'id,text,n\n1,{field},5\n2,plain,6\n3,"with, comma",7\n', keep_column="n")
    assert result.documents == [("1", expected), ("2", "plain"), ("3", "with, comma")]
    assert result.columns == {"n": ["5", "6", "7"]}


@pytest.mark.parametrize(("last_field", "last_text"), [('"a, b"', "a, b"), ("a", "a")])
def test_stray_quote_far_from_the_next(last_field, last_text):
    result = read_rows('id,text\n1,"open\n' + "2,plain\n" * 20_000 + f"3,{last_field}\n", batch_bytes=4000)
    assert result.texts == ['"open', *["plain"] * 20_000, last_text]


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("lines", ["", "2,salad\n", "2,bread,sadly\n\n\n\n", "2\n2,salad\n"])
def test_paired_stray_quotes_follow_the_standard_with_a_note(lines, separator):
    result = read_rows(f'id,text\n0,tea\n1,"soup\n{lines}3,tv 55"\n4,milk\n'.replace(",", separator))
    assert result.names == ["0", "1", "4"]
    assert result.notes.startswith("a.csv: row 2 has a quoted field whose lines look like rows")


def test_multiline_prose_gets_no_note():
    assert read_rows('id,text\n1,"Dear Ann,\nsoup, salad\nand 1,000 more\nthings\nin 1,2"\n').notes == ""


def test_only_tsv_with_other_stray_quotes_is_unquoted():
    content = 'id\ttext\n1\t"soup\n2\tsalad\n3\ttv 55"\n4\ta 3" nail\n'
    assert read_rows(content, "a.tsv").texts == ['"soup', "salad", 'tv 55"', 'a 3" nail']
    assert read_rows(content.replace("\t", ",")).names == ["1", "4"]


def test_surplus_fields_join_a_last_text_column():
    result = read_rows('id,text\n1,soup\n2,100 dollars,or so\n3,"a, b",c\n')
    assert result.documents == [("1", "soup"), ("2", "100 dollars,or so"), ("3", "a, b,c")]
    assert result.notes.startswith("a.csv: row 2 (and 1 more row) has more fields than the header")


@pytest.mark.parametrize("field", ["salad,extra", "salad,100", "room 1,2"])
def test_ambiguous_surplus_field_is_an_error_for_its_row(field):
    result = read_rows(f"id,text,n\n1,soup,5\n2,{field},5\n3,wine,5\n", id=None)
    assert result.documents == [("a.csv:1", "soup"), ("a.csv:3", "wine")]
    assert result.errors.startswith("a.csv:2: more fields than the header's 3")


def test_surplus_field_before_a_numeric_column_is_an_error():
    result = read_rows("name,stars,text\nAnn,4,soup\nSmith,John,5,wine\nBob,3,tea,milk\n", id=None, group_by="stars")
    assert (result.documents, result.errors[:8]) == ([("4", "soup"), ("3", "tea,milk")], "a.csv:2:")


def test_single_column_is_not_split():
    result = read_rows('text\nsoup,salad\n\n"red\nwine"\ntext; more\ntext\n', id=None)
    assert result.texts == ["soup,salad", "red\nwine", "text; more", "text"]


def test_standard_table_takes_precedence_over_a_header_inside_a_field():
    assert read_rows('id;text\n1;"pasted\nid,text\n2,a\n3,b\nend"\n').names == ["1"]


def test_title_equal_to_the_column_name():
    assert read_rows("Text\n\nn,text\n1,soup\n2,salad\n", id=None).texts == ["soup", "salad"]


def test_header_notes():
    assert read_rows("a,b,c\nid,text,text\nx,soup,wine\n").notes.splitlines() == [
        "a.csv: skipped 1 row above the header (id, text)",
        "a.csv: several columns are named 'text'; only the first is read",
    ]


def test_quoted_field_of_many_blocks():
    result = read_rows('id,text\n1,soup\n2,"' + 'wine,""\n' * 30_000 + '"\n3,salad\n', batch_bytes=4000)
    assert [text.split() for text in result.texts] == [["soup"], ['wine,"'] * 30_000, ["salad"]]


@pytest.mark.parametrize("name", ["body", "soup"])
def test_unknown_column_lists_the_header(name):
    result = read_rows("Survey\nid;text\n1;soup\n2;salad, wine\n", text=name, id=None)
    assert result.errors == f"a.csv: no column '{name}'. Its columns are id, text"


@pytest.mark.parametrize("content", ["", "\n\n", "id,text"])
def test_no_rows(content):
    result = read_rows(content)
    assert (result.names, result.errors) == ([], "")


def test_without_text_it_is_one_document_or_its_lines():
    assert read_paragraphs("a.csv", 'id,text\n1,"red, wine"\n') == ["id", "text", "1", "red, wine"]
    assert "its columns are id, text" in read_documents("a.csv").notes
    assert read_documents("a.csv", write_file("b.txt")).notes == ""
    assert read_documents("a.csv", per="line").names == ["a.csv:1", "a.csv:2"]


@pytest.mark.parametrize("options", [{}, {"per": "line"}, {"text": "text"}])
def test_excel_escape_is_not_text(options):
    assert " ".join(read_content("a.csv", "text\nred_x000D_wine\n", **options).texts).split()[-2:] == ["red", "wine"]
