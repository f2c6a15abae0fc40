"""Measure time and memory, and print one Markdown table per suite. Exits with status 1 if a job fails.

Requires the `bench` dependencies. Set MARKITDOWN_PYTHON to an interpreter that has markitdown[docx,pptx,xls] and
scikit-learn, and optionally BASELINE_TFIDF to the executable of another version.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

import report
from cases import MEMORY
from jobs import BENCHMARK_DIRECTORY, Job
from measure import measure_jobs
from suites import OPTIONAL_SUITES, SUITES

SECONDS_PER_REPEAT = 2.5


def parse_arguments() -> argparse.Namespace:
    default_suites = [name for name in SUITES if name not in OPTIONAL_SUITES]
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    suite_help = f"default: {', '.join(default_suites)}; optional: {', '.join(OPTIONAL_SUITES)}"
    add("suites", nargs="*", default=default_suites, choices=SUITES, metavar="SUITE", help=suite_help)
    add("--data", type=Path, default=BENCHMARK_DIRECTORY / "data", metavar="DIRECTORY", help="the input directory")
    add("--repeats", type=int, default=3, metavar="N", help="timed runs of each job (default: 3)")
    budget_help = f"stop repeating a job after this total (default: {SECONDS_PER_REPEAT} × --repeats)"
    add("--time-budget", type=float, metavar="SECONDS", help=budget_help)
    add("--only", type=re.compile, default="", metavar="REGEX", help="run only the cases whose label matches")
    add("--build-only", action="store_true", help="build the missing inputs and exit")
    arguments = parser.parse_args()
    if arguments.time_budget is None:
        arguments.time_budget = SECONDS_PER_REPEAT * arguments.repeats
    if arguments.repeats < 1 or arguments.time_budget <= 0:
        parser.error("--repeats and --time-budget must be positive")
    return arguments


def build_inputs(jobs: list[Job], data_directory: Path) -> None:
    # A child's ru_maxrss starts from its parent's, so inputs are built in a subprocess to keep this one small.
    names = [name for job in jobs for name in job.input_names + (job.setup.input_names if job.setup else [])]
    if subprocess.run([sys.executable, BENCHMARK_DIRECTORY / "inputs.py", data_directory, *names]).returncode:
        sys.exit("Cannot build the inputs. They require Debian 12, `apt-get update`, pandoc and LibreOffice.")


def main() -> int:
    arguments = parse_arguments()
    data_directory = arguments.data.resolve()
    has_failed = False
    print(report.format_environment(arguments.repeats, arguments.time_budget), flush=True)
    for name in arguments.suites:
        cases = [case for case in SUITES[name] if arguments.only.search(case.label)]
        if not cases:
            continue
        jobs = list(dict.fromkeys(job for case in cases for job in case.jobs))
        build_inputs(jobs, data_directory)
        if arguments.build_only:
            continue
        memory_jobs = {job for case in cases if case.metric is MEMORY for job in case.jobs}
        results = measure_jobs(jobs, memory_jobs, data_directory, arguments.repeats, arguments.time_budget)
        has_failed |= len(results) < len(jobs)
        print(f"\n## {name}\n\n{report.format_table(cases, results, data_directory)}", flush=True)
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
