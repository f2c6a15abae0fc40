import codecs
import io
import os
import subprocess
import sys
from copy import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from support.reports import PETS, REPORTS, build_top_report, render

from tfidf_cli.errors import InputError, OutputError, UsageError
from tfidf_cli.output.destination import Destination
from tfidf_cli.output.registry import OUTPUT_FORMATS, list_formats, select_format, write_report


@pytest.mark.parametrize(
    ("command", "requested", "path", "expected"),
    [
        ("top", None, None, "table"),
        ("top", None, "a/Report.HTML", "html"),
        ("top", None, "out.txt", "table"),
        ("terms", None, "stop.txt", "list"),
        ("top", "json", "out.csv", "json"),
        ("matrix", None, "m.npz", "npz"),
    ],
)
def test_select_format(command, requested, path, expected):
    assert select_format(command, requested, path) == expected


@pytest.mark.parametrize(("requested", "path"), [(None, "a.xlsx"), (None, "a"), (None, "a.html")])
def test_unknown_suffix_error_lists_valid_suffixes(requested, path):
    with pytest.raises(UsageError, match="csv"):
        select_format("terms", requested, path)


def test_binary_format_is_refused_on_a_terminal(monkeypatch):
    assert select_format("matrix", "npz", None) == "npz"
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    with pytest.raises(UsageError, match=r"-o matrix\.npz"):
        select_format("matrix", "npz", None)


@pytest.mark.parametrize(
    ("command", "format_name"), [(name, format_name) for name in REPORTS for format_name in list_formats(name)]
)
def test_file_equals_stdout_except_for_csv_bom(command, format_name, tmp_path, capsysbinary):
    write_report(REPORTS[command], format_name, str(tmp_path / "out"))
    write_report(REPORTS[command], format_name, None)
    printed = capsysbinary.readouterr().out
    assert OUTPUT_FORMATS[format_name].is_binary or b"cat" in printed
    if format_name == "npz":
        # A ZIP archive in a stream has a different layout.
        assert np.load(io.BytesIO(printed))["data"].tolist() == np.load(tmp_path / "out")["data"].tolist()
        return
    assert (tmp_path / "out").read_bytes() == (codecs.BOM_UTF8 if format_name == "csv" else b"") + printed


@pytest.mark.parametrize("format_name", list_formats("top"))
@pytest.mark.parametrize("wide", [False, True])
def test_output_is_independent_of_batch_size(format_name, wide):
    documents = [*PETS, ("long", [("x" * 25, -120.5)])] * 40
    assert (
        len({render(build_top_report(documents, batch_size=size, wide=wide), format_name) for size in (1, 7, 1000)})
        == 1
    )


def test_failure_preserves_existing_file(tmp_path):
    class FailingBatches:
        def map(self, function):
            yield from REPORTS["top"].records.map(function)
            raise InputError("gone")

    (tmp_path / "out").write_text("old")
    with pytest.raises(InputError):
        write_report(replace(REPORTS["top"], records=FailingBatches()), "json", str(tmp_path / "out"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_partial_writes_are_completed():
    class PartialWriter(io.BytesIO):
        def write(self, data):
            return super().write(data[:2])

    Destination(stream := PartialWriter()).write("café au lait")
    assert stream.getvalue().decode() == "café au lait"


def test_closed_stdout_is_an_error(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    with pytest.raises(OutputError, match="standard output"):
        write_report(REPORTS["top"], "json", None)


def run_python(code, **options):
    return subprocess.run([sys.executable, "-c", code], stderr=subprocess.PIPE, text=True, check=True, **options)


PRINT_SCRIPT = """
import sys
from tfidf_cli.output.terminal.grid import print_table
try:
    print_table("title", ["a"], [["b"]])
except Exception as error:
    print(type(error).__name__, error, file=sys.stderr)
"""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_full_disk_is_reported_once():
    with open("/dev/full", "wb") as full:
        (line,) = run_python(PRINT_SCRIPT, stdout=full).stderr.splitlines()
    assert line.startswith("OutputError cannot write to standard output: No space left")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes")
def test_broken_pipe_is_propagated():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        (line,) = run_python(PRINT_SCRIPT, stdout=pipe).stderr.splitlines()
    assert line.startswith("BrokenPipeError")


def test_help_needs_no_heavy_import():
    run_python(
        "import sys, tfidf_cli.output.registry, tfidf_cli.output.stderr, tfidf_cli.output.terminal.grid\n"
        "assert not {'numpy', 'pyarrow', 'rich'} & sys.modules.keys()"
    )


def test_text_formats_import_no_optional_library(tmp_path):
    batch = REPORTS["top"].records.batches[1]
    with pa.ipc.new_stream(str(tmp_path / "batch"), batch.schema) as stream:
        stream.write(batch)
    code = """
import sys, types, pyarrow as pa
from tfidf_cli.output.registry import Report
from tfidf_cli.output.registry import write_report
batches = list(pa.ipc.open_stream(open("batch", "rb").read()))
report = Report("top", types.SimpleNamespace(map=lambda render: map(render, batches)), 2, 2)
for format_name in ["table", "json", "csv", "markdown"]:
    write_report(report, format_name, "out")
assert not {"pandas", "rich", "jinja2"} & sys.modules.keys()
"""
    run_python(code, cwd=tmp_path)
