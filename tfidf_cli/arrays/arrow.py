"""Zero-copy conversion between NumPy and Arrow, and operations on Arrow string arrays.

`pa.array` and `pa.scalar` import pandas wherever it is installed, which takes longer than a small run. The functions of
`pyarrow.compute` call them on any operand that is not Arrow data, so convert operands with this module first.
"""

from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tfidf_cli.arrays.ragged import any_per_row, compute_offsets
from tfidf_cli.arrays.types import Array, Bools, Bytes, Ints, Strings


def build_array(data_type: pa.DataType, length: int, *buffers: Any) -> Array:
    """Wrap `buffers`, in the order of Arrow's layout for `data_type`, without a copy. None is an absent bitmap."""
    wrapped: list[Any] = [None if buffer is None else pa.py_buffer(buffer) for buffer in buffers]
    return pa.Array.from_buffers(data_type, length, wrapped)


def to_arrow(values: NDArray[Any]) -> Array:
    """Convert a NumPy array of numbers or booleans."""
    data = np.packbits(values, bitorder="little") if values.dtype == bool else np.ascontiguousarray(values)
    return build_array(pa.from_numpy_dtype(values.dtype), len(values), None, data)


def to_numpy(values: Array) -> NDArray[Any]:
    """Return a read-only view of an array of numbers or booleans. The value of a null is undefined."""
    end = values.offset + len(values)
    data = values.buffers()[1] or b""
    if values.type == pa.bool_():
        return np.unpackbits(np.frombuffer(data, np.uint8), count=end, bitorder="little").view(bool)[values.offset :]
    kind = "f" if pa.types.is_floating(values.type) else "i" if pa.types.is_signed_integer(values.type) else "u"
    return np.frombuffer(data, f"{kind}{values.type.byte_width}", end)[values.offset :]


def wrap_strings(data: bytes | Bytes, offsets: Ints) -> Strings:
    """Return the strings `data[offsets[i]:offsets[i + 1]]` without a copy. `data` must be valid UTF-8."""
    if len(data) >= 2**31:
        raise MemoryError
    return build_array(pa.string(), len(offsets) - 1, None, np.ascontiguousarray(offsets, np.int32), data)


def to_strings(texts: Sequence[str]) -> Strings:
    """Convert Python strings."""
    encoded = list(map(str.encode, texts))
    return wrap_strings(b"".join(encoded), compute_offsets(np.fromiter(map(len, encoded), np.int64, len(encoded))))


def to_scalar(text: str) -> pa.StringScalar:
    scalar: pa.StringScalar = to_strings([text])[0]
    return scalar


def to_list(texts: Strings) -> list[str]:
    """Convert strings without nulls to Python."""
    values: list[Any] = texts.to_pylist()
    return values


def get_string_offsets(texts: Strings) -> Ints:
    """Return the `len(texts) + 1` offsets of the strings in the array's data buffer."""
    return np.frombuffer(texts.buffers()[1] or b"", np.int32, texts.offset + len(texts) + 1)[texts.offset :]


def get_string_data(texts: Strings) -> memoryview:
    """Return the concatenated bytes of `texts` without a copy."""
    if not len(texts):
        return memoryview(b"")
    offsets = get_string_offsets(texts)
    return memoryview(texts.buffers()[2] or b"").cast("B")[offsets[0] : offsets[-1]]


def get_bytes_and_offsets(texts: Strings) -> tuple[Bytes, Ints]:
    """Return `texts` as a ragged array of bytes whose first offset is 0."""
    offsets = get_string_offsets(texts) if len(texts) else np.zeros(1, np.int32)
    return np.frombuffer(get_string_data(texts), np.uint8), offsets - offsets[0] if offsets[0] else offsets


def to_code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def count_characters(texts: Strings) -> Ints:
    return to_numpy(pc.utf8_length(cast(pa.StringArray, texts)))


def count_bytes(texts: Strings) -> Ints:
    return np.diff(get_bytes_and_offsets(texts)[1])


def is_ascii(texts: Strings) -> Bools:
    data, offsets = get_bytes_and_offsets(texts)
    return ~any_per_row(data > 127, offsets)


def is_in(values: Array, value_set: Array) -> Bools:
    return to_numpy(pc.is_in(values, value_set))


def take(values: Array, indices: Ints) -> Array:
    return values.take(to_arrow(indices))


def copy_array(values: Array) -> Array:
    """Copy a slice into buffers of its own. A pickled slice would include all of its parent's buffers."""
    return pa.concat_arrays([values])


def replace_at(values: Array, indices: Ints, replacements: Array) -> Array:
    """Return a copy of `values` in which `values[indices[i]]` is `replacements[i]`."""
    source_indices = np.arange(len(values))
    source_indices[indices] = len(values) + np.arange(len(indices))
    return take(pa.concat_arrays([values, replacements]), source_indices)


def join_strings(*columns: Strings | str, separator: Strings | str = "") -> Strings:
    """Concatenate string arrays and constants element-wise."""
    operands = [to_scalar(column) if isinstance(column, str) else column for column in (*columns, separator)]
    joined: Strings = pc.call_function("binary_join_element_wise", operands)
    return joined


def format_numbers(numbers: Array | NDArray[Any]) -> Strings:
    """Return the shortest decimal form of each number that parses back exactly."""
    return (to_arrow(numbers) if isinstance(numbers, np.ndarray) else numbers).cast(pa.string())


def match_regex(texts: Strings, pattern: str) -> Bools:
    """Return whether each string contains a match of the RE2 `pattern`."""
    return to_numpy(pc.match_substring_regex(texts, pattern))


def dictionary_encode(values: Array) -> tuple[Ints, Array]:
    """Return each value's id and the distinct values, numbered in order of first appearance."""
    encoded = values.dictionary_encode()
    return to_numpy(encoded.indices), encoded.dictionary


def dictionary_encode_spans(data: bytes | Bytes, span_offsets: Ints) -> tuple[Ints, Strings]:
    """Dictionary-encode the strings `data[span_offsets[2 * i]:span_offsets[2 * i + 1]]`.

    The gaps between the spans are marked as nulls, so that the spans need not be copied.
    """
    if not len(span_offsets):
        return dictionary_encode(to_strings([]))
    validity = np.full(len(span_offsets) // 8 + 1, 0b01010101, np.uint8)
    spans = build_array(
        pa.string(), len(span_offsets) - 1, validity, np.ascontiguousarray(span_offsets, np.int32), data
    )
    ids, distinct = dictionary_encode(spans)
    return ids[::2], distinct


def dictionary_decode(values: Array) -> Array:
    """Return the plain values of a dictionary array. Any other array is returned unchanged."""
    return values.dictionary_decode() if isinstance(values, pa.DictionaryArray) else values


def look_up(values: Array, table: Array) -> Ints:
    """Return the first index of each of `values` in `table`, or -1."""
    if len(values) * 8 < len(table):
        # Hash the few values, not the large table.
        candidate_indices = np.flatnonzero(is_in(table, values))
        if len(candidate_indices) < len(table):
            indices: Ints = np.append(candidate_indices, -1)[look_up(values, take(table, candidate_indices))]
            return indices
    matches = pc.index_in(values, table)
    return np.where(to_numpy(matches.is_valid()), to_numpy(matches), -1)


def argsort_strings(texts: Strings) -> Ints:
    """Return the indices that sort `texts` by code point, which is the byte order of UTF-8."""
    return to_numpy(pc.array_sort_indices(texts)).view(np.int64)


def join_lines(texts: Strings) -> str:
    """Return `texts` as one Python string, with a line end after each."""
    return str(get_string_data(join_strings(texts, "\n")), "utf-8")


def transform_lines(texts: Strings, function: Callable[[str], str]) -> Strings:
    """Apply `function` to all of `texts` in one call, one per line. It must preserve the number of lines."""
    data = np.frombuffer(function(join_lines(texts)).encode(), np.uint8)
    is_line_end = data == ord("\n")
    line_ends = np.flatnonzero(is_line_end)
    return wrap_strings(data[~is_line_end], np.append(0, line_ends - np.arange(len(line_ends))))
