"""One input file or pipe, with the views of its content that readers use."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from itertools import chain
from typing import BinaryIO

from msgspec import Struct

from tfidf_cli.errors import InputError, UnreadableError
from tfidf_cli.ingest.batch import Diagnostics
from tfidf_cli.ingest.config import InputConfig
from tfidf_cli.ingest.decompression import decompress_blocks
from tfidf_cli.ingest.encoding import decode_blocks
from tfidf_cli.ingest.formats import Format, detect_compression
from tfidf_cli.ingest.limits import limit_blocks, validate_size
from tfidf_cli.ingest.spooling import copy_to_temporary_file, validate_document_stream

STDIN = "-"
STDIN_NAME = "<stdin>"
_READ_ONLY = os.O_RDONLY | getattr(os, "O_BINARY", 0)


class InputFile(Struct):
    name: str
    path: str
    size: int | None
    """The size on disk, or None for a pipe."""
    format: Format | None
    compression: str
    """The compression's suffix, or "". The first read sets it from the signature if the name has none."""
    input_config: InputConfig
    diagnostics: Diagnostics
    block_bytes: int
    column_names: list[str] | None = None
    """A table's column names, set by its reader."""
    _head: tuple[bytes, ...] = ()
    _tail: Iterator[bytes] | None = None
    """The blocks after `_head`, between `peek` and the next read."""
    _copy: BinaryIO | None = None
    _exit_stack: ExitStack | None = None

    def peek(self, min_size: int = 1) -> bytes:
        """Return the first `min_size` or more bytes, or all the content if it is shorter, without consuming them."""
        if self._tail is None:
            self._head, self._tail = self._open_blocks()
        content = b"".join(self._head)
        while len(content) < min_size and (block := next(self._tail, b"")):
            self._head += (block,)
            content += block
        return content

    def read_blocks(self) -> Iterator[bytes]:
        """Return the decompressed content."""
        head, tail = self._open_blocks() if self._tail is None else (self._head, self._tail)
        self._head, self._tail = (), None
        return chain(head, tail)

    def read_document_blocks(self) -> Iterator[bytes]:
        """Return the decompressed content of one document. Any error is raised before the first block."""
        blocks = self.read_blocks()
        if self.size is None or self.compression:
            return validate_document_stream(blocks, self.block_bytes, None if self.size is None else self.read_blocks)
        validate_size(self.size)
        return blocks

    def read_text_blocks(self) -> Iterator[bytes]:
        """Return the content as UTF-8. The size limit does not apply to a file of many documents."""
        has_many_documents = self.input_config.text or self.input_config.splits_lines
        blocks = self.read_blocks() if has_many_documents else self.read_document_blocks()
        return decode_blocks(blocks, self.input_config.encoding, self.report_note)

    def read_whole_text(self, *, web_page: bool = False) -> bytes:
        """Return the content as UTF-8. A `web_page` may declare its encoding."""
        blocks = self.read_document_blocks()
        return b"".join(decode_blocks(blocks, self.input_config.encoding, self.report_note, web_page=web_page))

    def open_seekable(self) -> AbstractContextManager[BinaryIO]:
        """Open the decompressed content for random access. This may be repeated, also for a pipe."""
        self.peek()
        if self.size is not None and not self.compression:
            return open(self.path, "rb")
        if self._copy is None:
            self._exit_stack = ExitStack()
            self._copy = self._exit_stack.enter_context(copy_to_temporary_file(limit_blocks(self.read_blocks())))
        self._copy.seek(0)
        return nullcontext(self._copy)

    def close(self) -> None:
        self._tail = None
        if self._exit_stack is not None:
            self._exit_stack.close()

    def report_note(self, message: str) -> None:
        self.diagnostics.notes.append(f"{self.name}: {message}")

    def report_error(self, cause: str, hint: str = "", row: int | None = None) -> None:
        location = self.name if row is None else f"{self.name}:{row}"
        self.diagnostics.errors.append(InputError(f"{location}: {cause}", hint))

    def _open_blocks(self) -> tuple[tuple[bytes, ...], Iterator[bytes]]:
        """Return the decompressed blocks that signature detection has read, and an iterator over the others."""
        if self._copy is not None:
            return (), _read_from_start(self._copy, self.block_bytes)
        if self.size is None:
            blocks = _read_pipe(self.path, self.block_bytes)
        else:
            blocks = _read_regular_file(self.path, self.size, self.block_bytes)
        if (head := next(blocks, None)) is None:
            return (), blocks
        self.compression = self.compression or detect_compression(head)
        if self.compression:
            return (), decompress_blocks(chain((head,), blocks), self.compression, self.block_bytes)
        return (head,), blocks


def open_binary(path: str) -> AbstractContextManager[BinaryIO]:
    if path != STDIN:
        return open(path, "rb")
    if sys.stdin is None:
        raise OSError(0, "standard input is closed")
    return nullcontext(sys.stdin.buffer)


def read_small_file(path: str, size: int) -> bytes | None:
    """Return the content in three system calls, or None if that fails or the file no longer has `size` bytes."""
    try:
        descriptor = os.open(path, _READ_ONLY)
        try:
            content = os.read(descriptor, size + 1)
        finally:
            os.close(descriptor)
    except OSError:
        return None
    return content if len(content) == size else None


def _read_regular_file(path: str, size: int, block_bytes: int) -> Iterator[bytes]:
    """Yield the content of a file that had `size` bytes when it was listed."""
    with open(path, "rb", buffering=0) as file:
        offset = 0
        while block := file.read(block_bytes):
            yield block
            offset += len(block)
        # Files in sysfs are shorter than their constant `st_size`.
        if offset < size and os.fstat(file.fileno()).st_size != size:
            cause = f"truncated during the run: it ended after {offset:,} of {size:,} bytes"
            raise UnreadableError(cause, "Run again when no program is writing to it")


def _read_pipe(path: str, block_bytes: int) -> Iterator[bytes]:
    with open_binary(path) as file:
        # `read1` returns to Python after each system call, so that a signal is handled before the next one blocks.
        read = getattr(file, "read1", file.read)
        block = bytearray()
        while data := read(block_bytes - len(block)):
            block += data
            if len(block) == block_bytes:
                yield bytes(block)
                block.clear()
        if block:
            yield bytes(block)


def _read_from_start(file: BinaryIO, block_bytes: int) -> Iterator[bytes]:
    """Yield the content of `file`, which other iterators may be reading too."""
    offset = 0
    while True:
        file.seek(offset)
        if not (block := file.read(block_bytes)):
            return
        offset += len(block)
        yield block
