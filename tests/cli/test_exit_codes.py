"""Exit codes, and the files that remain after a failure or a signal."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

requires_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")
DOCUMENTS = {"docs/a.txt": "comet comet moon", "docs/b.txt": "moon garden"}

# Sends the signal while the temporary output file exists, and again during the cleanup.
SIGNAL_SCRIPT = """
import os, signal, sys
from tfidf_cli.cli.main import main

number, unlink = getattr(signal, sys.argv.pop(1)), os.unlink
signal.signal(number, getattr(signal, sys.argv.pop(1)))
os.fsync = lambda descriptor: signal.raise_signal(number)
if number != signal.SIGINT:
    os.unlink = lambda path: (signal.raise_signal(number), unlink(path))
main()
"""


def test_unreadable_input_is_named_and_the_rest_is_reported_except_by_fit(run_cli, write_files):
    write_files(DOCUMENTS)
    outcome = run_cli("top docs missing.txt -q -o report.json")
    assert (outcome.code, len(json.loads(Path("report.json").read_text()))) == (1, 2)
    assert "missing.txt" in outcome.err
    assert run_cli("fit docs missing.txt -o model.tfidf").code == 1
    assert not Path("model.tfidf").exists()


@pytest.mark.parametrize("arguments", ["missing.txt", "docs --min-df 3", "docs --include *.pdf"])
def test_empty_corpus_preserves_the_existing_report(run_cli, write_files, arguments):
    write_files(DOCUMENTS | {"report.json": "old"})
    assert run_cli(f"top {arguments} -o report.json").code == 1
    assert Path("report.json").read_text() == "old"


@requires_posix
def test_broken_pipe_is_not_a_failure(write_files, start_process):
    write_files({"a.txt": "comet moon\n" * 50_000})
    child = start_process("top a.txt --per line -f jsonl")
    child.stdout.readline()
    child.stdout.close()
    assert (child.wait(), child.stderr.read()) == (0, b"")


@requires_posix
@pytest.mark.parametrize(
    ("name", "handler", "exit_code", "content"),
    [
        ("SIGHUP", "SIG_DFL", 129, "old"),
        ("SIGINT", "default_int_handler", 130, "old"),
        ("SIGTERM", "SIG_DFL", 143, "old"),
        ("SIGHUP", "SIG_IGN", 0, "moon\n"),
    ],
)
def test_signal_during_a_write_leaves_no_temporary_file(write_files, name, handler, exit_code, content):
    write_files(DOCUMENTS | {"stop.txt": "old"})
    arguments = [name, handler, "terms", "docs", "-k", "1", "-o", "stop.txt"]
    child = subprocess.run([sys.executable, "-c", SIGNAL_SCRIPT, *arguments], capture_output=True, check=False)
    assert (child.returncode, child.stderr.strip()) == (exit_code, b"")
    assert (sorted(os.listdir()), Path("stop.txt").read_text()) == (["docs", "stop.txt"], content)


@requires_posix
def test_signal_while_reading_exits_without_a_traceback(write_files, start_process, tmp_path):
    child = start_process("top --per line -o report.json", env=os.environ | {"TMPDIR": str(tmp_path)})
    # This exceeds a pipe's capacity, so the child is reading when the write returns.
    child.stdin.write(b"comet moon\n" * 500_000)
    child.send_signal(signal.SIGTERM)
    assert (child.wait(60), child.stderr.read(), os.listdir()) == (143, b"", [])


@requires_posix
@pytest.mark.parametrize("command", ["top -f json", "fit", "matrix -f npz", "matrix -f parquet"])
def test_full_disk_preserves_the_existing_file(write_files, start_process, command):
    import resource

    write_files(DOCUMENTS | {"old": "old"})
    child = start_process(
        f"{command} docs -o old", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))
    )
    error = child.communicate()[1].decode()
    assert (child.returncode, error.count("\n")) == (1, 1)
    assert "cannot write old" in error
    assert (sorted(os.listdir()), Path("old").read_text()) == (["docs", "old"], "old")
