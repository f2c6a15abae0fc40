"""Vectorized splitting of UTF-8 text into pre-tokens: maximal runs of the bytes that a token can contain.

The rest of the chain runs once per distinct pre-token, of which a batch has about one for every ten tokens. The split
points are derived from the analyzer's components, so pre-tokenizing changes no token.
"""

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np
from msgspec import Struct

from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.components import Tokenizer
from tfidf_cli.analysis.span_matcher import SpanMatcher
from tfidf_cli.arrays.arrow import get_bytes_and_offsets
from tfidf_cli.arrays.hashing import dictionary_encode_short_spans
from tfidf_cli.arrays.ragged import any_per_row
from tfidf_cli.arrays.types import Bools, Bytes, Ints, Strings

SCAN_BYTES = 1 << 19
"""The bytes that are scanned at a time, so that the masks stay in the CPU cache."""

_MAX_UNCUT_BYTES = 16 << 10

_SEPARATOR, _JOINER, _SYMBOL, _ALPHANUMERIC = range(4)
_TRIGGER_FLAG = 4


class PreTokens(Struct):
    distinct: Strings
    ids: Ints
    """The pre-tokens in text order, as indices in `distinct`."""
    span_offsets: Ints
    """Pre-token i is data[span_offsets[2 * i]:span_offsets[2 * i + 1]]."""
    offsets: Ints
    """Document i has ids[offsets[i]:offsets[i + 1]]."""


def pre_tokenize(
    data: bytes, offsets: Ints, chain: AnalysisChain, counted_span: tuple[int, int] | None = None
) -> PreTokens:
    """`offsets` divides `data` into documents that each end with a line end. See `DocumentBatch` for `counted_span`."""
    analyzer, byte_classes = chain.analyzer, _build_byte_classes(chain)
    window_offsets = [0]
    while window_offsets[-1] < len(data):
        window_offsets.append(data.find(b"\n", window_offsets[-1] + SCAN_BYTES) + 1 or len(data))
    classes = np.empty(len(data), np.uint8)
    trigger_offsets, boundaries = [np.zeros(0, np.intp)], [np.zeros(0, np.int32)]
    for start, end in pairwise(window_offsets):
        lines = bytearray(memoryview(data)[start:end])
        flags = np.frombuffer(lines.translate(byte_classes), np.uint8)
        trigger_offsets.append(np.flatnonzero(flags >= _TRIGGER_FLAG) + start)
        np.bitwise_and(flags, _TRIGGER_FLAG - 1, out=classes[start:end])
        classes[start + _find_separator_bytes(lines, analyzer.tokenizer.separators)] = _SEPARATOR
    matcher = SpanMatcher(data, offsets, np.concatenate(trigger_offsets))
    classes[matcher.find_bytes(analyzer.protected_spans)] = _ALPHANUMERIC
    classes[matcher.find_bytes(analyzer.markup_filters)] = _SEPARATOR
    for start, end in pairwise(window_offsets):
        boundaries.append(np.add(_find_boundaries(classes[start:end]), start, dtype=np.int32, casting="unsafe"))
    span_offsets = _split_long_spans(np.concatenate(boundaries), counted_span or ())
    ids, distinct = dictionary_encode_short_spans(data, span_offsets)
    document_offsets = (np.searchsorted(span_offsets, offsets.astype(np.int32)) + 1) // 2
    return PreTokens(distinct, ids, span_offsets, document_offsets)


def _find_boundaries(classes: Bytes) -> Ints:
    """Return the start and end offset of each pre-token, interleaved."""
    # The tokenizer would strip the other joiners too, but "word" and "word." would be analyzed separately.
    is_token_byte, is_alphanumeric = classes >= _SYMBOL, classes == _ALPHANUMERIC
    is_token_byte[1:-1] |= (classes[1:-1] == _JOINER) & is_alphanumeric[:-2] & is_alphanumeric[2:]
    is_boundary = np.empty_like(is_token_byte)
    is_boundary[0] = is_token_byte[0]
    np.not_equal(is_token_byte[1:], is_token_byte[:-1], out=is_boundary[1:])
    return np.flatnonzero(is_boundary)


def _split_long_spans(span_offsets: Ints, cuts: Iterable[int]) -> Ints:
    """Split a very long pre-token at each of a fragment's `cuts`, as the overlap may not contain all of it."""
    for cut in cuts:
        index = int(np.searchsorted(span_offsets, cut))
        if index % 2 and span_offsets[index] > cut and span_offsets[index] - span_offsets[index - 1] > _MAX_UNCUT_BYTES:
            span_offsets = np.insert(span_offsets, index, [cut, cut])
    return span_offsets


@lru_cache(maxsize=16)
def _build_byte_classes(chain: AnalysisChain) -> bytes:
    """Return the `bytes.translate` table from a byte to its class and its `_TRIGGER_FLAG`."""
    tokenizer, classes = chain.analyzer.tokenizer, bytearray([_SEPARATOR] * 128 + [_ALPHANUMERIC] * 128)
    for byte in tokenizer.joiner_bytes:
        classes[byte] = _JOINER
    for byte in tokenizer.word_bytes:
        classes[byte] = _ALPHANUMERIC if chr(byte).isalnum() or byte == ord("_") else _SYMBOL
    for char_filter in chain.analyzer.char_filters:
        for byte in char_filter.get_word_bytes(chain):
            classes[byte] = _ALPHANUMERIC
    for span_pattern in (*chain.analyzer.protected_spans, *chain.analyzer.markup_filters):
        classes[ord(span_pattern.trigger)] |= _TRIGGER_FLAG
    return bytes(classes)


def _find_separator_bytes(lines: bytearray, separators: str) -> Ints:
    """Return the offset of every byte of the `separators`, which are three bytes each in UTF-8."""
    if not separators or lines.isascii():
        return np.zeros(0, np.intp)
    data = np.frombuffer(lines, np.uint8)
    # Punctuation has one of these lead bytes.
    leads = np.flatnonzero((data - np.uint8(0xE2) < 2) | (data == 0xEF))
    characters = data[leads[:, None] + np.arange(3)].view("S3").ravel()
    leads = leads[np.isin(characters, np.frombuffer(separators.encode(), "S3"))]
    return (leads[:, None] + np.arange(3)).ravel()


def is_plain_word(pre_tokens: Strings, tokenizer: Tokenizer) -> Bools:
    """Return whether each pre-token is already a token: only plain letters, digits and inner underscores."""
    data, offsets = get_bytes_and_offsets(pre_tokens)
    byte_pairs = data.astype(np.uint16) << 8
    byte_pairs[:-1] |= data[1:]
    is_plain = ~any_per_row(_build_special_pair_mask(tokenizer).take(byte_pairs), offsets)
    is_plain &= (data.take(offsets[:-1]) != ord("_")) & (data.take(offsets[1:] - 1) != ord("_"))
    return is_plain


@cache
def _build_special_pair_mask(tokenizer: Tokenizer) -> Bools:
    """Return, for each byte and the byte after it, whether they start a character that is not plain.

    Two bytes identify the characters below U+0800. All higher ones are special.
    """
    is_special = np.ones((256, 256), bool)
    is_special[[*b"0123456789_", *range(0x80, 0xC0)]] = False
    for character in map(chr, range(0x800)):
        if unicodedata.category(character) in tokenizer.plain_categories and unicodedata.is_normalized(
            "NFKC", character
        ):
            is_special[tuple(character.encode())] = False
    return is_special.ravel()
