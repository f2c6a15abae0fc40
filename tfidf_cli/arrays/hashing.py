"""Dictionary encoding for the cases in which Arrow's hash table is slow or large."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tfidf_cli.arrays.arrow import (
    dictionary_encode,
    dictionary_encode_spans,
    get_bytes_and_offsets,
    take,
    to_arrow,
    to_numpy,
    wrap_strings,
)
from tfidf_cli.arrays.ragged import compute_offsets, find_run_starts
from tfidf_cli.arrays.types import Ints, Strings

_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# The table and a slice's temporary arrays fit in the CPU cache together.
_TABLE_BITS, _SPANS_PER_SLICE = 16, 1 << 15


def dictionary_encode_by_sorting(texts: Strings) -> tuple[Ints, Strings]:
    """Return the same as `dictionary_encode`, whose hash table would be many times the size of a vocabulary."""
    first_indices = _find_first_equal_hashes(_hash_strings(texts))
    indices = np.arange(len(texts), dtype=np.int32)
    repeats = np.flatnonzero(first_indices != indices)
    # Strings that only share a hash with an earlier string are encoded among themselves.
    collisions = repeats[to_numpy(pc.not_equal(take(texts, repeats), take(texts, first_indices[repeats])))]
    collision_ids, _ = dictionary_encode(take(texts, collisions))
    first_indices[collisions] = collisions[find_run_starts(np.maximum.accumulate(collision_ids))][collision_ids]
    is_first = first_indices == indices
    return (np.cumsum(is_first, dtype=np.int32) - 1).take(first_indices), texts.filter(to_arrow(is_first))


def find_first_equal(hashes: NDArray[np.uint64]) -> Ints:
    """Return the index of the first occurrence of each of `hashes`, whose high bits must be well distributed."""
    first_indices = _find_first_equal_hashes(hashes.copy())
    collisions = np.flatnonzero(hashes.take(first_indices) != hashes)
    _, first_collisions, collision_ids = np.unique(hashes[collisions], return_index=True, return_inverse=True)
    first_indices[collisions] = collisions[first_collisions][collision_ids]
    return first_indices


def dictionary_encode_short_spans(data: bytes, span_offsets: Ints) -> tuple[Ints, Strings]:
    """Return the same as `dictionary_encode_spans` with other ids, faster if most spans repeat and fit in 8 bytes.

    Such a span is its own key in a direct-mapped table. Longer spans, and keys whose slot is taken, go to Arrow.
    """
    # A key is padded with NUL bytes, so it must not contain one.
    max_key_length = 0 if b"\0" in data else 8
    windows: NDArray[np.uint64] = np.ndarray(len(data) + 1, "<u8", data + bytes(8), strides=(1,))
    spans, table = span_offsets.reshape(-1, 2), np.zeros(1 << _TABLE_BITS, "<u8")
    slots, is_miss = np.empty(len(spans), np.intp), np.empty(len(spans), bool)
    for start in range(0, len(spans), _SPANS_PER_SLICE):
        part = slice(start, start + _SPANS_PER_SLICE)
        lengths = spans[part, 1] - spans[part, 0]
        keys = windows[spans[part, 0].astype(np.intp)]
        keys <<= (np.maximum(8 - lengths, 0) * 8).astype(np.uint8)
        np.right_shift(keys * _HASH_MULTIPLIER, np.uint64(64 - _TABLE_BITS), out=slots[part].view(np.uint64))
        stored, is_short = table.take(slots[part]), lengths <= max_key_length
        new = np.flatnonzero((stored == 0) & is_short)
        table[slots[part][new]] = keys[new]
        stored[new] = table[slots[part][new]]
        np.logical_or(stored != keys, ~is_short, out=is_miss[part])

    key_bytes = table[table != 0].view(np.uint8).reshape(-1, 8)
    short_strings = wrap_strings(key_bytes[key_bytes != 0], compute_offsets(np.count_nonzero(key_bytes, axis=1)))
    misses = np.flatnonzero(is_miss)
    miss_ids, miss_strings = dictionary_encode_spans(data, spans.take(misses, axis=0).ravel())
    ids = (np.cumsum(table != 0) - 1).take(slots)
    ids[misses] = miss_ids + len(short_strings)
    return ids, pa.concat_arrays([short_strings, miss_strings])


def _hash_strings(texts: Strings) -> NDArray[np.uint64]:
    """Hash each string's length, first eight bytes and last eight bytes."""
    data, offsets = get_bytes_and_offsets(texts)
    padded = np.zeros(len(data) + 16, np.uint8)
    padded[8:-8] = data
    # windows[i] is the eight bytes that end just before data[i].
    windows: NDArray[np.uint64] = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
    lengths = np.diff(offsets)
    unused_bits = (64 - 8 * np.minimum(lengths, 8)).astype(np.uint8)
    hashes: NDArray[np.uint64] = windows[8:][offsets[:-1]] << unused_bits
    hashes ^= hashes >> np.uint64(32)
    hashes *= _HASH_MULTIPLIER
    hashes += windows[offsets[1:]] >> unused_bits
    hashes += lengths.view(np.uint32)
    hashes ^= hashes >> np.uint64(32)
    hashes *= _HASH_MULTIPLIER
    return hashes


def _find_first_equal_hashes(hashes: NDArray[np.uint64]) -> Ints:
    """Return, for each hash, the first index with the same high bits. The low bits are overwritten with the index."""
    index_bits = np.uint64(len(hashes).bit_length())
    hashes >>= index_bits
    hashes <<= index_bits
    hashes |= np.arange(len(hashes), dtype=np.uint32)
    hashes.sort()
    order = (hashes & ((np.uint64(1) << index_bits) - np.uint64(1))).view(np.int64)
    hashes >>= index_bits
    run_starts = find_run_starts(hashes)
    first_indices = np.empty(len(order), np.int32)
    first_indices[order] = np.repeat(order[run_starts].astype(np.int32), np.diff(run_starts, append=len(order)))
    return first_indices
