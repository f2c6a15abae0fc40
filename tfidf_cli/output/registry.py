"""The table of output formats. `--help` reads it, so a writer's module is imported only when the writer runs."""

import os
import pkgutil
import sys
from collections.abc import Callable

from msgspec import Struct

from tfidf_cli.errors import UsageError
from tfidf_cli.output.destination import Destination, open_destination
from tfidf_cli.output.report import Report

ALL_COMMANDS = ("top", "explain", "terms", "matrix", "search", "similar", "related")


class OutputFormat(Struct, frozen=True):
    suffixes: tuple[str, ...]
    commands: tuple[str, ...]
    writer: str
    """`module:function`, relative to this package."""
    is_binary: bool = False
    is_human_readable: bool = False

    def load_writer(self) -> Callable[[Report, Destination], None]:
        writer: Callable[[Report, Destination], None] = pkgutil.resolve_name(f"{__package__}.{self.writer}")
        return writer


OUTPUT_FORMATS = {
    "table": OutputFormat((".txt",), ALL_COMMANDS, "terminal.table:write_table", is_human_readable=True),
    "json": OutputFormat((".json",), ALL_COMMANDS, "writers.json:write_json"),
    "jsonl": OutputFormat((".jsonl", ".ndjson"), ALL_COMMANDS, "writers.json:write_jsonl"),
    "csv": OutputFormat((".csv",), ALL_COMMANDS, "writers.csv:write_csv"),
    "tsv": OutputFormat((".tsv",), ALL_COMMANDS, "writers.csv:write_tsv"),
    "markdown": OutputFormat(
        (".md", ".markdown"), ALL_COMMANDS, "writers.markdown:write_markdown", is_human_readable=True
    ),
    "html": OutputFormat((".html", ".htm"), ("top",), "writers.html:write_html", is_human_readable=True),
    "list": OutputFormat((".txt",), ("terms",), "writers.term_list:write_term_list"),
    "npz": OutputFormat((".npz",), ("matrix",), "writers.npz:write_npz", is_binary=True),
    "parquet": OutputFormat((".parquet",), ("matrix",), "writers.parquet:write_parquet", is_binary=True),
}


def list_formats(command: str) -> list[str]:
    return [name for name, output_format in OUTPUT_FORMATS.items() if command in output_format.commands]


def select_format(command: str, requested_format: str | None, path: str | None) -> str:
    """Return `requested_format`, else the format that the suffix of `path` implies, else "table"."""
    name = requested_format or ("table" if path is None else _infer_format(command, path))
    if OUTPUT_FORMATS[name].is_binary and path is None and sys.stdout is not None and sys.stdout.isatty():
        hint = f"Write it to a file with -o {command}{OUTPUT_FORMATS[name].suffixes[0]}"
        raise UsageError(f"--format {name} is binary, and standard output is a terminal", hint)
    return name


def _infer_format(command: str, path: str) -> str:
    # If two formats share a suffix, the later, more specific one takes precedence.
    formats_by_suffix = {suffix: name for name in list_formats(command) for suffix in OUTPUT_FORMATS[name].suffixes}
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in formats_by_suffix:
        hint = f"Add --format, or use one of the suffixes {', '.join(formats_by_suffix)}"
        raise UsageError(f"cannot infer an output format of {command} from --output {path}", hint)
    return formats_by_suffix[suffix]


def write_report(report: Report, format_name: str, path: str | None) -> None:
    """Write `report` atomically to `path`, or to standard output if `path` is None."""
    write = OUTPUT_FORMATS[format_name].load_writer()
    with open_destination(path) as destination:
        write(report, destination)
