"""Candidate generation for all-pairs cosine search. Each method returns a superset of the true matches.

Prefix filtering (Bayardo et al., 2007) orders every vector's terms by ascending df. An entry's suffix norm is the l2
norm of that entry and all later ones. The cosine of two unit vectors is at most the product of their suffix norms at
the first term that they share, so a high threshold excludes most postings of the frequent terms.
"""

import numpy as np
import pyarrow as pa
from msgspec import Struct
from numpy.typing import NDArray

from tfidf_cli.arrays.arrow import build_array, take
from tfidf_cli.arrays.ragged import (
    compute_offsets,
    compute_row_ids,
    concatenate_ranges,
    find_run_starts,
    pack_pair,
    reduce_rows,
    sort_stably,
    unpack_pair,
)
from tfidf_cli.arrays.types import Bools, Floats, Ints
from tfidf_cli.search.vectors import Vectors

_POSTING_TYPE = np.dtype([("row", np.int32), ("weight", np.float32)])
_NORM_LEVELS = 1 << 16
_BOUND_TOLERANCE = 1e-4
"""Exceeds the rounding error of a suffix norm, which is the root of a difference of cumulative sums."""
_MIN_DENSE_DF_RATIO = 1 / 20
"""A term in more than this share of the rows is faster to multiply as a dense column than through its postings."""


class PostingRanges(Struct, frozen=True):
    """The postings that can reach each query's threshold: one range per entry of `queries`."""

    queries: Ints
    thresholds: Floats
    offsets: Ints
    entries: Ints
    lengths: Ints

    def count_postings(self) -> Ints:
        return reduce_rows(np.add, self.lengths, self.offsets)


class InvertedIndex:
    """The postings of the rows of `vectors` for which `is_indexed` is true. Any row can be a query."""

    def __init__(self, vectors: Vectors, is_indexed: Bools) -> None:
        self._vectors = vectors
        row_ids, weights = compute_row_ids(vectors.offsets), vectors.normalize_weights()
        tail_squares = _sum_tail_squares(vectors, row_ids, weights)
        self._weights = weights.astype(np.float32)
        self._tail_norms = np.sqrt(tail_squares).astype(np.float32)
        self._suffix_norms = np.sqrt(tail_squares + weights * weights).astype(np.float32) + _BOUND_TOLERANCE

        entries = np.flatnonzero(is_indexed.take(row_ids))
        keys = _build_keys(vectors.term_ids.take(entries), self._suffix_norms.take(entries))
        order = np.argsort(keys)
        entries = entries.take(order)
        self._posting_keys = keys.take(order)
        self._postings = np.empty(len(entries), _POSTING_TYPE)
        self._postings["row"], self._postings["weight"] = row_ids.take(entries), self._weights.take(entries)
        self._posting_tail_norms = self._tail_norms.take(entries)
        self._df = np.bincount(vectors.term_ids.take(entries))
        self._posting_offsets = compute_offsets(self._df)
        byte_offsets = _POSTING_TYPE.itemsize * self._posting_offsets
        self._posting_lists = build_array(pa.large_binary(), len(self._df), None, byte_offsets, self._postings)

        self._is_dense = self._df > _MIN_DENSE_DF_RATIO * len(vectors)
        dense_entries = np.flatnonzero(self._is_dense.take(vectors.term_ids))
        columns = compute_offsets(self._is_dense).take(vectors.term_ids.take(dense_entries))
        self._dense_weights = np.zeros((len(vectors), self._is_dense.sum()), np.float32)
        self._dense_weights[row_ids.take(dense_entries), columns] = self._weights.take(dense_entries)
        self._unindexed_rows = np.flatnonzero(~is_indexed)

    def find_posting_ranges(self, queries: Ints, thresholds: Floats) -> PostingRanges:
        offsets = self._vectors.offsets
        row_lengths = offsets[queries + 1] - offsets[queries]
        entries = concatenate_ranges(offsets[queries], row_lengths)
        min_norms = np.repeat(thresholds, row_lengths) / self._suffix_norms.take(entries)
        prefix = np.flatnonzero(min_norms <= 1)
        entries = entries.take(prefix)
        term_ids = self._vectors.term_ids.take(entries)
        ends = np.searchsorted(self._posting_keys, _build_keys(term_ids, min_norms.take(prefix)), "right")
        prefix_offsets = np.searchsorted(prefix, compute_offsets(row_lengths))
        return PostingRanges(queries, thresholds, prefix_offsets, entries, ends - self._posting_offsets.take(term_ids))

    def filter_candidates(self, ranges: PostingRanges, selected: Ints) -> tuple[Ints, Ints]:
        """Return the sorted (query, row) pairs whose cosine can reach the threshold, for `ranges.queries[selected]`."""
        range_counts = ranges.offsets[selected + 1] - ranges.offsets[selected]
        range_ids = concatenate_ranges(ranges.offsets[selected], range_counts)
        entries, lengths = ranges.entries[range_ids], ranges.lengths[range_ids]
        indices = concatenate_ranges(self._posting_offsets[self._vectors.term_ids[entries]], lengths)
        postings = self._postings.take(indices)
        bounds = np.repeat(self._weights[entries], lengths) * postings["weight"]
        bounds += np.repeat(self._tail_norms[entries], lengths) * self._posting_tail_norms.take(indices)
        query_indices = np.repeat(np.repeat(selected, range_counts), lengths)
        passing = np.flatnonzero(bounds >= (ranges.thresholds - _BOUND_TOLERANCE).take(query_indices))
        pairs = pack_pair(ranges.queries[query_indices[passing]], postings["row"][passing])
        pairs.sort()
        return unpack_pair(pairs[find_run_starts(pairs)])

    def scan_candidates(self, queries: Ints, k: int, min_score: float) -> tuple[Ints, Ints]:
        """Return the sorted (query, row) pairs that can be among the `k` best, from float32 scores of all rows."""
        vectors, candidates = self._vectors, []
        for query, scores in zip(queries, self._dense_weights[queries] @ self._dense_weights.T, strict=True):
            entries = np.arange(vectors.offsets[query], vectors.offsets[query + 1])
            tolerance = 2 * (len(entries) + 4) * float(np.finfo(np.float32).eps)
            entries = entries[~self._is_dense[vectors.term_ids[entries]]]
            term_ids = vectors.term_ids[entries]
            products = np.repeat(self._weights[entries], self._df[term_ids])
            postings = self._gather_postings(term_ids)
            products *= postings["weight"]
            np.add.at(scores, postings["row"], products)
            scores[query] = scores[self._unindexed_rows] = -np.inf
            kth_score = np.partition(scores, -k)[-k]
            # A row that shares no term also scores 0, but is no match, so only a positive score is a lower bound.
            threshold = max(kth_score if kth_score > tolerance else -1, min_score, -1)
            candidates.append(np.flatnonzero(scores >= threshold - tolerance))
        return np.repeat(queries, list(map(len, candidates))), np.concatenate(candidates)

    def _gather_postings(self, term_ids: Ints) -> NDArray[np.void]:
        """Concatenate the terms' postings. Arrow copies each term's as one string, which is faster than NumPy."""
        return np.frombuffer(take(self._posting_lists, term_ids).buffers()[2] or b"", _POSTING_TYPE)


def _sum_tail_squares(vectors: Vectors, row_ids: Ints, weights: Floats) -> Floats:
    """Return for each entry the sum of the squared `weights` of its row's terms that follow it in df order."""
    terms_by_df, _ = sort_stably(np.bincount(vectors.term_ids))
    term_ranks, _ = sort_stably(terms_by_df)
    order = np.argsort(pack_pair(row_ids, term_ranks.take(vectors.term_ids)))
    sums = np.cumsum(np.square(weights.take(order)))
    tail_squares = np.empty(len(weights))
    tail_squares[order] = sums.take(vectors.offsets[1:].take(row_ids) - 1) - sums
    return tail_squares


def _build_keys(term_ids: Ints, norms: NDArray[np.floating]) -> Ints:
    """Return keys that sort by term, then by descending norm."""
    return pack_pair(term_ids, _NORM_LEVELS - (np.clip(norms, 0, 1) * _NORM_LEVELS).astype(np.int64))
