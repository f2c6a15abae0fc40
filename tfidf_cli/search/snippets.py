"""Snippets: the sentence around a match, with its whitespace collapsed and its length limited."""

import numpy as np
import pyarrow as pa
from msgspec import Struct

from tfidf_cli.arrays.arrow import dictionary_encode, take, to_arrow, to_code_points, to_numpy, to_strings
from tfidf_cli.arrays.nested import Columns
from tfidf_cli.arrays.ragged import pack_pair, unpack_pair
from tfidf_cli.arrays.types import Bools, Ints
from tfidf_cli.ingest.batch import DocumentBatch
from tfidf_cli.search.sentences import find_sentence_offsets

MAX_SNIPPET_LENGTH = 300
SNIPPET_FIELDS: dict[str, pa.DataType] = {
    "text": pa.string(),
    "_start": pa.int32(),
    "_end": pa.int32(),
    "_is_start_clipped": pa.bool_(),
    "_is_end_clipped": pa.bool_(),
}
"""`text[_start:_end]`, in code points, is the match."""
_MAX_WORD_LENGTH = 30
"""A clipped snippet is shortened by up to this many characters, so that it starts and ends between words."""
_SPACE = ord(" ")


class Matches(Struct, frozen=True):
    """Character offsets in a `SnippetSource` of each match and of its sentence."""

    starts: Ints
    ends: Ints
    sentence_starts: Ints
    sentence_ends: Ints
    is_terminated: Bools
    """Whether the sentence ends with a terminator such as a full stop, unlike a heading or a table row."""


class SnippetSource:
    """The text of a batch, with each run of whitespace and control characters replaced by one space."""

    def __init__(self, batch: DocumentBatch) -> None:
        data = np.frombuffer(batch.data, np.uint8)
        self._document_starts = batch.offsets[:-1]
        self._continuation_offsets = np.flatnonzero(data & 0xC0 == 0x80)
        # With a blank line between them, documents cannot affect each other's sentences.
        text = np.insert(data, self._document_starts, ord("\n")).tobytes().decode()
        source_code_points = to_code_points(text)
        code_points = np.maximum(source_code_points, _SPACE)
        code_points[_find_non_ascii_spaces(code_points)] = _SPACE
        is_space = code_points == _SPACE
        is_removed = is_space & np.append(False, is_space[:-1])
        is_removed[_find_cjk_line_wraps(source_code_points)] = True
        self._removed_offsets = np.flatnonzero(is_removed)
        collapsed = code_points.take(np.flatnonzero(~is_removed))
        self._text = str(collapsed.data, "utf-32-le")
        self._is_space = collapsed == _SPACE
        sentence_offsets, self._is_terminated = find_sentence_offsets(text)
        self._sentence_offsets = self._collapse_offsets(sentence_offsets)

    def locate_matches(self, byte_starts: Ints, byte_ends: Ints) -> Matches:
        """Convert nonempty byte ranges of the batch's `data`."""
        inserted_counts = np.searchsorted(self._document_starts, byte_starts, "right")
        starts, ends = (
            self._collapse_offsets(offsets + inserted_counts - np.searchsorted(self._continuation_offsets, offsets))
            for offsets in (byte_starts, byte_ends)
        )
        sentence_starts = self._sentence_offsets[np.searchsorted(self._sentence_offsets, starts, "right") - 1]
        end_indices = np.searchsorted(self._sentence_offsets, ends)
        sentence_ends = self._sentence_offsets[end_indices]
        return Matches(
            starts,
            np.minimum(ends, starts + MAX_SNIPPET_LENGTH),
            np.minimum(sentence_starts + self._is_space.take(sentence_starts, mode="clip"), starts),
            np.maximum(sentence_ends - self._is_space[sentence_ends - 1], ends),
            self._is_terminated[end_indices],
        )

    def build_snippets(self, matches: Matches, indices: Ints) -> Columns:
        """Return the snippet fields of the matches at `indices`. A long sentence is clipped around its match."""
        starts, ends = matches.starts[indices], matches.ends[indices]
        sentence_starts, sentence_ends = matches.sentence_starts[indices], matches.sentence_ends[indices]
        centered_starts = (starts + ends - MAX_SNIPPET_LENGTH + 1) // 2
        lefts = np.maximum(np.minimum(centered_starts, sentence_ends - MAX_SNIPPET_LENGTH), sentence_starts)
        rights = np.minimum(lefts + MAX_SNIPPET_LENGTH, sentence_ends)
        is_left_clipped, is_right_clipped = lefts > sentence_starts, rights < sentence_ends
        lefts = np.minimum(self._skip_partial_word(lefts, is_left_clipped, 1), starts)
        rights = np.maximum(self._skip_partial_word(rights - 1, is_right_clipped, -1) + 1, ends)
        window_ids, windows = dictionary_encode(to_arrow(pack_pair(lefts, rights)))
        bounds = (offsets.tolist() for offsets in unpack_pair(to_numpy(windows)))
        texts = to_strings([self._text[left:right] for left, right in zip(*bounds, strict=True)])
        return {
            "text": take(texts, window_ids),
            "_start": to_arrow((starts - lefts).astype(np.int32)),
            "_end": to_arrow((ends - lefts).astype(np.int32)),
            "_is_start_clipped": to_arrow(is_left_clipped),
            "_is_end_clipped": to_arrow(is_right_clipped),
        }

    def _collapse_offsets(self, offsets: Ints) -> Ints:
        return offsets - np.searchsorted(self._removed_offsets, offsets)

    def _skip_partial_word(self, offsets: Ints, is_clipped: Bools, step: int) -> Ints:
        """Move each clipped edge character by `step` until it follows a space, unless no space is near."""
        clipped = np.flatnonzero(is_clipped)
        preceding = offsets[clipped, None] + step * np.arange(-1, _MAX_WORD_LENGTH)
        moved = offsets.copy()
        moved[clipped] += step * self._is_space.take(preceding, mode="clip").argmax(axis=1)
        return moved


def _find_non_ascii_spaces(code_points: Ints) -> Ints:
    candidates = np.flatnonzero(code_points > 0x7E)
    return candidates[np.isin(code_points[candidates], [*range(0x7F, 0xA1), 0x2028, 0x2029, 0x3000])]


def _find_cjk_line_wraps(code_points: Ints) -> Ints:
    """Return the newlines between two Chinese or Japanese characters, which stand for no space."""
    newlines = np.flatnonzero(code_points == ord("\n"))
    neighbors = code_points.take([newlines - 1, newlines + 1], mode="clip")
    is_cjk = ((neighbors > 0x3000) & (neighbors < 0xA000)) | ((neighbors > 0xFF00) & (neighbors < 0xFFA0))
    return newlines[is_cjk.all(axis=0)]
