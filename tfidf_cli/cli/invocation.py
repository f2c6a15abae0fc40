"""One run of a command: read the corpus, call the API, and write the result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import replace
from functools import partial
from typing import TYPE_CHECKING

from tfidf_cli.cli.flags import CommandConfig, describe_ineffective_flags
from tfidf_cli.cli.settings import describe_settings, describe_source
from tfidf_cli.errors import OutputError, UsageError
from tfidf_cli.filesystem import list_redirected_files
from tfidf_cli.output.registry import write_report
from tfidf_cli.output.report import CountingBatches, Report
from tfidf_cli.output.stderr import print_note, show_progress
from tfidf_cli.scoring.formulas import Formula

if TYPE_CHECKING:
    from tfidf_cli import Corpus, Result
    from tfidf_cli.cli.listener import StderrListener


def run_query(config: CommandConfig, query: Callable[[Corpus], Result], empty_note: str = "") -> bool:
    """Write the result of `query`, and return whether all the input was readable.

    `empty_note` is printed if there is no record. It is for a lazy result, which cannot have a `reason`.
    """
    # A reader that closes the pipe early, such as `head`, is not a failure.
    with _open_corpus(config) as (corpus, listener), suppress(BrokenPipeError):
        result = query(corpus)
        records = CountingBatches(result)
        write_report(_build_report(config, corpus, result, records), config.format_name, config.output_path)
        if empty_note and not records.record_count:
            listener.note(empty_note)
        if result.reason:
            # For `explain` the reason is the result, so --quiet does not suppress it.
            (print_note if config.command == "explain" else listener.note)(result.reason)
        if "log_base" in config.corpus_options and not _uses_logarithm(result.formula):
            listener.note("--log-base has no effect: neither the tf nor the idf has a logarithm")
        if result.warning:
            listener.note(result.warning)
        if config.has_default_row_limit and (omitted_count := (result.total or 0) - (config.k or 0)) > 0:
            print_note(f"{omitted_count:,} more omitted from the table; -k N or --all shows them")
    return not listener.error_count


def _uses_logarithm(formula: Formula) -> bool:
    return replace(formula, log_base="2").text != replace(formula, log_base="10").text


def save_background(config: CommandConfig) -> None:
    if config.output_path is None:
        raise UsageError("--output of fit must be a file", "Try -o corpus.tfidf")
    if "background" in config.corpus_options:
        raise UsageError("fit computes a background from documents only", "Omit --background")
    with _open_corpus(config) as (corpus, listener):
        if listener.error_count:
            message = f"{config.output_path} was not written, because its statistics would be incomplete"
            raise OutputError(message, "Fix the unreadable input, or skip it with --exclude")
        corpus.save(config.output_path)
        listener.note(f"saved {corpus.vocabulary_size:,} terms of {len(corpus):,} documents to {config.output_path}")


@contextmanager
def _open_corpus(config: CommandConfig) -> Iterator[tuple[Corpus, StderrListener]]:
    from tfidf_cli.api.corpus import Corpus
    from tfidf_cli.cli.listener import StderrListener

    # The shell creates the file of `tfidf top . > report.json` before the directory is walked.
    skipped_paths = list(filter(None, [config.output_path, config.file_list_path, *list_redirected_files()]))
    with show_progress(not config.quiet) as update_progress:
        listener = StderrListener(update_progress, config.quiet)
        for note in describe_ineffective_flags(config):
            listener.note(note)
        corpus = Corpus(config.paths, listener=listener, skip=skipped_paths, **config.corpus_options)
    with corpus:
        yield corpus, listener


def _build_report(config: CommandConfig, corpus: Corpus, result: Result, records: CountingBatches) -> Report:
    from tfidf_cli.api.results import Matrix

    options = config.corpus_options
    return Report(
        command=config.command,
        records=records,
        document_count=len(corpus),
        term_count=(result.total or 0) if config.command == "terms" else corpus.vocabulary_size,
        settings=describe_settings(corpus, result.formula, config.k),
        subject=config.subject,
        grouped=corpus.grouped,
        term_kind="tag" if "tags" in options else "keyphrase" if "phrases" in options else "keyword",
        wide=config.wide,
        matrix_terms=result.columns if isinstance(result, Matrix) else None,
        arithmetic=list(result.arithmetic.items()),
        source=describe_source(config.paths, corpus.config.input_config),
        summarize_terms=partial(corpus.summarize, config.k),
    )
