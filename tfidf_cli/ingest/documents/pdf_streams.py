"""A scan of a PDF's raw bytes before PDFium opens it, for what PDFium cannot limit or does not report."""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

from tfidf_cli.errors import UnreadableError

# PDFium needs about 20 times the size of a page's content in memory, and aborts the process if that fails.
_MIN_EXPANSION_LIMIT_BYTES = 32 << 20
_MAX_EXPANSION_RATIO = 50
_BLOCK_BYTES = 1 << 20
_DICTIONARY_BYTES = 1024
_TAIL_BYTES = 1 << 16
_FLATE_STREAM_PATTERN = re.compile(rb"stream\r?\n(?=[\x08\x18\x28\x38\x48\x58\x68\x78])")
_NON_CONTENT_PATTERN = re.compile(rb"/Subtype\s*/Image|/Type\s*/EmbeddedFile")
_SPACING_OPERATOR_PATTERN = re.compile(rb" Tc")
_WIDE_SPACING_PATTERN = re.compile(rb"(?:^|[^\d.-])(?:[1-9]\d*\.?|0?\.(?:1[5-9]|[2-9]))\d*\Z")


def scan_streams(file: BinaryIO) -> bool:
    """Raise `UnreadableError` if `file` is truncated or its streams expand beyond the limit.

    Return whether it sets a character spacing (Tc) that may be wide enough to stand for a space.
    """
    file_size = file.seek(0, os.SEEK_END)
    _validate_trailer(file, file_size)
    remaining_bytes = file_size + max(_MIN_EXPANSION_LIMIT_BYTES, _MAX_EXPANSION_RATIO * file_size)
    has_wide_spacing = False
    for block in _read_content_blocks(file, file_size):
        remaining_bytes -= len(block)
        if remaining_bytes < 0:
            raise UnreadableError(
                f"its content decompresses to more than {_MIN_EXPANSION_LIMIT_BYTES >> 20} MB and "
                f"{_MAX_EXPANSION_RATIO} times the file's size, the limit for a PDF",
                "Extract its text with another tool, such as pdftotext",
            )
        has_wide_spacing = has_wide_spacing or _has_wide_spacing(block)
    return has_wide_spacing


def _validate_trailer(file: BinaryIO, file_size: int) -> None:
    """PDFium would rebuild the index of a truncated file and read the missing pages as blank."""
    file.seek(0)
    is_pdf = b"%PDF-" in file.read(1024)
    file.seek(max(file_size - _TAIL_BYTES, 0))
    tail = file.read()
    if is_pdf and max(tail.rfind(b"startxref"), tail.rfind(b"%%EOF")) <= tail.rfind(b"endobj"):
        raise UnreadableError("truncated PDF: its trailer is missing", "Get a fresh copy")


def _read_content_blocks(file: BinaryIO, file_size: int) -> Iterator[bytes]:
    """Yield the file itself, and its Flate streams decompressed, except for images and attachments."""
    for block_offset in range(0, file_size, _BLOCK_BYTES):
        window_offset = file.seek(max(block_offset - _DICTIONARY_BYTES, 0))
        block_start = block_offset - window_offset
        window = file.read(block_start + _BLOCK_BYTES)
        yield window
        for stream in _FLATE_STREAM_PATTERN.finditer(window):
            dictionary = window[max(stream.start() - _DICTIONARY_BYTES, 0) : stream.start()].rpartition(b"obj")[2]
            if stream.end() >= block_start and not _NON_CONTENT_PATTERN.search(dictionary):
                file.seek(window_offset + stream.end())
                yield from _decompress_stream(file)


def _decompress_stream(file: BinaryIO) -> Iterator[bytes]:
    decompressor = zlib.decompressobj()
    with suppress(zlib.error):  # PDFium reports or tolerates the damage.
        while not decompressor.eof and (data := decompressor.unconsumed_tail or file.read(8192)):
            yield decompressor.decompress(data, _BLOCK_BYTES)


def _has_wide_spacing(content: bytes) -> bool:
    offsets = (operator.start() for operator in _SPACING_OPERATOR_PATTERN.finditer(content))
    return any(_WIDE_SPACING_PATTERN.search(content[max(offset - 12, 0) : offset]) for offset in offsets)
