"""Ragged arrays: a flat array of values, divided into rows by an array of offsets."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tfidf_cli.arrays.types import Bools, Ints


def compute_offsets(lengths: Ints | Bools) -> Ints:
    """Return the row offsets for `lengths`: [2, 0, 3] -> [0, 2, 2, 5]."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def compute_row_ids(offsets: Ints) -> Ints:
    """Return the row of each value: [0, 2, 2, 5] -> [0, 0, 2, 2, 2]."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def concatenate_ranges(starts: Ints, lengths: Ints) -> Ints:
    """Concatenate `range(start, start + length)`: [10, 20], [2, 3] -> [10, 11, 20, 21, 22]."""
    offsets = compute_offsets(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def find_run_starts(*columns: NDArray[Any]) -> Ints:
    """Return index 0 and every index at which any column differs from its previous value."""
    is_start = np.zeros(len(columns[0]), bool)
    is_start[:1] = True
    for column in columns:
        is_start[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(is_start)


def reduce_rows(operation: np.ufunc, values: NDArray[Any], offsets: Ints) -> NDArray[Any]:
    """Reduce each row of `values` with `operation`. An empty row gives 0."""
    nonempty_rows = np.flatnonzero(offsets[1:] > offsets[:-1])
    reduced = operation.reduceat(values, offsets[nonempty_rows])
    result = np.zeros(len(offsets) - 1, reduced.dtype)
    result[nonempty_rows] = reduced
    return result


def any_per_row(mask: Bools, offsets: Ints) -> Bools:
    """Return whether each row of `mask` contains True. The cost is one binary search per run of True values."""
    if not mask.any():
        return np.zeros(len(offsets) - 1, bool)
    result: Bools = mask.take(offsets[:-1], mode="clip") & (offsets[1:] > offsets[:-1])
    run_starts = (np.flatnonzero(mask[1:] > mask[:-1]) + 1).astype(offsets.dtype)
    result[np.searchsorted(offsets, run_starts, "right") - 1] = True
    return result


def count_at_most(values: Ints, limits: Ints) -> Ints:
    """Return `np.searchsorted(values, limits, "right")` for ascending `limits`, with one search per value instead."""
    run_lengths = np.diff(np.searchsorted(limits, values), prepend=0, append=len(limits))
    return np.repeat(np.arange(len(run_lengths), dtype=np.int32), run_lengths)


def pack_pair(high: Ints, low: Ints) -> Ints:
    """Combine two arrays of values in [0, 2**31) into int64 keys that sort by `high`, then by `low`."""
    packed = np.left_shift(high, 32, dtype=np.int64)
    packed |= low
    return packed


def unpack_pair(packed: Ints) -> tuple[Ints, Ints]:
    """Invert `pack_pair`."""
    return packed >> 32, packed & 0xFFFFFFFF


def sort_stably(keys: Ints) -> tuple[Ints, Ints]:
    """Return the stable argsort of `keys`, which must be in [0, 2**31), and the sorted keys.

    Sorting packed (key, index) pairs is several times faster than `argsort`.
    """
    packed = pack_pair(keys, np.arange(len(keys)))
    packed.sort()
    sorted_keys, order = unpack_pair(packed)
    return order, sorted_keys


def rank_within_keys(keys: Ints) -> Ints:
    """Return the number of earlier values that equal each of `keys`: [7, 3, 7, 7] -> [0, 0, 1, 2]."""
    order, sorted_keys = sort_stably(keys)
    starts = find_run_starts(sorted_keys)
    ranks = np.empty(len(keys), np.int64)
    ranks[order] = np.arange(len(keys)) - np.repeat(starts, np.diff(starts, append=len(keys)))
    return ranks
