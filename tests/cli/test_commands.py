"""Each command, from its arguments to its output."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tfidf_cli import __version__
from tfidf_cli.cli.main import tfidf
from tfidf_cli.output.registry import ALL_COMMANDS, list_formats

DOCUMENTS = {"docs/a.txt": "comet comet moon", "docs/b.txt": "moon garden"}
SUBJECTS = {"explain": "moon", "search": "moon", "similar": "docs/a.txt"}


@pytest.mark.parametrize(
    ("command", "format_name"), [(command, name) for command in ALL_COMMANDS for name in list_formats(command)]
)
@pytest.mark.parametrize("text", ["moon", "the"])
def test_every_command_writes_every_format(run_cli, write_files, command, format_name, text):
    write_files({"docs/a.txt": text, "docs/b.txt": text})
    assert run_cli(f"{command} {SUBJECTS.get(command, '')} docs -f {format_name} -o result").code == 0
    content = Path("result").read_bytes()
    if format_name == "npz":
        assert np.load("result")["terms"].tolist() == ["moon"] * (text == "moon")
    elif text == "moon":
        assert b"moon" in content
    elif format_name == "json":
        assert all(record["keywords"] == [] for record in json.loads(content))


@pytest.mark.parametrize("command", tfidf.commands)
def test_help(run_cli, command):
    outcome = run_cli(f"{command} -h")
    assert outcome.code == 0
    assert command == "formulas" or f"Examples:\n  tfidf {command}" in outcome.out


def test_help_imports_no_heavy_library():
    script = """
import sys
from tfidf_cli.cli.main import run
run(["top", "-h"])
print({"numpy", "pyarrow", "rich"} & {*sys.modules})
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("set()\n")


def test_version_and_completion(run_cli, start_process):
    assert run_cli("--version").out == f"tfidf {__version__}\n"
    variables = {"_TFIDF_COMPLETE": "bash_complete", "COMP_WORDS": "tfidf top --formula cl", "COMP_CWORD": "3"}
    assert b"classic" in start_process("", env=os.environ | variables).communicate()[0]


def test_formulas_are_printed_in_symbols(run_cli):
    lines = [" ".join(line.split()) for line in run_cli("formulas").out.splitlines()]
    assert {"max c / largest c", "plain log(N / df)", "raw count plain 10 none quanteda"} <= set(lines)
    assert any(line.startswith("c-tf-idf c / L × ln(1 + floor(mean L) / ") for line in lines)


@pytest.mark.parametrize(
    ("command", "row_count", "note"), [("terms", 50, "21 more omitted"), ("explain moon", 5, "65 more omitted")]
)
def test_table_has_a_default_row_limit(run_cli, write_files, command, row_count, note):
    write_files({"a.txt": "".join(f"word{number} moon\n" for number in range(70))})
    outcome = run_cli(f"{command} a.txt --per line")
    assert note in outcome.err
    assert outcome.out == run_cli(f"{command} a.txt --per line -k {row_count}").out
    assert run_cli(f"{command} a.txt --per line --all").err == ""
    assert len(run_cli(f"{command} a.txt --per line -f json").records) >= 70


@pytest.mark.parametrize(("options", "expected"), [("", 10), ("-k 3", 3), ("--all", 12)])
def test_top_limit(run_cli, write_files, options, expected):
    write_files({"a.txt": " ".join(f"word{number}" for number in range(12))})
    assert len(run_cli(f"top a.txt -f json {options}").records[0]["keywords"]) == expected


def test_quiet_suppresses_notes_but_not_the_reason_of_explain(run_cli, write_files):
    write_files(DOCUMENTS | {f"docs/{number}.png": b"\x89PNG\0\0\0" for number in range(5)})
    outcome = run_cli("top docs")
    assert (outcome.code, outcome.err.count("\n")) == (0, 1)
    assert "skipped 5 " in outcome.err
    assert run_cli("top docs -q").err == run_cli("search the docs -q").err == ""
    assert "stop word" in run_cli("explain the docs -q").err


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_auxiliary_and_redirected_files_are_not_documents(write_files, start_process, stream):
    write_files(DOCUMENTS | {"docs/stop.txt": "moon", "docs/list.txt": "docs", "docs/out.json": "old"})
    with open("docs/log.txt", "wb") as log:
        start_process(
            "top --files-from docs/list.txt --stop-words docs/stop.txt -o docs/out.json", **{stream: log}
        ).wait()
    assert [record["document"] for record in json.loads(Path("docs/out.json").read_text())] == list(DOCUMENTS)


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdout")
def test_output_to_dev_stdout_appends_without_a_bom(write_files, start_process):
    write_files(DOCUMENTS | {"log": "earlier line\n"})
    with open("log", "ab") as log:
        start_process("terms docs -k 1 -f csv -o /dev/stdout", stdout=log).wait()
    assert Path("log").read_text() == "earlier line\nterm,df,count,idf\nmoon,2,2,1.0\n"


def test_npz_in_an_appending_stream_is_valid(write_files, start_process):
    write_files(DOCUMENTS)
    with open("matrix.npz", "ab") as file:
        start_process("matrix docs --values count -f npz", stdout=file).wait()
    assert np.load("matrix.npz")["data"].tolist() == [2, 1, 1, 1]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        *((f"-f {name}", "iPhone") for name in ["table", "markdown", "html", "csv --case original"]),
        *((f"-f {name}", "iphone") for name in ["json", "csv", "table --case lower"]),
    ],
)
def test_default_case_depends_on_the_format(run_cli, write_files, options, expected):
    write_files({"a.txt": "I dropped my iPhone again."})
    assert re.search("(?i)iphone", run_cli(f"top a.txt {options}").out)[0] == expected


def test_kept_columns_lose_nothing_when_their_names_collide(run_cli, write_files):
    write_files({"a.csv": "text,score,_id,examples\ncomet,-1.50,007,=A1\n"})
    command = "top a.csv --text text --keep-column score --keep-column _id --keep-column examples --examples 1"
    assert run_cli(f"{command} -f csv").out.splitlines() == [
        "document,rank,term,score,count,df,examples,source_score,_id,source_examples",
        "a.csv:1,1,comet,1.0,1,1,comet,-1.50,007,'=A1",
    ]
    for format_name in list_formats("top"):
        assert all(text in run_cli(f"{command} -f {format_name}").out for text in ["-1.50", "007", "=A1"])


def test_related_applies_the_minimum_score(run_cli, write_files):
    write_files(DOCUMENTS | {"docs/c.txt": "comet comet moon"})
    assert len(run_cli("related docs -f json").records) == 6
    records = run_cli("related docs --min-score 0.9 -f json").records
    assert [record["related"] for record in records] == ["docs/c.txt", "docs/a.txt"]


def test_related_has_a_note_only_if_there_is_no_pair(run_cli, write_files):
    write_files(DOCUMENTS)
    assert run_cli("related docs").err == ""
    assert run_cli("related docs --min-score 0.9").err == "tfidf: no pair of documents scores at least 0.9\n"


def test_title_of_terms_counts_the_listed_phrases(run_cli, write_files):
    write_files({"a.txt": "The sound quality is poor.\nI like the sound quality."})
    assert run_cli("terms a.txt --per line --phrases").out.startswith("1 keyphrase in 2 documents\n")
