"""The measured processes. Each runs in the data directory, so its arguments use the input names of `inputs.py`."""

import os
import shlex
import sys
import sysconfig
from dataclasses import dataclass, replace
from pathlib import Path

from inputs import INPUT_NAMES

BENCHMARK_DIRECTORY = Path(__file__).resolve().parent
TFIDF = str(Path(sysconfig.get_path("scripts"), "tfidf"))
# Placeholder in an argument for a temporary directory that a suite's jobs share.
SCRATCH = "{scratch}"
# markitdown can install pandas, which slows the other peers' imports, so it has a virtual environment of its own.
MARKITDOWN_PYTHON = os.environ.get("MARKITDOWN_PYTHON", sys.executable)
# The `tfidf` executable of another version, for the start-up comparison.
BASELINE_TFIDF = os.environ.get("BASELINE_TFIDF")


@dataclass(frozen=True)
class Job:
    name: str
    command: tuple[str, ...]
    piped_input: str | None = None
    setup: Job | None = None
    """An unmeasured job that runs first, and writes a background or a cache."""
    modified_file: str | None = None
    """An input file whose content differs in each run."""
    reports_call_time: bool = False
    """Whether the last line of standard error is the duration of one library call."""

    @property
    def input_names(self) -> list[str]:
        return [argument for argument in (*self.command, self.piped_input) if argument in INPUT_NAMES]


def create_tfidf_job(arguments: str, piped_input: str | None = None, setup: Job | None = None) -> Job:
    name = f"cat {piped_input} | tfidf {arguments}" if piped_input else f"tfidf {arguments}"
    return Job(f"`{name.replace(SCRATCH + '/', '')}`", (TFIDF, *shlex.split(arguments)), piped_input, setup)


def create_top_job(arguments: str, piped_input: str | None = None, setup: Job | None = None) -> Job:
    return create_tfidf_job(f"top {arguments} -f jsonl", piped_input, setup)


def create_cached_job(arguments: str, modified_file: str) -> Job:
    job = create_tfidf_job(f"{arguments} --cache {SCRATCH}/cache-{Path(modified_file).parts[0]}")
    return replace(job, setup=job, modified_file=modified_file)


def create_peer_job(name: str, input_name: str, python: str = sys.executable) -> Job:
    return Job(name, (python, str(BENCHMARK_DIRECTORY / "peers.py"), name, input_name))


def create_api_job(name: str, input_name: str) -> Job:
    command = (sys.executable, str(BENCHMARK_DIRECTORY / "api_calls.py"), name, input_name)
    return Job(f"`{name}`", command, reports_call_time=True)
