"""The output of the analysis chain: a table of distinct tokens, and the documents as a stream of its rows."""

from collections.abc import Callable, Sequence
from copy import replace
from functools import cached_property

import numpy as np
import pyarrow as pa
from msgspec import Struct

from tfidf_cli.analysis.languages import CODES
from tfidf_cli.arrays.arrow import count_bytes, count_characters
from tfidf_cli.arrays.ragged import compute_offsets, concatenate_ranges, count_at_most
from tfidf_cli.arrays.types import Bools, Bytes, Ints, Strings

CONTENT, STOP, DROPPED = range(3)
"""Token kinds. A term consists of content words, and may have stop words between them."""
BREAK_ID = 0
"""The row of every table that stands for punctuation. Its forms are empty."""


def list_language_ids(language_ids: Ints) -> list[int]:
    """Return the distinct values of `language_ids`, without the padding."""
    return np.flatnonzero(np.bincount(language_ids[language_ids >= 0])).tolist()


class TokenTable(Struct, dict=True):
    """One row per distinct token. A word can have several rows, so compare words by `normalized_forms`."""

    original_forms: Strings
    """In the source's letter case."""
    surface_forms: Strings
    """In lower case."""
    normalized_forms: Strings
    """After folding. Tokens with the same normalized form are the same term."""
    kinds: Bytes
    language_ids: Bytes

    @classmethod
    def from_tokens(cls, tokens: Strings, language_id: int) -> TokenTable:
        """Return the table that the token filters start from, in which every nonempty token is a content word."""
        kinds = np.where(count_bytes(tokens) > 0, np.uint8(CONTENT), np.uint8(DROPPED))
        return cls(tokens, tokens, tokens, kinds, np.full(len(tokens), language_id, np.uint8))

    @classmethod
    def concatenate(cls, tables: Sequence[TokenTable]) -> TokenTable:
        return cls(
            pa.concat_arrays([table.original_forms for table in tables]),
            pa.concat_arrays([table.surface_forms for table in tables]),
            pa.concat_arrays([table.normalized_forms for table in tables]),
            np.concatenate([table.kinds for table in tables]),
            np.concatenate([table.language_ids for table in tables]),
        )

    def __len__(self) -> int:
        return len(self.kinds)

    @cached_property
    def lengths(self) -> Ints:
        """The length of each surface form in characters."""
        return count_characters(self.surface_forms)


class Source(Struct, frozen=True):
    """The text that a stream's tokens come from."""

    data: bytes
    locate: Callable[[Ints], tuple[Ints, Ints]]
    """Maps ascending token indices to the start and end offsets in `data` of the pre-tokens that contain them."""
    counted_span: tuple[int, int] | None
    """The byte range that is not overlap. See `DocumentBatch`."""
    punctuation_is_break: bool


def _build_gap_weights(default: int, weights: dict[bytes, int]) -> Bytes:
    table = np.full(256, default, np.uint8)
    for characters, weight in weights.items():
        table[list(characters)] = weight
    return table


# The text between two tokens is a boundary if the weights of its bytes add up to _BOUNDARY_WEIGHT.
_BOUNDARY_WEIGHT = 2
_PHRASE_GAP_WEIGHTS = _build_gap_weights(2, {b" \t": 0, b"\n": 1})
_SENTENCE_GAP_WEIGHTS = _build_gap_weights(2, {b" ,;()/": 0})


class TokenStream(Struct, frozen=True, dict=True):
    table: TokenTable
    ids: Ints
    """Every token in text order, including stop words and dropped tokens, as rows of `table`."""
    offsets: Ints
    """Document i has ids[offsets[i]:offsets[i + 1]]."""
    language_ids: Ints
    """Each document's main language."""
    secondary_language_ids: Ints
    """A row per document with its other languages, padded with -1."""
    source: Source

    @property
    def languages(self) -> set[str]:
        """The codes of all the documents' languages."""
        return {CODES[index] for index in list_language_ids(np.append(self.language_ids, self.secondary_language_ids))}

    @cached_property
    def counted_range(self) -> range:
        """The tokens at which a counted term can start: all but those in a fragment's overlap."""
        if self.source.counted_span is None:
            return range(len(self.ids))
        return range(*np.searchsorted(self.source_offsets, self.source.counted_span).tolist())

    @property
    def token_count(self) -> int:
        """The number of words in `counted_range`, including stop words and dropped tokens."""
        first, end = np.searchsorted(self._break_indices, [self.counted_range.start, self.counted_range.stop]).tolist()
        return len(self.counted_range) - int(end - first)

    @cached_property
    def source_offsets(self) -> Ints:
        """The byte offset of the pre-token that contains each token."""
        return self.source.locate(np.arange(len(self.ids)))[0]

    @cached_property
    def is_adjacent(self) -> Bools:
        """`compute_adjacency` of every token."""
        return self.compute_adjacency(np.arange(len(self.ids)))

    @cached_property
    def is_sentence_start(self) -> Bools:
        """`compute_sentence_starts` of every token."""
        return self.compute_sentence_starts(np.arange(len(self.ids)))

    def compute_adjacency(self, indices: Ints) -> Bools:
        """Return whether only spaces and at most one line end precede each token at the ascending `indices`."""
        if not self.source.punctuation_is_break:
            return ~self._is_document_start.take(indices)
        return ~self._follows_boundary(indices, _PHRASE_GAP_WEIGHTS)

    def compute_sentence_starts(self, indices: Ints) -> Bools:
        """Return whether each token may start a sentence, line or quotation, where any word can be capitalized."""
        return self._follows_boundary(indices, _SENTENCE_GAP_WEIGHTS) | (self.ids.take(indices - 1) == BREAK_ID)

    def compute_positions(self, indices: Ints, offsets: Ints) -> Ints:
        """Return the number of words before each token in its document. `offsets` divides `indices` into documents."""
        document_starts = np.maximum(self.offsets[:-1], self.counted_range.start)
        document_starts -= np.searchsorted(self._break_indices, document_starts)
        positions = indices.astype(np.int32)
        positions -= count_at_most(self._break_indices + 1, indices)
        positions -= np.repeat(document_starts.astype(np.int32), np.diff(offsets))
        return positions

    def replace_tokens(self, indices: Ints, new_tokens: TokenTable, new_ids: Ints) -> TokenStream:
        """Return the stream in which token `indices[i]` is row `new_ids[i]` of `new_tokens`. Modifies `ids`."""
        self.ids[indices] = len(self.table) + new_ids
        return replace(self, table=TokenTable.concatenate([self.table, new_tokens]))

    def select_tokens(self, indices: Ints, last_indices: Ints | None = None) -> TokenStream:
        """Return the stream of the tokens at the ascending `indices`. Each extends to its `last_indices`, if given."""
        locate, lasts = self.source.locate, indices if last_indices is None else last_indices
        source = replace(
            self.source, locate=lambda selected: (locate(indices[selected])[0], locate(lasts[selected])[1])
        )
        return replace(self, ids=self.ids.take(indices), offsets=np.searchsorted(indices, self.offsets), source=source)

    @cached_property
    def _break_indices(self) -> Ints:
        return np.flatnonzero(self.ids == BREAK_ID)

    @cached_property
    def _is_document_start(self) -> Bools:
        is_start = np.zeros(len(self.ids) + 1, bool)
        is_start[self.offsets] = True
        return is_start

    def _follows_boundary(self, indices: Ints, gap_weights: Bytes) -> Bools:
        data = np.frombuffer(self.source.data, np.uint8)
        gap_starts = self.source.locate(np.maximum(indices - 1, 0))[1]
        # Negative between two tokens of one pre-token.
        gap_lengths = self.source.locate(indices)[0] - gap_starts
        is_boundary = (gap_weights.take(data.take(gap_starts)) >= _BOUNDARY_WEIGHT) & (gap_lengths > 0)
        undecided = np.flatnonzero((gap_lengths > 1) & ~is_boundary)
        if len(undecided):
            weights = gap_weights.take(data.take(concatenate_ranges(gap_starts[undecided], gap_lengths[undecided])))
            totals = np.add.reduceat(weights, compute_offsets(gap_lengths[undecided])[:-1], dtype=np.int32)
            is_boundary[undecided] = totals >= _BOUNDARY_WEIGHT
        is_boundary |= self._is_document_start.take(indices)
        return is_boundary
