"""Finds the matches of `SpanPattern`s in a batch, without running a regular expression over all of its bytes."""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np

from tfidf_cli.analysis.components import SpanPattern
from tfidf_cli.arrays.ragged import concatenate_ranges
from tfidf_cli.arrays.types import Bools, Ints


class SpanMatcher:
    """A match can contain line ends, but never extends into another document."""

    def __init__(self, data: bytes, document_offsets: Ints, trigger_offsets: Ints) -> None:
        """`trigger_offsets` are the ascending offsets of every byte that is the trigger of some pattern."""
        self._data, self._bytes, self._document_offsets = data, np.frombuffer(data, np.uint8), document_offsets
        triggers = self._bytes.take(trigger_offsets)
        self._find_trigger_offsets = cache(lambda trigger: trigger_offsets[triggers == ord(trigger)])

    def find_bytes(self, patterns: Iterable[SpanPattern]) -> Ints:
        """Return the offset of every byte that is inside a match of one of `patterns`."""
        spans = np.array([offset for pattern in patterns for offset in self._match(pattern)], np.int64).reshape(-1, 2)
        return concatenate_ranges(spans[:, 0], spans[:, 1] - spans[:, 0])

    def _match(self, span_pattern: SpanPattern) -> list[int]:
        """Return the start and end offset of each match, interleaved."""
        triggers = self._find_candidates(span_pattern)
        if not len(triggers):
            return []
        pattern, prefix_length = re.compile(span_pattern.pattern), span_pattern.max_prefix_length
        if prefix_length:
            find, starts, limits = pattern.search, np.maximum(triggers - prefix_length, 0), triggers + 1
        else:
            documents = np.searchsorted(self._document_offsets, triggers, "right")
            find, starts, limits = pattern.match, triggers, self._document_offsets[documents]
        data, end = self._data, 0
        span_offsets: list[int] = []
        for start, limit in zip(starts.tolist(), limits.tolist(), strict=True):
            # Skipping the triggers inside a match keeps the time linear.
            if (start >= end or prefix_length) and (match := find(data, start, limit)):
                span_offsets += match.span()
                end = span_offsets[-1]
        return span_offsets

    def _find_candidates(self, span_pattern: SpanPattern) -> Ints:
        """Return the offsets of the triggers that have the required context."""
        offsets = self._find_trigger_offsets(span_pattern.trigger)
        for distance, allowed in span_pattern.context.items():
            # Wrapping around puts the final line end before the first line.
            offsets = offsets[_build_byte_mask(allowed).take(self._bytes.take(offsets + distance, mode="wrap"))]
        if span_pattern.max_document_offset is not None:
            document_starts = self._document_offsets[np.searchsorted(self._document_offsets, offsets, "right") - 1]
            offsets = offsets[offsets - document_starts <= span_pattern.max_document_offset]
        return offsets


@cache
def _build_byte_mask(values: bytes) -> Bools:
    mask = np.zeros(256, bool)
    mask[list(values)] = True
    return mask
