"""Sparse document-term counts in compressed sparse row form."""

from collections.abc import Mapping, Sequence
from copy import replace
from itertools import pairwise

import numpy as np
from msgspec import Struct, field

from tfidf_cli.arrays.ragged import compute_offsets, compute_row_ids, concatenate_ranges, find_run_starts, sort_stably
from tfidf_cli.arrays.types import Bools, Ints

# Features are additional columns of the entries. Merging entries sums them, except for the first two.
FIRST_POSITION = "first_position"
"""The number of tokens before the first occurrence. Merging takes the minimum."""
WORD_IDS = "word_ids"
"""Two-dimensional: the word field's term id of each token of a phrase; a negative value is no term. Merging takes the
first entry's."""
WHOLE_COUNT = "whole"
"""The mentions of a phrase that are a whole noun phrase or negation."""
SUPPORT = "support"
"""In a group's row, the number of members that contain the term."""

_ENTRIES_PER_MERGE_BLOCK = 1 << 17
"""Bounds the temporary arrays of `merge_rows`, which take several times the memory of its input."""


class CountMatrix(Struct):
    """Row i has the entries `offsets[i]:offsets[i + 1]`, one per term, in order of first occurrence.

    That order breaks ties between scores, and makes a row's floating-point sums independent of sharding.
    """

    offsets: Ints
    term_ids: Ints
    counts: Ints
    features: dict[str, Ints] = field(default_factory=dict)

    @property
    def row_count(self) -> int:
        return len(self.offsets) - 1

    @property
    def row_lengths(self) -> Ints:
        """The number of entries in each row."""
        return np.diff(self.offsets)

    def take_entries(self, entries: Ints, offsets: Ints) -> CountMatrix:
        """Return the matrix of `entries`, divided into rows by `offsets`."""
        features = {name: column.take(entries, axis=0) for name, column in self.features.items()}
        return CountMatrix(offsets, self.term_ids.take(entries), self.counts.take(entries), features)

    def filter_entries(self, mask: Bools) -> CountMatrix:
        """Return the same rows with only the entries where `mask` is true."""
        entries = np.flatnonzero(mask)
        return self.take_entries(entries, np.searchsorted(entries, self.offsets))

    def take_rows(self, rows: Ints) -> CountMatrix:
        lengths = self.offsets[rows + 1] - self.offsets[rows]
        return self.take_entries(concatenate_ranges(self.offsets[rows], lengths), compute_offsets(lengths))

    def add_feature(self, name: str, column: Ints) -> CountMatrix:
        """Return a copy that has `column` as the feature `name`."""
        return replace(self, features=self.features | {name: column})

    def remap_terms(self, term_ids: Ints, word_ids: Ints) -> CountMatrix:
        """Return a copy with each term id t replaced by `term_ids[t]`, and each w in `WORD_IDS` by `word_ids[w]`."""
        remapped = replace(self, term_ids=term_ids.take(self.term_ids))
        if WORD_IDS not in self.features:
            return remapped
        old_ids = self.features[WORD_IDS]
        new_ids = np.append(word_ids, np.int32(-1)).take(old_ids, mode="clip")
        return remapped.add_feature(WORD_IDS, np.where(old_ids < 0, old_ids, new_ids))


def count_occurrences(
    offsets: Ints, term_ids: Ints, weights: Ints | None = None, features: Mapping[str, Ints] | None = None
) -> tuple[CountMatrix, Ints]:
    """Merge the occurrences of each term in each row into one entry. Also return each entry's first occurrence.

    Row i has the occurrences `term_ids[offsets[i]:offsets[i + 1]]`. `weights` (default 1) and each of `features` have
    one value per occurrence.
    """
    order, sorted_term_ids = sort_stably(term_ids)
    run_starts = find_run_starts(sorted_term_ids, compute_row_ids(offsets).take(order))
    # Scattering each run to its first occurrence restores the order of the text without a second sort.
    run_ids = np.full(len(term_ids), -1, np.int32)
    run_ids[order.take(run_starts)] = np.arange(len(run_starts), dtype=np.int32)
    first_indices = np.flatnonzero(run_ids >= 0)
    entry_runs = run_ids.take(first_indices)

    def merge_column(column: Ints, name: str = "") -> Ints:
        if name == WORD_IDS:
            return column.take(first_indices, axis=0)
        operation = np.minimum if name == FIRST_POSITION else np.add
        merged: Ints = operation.reduceat(column.take(order), run_starts).take(entry_runs)
        return merged

    if weights is None:
        counts: Ints = np.diff(run_starts, append=len(term_ids)).astype(np.int32).take(entry_runs)
    else:
        counts = merge_column(weights)
    merged_features = {name: merge_column(column, name) for name, column in (features or {}).items()}
    entry_offsets = np.searchsorted(first_indices, offsets)
    return CountMatrix(entry_offsets, term_ids.take(first_indices), counts, merged_features), first_indices


def count_term_frequencies(
    offsets: Ints, term_ids: Ints, weights: Ints | None = None, features: Mapping[str, Ints] | None = None
) -> CountMatrix:
    """Return the matrix of `count_occurrences`."""
    return count_occurrences(offsets, term_ids, weights, features)[0]


def concatenate_rows(matrices: Sequence[CountMatrix]) -> CountMatrix:
    """Stack `matrices`, which must have the same features."""
    return CountMatrix(
        compute_offsets(np.concatenate([matrix.row_lengths for matrix in matrices])),
        np.concatenate([matrix.term_ids for matrix in matrices]),
        np.concatenate([matrix.counts for matrix in matrices]),
        {name: np.concatenate([matrix.features[name] for matrix in matrices]) for name in matrices[0].features},
    )


def merge_rows(counts: CountMatrix, target_rows: Ints, row_count: int) -> CountMatrix:
    """Add row i of `counts` to row `target_rows[i]` of a new matrix of `row_count` rows."""
    order, sorted_target_rows = sort_stably(target_rows)
    row_starts = np.searchsorted(sorted_target_rows, np.arange(row_count + 1))
    offsets = compute_offsets(counts.row_lengths[order])[row_starts]

    def merge_block(start: int, stop: int) -> CountMatrix:
        block = counts.take_rows(order[row_starts[start] : row_starts[stop]])
        block_offsets = offsets[start : stop + 1] - offsets[start]
        return count_term_frequencies(block_offsets, block.term_ids, block.counts, block.features)

    return concatenate_rows([merge_block(*block) for block in partition_rows(offsets, _ENTRIES_PER_MERGE_BLOCK)])


def partition_rows(offsets: Ints, entry_count: int) -> list[tuple[int, int]]:
    """Return the (start, stop) of one or more consecutive ranges of rows, each with about `entry_count` entries."""
    starts = np.flatnonzero(np.diff(offsets[:-1] // entry_count)) + 1
    return list(pairwise([0, *starts.tolist(), len(offsets) - 1]))
