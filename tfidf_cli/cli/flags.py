"""Resolution of a command's parsed flags into one validated `CommandConfig`."""

import glob
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, cast

from msgspec import Struct

from tfidf_cli.config import format_flag
from tfidf_cli.errors import UsageError
from tfidf_cli.filesystem import validate_writable
from tfidf_cli.output.registry import OUTPUT_FORMATS, select_format

if TYPE_CHECKING:
    from tfidf_cli.api.options import Options

DEFAULT_K = 10
TABLE_ROW_LIMITS = {"terms": 50, "explain": 5}
"""The default `-k` in a table, for the commands that otherwise write all their records."""

_FORMULA_OPTIONS = ("formula", "tf", "idf", "log_base", "norm")


class CommandConfig(Struct, frozen=True):
    command: str
    subject: str
    """The argument of `explain`, `search` or `similar`, for titles."""
    paths: list[str]
    """The PATH arguments, then the paths of `--files-from`."""
    file_list_path: str | None
    output_path: str | None
    """None for standard output."""
    format_name: str
    k: int | None
    has_default_row_limit: bool
    """Whether `k` comes from `TABLE_ROW_LIMITS`."""
    wide: bool
    quiet: bool
    matrix_values: str | None
    corpus_options: Options
    """The keyword arguments of `Corpus`, without those that were not given."""


def resolve_flags(
    command: str,
    *,
    paths: Sequence[str],
    files_from: str | None,
    null: bool,
    output: str | None,
    quiet: bool,
    format: str | None = None,
    k: int | None = None,
    all: bool = False,
    wide: bool = False,
    subject: str = "",
    query_path: str | None = None,
    matrix_values: str | None = None,
    **corpus_flags: Unpack[Options],
) -> CommandConfig:
    """Validate the flags and apply their defaults. `query_path` is the DOCUMENT argument of `similar`."""
    output_path = None if output == "-" else output
    format_name = "" if command == "fit" else select_format(command, format, output_path)
    if k and all:
        raise UsageError("-k and --all are mutually exclusive", "Use one")
    has_default_row_limit = command in TABLE_ROW_LIMITS and format_name == "table" and not (k or all)
    if has_default_row_limit:
        k = TABLE_ROW_LIMITS[command]
    elif not (k or all or command in TABLE_ROW_LIMITS):
        k = DEFAULT_K

    options = cast("Options", {name: value for name, value in corpus_flags.items() if value not in (None, False, ())})
    if format_name and OUTPUT_FORMATS[format_name].is_human_readable:
        options.setdefault("case", "original")

    word_lists = [path for name in ("stop_words", "keep_words") for path in cast("list[Path]", options.get(name, ()))]
    auxiliary_paths = [str(path) for path in [files_from, options.get("background"), query_path, *word_lists] if path]
    input_paths = _resolve_input_paths(paths, files_from, null, auxiliary_paths)
    if output_path is not None:
        _validate_output_path(output_path, [*input_paths, *auxiliary_paths])
    return CommandConfig(
        command=command,
        subject=subject,
        paths=input_paths,
        file_list_path=files_from,
        output_path=output_path,
        format_name=format_name,
        k=k,
        has_default_row_limit=has_default_row_limit,
        wide=wide,
        quiet=quiet,
        matrix_values=matrix_values,
        corpus_options=options,
    )


def _resolve_input_paths(
    arguments: Sequence[str], file_list_path: str | None, null: bool, auxiliary_paths: list[str]
) -> list[str]:
    from tfidf_cli.ingest.list_files import read_file_list

    paths = expand_wildcards(arguments) if sys.platform == "win32" else list(arguments)
    if file_list_path is None:
        if null:
            raise UsageError("-0 needs --files-from", "Add --files-from -")
        if not paths and (sys.stdin is None or sys.stdin.isatty()):
            raise UsageError("no input", "Name files or directories, or pipe text to standard input")
        paths = paths or ["-"]
    if ("-" in paths) + auxiliary_paths.count("-") > 1:
        raise UsageError("standard input can be read only once", "Give one of the inputs as a file")
    return paths if file_list_path is None else paths + read_file_list(file_list_path, null)


def expand_wildcards(arguments: Sequence[str]) -> list[str]:
    """Expand `~` and wildcards, which Windows shells leave to the program. An existing path is never a pattern."""
    paths: list[str] = []
    for argument in map(os.path.expanduser, arguments):
        matches = [] if os.path.lexists(argument) else sorted(glob.glob(argument, recursive=True))
        paths += matches or [argument]
    return paths


def _validate_output_path(output_path: str, input_paths: list[str]) -> None:
    if os.path.isdir(output_path):
        raise UsageError(f"--output {output_path} is a directory", "Name a file")
    if os.path.isfile(output_path):
        output_stat = os.stat(output_path)
        for path in input_paths:
            with suppress(OSError, ValueError):
                if os.path.samestat(output_stat, os.fstat(0) if path == "-" else os.stat(path)):
                    message = f"--output {output_path} is also an input, and would be overwritten"
                    raise UsageError(message, "Write to another file")
    validate_writable(output_path)


def describe_ineffective_flags(config: CommandConfig) -> Iterator[str]:
    """Yield a note for each given flag that cannot change the result."""
    options = config.corpus_options
    has_directory_options = options.keys() & (directory_options := ("include", "exclude", "hidden", "no_ignore"))
    rules: list[tuple[object, Sequence[str], str]] = [
        (config.command == "fit", _FORMULA_OPTIONS, "a background stores no formula; give it with --background"),
        (config.format_name == "list", _FORMULA_OPTIONS, "the list format has no scores"),
        (config.command == "terms", ("tf", "norm"), "terms computes only the idf"),
        (config.matrix_values == "count", _FORMULA_OPTIONS, "--values count uses no formula"),
        (config.matrix_values == "tf", ("idf", "norm"), "--values tf uses only the tf"),
        (config.format_name == "html", ("wide",), "the HTML report has one layout"),
        ("cluster" in options, ("jobs",), "the workers of --cluster have their own core counts"),
        (options.get("analyzer", "standard") != "standard", ("no_stop_words",), "this analyzer has no stop lists"),
        (
            has_directory_options and not any(map(os.path.isdir, config.paths)),
            directory_options,
            "no PATH is a directory",
        ),
    ]
    given = {*options, *(["wide"] if config.wide else [])}
    for applies, names, reason in rules:
        if applies and (ignored := [name for name in names if name in given]):
            given.difference_update(ignored)
            yield f"{', '.join(map(format_flag, ignored))} {'have' if ignored[1:] else 'has'} no effect: {reason}"
