"""Streaming decompression of gzip, bzip2, xz and Zstandard."""

from collections.abc import Iterator
from importlib import import_module

from tfidf_cli.errors import UnreadableError

_CODEC_MODULES = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": "zstd"}


class _BlockReader:
    """The file interface that the codecs need, over an iterator of nonempty blocks."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._block, self._offset = b"", 0

    def read(self, size: int) -> bytes:
        while len(self._block) - self._offset < size and (block := next(self._blocks, b"")):
            self._block, self._offset = self._block[self._offset :] + block, 0
        data = self._block[self._offset : self._offset + size]
        self._offset += len(data)
        return data


def decompress_blocks(blocks: Iterator[bytes], suffix: str, block_bytes: int) -> Iterator[bytes]:
    """Yield the content of `blocks`, which are compressed as `suffix` says, in blocks of `block_bytes`."""
    codec = import_module(f"compression.{_CODEC_MODULES[suffix]}")
    try:
        with codec.open(_BlockReader(blocks)) as stream:
            while block := stream.read(block_bytes):
                yield block
    except UnreadableError, MemoryError:
        raise
    except Exception as error:  # Each codec has its own exception types.
        if getattr(error, "errno", None):
            raise
        cause = f"damaged or incomplete {suffix} file ({error})"
        raise UnreadableError(cause, "Restore the file, or check its suffix") from error
