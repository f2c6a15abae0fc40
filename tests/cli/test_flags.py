import os
import sys
from types import SimpleNamespace

import pytest

from tfidf_cli.cli.flags import expand_wildcards
from tfidf_cli.cli.main import run

DOCUMENTS = {"docs/a.txt": "comet comet moon", "docs/b.txt": "moon garden"}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("top docs -k 3 --all", "--all"),
        ("top docs -0", "--files-from"),
        ("top docs --max-df 1.0", "100%"),
        ("top docs --id x", "--text"),
        ("top docs -o report.xyz", "--format"),
        ("top docs -f json -o docs", "is a directory"),
        ("top docs/a.txt -f json -o docs/../docs/a.txt", "also an input"),
        ("top docs --stop-words docs/a.txt -o docs/a.txt", "also an input"),
        ("top docs --keep-words docs/a.txt -o docs/a.txt", "also an input"),
        ("similar docs/a.txt docs -o docs/a.txt", "also an input"),
        ("top - --files-from -", "only once"),
        ("similar - -", "only once"),
        ("fit docs -o -", "must be a file"),
        ("fit docs -o b.tfidf --background a.tfidf", "--background"),
    ],
)
def test_usage_errors(run_cli, write_files, arguments, expected):
    write_files(DOCUMENTS)
    outcome = run_cli(arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert expected in outcome.err


def test_output_path_is_validated_before_any_input_is_read(run_cli):
    outcome = run_cli("top missing.txt -o missing/report.json")
    assert (outcome.code, outcome.err.count("\n")) == (1, 1)
    assert "its directory does not exist" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("fit docs -o a.tfidf --formula bm25 --norm l1", ["--formula, --norm have"]),
        ("terms docs --tf log --idf plain", ["--tf has"]),
        ("terms docs --tf log -f list", ["--tf has"]),
        ("matrix docs --values count --formula raw", ["--formula has"]),
        ("matrix docs --values tf --tf log --idf plain", ["--idf has"]),
        ("top docs --wide -f html", ["--wide has"]),
        ("top docs --analyzer sklearn --no-stop-words", ["--no-stop-words has"]),
        ("top docs/a.txt --include *.md --hidden", ["--include, --hidden have"]),
        ("top docs/a.txt docs --hidden --wide --no-stop-words --tf log", []),
        ("top docs --idf none --log-base 2", ["--log-base has"]),
        ("matrix docs --idf plain --log-base 2", []),
    ],
)
def test_ineffective_options_get_a_note(run_cli, write_files, arguments, expected):
    write_files(DOCUMENTS)
    outcome = run_cli(arguments)
    notes = [line.removeprefix("tfidf: ") for line in outcome.err.splitlines() if " no effect: " in line]
    assert (outcome.code, [note.partition(" no effect")[0] for note in notes]) == (0, expected)


def test_expand_wildcards(write_files):
    write_files(DOCUMENTS | {"docs/[a].txt": ""})
    assert expand_wildcards(["docs/?.txt", "docs/[a].txt", "*.pdf", "-"]) == [*DOCUMENTS, "docs/[a].txt", "*.pdf", "-"]


def test_only_paths_are_expanded_on_windows(write_files, monkeypatch, capsys):
    write_files(DOCUMENTS | {"unrelated.txt": "rose"})
    monkeypatch.setattr("tfidf_cli.cli.flags.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("click.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["tfidf", "terms", "do*", "--include", "*.txt", "-f", "list"])
    assert run() == 0
    assert capsys.readouterr().out.split() == ["moon", "comet", "garden"]
