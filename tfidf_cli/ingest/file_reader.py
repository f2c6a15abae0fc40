"""Reads a list of files into batches. A file that fails is reported, and the others are still read."""

import os
from collections.abc import Iterable, Iterator, Sequence
from copy import replace

from tfidf_cli.errors import InputError, UnreadableError, WorkerError
from tfidf_cli.ingest.batch import BINARY_FILE, LANGUAGE_SAMPLE_BYTES, Diagnostics, DocumentBatch
from tfidf_cli.ingest.batching import Block, TextBlock, build_batches, build_empty_batch, compute_block_bytes
from tfidf_cli.ingest.config import InputConfig
from tfidf_cli.ingest.encoding import format_path, is_binary, is_utf8_text, normalize_line_endings
from tfidf_cli.ingest.formats import (
    FORMATS,
    Format,
    TableFormat,
    detect_format,
    detect_table_format,
    match_signature,
    parse_suffixes,
)
from tfidf_cli.ingest.input_file import STDIN, STDIN_NAME, InputFile, read_small_file
from tfidf_cli.ingest.streams import terminate_line
from tfidf_cli.ingest.tabular.header import format_column_names
from tfidf_cli.ingest.tabular.table_blocks import read_table_documents
from tfidf_cli.ingest.tabular.values import remove_escaped_returns
from tfidf_cli.ingest.text_blocks import read_text_documents
from tfidf_cli.ingest.walker import File

_TEXT = FORMATS["text"]


class ReaderError(InputError):
    """A reader or its library raised an exception that no reader anticipated."""


def read_files(
    files: Sequence[File], directory: str, input_config: InputConfig, batch_bytes: int, *, only_input: bool
) -> Iterator[DocumentBatch]:
    """Yield the documents of `files`, whose relative paths start at `directory`.

    `only_input` says that the corpus has no other file.
    """
    diagnostics = Diagnostics()
    forced_format, block_bytes = FORMATS.get(input_config.input_format or ""), compute_block_bytes(batch_bytes)
    # A worker may have another working directory.
    base_directory = "" if directory == get_working_directory() else directory
    max_plain_size = -1 if input_config.text or input_config.encoding else min(block_bytes, LANGUAGE_SAMPLE_BYTES)

    def read_blocks() -> Iterator[Block | DocumentBatch]:
        for file_index, (path, size, group_name) in enumerate(files):
            format, compression = parse_suffixes(path)
            name = STDIN_NAME if path == STDIN else format_path(path)
            if base_directory and path != STDIN:
                path = os.path.join(base_directory, path)
            format = forced_format or format
            if size is not None and size <= max_plain_size and not compression and (format is None or format is _TEXT):
                # Most files need no decoding, and an `InputFile` costs several times as much as reading a tiny one.
                content = read_small_file(path, size)
                if content is not None and _is_plain_text(content, format):
                    text = terminate_line(remove_escaped_returns(normalize_line_endings(content)))
                    yield TextBlock(file_index, text, name, group_name)
                    continue
            input_file = InputFile(name, path, size, format, compression, input_config, diagnostics, block_bytes)
            try:
                yield from _read_documents(input_file, file_index, group_name, batch_bytes)
            except WorkerError:
                raise
            except Exception as error:  # A corrupt file can make a library raise anything.
                diagnostics.errors.append(translate_error(error, name))
                is_os_error = getattr(error, "errno", None) is not None
                diagnostics.is_transient |= is_os_error or isinstance(error, MemoryError | ImportError)
            finally:
                input_file.close()
            if only_input and input_file.column_names and not input_file.input_config.text:
                columns = format_column_names(input_file.column_names)
                input_file.report_note(f"to make each row a document, add --text COLUMN; its columns are {columns}")

    for batch in build_batches(read_blocks(), input_config, batch_bytes):
        yield replace(batch, diagnostics=diagnostics.drain())
    if diagnostics != Diagnostics():
        yield replace(build_empty_batch(), diagnostics=diagnostics)


def _is_plain_text(content: bytes, format: Format | None) -> bool:
    return is_utf8_text(content) and match_signature(content) is None and (format is not None or not is_binary(content))


def _read_documents(
    input_file: InputFile, file_index: int, group_name: str, batch_bytes: int
) -> Iterable[Block | DocumentBatch]:
    input_config, head = input_file.input_config, input_file.peek()
    if input_config.text:
        if not head:
            return ()
        format = input_file.format = detect_table_format(input_file)
        return read_table_documents(format.reader, input_file, file_index, group_name, batch_bytes)
    input_file.format = detect_format(input_file) if head else input_file.format
    if input_file.format is None and input_config.encoding is None and is_binary(head):
        input_file.diagnostics.skipped.setdefault(BINARY_FILE, []).append(input_file.name)
        return ()
    if isinstance(input_file.format, TableFormat) and input_file.format.default_text and not input_config.splits_lines:
        input_file.input_config = replace(input_config, text=input_file.format.default_text)
        return _read_documents(input_file, file_index, group_name, batch_bytes)
    if not head:
        input_file.format = None
    return read_text_documents(input_file, file_index, group_name, batch_bytes)


def translate_error(error: Exception, name: str) -> InputError:
    """Return the user-facing error for an exception that was raised while the file `name` was read."""
    if isinstance(error, UnreadableError):
        return InputError(f"{name}: {error.cause}", error.hint)
    if isinstance(error, OSError) and error.strerror:
        return InputError(f"{name}: {error.strerror}", "Check the path and its permissions")
    if isinstance(error, MemoryError):
        return InputError(f"{name}: too large to read in the available memory", "Split it into smaller files")
    detail = " ".join(str(error).split()) or type(error).__name__
    hint = "Restore the file, or name its format with --input-format"
    return ReaderError(f"{name}: damaged, or not in the format of its suffix ({detail})", hint)


def get_working_directory() -> str:
    try:
        return os.getcwd()
    except OSError:  # The directory was deleted. Absolute paths still work.
        return ""
