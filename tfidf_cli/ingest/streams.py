"""Streams of byte blocks: read-ahead, and realignment to line, paragraph or character boundaries."""

import re
from collections.abc import Callable, Iterable, Iterator

from tfidf_cli.ingest.limits import validate_size

_THROUGH_LAST_BLANK_LINE = re.compile(rb".*\n[ \t\f\v]*\n", re.DOTALL)


def read_head(blocks: Iterator[bytes], size: int) -> tuple[list[bytes], bool]:
    """Consume `blocks` until they exceed `size` bytes. Return those blocks, and whether the stream ended first."""
    head = []
    for block in blocks:
        head.append(block)
        size -= len(block)
        if size < 0:
            return head, False
    return head, True


def find_last_line_end(block: bytes) -> int:
    return block.rfind(b"\n") + 1


def find_last_paragraph_end(block: bytes) -> int:
    match = _THROUGH_LAST_BLANK_LINE.match(block)
    return match.end() if match else 0


def find_character_start(data: bytes, offset: int) -> int:
    """Return the offset of the UTF-8 sequence that contains `data[offset]`."""
    min_offset = max(offset - 3, 0)
    while offset > min_offset and data[offset] & 0xC0 == 0x80:
        offset -= 1
    return offset


def find_split_offset(block: bytes) -> int:
    """Return the last offset that is after a line, else after a word, else between characters and outside a CRLF."""
    if offset := find_last_line_end(block) or max(block.rfind(b" "), block.rfind(b"\t")) + 1:
        return offset
    offset = find_character_start(block, max(len(block) - 1, 0))
    return offset - block.endswith(b"\r", 0, offset)


def realign_blocks(blocks: Iterable[bytes], find_offset: Callable[[bytes], int]) -> Iterator[bytes]:
    """Yield the same bytes in blocks that end at `find_offset(block)`, which is 0 if `block` has no boundary."""
    pending: list[bytes] = []
    pending_size = 0
    for block in blocks:
        if pending and (offset := find_offset(pending[-1])):
            last = pending.pop()
            aligned, pending, pending_size = b"".join([*pending, memoryview(last)[:offset]]), [last[offset:]], 0
            yield aligned
        elif pending:
            pending_size += len(pending[-1])
            validate_size(pending_size, "Break it into shorter lines, and use --per line")
        pending.append(block)
    if pending:
        aligned, pending = b"".join(pending), []
        yield aligned


def terminate_line(text: bytes) -> bytes:
    return text if text[-1:] == b"\n" else text + b"\n"
