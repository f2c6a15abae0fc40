"""The byte sink of a writer: an atomically written file, or standard output."""

import errno
import os
import sys
from collections.abc import Buffer, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from msgspec import Struct

from tfidf_cli.errors import OutputError
from tfidf_cli.filesystem import is_stream, open_atomic


class Destination(Struct, frozen=True):
    stream: BinaryIO
    is_file: bool = False
    """Whether `stream` is a new regular file, as opposed to a pipe, a device or a redirection."""
    is_terminal: bool = False

    def write(self, data: str | Buffer) -> int:
        """Write all of `data`, and return its size in bytes."""
        remaining = view = memoryview(data.encode() if isinstance(data, str) else data)
        # Under `python -u`, standard output is unbuffered and may write partially.
        while remaining:
            remaining = remaining[self.stream.write(remaining) :]
        return len(view)

    def write_all(self, chunks: Iterable[str | Buffer]) -> None:
        for chunk in chunks:
            self.write(chunk)

    def write_with_header(self, chunks: Iterable[tuple[str, Buffer]]) -> None:
        """Given (header, rows) pairs, write the first header and all the rows."""
        for index, (header, rows) in enumerate(chunks):
            self.write_all([rows] if index else [header, rows])

    def write_separated(self, chunks: Iterable[Buffer]) -> bool:
        """Write chunks that each start with a one-byte separator, omitting the first separator.

        Empty chunks are skipped. Return whether anything was written.
        """
        has_written = False
        for chunk in filter(None, (memoryview(chunk) for chunk in chunks)):
            self.write(chunk if has_written else chunk[1:])
            has_written = True
        return has_written

    def flush(self) -> None:
        self.stream.flush()


@contextmanager
def open_destination(path: str | None) -> Iterator[Destination]:
    """Open `path` for an atomic write, or standard output if `path` is None."""
    is_file = path is not None and not is_stream(path)
    with _open_stdout() if path is None else open_atomic(path) as stream:
        yield Destination(stream, is_file, stream.isatty())


@contextmanager
def _open_stdout() -> Iterator[BinaryIO]:
    try:
        if sys.stdout is None:
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except OSError as error:
        _discard_stdout()
        if isinstance(error, BrokenPipeError):
            raise
        hint = "Check the redirection, or write to a file with -o"
        raise OutputError(f"cannot write to standard output: {error.strerror or error}", hint) from error


def _discard_stdout() -> None:
    """Redirect standard output to the null device, so that the flush at exit does not fail again."""
    with suppress(OSError, AttributeError), open(os.devnull, "wb") as null_device:
        os.dup2(null_device.fileno(), sys.stdout.fileno())
