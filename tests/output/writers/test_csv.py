import csv
import io
import json

import pytest
from hypothesis import given
from support.reports import (
    build_kept_report,
    build_top_records,
    build_top_report,
    generate_documents,
    render,
    texts,
)

from tfidf_cli.output.escaping import escape_control_characters


def guard_formula(text):
    visible = "".join(character for character in text if not character.isspace() and not is_control(character))
    return "'" + text if visible.startswith(tuple("=+-@")) else text


def is_control(character):
    return escape_control_characters(character) != character


def parse_csv(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


@pytest.mark.parametrize(("format_name", "separator"), [("csv", ","), ("tsv", "\t")])
@given(documents=generate_documents())
def test_csv_round_trip(format_name, separator, documents):
    header, *rows = parse_csv(render(build_top_report(documents), format_name), separator)
    assert header == ["document", "rank", "term", "score", "count", "df"]
    actual = [(name, int(rank), term, *map(json.loads, numbers)) for name, rank, term, *numbers in rows]
    expected = [
        (guard_formula(name), rank, guard_formula(term), *numbers)
        for name, keywords in documents
        for rank, (term, *numbers) in enumerate(keywords, 1)
    ]
    assert repr(actual) == repr(expected)


def test_large_batch_with_sparse_special_characters():
    documents = [
        (f"d{n}" + '"' * (n % 150 == 0), [("-" * (n % 99 == 0) + f"t{n % 70}", n / 4)] * 3) for n in range(900)
    ]
    assert json.loads(render(build_top_report(documents, batch_size=900), "json")) == build_top_records(documents)
    rows = list(csv.reader(render(build_top_report(documents, batch_size=900), "csv").splitlines()))[1::3]
    assert [(row[0], row[2]) for row in rows] == [(name, guard_formula(keywords[0][0])) for name, keywords in documents]


@pytest.mark.parametrize("prefix", ["", " ", "  ", "\t", "\r\n", "\xa0", "\u3000", "\x00"])
@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-A1", "@SUM(A1)"])
def test_formula_after_white_space_is_guarded(prefix, formula):
    _, row = parse_csv(render(build_top_report([(prefix + formula, [])], wide=True), "csv"))
    assert row[0] == f"'{prefix}{formula}"


@pytest.mark.parametrize(
    ("value", "expected"), [("-5.20", "-5.20"), ("+1e-3", "+1e-3"), ("-5+A1", "'-5+A1"), ("a =b", "a =b")]
)
def test_kept_numbers_are_not_guarded(value, expected):
    assert parse_csv(render(build_kept_report({"amount": value}), "csv"))[1][-1] == expected


@given(texts)
def test_kept_column_name_is_escaped(name):
    header, row = parse_csv(render(build_kept_report({name: "x"}, wide=True), "csv"))
    assert (header, row) == (["document", "keywords", guard_formula(name)], ["a.txt", "cat; bed", "x"])


def test_numeric_document_name_is_guarded():
    assert parse_csv(render(build_top_report([("-5", [])], wide=True), "csv"))[1] == ["'-5", ""]
