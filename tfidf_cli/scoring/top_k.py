"""Sorting and top-k selection in every row of a ragged array at once."""

import numpy as np
from numpy.typing import NDArray

from tfidf_cli.arrays.ragged import compute_offsets, concatenate_ranges
from tfidf_cli.arrays.types import Floats, Ints

_MIN_BLOCK_LENGTH = 4
"""Discarding low scores before the sort saves time only if the mean row is this many times longer than k."""


def argsort_rows(scores: Floats, offsets: Ints) -> Ints:
    """Return the indices that stably sort each row by descending score.

    One integer sort orders all rows. Its key is the row, the score's leading bits and the index within the row. The few
    rows whose scores differ only in the truncated bits are then sorted again at full precision.
    """
    lengths = np.diff(offsets)
    row_bits, index_bits = len(lengths).bit_length(), int(lengths.max(initial=0)).bit_length()
    starts = np.repeat(offsets[:-1], lengths)
    keys = _encode_descending(scores) >> np.uint64(row_bits + index_bits) << np.uint64(index_bits)
    keys |= np.repeat(np.arange(len(lengths), dtype=np.uint64) << np.uint64(64 - row_bits), lengths)
    keys |= (np.arange(len(scores)) - starts).view(np.uint64)
    keys.sort()
    order: Ints = (keys.view(np.int64) & ((1 << index_bits) - 1)) + starts

    sorted_scores = scores.take(order)
    inversions = np.flatnonzero((sorted_scores[1:] > sorted_scores[:-1]) & (starts[1:] == starts[:-1]))
    rows = np.flatnonzero(np.bincount(np.searchsorted(offsets, inversions, "right") - 1))
    entries = concatenate_ranges(offsets[rows], lengths[rows])
    order[entries] = entries[np.lexsort((-scores[entries], starts[entries]))]
    return order


def select_top_k(scores: Floats, offsets: Ints, k: int | None) -> tuple[Ints, Ints]:
    """Return the indices of each row's `k` highest scores in rank order, and their row offsets. None selects all."""
    if k is None or k >= len(scores):
        return argsort_rows(scores, offsets), offsets
    lengths = np.diff(offsets)
    if len(scores) > _MIN_BLOCK_LENGTH * k * len(lengths):
        candidates = np.flatnonzero(scores >= np.repeat(_compute_lower_bounds(scores, offsets, k), lengths))
        offsets = np.searchsorted(candidates, offsets)
        order: Ints = candidates.take(argsort_rows(scores.take(candidates), offsets))
    else:
        order = argsort_rows(scores, offsets)
    lengths = np.minimum(lengths, k)
    return order.take(concatenate_ranges(offsets[:-1], lengths)), compute_offsets(lengths)


def _compute_lower_bounds(scores: Floats, offsets: Ints, k: int) -> Floats:
    """Return a lower bound of each row's k-th highest score: the lowest maximum of k blocks that partition the row."""
    lengths = np.diff(offsets)
    rows = np.flatnonzero(lengths > k)
    block_offsets = offsets[rows, None] + lengths[rows, None] * np.arange(k + 1) // k
    # Each row has one more offset than blocks. It starts the gap before the next row, whose maximum is discarded.
    maxima = np.maximum.reduceat(np.append(scores, 0), block_offsets.ravel()).reshape(block_offsets.shape)
    bounds = np.full(len(lengths), -np.inf)
    bounds[rows] = maxima[:, :k].min(axis=1)
    return bounds


def _encode_descending(scores: Floats) -> NDArray[np.uint64]:
    """Return integers whose ascending order is the scores' descending order. Adding 0.0 converts -0.0 to 0.0."""
    bits = (scores + 0.0).view(np.int64)
    return (bits ^ (~bits >> 63 & np.iinfo(np.int64).max)).view(np.uint64)
