"""The manual against the program.

A page's blocks run in order, in a directory of their own that holds a copy of sample_corpus/:

    ```console               `$ ` commands for Bash, each with its output and notes; a line `...` stands for any lines
    ```pycon                 a doctest
    ```python                must not raise
    ```csv title="a.csv"     is written to that file, whatever its language

Any other block, such as ```sh or ```py, is only expected.
"""

import doctest
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx

from tfidf_cli.analysis.languages import CODES
from tfidf_cli.config import format_flag
from tfidf_cli.scoring.formulas import COMPONENTS, FORMULAS

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(DOCS.glob("*.md"))]
PAGES_WITH_EXAMPLES = [page for page in PAGES if re.search(r"(?m)^```(console|pycon)", page.read_text("utf-8"))]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def get_page_name(page):
    return page.name


def read_prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def parse_tables(page):
    """Each table, as a list of {heading: cell}."""
    for text in re.findall(r"(?m)(?:^\|.*\n)+", read_prose(page)):
        headings, _, *rows = ([cell.strip() for cell in line[1:-1].split("|")] for line in text.splitlines())
        yield [dict(zip(headings, row, strict=True)) for row in rows]


def find_code_spans(cell):
    return re.findall(r"`(.+?)`", cell)


def run_shell(command):
    program = f'tfidf() {{ {shlex.quote(sys.executable)} -m tfidf_cli "$@"; }}'
    return subprocess.run(
        ["bash", "-o", "pipefail", "-c", f"{program}\n{command}"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=os.environ | {"PYTHONUTF8": "1"},
        timeout=60,
    )


def check_console(block):
    for command, expected in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block):
        process = run_shell(command)
        actual = "".join(f"{line.rstrip()}\n" for line in process.stdout.splitlines())
        lines = expected.rstrip().splitlines()
        pattern = "".join(r"(?:.*\n)*" if line.strip() == "..." else re.escape(line.rstrip()) + "\n" for line in lines)
        assert re.fullmatch(pattern, actual), f"$ {command}\n{actual}"
        assert bool(process.returncode) == ("tfidf: error:" in expected), f"$ {command}\n{actual}"


def check_doctest(block, names):
    test, report = doctest.DocTestParser().get_doctest(block, names, "example", None, 0), []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
    names.update(test.globs)


@pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="the examples are written for Bash")
@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES, ids=get_page_name)
def test_examples_produce_the_documented_output(page, write_files):
    shutil.copytree(ROOT / "sample_corpus", "sample_corpus")
    names = {"__name__": "example"}
    for language, title, block in BLOCK.findall(page.read_text("utf-8")):
        if title:
            write_files({title: block})
        elif language == "console":
            check_console(block)
        elif language == "pycon" or block.startswith(">>> "):
            check_doctest(block, names)
        elif language == "python":
            exec(block, names)


@pytest.mark.parametrize("page", [DOCS / "terms.md", DOCS / "languages.md"], ids=get_page_name)
def test_tables_of_texts_and_their_terms(page, write_files, run_cli):
    rows = [row for table in parse_tables(page) for row in table if {"Text", "Terms"} <= row.keys()]
    assert rows
    for row in rows:
        write_files({"text.txt": "\n\n".join(find_code_spans(row["Text"]))})
        actual = run_cli("terms text.txt -f list", *" ".join(find_code_spans(row.get("Options", ""))).split())
        assert (actual.code, sorted(actual.out.splitlines())) == (0, sorted(find_code_spans(row["Terms"]))), row


@pytest.mark.parametrize(
    ("option", "field"), {"formula": "score", "tf": "tf", "idf": "idf", "log_base": "idf", "norm": "norm"}.items()
)
def test_every_formula_and_component_has_a_worked_example(option, field, write_files, run_cli):
    """A column that is headed by a term ends each cell with that term's value in the first line of sky.txt."""
    page, heading = DOCS / "formulas.md", f"`{format_flag(option)}`"
    write_files({title: block for _, title, block in BLOCK.findall(page.read_text("utf-8")) if title})
    rows = [row for table in parse_tables(page) for row in table if next(iter(row)) == heading and "`comet`" in row]
    choices = COMPONENTS.get(option) or [name for name, formula in FORMULAS.items() if not formula.for_groups]
    assert [find_code_spans(row[heading])[0] for row in rows] == list(choices)
    for choice, row in zip(choices, rows, strict=True):
        for term in [term for term in ("comet", "moon", "star") if f"`{term}`" in row]:
            record = run_cli(f"explain {term} sky.txt --per line -f json {format_flag(option)} {choice}").records[0]
            assert record[field] == approx(float(row[f"`{term}`"].split()[-1].replace("−", "-")), abs=5e-5), row


def test_every_language_is_listed():
    rows = [row for table in parse_tables(DOCS / "languages.md") for row in table if "Codes" in row]
    assert sorted(code for row in rows for code in " ".join(find_code_spans(row["Codes"])).split()) == sorted(CODES)


def test_command_reference_is_current():
    render = runpy.run_path(str(DOCS / "reference.py"))["render"]
    assert (DOCS / "commands.md").read_text("utf-8") == render(), "Run `python docs/reference.py`"


def list_anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.+)", read_prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=get_page_name)
def test_links_resolve(page):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", read_prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or target.suffix != ".md" or anchor in list_anchors(target), link
