"""Transcodes input to UTF-8 whose only line terminator is \\n. All BOM and binary detection is here."""

import codecs
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, groupby

from tfidf_cli.errors import UnreadableError, UsageError
from tfidf_cli.ingest.charset_detector import detect_legacy_encoding, detect_wide_encoding, extract_sample_lines
from tfidf_cli.ingest.spooling import Spool
from tfidf_cli.ingest.streams import find_split_offset, realign_blocks

# The UTF-32 little-endian BOM starts with that of UTF-16, so it comes first.
_WIDE_ENCODINGS_BY_BOM = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
WIDE_BOMS = tuple(_WIDE_ENCODINGS_BY_BOM)
_SUPERSETS = {"iso8859-1": "cp1252", "iso8859-9": "cp1254", "gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949"}
"""Mail and web pages declare the key, but use the characters of the value."""
_CONTROL_BYTES = bytes([*range(7), *range(14, 27), *range(28, 32)])
_BINARY_SAMPLE_BYTES = 8192
_DECLARATION_BYTES = 1024
_DENSE_WINDOW_BYTES = 1 << 14
_MAX_SAMPLED_BLOCKS = 16
_ESCAPE, _ISO_2022_ESCAPE = 0x1B, b"\x1b$"
_MULTIBYTE_LINE = re.compile(rb"\n[^\n\x80-\xff]*+(?:(?:[\xc2-\xf4][\x80-\xbf]{1,3}+)++[^\n\x80-\xff]*+)++(?=\n|\Z)")
# A line is valid or invalid UTF-8 by chance, unless it has 6 such sequences, or one inside a word in the Latin script.
_UTF8_EVIDENCE = re.compile(r"(?:[\0-\x7f]*+[^\0-\x7f]){6}|.*(?:[a-zA-Z][À-ž’]|[À-ž][a-z])")
_LEGACY_EVIDENCE = re.compile(r"(?:[^\ufffd]*+\ufffd){6}|.*[a-zA-Z]\ufffd[a-z]")


def validate_encoding(name: str | None) -> None:
    if name is not None:
        try:
            b"text".decode(name, "replace")
        except LookupError, ValueError:
            raise UsageError(f"--encoding cannot be {name!r}", "Try utf-8, utf-16, cp1252 or gb18030") from None


def is_binary(head: bytes) -> bool:
    """Return whether the content that starts with `head` has NUL or many control bytes, and is not UTF-16 or UTF-32."""
    return (_has_nul(head) or _has_many_controls(head)) and _identify_wide_encoding(head) is None


def decode_blocks(
    blocks: Iterator[bytes], encoding: str | None, report_note: Callable[[str], None], *, web_page: bool = False
) -> Iterator[bytes]:
    """Yield `blocks` as valid UTF-8. If `encoding` is None it is detected, and a `web_page` may declare it."""
    head = next(blocks, b"")
    encoding = encoding or _identify_wide_encoding(head)
    if encoding is None and _has_nul(head) and _has_many_controls(head):
        hint = "If it is text, name its encoding with --encoding; otherwise its format with --input-format"
        raise UnreadableError("binary data, not text", hint)
    blocks = chain((head,), blocks)
    if encoding is None:
        declaration = head[:_DECLARATION_BYTES] if web_page else b""
        blocks = _decode_undeclared(realign_blocks(blocks, find_split_offset), declaration, report_note)
    else:
        blocks = realign_blocks(_transcode_blocks(blocks, encoding), find_split_offset)
    for block in blocks:
        yield normalize_line_endings(block.removeprefix(codecs.BOM_UTF8))


def is_utf8_text(data: bytes) -> bool:
    """Return whether `decode_blocks` would change nothing in `data` but its line endings."""
    return 0 not in data and _repair_utf8(data) is data and not data.startswith(codecs.BOM_UTF8)


def decode_text(data: bytes, encoding: str | None = None, *, web_page: bool = False) -> str:
    """Decode `data` by its BOM, else as UTF-8, else by the declared `encoding` if that is valid, else by detection."""
    if encoding and not data.startswith(WIDE_BOMS) and (data.isascii() or _repair_utf8(data) != data):
        with suppress(LookupError, ValueError):
            name = codecs.lookup(encoding).name
            return normalize_line_endings(encode_utf8(data.decode(_SUPERSETS.get(name, name)))).decode()
    return b"".join(decode_blocks(iter((data,)), None, lambda _: None, web_page=web_page)).decode()


def decode_bom(data: bytes) -> bytes:
    """Return `data` as UTF-8 without a BOM if it has one, and unchanged otherwise."""
    return decode_text(data).encode() if data.startswith(WIDE_BOMS) else data.removeprefix(codecs.BOM_UTF8)


def normalize_line_endings(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if ord("\r") in text else text


def encode_utf8(text: str) -> bytes:
    """An unpaired surrogate, which UTF-8 cannot represent, becomes a question mark."""
    return text.encode("utf-8", "replace")


def format_path(path: str) -> str:
    """Return `path` with its undecodable bytes written as \\xNN."""
    return path if path.isascii() else os.fsencode(path).decode("utf-8", "backslashreplace")


def _has_nul(head: bytes) -> bool:
    return head.find(0, 0, _BINARY_SAMPLE_BYTES) >= 0


def _has_many_controls(head: bytes) -> bool:
    """Text may contain a few control bytes, or be padded with NULs."""
    sample = head[:_BINARY_SAMPLE_BYTES].rstrip(b"\0") or head[:_BINARY_SAMPLE_BYTES]
    return len(sample) - len(sample.translate(None, _CONTROL_BYTES)) > 3 + len(sample) // 20


def _identify_wide_encoding(head: bytes) -> str | None:
    if head.startswith(WIDE_BOMS):
        return next(name for bom, name in _WIDE_ENCODINGS_BY_BOM.items() if head.startswith(bom))
    return detect_wide_encoding(head[:_BINARY_SAMPLE_BYTES]) if _has_nul(head) else None


def _repair_utf8(block: bytes) -> bytes | None:
    """Return `block` with invalid UTF-8 replaced by U+FFFD, or None if it is in another encoding."""
    if block.isascii():
        return None if _ESCAPE in block and _ISO_2022_ESCAPE in block else block
    try:
        block.decode()
    except UnicodeDecodeError as error:
        # Decoding with errors is slow, so a window that is dense with them decides without the rest of the block.
        valid_count, invalid_count = _count_sequences(block[error.start : error.start + _DENSE_WINDOW_BYTES])
        if invalid_count - valid_count < _DENSE_WINDOW_BYTES // 16:
            valid_count, invalid_count = _count_sequences(block)
        # By chance, at most about a third of the sequences in a legacy encoding are valid UTF-8.
        return block.decode("utf-8", "replace").encode() if valid_count >= invalid_count else None
    return block


def _count_sequences(data: bytes) -> tuple[int, int]:
    """Return the numbers of valid multibyte and of invalid UTF-8 sequences in `data`."""
    valid_text = data.decode("utf-8", "ignore")
    valid_count = len(valid_text) - len(valid_text.encode("ascii", "ignore"))
    return valid_count, len(data.decode("utf-8", "replace")) - len(valid_text)


def _split_by_encoding(block: bytes) -> list[tuple[bytes, bool]]:
    """Return the runs of lines in `block`, each with whether it is in a legacy encoding. The others are valid UTF-8.

    A log or a concatenation of files may mix the two.
    """
    utf8 = _repair_utf8(block)
    if utf8 is None:
        return _split_at_utf8_lines(block)
    if utf8 is not block:
        lines = block.splitlines(keepends=True)
        groups = [(list(group), is_legacy) for is_legacy, group in groupby(lines, lambda line: not _repair_utf8(line))]
        legacy_lines = (line for group, is_legacy in groups if is_legacy for line in group)
        if any(_LEGACY_EVIDENCE.match(line.decode("utf-8", "replace")) for line in legacy_lines):
            runs = ((b"".join(group), is_legacy) for group, is_legacy in groups)
            return [
                (run if is_legacy else run.decode("utf-8", "replace").encode(), is_legacy) for run, is_legacy in runs
            ]
    return [(utf8, False)]


def _split_at_utf8_lines(legacy_block: bytes) -> list[tuple[bytes, bool]]:
    runs, offset = [], 0
    for match in _MULTIBYTE_LINE.finditer(b"\n" + legacy_block):
        line = match[0][1:]
        if _repair_utf8(line) is line and _UTF8_EVIDENCE.match(line.decode()):
            runs += [(legacy_block[offset : match.start()], True), (line, False)]
            offset = match.start() + len(line)
    return [*runs, (legacy_block[offset:], True)]


def _decode_undeclared(
    blocks: Iterator[bytes], declaration: bytes, report_note: Callable[[str], None]
) -> Iterator[bytes]:
    """Pass UTF-8 through. For the rest, detect one encoding from several blocks, however far apart they are."""
    for block in blocks:
        runs = _split_by_encoding(block)
        if any(is_legacy for _, is_legacy in runs):
            break
        ((utf8, _),) = runs
        if utf8 is not block:
            report_note("read as UTF-8, but it has invalid bytes, which were replaced with U+FFFD")
        yield utf8
    else:
        return
    with Spool[bytes]() as spool:
        samples = []
        for next_block in chain((block,), blocks):
            spool.append(next_block)
            if legacy_runs := [run for run, is_legacy in _split_by_encoding(next_block) if is_legacy]:
                samples.append(extract_sample_lines(b"".join(legacy_runs)))
                if len(samples) == _MAX_SAMPLED_BLOCKS:
                    break
        encoding = detect_legacy_encoding(chain.from_iterable(samples), declaration, report_note)
        del samples
        decoder = codecs.getincrementaldecoder(encoding)("replace")
        for block in chain(spool.drain(), blocks):
            # An ASCII block may continue a shift state of ISO-2022.
            runs = [(block, True)] if block.isascii() else _split_by_encoding(block)
            yield b"".join(encode_utf8(decoder.decode(run)) if is_legacy else run for run, is_legacy in runs)


def _transcode_blocks(blocks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    try:
        yield from map(encode_utf8, codecs.iterdecode(blocks, encoding, "replace"))
    except UnicodeError as error:
        raise UnreadableError(f"not {encoding}: {error}", "Name the byte order too: --encoding utf-16-le") from error
