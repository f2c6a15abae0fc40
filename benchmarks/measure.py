"""Measure the wall time and peak memory of jobs."""

import os
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import IO

import psutil
from inputs import MB
from jobs import SCRATCH, Job

SAMPLING_INTERVAL = 0.02
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class JobError(Exception):
    pass


@dataclass(frozen=True)
class Measurement:
    seconds: float
    call_seconds: float
    """The duration of the job's timed library call, or `seconds` if it has none."""
    megabytes: float
    run_count: int = 1


class MemorySampler(threading.Thread):
    """Tracks the peak of the summed RSS of a process and its descendants. A shared page counts once per process."""

    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        self.root = psutil.Process(pid)
        self.peak_bytes = 0

    def run(self) -> None:
        while self.root.is_running():
            # A process can exit between `children` and `memory_info`.
            with suppress(psutil.Error):
                processes = [self.root, *self.root.children(recursive=True)]
                self.peak_bytes = max(self.peak_bytes, sum(process.memory_info().rss for process in processes))
            time.sleep(SAMPLING_INTERVAL)


@contextmanager
def open_standard_input(job: Job, data_directory: Path) -> Iterator[IO[bytes] | int | None]:
    if job.piped_input is None:
        yield subprocess.DEVNULL
    else:
        with subprocess.Popen(["cat", data_directory / job.piped_input], stdout=subprocess.PIPE) as cat:
            yield cat.stdout


@contextmanager
def modify_input(job: Job, data_directory: Path) -> Iterator[None]:
    """Append a unique line, which is a comment in a PDF, to `job.modified_file`, and restore the file on exit."""
    if job.modified_file is None:
        yield
        return
    path = data_directory / job.modified_file
    original = path.read_bytes()
    try:
        path.write_bytes(original + b"\n%% %d\n" % time.time_ns())
        yield
    finally:
        path.write_bytes(original)


def run_job(job: Job, data_directory: Path, scratch_directory: str, sample_memory: bool = False) -> Measurement:
    command = [argument.replace(SCRATCH, scratch_directory) for argument in job.command]
    with (
        tempfile.TemporaryFile() as log,
        modify_input(job, data_directory),
        open_standard_input(job, data_directory) as stdin,
    ):
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=data_directory, stdin=stdin, stdout=subprocess.DEVNULL, stderr=log)
        sampler = MemorySampler(process.pid)
        if sample_memory:
            sampler.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        messages = log.read().decode(errors="replace").splitlines()
    if process.returncode:
        raise JobError("\n".join([f"Exit status {process.returncode}: {shlex.join(command)}", *messages[-10:]]))
    call_seconds = float(messages[-1]) if job.reports_call_time else seconds
    # ru_maxrss includes spikes between samples, but covers only the largest process.
    return Measurement(seconds, call_seconds, max(usage.ru_maxrss * MAXRSS_UNIT, sampler.peak_bytes) / MB)


def warm_page_cache(path: Path) -> None:
    for file_path in [path, *path.rglob("*")]:
        if file_path.is_file():
            with file_path.open("rb") as file:
                while file.read(MB):
                    pass


def measure_jobs(
    jobs: list[Job], memory_jobs: Collection[Job], data_directory: Path, repeats: int, time_budget: float
) -> dict[Job, Measurement]:
    """Return the median times of each job that succeeds.

    The jobs are interleaved, so that machine noise affects them equally. A job is not repeated once its runs total
    `time_budget` seconds. Sampling costs CPU time, so each of `memory_jobs` has an extra run that is not timed.
    """
    runs: dict[Job, list[Measurement]] = {job: [] for job in jobs}
    megabytes = dict.fromkeys(jobs, float("nan"))
    with tempfile.TemporaryDirectory() as scratch_directory:
        for round_number in range(repeats + 1):
            print(f"Round {round_number} of {repeats}" if round_number else "Setup and memory", file=sys.stderr)
            for job in list(runs):
                for name in job.input_names if round_number == 1 else []:
                    warm_page_cache(data_directory / name)
                try:
                    if round_number == 0 and job.setup:
                        run_job(job.setup, data_directory, scratch_directory)
                    if round_number == 0 and job in memory_jobs:
                        megabytes[job] = run_job(job, data_directory, scratch_directory, sample_memory=True).megabytes
                    if round_number > 0 and sum(run.seconds for run in runs[job]) < time_budget:
                        runs[job].append(run_job(job, data_directory, scratch_directory))
                except JobError as error:
                    print(error, file=sys.stderr)
                    del runs[job]
    return {
        job: Measurement(
            median(run.seconds for run in job_runs),
            median(run.call_seconds for run in job_runs),
            megabytes[job],
            len(job_runs),
        )
        for job, job_runs in runs.items()
    }
