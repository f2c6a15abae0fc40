import pyromark
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser
from support.reports import (
    GROUP_REPORT,
    MATCH,
    PETS,
    REPORTS,
    build_example,
    build_kept_report,
    build_report,
    build_top_report,
    render,
    texts,
)

from tfidf_cli.output.escaping import escape_control_characters

GITHUB = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_MATH


def parse_markdown(report):
    return LexborHTMLParser(pyromark.html(render(report, "markdown"), options=GITHUB))


def select_texts(tree, selector):
    return [node.text() for node in tree.css(selector)]


def test_top():
    tree = parse_markdown(build_top_report(PETS))
    assert select_texts(tree, "h2")[1] == "Top words in document 2: empty.txt"
    assert select_texts(tree, "p") == ["(no keywords)"]
    assert select_texts(tree, "td")[:5] == ["1", "cat", "0.7500", "3", "1"]


@pytest.mark.parametrize(
    ("report", "cells"),
    [
        (
            build_top_report(PETS, wide=True),
            ["document", "keywords", "a.txt", "cat; bed", "empty.txt", "", "c.txt", "dog"],
        ),
        (REPORTS["matrix"], ["", "bed", "cat", "a.txt", "0.5000", "1.0000", "b.txt", "0", "0.2500"]),
        (REPORTS["terms"], ["term", "df", "count", "idf", "cat", "2", "13", "1.0000"]),
    ],
)
def test_one_table(report, cells):
    assert select_texts(parse_markdown(report), "th, td") == cells


@given(texts)
@example("<b>x</b> ![a](b) `c` ~~d~~ $e$ &amp; __f__ \\| #")
def test_markup_is_escaped(text):
    tree = parse_markdown(build_top_report([(text, [(text, 1.0)])]))
    assert select_texts(tree, "h2")[0].strip() == f"Top words in document 1: {escape_control_characters(text)}".strip()
    assert select_texts(tree, "td")[1].strip() == escape_control_characters(text).strip()
    assert not tree.css("h2 *, td *")


def test_autolinks_are_escaped():
    assert r"https\://a WWW\.b" in render(build_top_report([("https://a WWW.b", [])]), "markdown")


def test_group_table_shows_support_and_highlighted_examples():
    tree = parse_markdown(GROUP_REPORT)
    assert select_texts(tree, "th") == ["rank", "term", "score", "count", "df", "support", "examples"]
    assert select_texts(tree, "td")[5:7] == ["12 of 37", "🔋 Both batteries died! (007)Battery low. (008)"]
    assert select_texts(tree, "td strong") == ["batteries", "Battery"]


@given(texts, st.sampled_from(["cat", "c++", ".net", "猫", "a*b"]), texts)
def test_example_is_text_with_one_highlight(before, match, after):
    report = build_report("search", [MATCH | {"examples": [build_example("a", before, match, after)]}])
    tree = parse_markdown(report)
    assert select_texts(tree, "td *") == [match]
    assert select_texts(tree, "td")[-1].strip() == escape_control_characters(before + match + after).strip()


def test_kept_columns_follow_the_heading():
    tree = parse_markdown(build_kept_report({"owner": "*Ann*", "1. <i>": "007"}))
    assert select_texts(tree, "p") == ["owner: *Ann*", "1. <i>: 007"]
    assert select_texts(tree, "th") == ["rank", "term", "score", "count", "df"]
    assert select_texts(parse_markdown(build_kept_report({"a|b": "c"}, wide=True)), "th")[-1] == "a|b"
