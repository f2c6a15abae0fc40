import re
from copy import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from support.reports import (
    EXPLANATION,
    GROUP_REPORT,
    MATCH,
    PETS,
    REPORTS,
    SEARCH_WITH_EXAMPLES,
    build_example,
    build_kept_report,
    build_matrix_report,
    build_report,
    build_top_report,
    generate_documents,
    render,
)

from tfidf_cli.output.escaping import CONTROL_CHARACTERS, escape_control_characters
from tfidf_cli.output.terminal.grid import print_table


@pytest.fixture
def render_on_terminal(monkeypatch):
    def render_table(report, columns=80, no_color="1"):
        for name, value in {"COLUMNS": str(columns), "TERM": "xterm", "NO_COLOR": no_color}.items():
            monkeypatch.setenv(name, value)
        return render(report, "table", is_terminal=True)

    return render_table


def test_top():
    assert render(build_top_report(PETS), "table").splitlines() == [
        "Top words in document 1: a.txt",
        "  rank  term                 score",
        "     1  cat                 0.7500  ━━━━━━━━━━━━━━━━",
        "     2  bed                 0.3750  ━━━━━━━━",
        "",
        "Top words in document 2: empty.txt",
        "  (no keywords)",
        "",
        "Top words in document 3: c.txt",
        "  rank  term                 score",
        "     1  dog                 1.0000  ━━━━━━━━━━━━━━━━",
    ]
    assert render(build_top_report(PETS, grouped=True, term_kind="keyphrase"), "table").startswith(
        "Top words in group 1: a.txt"
    )


def test_wide_characters_and_negative_scores_are_aligned():
    keywords = [("海洋热浪" * 3, 120.5), ("cafe\u0301", 0.0), ("the", -60.25)]
    _, _, *lines = render(build_top_report([("a", keywords)]), "table").splitlines()
    assert len({cell_len(re.match(r".*\.\d{4}", line)[0]) for line in lines}) == 1
    assert [line.split()[2:] for line in lines] == [["120.5000", "━" * 16], ["0.0000"], ["-60.2500", "╌" * 8]]


@given(generate_documents(st.floats(-1e9, 1e9)))
def test_piped_table_is_complete_and_escaped(documents):
    for wide in (False, True):
        table = render(build_top_report(documents, wide=wide), "table")
        assert not re.search(f"[{CONTROL_CHARACTERS}]", table.replace("\n", ""))
        for name, keywords in documents:
            assert all(
                escape_control_characters(text).strip() in table
                for text in [name, *(keyword[0] for keyword in keywords)]
            )


def test_long_term_does_not_widen_other_lines():
    lines = render(build_top_report([("[bold]" + "n" * 300, [("x" * 5000, 1.0), ("cat", 0.5)])]), "table").splitlines()
    assert lines[0].endswith("[bold]" + "n" * 300)
    assert "x" * 5000 in lines[2]
    assert len(lines[3]) < 60


@pytest.mark.parametrize("command", REPORTS)
def test_color_does_not_change_the_text(render_on_terminal, command):
    colored, plain = render_on_terminal(REPORTS[command], no_color=""), render_on_terminal(REPORTS[command])
    assert "\x1b" in colored
    assert re.sub(r"\x1b\[\d+m", "", colored) == plain == render(REPORTS[command], "table")


def test_long_cells_wrap_on_a_terminal(render_on_terminal):
    report = build_report("search", [MATCH | {"document": "文" * 50, "terms": ["marine heat waves"] * 5}])
    table = render_on_terminal(report)
    assert max(map(cell_len, table.splitlines())) <= 80
    assert (table.count("文"), table.count("marine")) == (50, 5)
    assert len(render(report, "table").splitlines()) == 3


def test_terms_wrap_before_a_name_is_broken(render_on_terminal):
    assert "n" * 40 in render_on_terminal(
        build_report("search", [MATCH | {"document": "n" * 40, "terms": ["comet"] * 9}])
    )


def test_matrix():
    assert render(REPORTS["matrix"], "table").splitlines()[1:] == [
        "            bed     cat",
        "  a.txt  0.5000  1.0000",
        "  b.txt       0  0.2500",
    ]


def test_wide_matrix_is_split_into_panels(render_on_terminal):
    terms = [f"term{number}" for number in range(30)]
    table = render_on_terminal(build_matrix_report(["a.txt"], terms, [[0.5] * 30]))
    assert max(map(len, table.splitlines())) <= 80
    assert re.findall(r"term\d+", table) == terms


def test_explanation():
    assert render(REPORTS["explain"], "table").splitlines() == [
        "“cat” in a.txt",
        "  count = 2   (times in this document)",
        "  L     = 40  (terms in this document)",
        "  N     = 12  (documents in all)",
        "  df    = 3   (documents that contain the term)",
        "  norm  = 8",
        "  tf    = count = 2",
        "  idf   = ln((N + 1) / (df + 1)) + 1 = ln((12 + 1) / (3 + 1)) + 1 = 2.1787",
        "  score = tf × idf / norm = 2 × 2.1787 / 8 = 0.5447",
        "  rank  = 1   (among the terms of this document)",
    ]


def test_explanation_with_private_small_and_negative_numbers():
    report = build_report("explain", [EXPLANATION | {"idf": -0.00012345678}])
    table = render(replace(report, arithmetic=[("score", "{idf} / {_mean_length}")]), "table")
    assert "score = idf / mean L = (-0.0001235) / 31.5000 = 0.5447" in table


def test_long_formula_has_one_step_per_line(render_on_terminal):
    assert "\n        = ln((12 + 1) / (3 + 1)) + 1\n        = 2.1787\n" in render_on_terminal(REPORTS["explain"], 50)


def test_print_table(capsys):
    print_table("Formulas", ["name", "idf"], [["raw", "log(N / df)"], ["[bold]", "\x1b"]])
    assert capsys.readouterr().out == "Formulas\n  name    idf\n  raw     log(N / df)\n  [bold]  \\x1b\n\n"


def test_group_table_shows_support_and_examples():
    assert render(GROUP_REPORT, "table").splitlines() == [
        "Top words in group 1: 1",
        "  rank  term                 score   support",
        "     1  battery             8.0000  12 of 37  ━━━━━━━━━━━━━━━━",
        "          “🔋 Both batteries died!” (007)",
        "          “Battery low.” (008)",
        "     2  late                2.0000   3 of 37  ━━━━",
        "",
        "Top words in group 2: 5",
        "  (no keywords)",
    ]


def test_search_examples_follow_their_row():
    assert render(SEARCH_WITH_EXAMPLES, "table").splitlines()[1:] == [
        "  rank  document   score  terms",
        "     1  a.txt     0.5000  cat; bed",
        "          “🔋 Both batteries died!”",
        "          “Battery low.”",
    ]


@pytest.mark.parametrize("report", [GROUP_REPORT, replace(GROUP_REPORT, wide=True), SEARCH_WITH_EXAMPLES])
def test_examples_highlight_the_match(render_on_terminal, report):
    assert re.findall(r"\x1b\[1;33m(.*?)\x1b\[0m", render_on_terminal(report, no_color="")) == ["batteries", "Battery"]


def test_examples_are_escaped_and_wrapped(render_on_terminal):
    example = build_example("a", "\x1b[2J\x01 " + "word " * 30, "cat", " word" * 30)
    table = render_on_terminal(build_report("search", [MATCH | {"examples": [example]}]), columns=50)
    assert max(map(len, table.splitlines())) <= 50
    assert (table.count("word"), table.count("\\x1b[2J\\x01")) == (60, 1)


def test_kept_columns():
    kept_columns = {"owner\x1b": "Ann\n", "_id": "007"}
    assert render(build_kept_report(kept_columns), "table").splitlines()[1:3] == ["  owner\\x1b: Ann\\n", "  _id: 007"]
    assert render(build_kept_report(kept_columns, wide=True), "table").splitlines()[1:] == [
        "  document  keywords  owner\\x1b  _id",
        "  a.txt     cat; bed  Ann\\n      007",
    ]


def test_related_has_a_section_per_document():
    assert render(REPORTS["related"], "table").splitlines() == [
        "Related to a.txt",
        "  rank  related   score  terms",
        "     1  b.txt    0.5000  cat; bed",
        "     2  c.txt    0.2500  bed",
        "",
        "Related to b.txt",
        "  rank  related   score  terms",
        "     1  a.txt    0.5000  cat",
    ]


@pytest.mark.parametrize(("score", "expected"), [(-0.00001, "0.0000"), (0.00126, "0.0013"), (2.0**60, f"{2**60}.0000")])
def test_scores_are_rounded_at_any_magnitude(score, expected):
    assert render(build_top_report([("a", [("cat", score)])]), "table").splitlines()[2].split()[2] == expected


def test_clipped_examples_have_an_ellipsis():
    examples = [build_example("a", "a ", "cat", " b", *clipping) for clipping in [(True, False), (False, True)]]
    table = render(build_report("search", [MATCH | {"examples": examples}]), "table")
    assert re.findall("“(.+)”", table)[-2:] == ["…a cat b", "a cat b…"]


def test_wide_row_has_the_examples_of_all_its_keywords():
    keywords = [
        {"term": term, "score": 1.0, "examples": [build_example("a", "One ", term, ".")]} for term in ("cat", "dog")
    ]
    report = build_report("top", [{"document": "a", "number": 1, "keywords": keywords}] * 2, wide=True)
    lines = [" ".join(line.split()) for line in render(report, "table").splitlines()[2:]]
    assert lines == ["a cat; dog", "“One cat.”", "“One dog.”"] * 2


def test_tags_have_their_own_title():
    assert render(build_top_report(PETS, term_kind="tag"), "table").startswith("Top tags in document 1: a.txt")
    assert render(build_top_report(PETS, term_kind="tag", wide=True), "table").startswith("Top tags in 3 documents")
