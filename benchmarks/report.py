"""Format measurements as Markdown."""

import os
import platform
from importlib.metadata import distributions
from pathlib import Path

import psutil
from cases import MEMORY, Case, Metric
from inputs import compute_size
from jobs import Job
from measure import Measurement

GB = 10**9
HEADINGS = ["Case", "tfidf", "Baseline", "Ratio", "Runs"]
PACKAGES = ["tfidf-cli", "numpy", "pyarrow", "polars", "duckdb", "scikit-learn", "beautifulsoup4", "jieba", "yake-rust"]


def get_processor_name() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    return next((line.split(": ", 1)[1] for line in lines if line.startswith("model name")), platform.machine())


def format_environment(repeats: int, time_budget: float) -> str:
    hardware = f"{get_processor_name()}, {os.process_cpu_count()} cores, {psutil.virtual_memory().total / GB:.0f} GB"
    versions = [f"{name} {package.version}" for name in PACKAGES for package in list(distributions(name=name))[:1]]
    return (
        f"- Machine: {hardware}, {platform.system()}\n"
        f"- Software: Python {platform.python_version()}, {', '.join(versions)}\n"
        f"- Time: the median of {repeats} interleaved runs, or of fewer once a job's runs total {time_budget:g} s\n"
        "- Memory: the peak RSS, summed over all processes, in one separate run"
    )


def format_value(value: float, unit: str) -> str:
    return f"{value:,.{0 if value >= 100 or unit == 'MB' else 2}f} {unit}"


def compute_value(job: Job, metric: Metric, measurement: Measurement, data_directory: Path) -> float:
    value = metric.get_value(measurement)
    if metric.is_per_gigabyte:
        value /= sum(compute_size(data_directory / name) for name in job.input_names) / GB
    return value


def format_row(case: Case, results: dict[Job, Measurement], data_directory: Path) -> list[str]:
    if not all(job in results for job in case.jobs):
        return [case.label, "", "", "a run failed", ""]
    metric = case.metric
    value, *baseline_values = (compute_value(job, metric, results[job], data_directory) for job in case.jobs)
    baselines = ", ".join(
        f"{job.name}: {format_value(baseline_value, metric.unit)}"
        for job, baseline_value in zip(case.baselines, baseline_values, strict=True)
    )
    ratio = min(baseline_values) / value if metric.is_speedup else value / min(baseline_values)
    run_counts = "1" if metric is MEMORY else ", ".join(str(results[job].run_count) for job in case.jobs)
    return [case.label, format_value(value, metric.unit), baselines, f"{ratio:.2f}{metric.ratio_label}", run_counts]


def format_table(cases: list[Case], results: dict[Job, Measurement], data_directory: Path) -> str:
    rows = [HEADINGS, ["---"] * len(HEADINGS), *(format_row(case, results, data_directory) for case in cases)]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |" for cells in rows)
