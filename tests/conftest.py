import json
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from pydoc_data.topics import topics

import pytest
from hypothesis import HealthCheck, settings

from tfidf_cli.analysis import pre_tokenizer
from tfidf_cli.api import corpus as corpus_module
from tfidf_cli.cli.main import run

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@dataclass
class CliResult:
    code: int
    out: str
    err: str

    @property
    def records(self):
        return json.loads(self.out)


@pytest.fixture
def write_files(tmp_path, monkeypatch):
    """Change to an empty directory, and return a function that writes {name: content} there."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    return write


@pytest.fixture
def run_cli(write_files, capsys):
    """Return a function that runs a command line in this process."""

    def invoke(line, *arguments):
        return CliResult(run([*line.split(), *arguments]), *capsys.readouterr())

    return invoke


@pytest.fixture
def start_process(write_files):
    """Return a function that starts the program in a subprocess, for tests of signals, pipes and limits."""

    def start(line, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen([sys.executable, "-m", "tfidf_cli", *line.split()], **pipes | options)

    return start


@pytest.fixture
def set_shard_size(monkeypatch):
    def set_to(size):
        monkeypatch.setattr(pre_tokenizer, "SCAN_BYTES", size // 8)
        monkeypatch.setattr(
            corpus_module, "plan_file_splits", partial(corpus_module.plan_file_splits, batch_bytes=size)
        )
        monkeypatch.setattr(
            corpus_module, "plan_text_splits", partial(corpus_module.plan_text_splits, batch_bytes=size)
        )

    return set_to


@pytest.fixture(scope="session")
def reference_texts():
    """Real text that every Python has: the language reference."""
    return [text for _, text in sorted(topics.items())]
