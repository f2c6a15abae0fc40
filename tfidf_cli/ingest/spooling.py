"""Read-ahead in bounded memory: a stream is set aside in a temporary file and replayed."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import BinaryIO

from tfidf_cli.filesystem import open_temporary_file, translate_temporary_file_errors
from tfidf_cli.ingest.limits import limit_blocks
from tfidf_cli.ingest.streams import read_head

MAX_BLOCKS_IN_MEMORY = 16


class Spool[Block](ExitStack):
    """A FIFO queue of blocks. Those after the first `MAX_BLOCKS_IN_MEMORY` wait in a temporary file until exit."""

    def __init__(self) -> None:
        super().__init__()
        self._head: list[Block] = []
        self._file: BinaryIO | None = None
        self._file_block_count = 0

    def append(self, block: Block) -> None:
        if len(self._head) < MAX_BLOCKS_IN_MEMORY:
            self._head.append(block)
            return
        self._file = self._file or self.enter_context(open_temporary_file())
        _write_block(self._file, pickle.dumps(block))
        self._file_block_count += 1

    def drain(self) -> Iterator[Block]:
        """Yield the blocks in order, leaving the queue empty."""
        while self._head:
            yield self._head.pop(0)
        if self._file is not None:
            self._file.seek(0)
            for _ in range(self._file_block_count):
                yield pickle.load(self._file)
            self._file.seek(0)
            self._file_block_count = 0


@contextmanager
def copy_to_temporary_file(blocks: Iterable[bytes]) -> Iterator[BinaryIO]:
    with open_temporary_file() as file:
        for block in blocks:
            _write_block(file, block)
        file.seek(0)
        yield file


def _write_block(file: BinaryIO, block: bytes) -> None:
    with translate_temporary_file_errors():
        file.write(block)
        file.flush()


def validate_document_stream(
    blocks: Iterator[bytes], block_bytes: int, reopen: Callable[[], Iterator[bytes]] | None = None
) -> Iterator[bytes]:
    """Read `blocks` to the end, then yield the same bytes, so that no fragment of a bad document is counted.

    A long stream is re-read through `reopen`, or spooled if `reopen` is None. Raises
    `UnreadableError` if the total exceeds `MAX_DOCUMENT_BYTES`.
    """
    blocks = limit_blocks(blocks)
    head, is_complete = read_head(blocks, MAX_BLOCKS_IN_MEMORY * block_bytes)
    if is_complete:
        yield from head
    elif reopen is None:
        with Spool[bytes]() as spool:
            for block in chain(head, blocks):
                spool.append(block)
            yield from spool.drain()
    else:
        del head
        for _ in blocks:
            pass
        yield from reopen()
