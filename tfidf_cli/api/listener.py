"""Reporting progress, notes and input errors to the caller."""

import os
from collections.abc import Callable, Sequence

from tfidf_cli.api.options import CorpusConfig
from tfidf_cli.errors import EmptyCorpusError, InputError
from tfidf_cli.index.duplicate_names import find_duplicate_names
from tfidf_cli.index.sharded_index import ShardedIndex
from tfidf_cli.ingest.batch import BINARY_FILE, NON_TABLE_FILE, Diagnostics, InputSplit
from tfidf_cli.ingest.input_file import STDIN, STDIN_NAME

_MAX_LISTED_PATHS = 3
_HINTS_BY_SKIPPED_KIND = {
    NON_TABLE_FILE: "--text reads only tables; omit it to make each file a document",
    BINARY_FILE: "Name the format with --input-format, or save the files as text, PDF or DOCX",
}


class Listener:
    """Receives the events of reading a corpus. The default methods print nothing, and raise the first error."""

    def progress(self, done: int, total: int | None) -> None:
        """`done` bytes have been read. `total` is None where it is unknown, as for a pipe."""

    def note(self, text: str) -> None:
        """Input was skipped, or one of its properties was inferred."""

    def error(self, error: InputError) -> None:
        """A file or row cannot be read. If this method returns, the corpus contains the remaining input."""
        raise error


def create_progress_callback(listener: Listener, splits: Sequence[InputSplit]) -> Callable[[int], None]:
    """Return a function that takes a number of newly read bytes and reports the running total to `listener`."""
    total = sum(split.size for split in splits)
    done = 0

    def on_read(size: int) -> None:
        nonlocal done
        done += size
        # `done` exceeds `total` for a pipe, whose size is 0, and for a compressed file.
        listener.progress(done, total if done <= total else None)

    return on_read


def list_notes(diagnostics: Diagnostics, config: CorpusConfig, index: ShardedIndex) -> list[str]:
    """Return the notes of reading, and those about the `--id` values of `index`."""
    notes, id_column = diagnostics.format_notes(), config.input_config.id
    if id_column is None:
        return notes
    if config.grouped and not config.examples:
        notes.append("--id has no effect on groups, except to name the rows in --examples")
    elif not config.grouped and (duplicates := find_duplicate_names(index)):
        subject = "1 row repeats" if duplicates.count == 1 else f"{duplicates.count:,} rows repeat"
        notes.append(f"--id {id_column} is not unique: {subject} an earlier value, such as {duplicates.example!r}")
    return notes


def create_empty_corpus_error(paths: list[str], diagnostics: Diagnostics) -> EmptyCorpusError:
    names = [STDIN_NAME if path == STDIN else path for path in paths[:_MAX_LISTED_PATHS]]
    location = f" in {', '.join(names + ['...'] * (len(paths) > len(names)))}" if paths else ""
    hints = [hint for kind, hint in _HINTS_BY_SKIPPED_KIND.items() if kind in diagnostics.skipped]
    if any(map(os.path.isdir, paths)):
        hints.append("Hidden and git-ignored files are skipped; see --hidden, --no-ignore and --include")
    return EmptyCorpusError(f"no documents{location}", hints[0] if hints else "")
