"""The options that commands share. Their choices come from the tables that implement them."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from tfidf_cli.analysis.config import CASES, FOLDS, MAX_NGRAM_LENGTH
from tfidf_cli.analysis.registry import ANALYZERS
from tfidf_cli.ingest.config import UNITS
from tfidf_cli.ingest.formats import FORMATS
from tfidf_cli.output.registry import list_formats
from tfidf_cli.scoring.formulas import FORMULAS, IDF, LOG_BASES, NORMS, TF

# Readability is checked when a file is read, so that one unreadable file does not abort the run.
UNCHECKED_PATH = click.Path(readable=False, allow_dash=True)
_WORD_LIST_PATH = click.Path(readable=False, path_type=Path)


class Option(click.Option):
    def __init__(self, usage: str, help: str, choices: Iterable[str] | None = None, **attributes: Any) -> None:
        """`usage` is the flags and the metavar, such as "-o --output FILE". Without a metavar, it is a boolean."""
        *flags, last_word = usage.split()
        if last_word.startswith("-"):
            flags.append(last_word)
            attributes["is_flag"] = True
        else:
            attributes["metavar"] = last_word
        if choices is not None:
            attributes["type"] = click.Choice(list(choices), case_sensitive=False)
            help = f"{help} One of: {', '.join(choices)}."
        super().__init__(flags, help=help, **attributes)


_INPUT_OPTIONS = [
    Option("--files-from FILE", "Read a list of paths, one per line; - is standard input.", type=UNCHECKED_PATH),
    Option("-0 --null", "The paths of --files-from are NUL-separated, as from find -print0."),
    Option("--per UNIT", "The document unit; default file. folder groups by first-level subdirectory.", UNITS),
    Option("--text COLUMN", "Make each table row a document, with this column's text. Repeatable.", multiple=True),
    Option("--id COLUMN", "Name each row by this column."),
    Option(
        "--group-by COLUMN",
        "Group the rows by this column. For dates, add :year, :quarter, :month, :week or :day. Repeatable.",
        multiple=True,
    ),
    Option("--input-format NAME", "Override the format that the suffix or content implies.", FORMATS),
    Option("--include GLOB", "In directories, read only the files that match. Repeatable.", multiple=True),
    Option("--exclude GLOB", "In directories, skip the paths that match. Repeatable.", multiple=True),
    Option("--hidden", "In directories, also read hidden files."),
    Option("--no-ignore", "In directories, also read git-ignored files and node_modules."),
    Option("--no-code", "Skip the code blocks of Markdown, HTML and notebooks."),
    Option("--encoding NAME", "The text encoding, such as cp1252; default: detected."),
]
_ANALYSIS_OPTIONS = [
    Option("--analyzer NAME", "The tokenizer and its filters; default standard.", ANALYZERS),
    Option("--language CODE", "en, zh, tr, de...; default auto: detected per document."),
    Option(
        "--stop-words FILE",
        "Also remove these words or phrases, one per line. Repeatable.",
        multiple=True,
        type=_WORD_LIST_PATH,
    ),
    Option("--no-stop-words", "Disable the built-in stop lists."),
    Option(
        "--keep-words FILE",
        "Never remove or split these words or phrases, one per line. Repeatable.",
        multiple=True,
        type=_WORD_LIST_PATH,
    ),
    Option("--fold MODE", "Which word forms are one term; default plurals with the standard analyzer.", FOLDS),
    Option("--ngrams N[-M]", f"Terms of N to M words, at most {MAX_NGRAM_LENGTH}; default 1."),
    Option("--min-df X", "Drop terms in fewer documents, or group members, than X: 3, 10% or 0.1."),
    Option("--max-df X", "Drop terms in more documents, or group members, than X: 100, 90% or 0.9."),
    Option("--max-terms N", "Keep only the N terms with the highest total count.", type=click.IntRange(1)),
]
_FORMULA_OPTIONS = [
    Option("--formula NAME", "Default sklearn; bm25 for search; keyness for top and explain on groups.", FORMULAS),
    Option("--tf NAME", "Override the formula's tf.", TF),
    Option("--idf NAME", "Override the formula's idf.", IDF),
    Option("--log-base BASE", "Override the formula's logarithm base.", LOG_BASES),
    Option("--norm NAME", "Override the formula's norm.", NORMS),
    Option("--background FILE", "Score against the statistics that `tfidf fit` saved.", type=UNCHECKED_PATH),
]
_EXECUTION_OPTIONS = [
    Option("-j --jobs N", "The number of cores to use; default all.", type=click.IntRange(1)),
    Option("--cluster ADDRESS", "Run on the workers of this Dask scheduler."),
    Option(
        "--cache DIRECTORY",
        "Store counts here, and on later runs read only the files that changed.",
        type=click.Path(file_okay=False, readable=False),
    ),
    Option("-q --quiet", "Print only errors, with no progress bar and no notes."),
]
SECTIONS = {
    "Input": _INPUT_OPTIONS,
    "Analysis": _ANALYSIS_OPTIONS,
    "Formula": _FORMULA_OPTIONS,
    "Execution": _EXECUTION_OPTIONS,
}
SHARED_OPTIONS = [option for section in SECTIONS.values() for option in section]

PHRASE_OPTIONS = [
    Option("--phrases", "Use specific keyphrases, as in a book's index, instead of single words."),
    Option("--tags", "Use short labels that documents share, as on a blog, instead of single words."),
]


def build_limit_options(description: str) -> list[Option]:
    return [Option("-k N", f"The number of {description}.", type=click.IntRange(1)), Option("--all", "No limit.")]


def build_examples_option(subject: str) -> Option:
    return Option("--examples N", f"Quote up to N source sentences for each {subject}.", type=click.IntRange(1))


def build_output_options(command: str) -> list[Option]:
    return [
        Option("-f --format NAME", "Default: inferred from the suffix of -o, else table.", list_formats(command)),
        Option("-o --output FILE", "Write atomically to this file.", type=UNCHECKED_PATH),
        Option(
            "--case CASE",
            "The letter case of terms; default original in formats for reading, such as table, else lower.",
            CASES,
        ),
    ]


def format_epilog(examples: Iterable[str]) -> str:
    # \b stops Click from rewrapping the paragraph.
    return "\b\nExamples:\n" + "\n".join(f"  {example}" for example in examples)


class CorpusCommand(click.Command):
    """A command whose help lists the shared options in sections, after its own."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        own_parameters = [parameter for parameter in self.get_params(ctx) if parameter not in SHARED_OPTIONS]
        sections: dict[str, Iterable[click.Parameter]] = {"Options": own_parameters, **SECTIONS}
        for title, parameters in sections.items():
            options = [parameter for parameter in parameters if isinstance(parameter, click.Option)]
            records = filter(None, (option.get_help_record(ctx) for option in options))
            with formatter.section(title):
                # Click appends ranges, such as "[x>=1]", which the help texts make redundant.
                formatter.write_dl([(usage, text.split("  [")[0]) for usage, text in records])

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_paragraph()
        formatter.write_text(self.epilog or "")


def define_command(
    name: str, *own_parameters: click.Parameter, examples: list[str]
) -> Callable[[Callable[..., bool]], click.Command]:
    """Return a decorator for a command that reads a corpus. It adds the PATH arguments and the shared options."""
    paths = click.Argument(["paths"], nargs=-1, type=UNCHECKED_PATH, metavar="[PATH]...")
    parameters = [*own_parameters, paths, *SHARED_OPTIONS]
    return click.command(name, cls=CorpusCommand, params=parameters, epilog=format_epilog(examples))
