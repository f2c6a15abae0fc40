"""Vectorized formatting and concatenation of string columns, with no Python object per row."""

from collections.abc import Callable, Sequence
from itertools import groupby

import msgspec
import numpy as np
import pyarrow as pa
from msgspec import Struct

from tfidf_cli.arrays.arrow import (
    dictionary_encode,
    format_numbers,
    get_bytes_and_offsets,
    get_string_data,
    get_string_offsets,
    join_strings,
    match_regex,
    take,
    to_arrow,
    to_list,
    to_numpy,
    to_strings,
    wrap_strings,
)
from tfidf_cli.arrays.ragged import compute_offsets
from tfidf_cli.arrays.types import Array, Bools, Ints, Strings
from tfidf_cli.errors import OutputError
from tfidf_cli.output.escaping import CONTROL_CHARACTERS, escape_control_characters

DECIMAL_PLACES = 4
_STRINGS_PER_SEARCH = 64
_MIN_ROWS_PER_COMBINATION = 32


class DictionaryColumn(Struct, frozen=True):
    """A column whose row `i` is `dictionary[indices[i]]`, so that a repeated value is formatted only once."""

    dictionary: Strings
    indices: Ints

    @classmethod
    def from_strings(cls, strings: Strings) -> DictionaryColumn:
        return cls(strings, np.arange(len(strings), dtype=np.int32))

    @classmethod
    def from_choices(cls, choices: Sequence[str], indices: Ints | Bools) -> DictionaryColumn:
        return cls(to_strings(choices), indices.astype(np.int32, copy=False))

    def __len__(self) -> int:
        return len(self.indices)

    def take(self, rows: Ints | slice) -> DictionaryColumn:
        return DictionaryColumn(self.dictionary, self.indices[rows])

    def to_strings(self) -> Strings:
        return take(self.dictionary, self.indices)

    def to_list(self) -> list[str]:
        return to_list(self.to_strings())

    def transform_entries(self, mask: Bools, transform: Callable[[Strings], Strings]) -> DictionaryColumn:
        """Return the column with `transform` applied to the dictionary entries that `mask` selects."""
        selected = np.flatnonzero(mask)
        if not len(selected):
            return self
        new_indices = np.arange(len(self.dictionary), dtype=np.int32)
        new_indices[selected] = len(self.dictionary) + np.arange(len(selected))
        dictionary = pa.concat_arrays([self.dictionary, transform(take(self.dictionary, selected))])
        return DictionaryColumn(dictionary, new_indices[self.indices])


type ColumnPart = DictionaryColumn | Strings | str


class Escaper(Struct, frozen=True):
    """A format's escape function, with a vectorized prefilter for the few strings that it changes."""

    escape: Callable[[str], str]
    pattern: str
    """An unanchored RE2 pattern that matches every string that `escape` changes, except for `leading_characters`."""
    leading_characters: str = ""
    """ASCII characters that need escaping only at the start of a string."""

    def find_candidates(self, strings: Strings) -> Bools:
        # Starting a search costs more than running it, so search blocks of concatenated strings first.
        block_offsets = np.append(np.arange(0, len(strings), _STRINGS_PER_SEARCH), len(strings))
        mask = np.repeat(match_regex(concatenate_rows(strings, block_offsets), self.pattern), np.diff(block_offsets))
        mask[mask] = match_regex(take(strings, np.flatnonzero(mask)), self.pattern)
        data, offsets = get_bytes_and_offsets(strings)
        if self.leading_characters and len(data):
            mask |= np.isin(data.take(offsets[:-1], mode="clip"), list(self.leading_characters.encode()), kind="table")
        return mask

    def escape_all(self, strings: Strings) -> Strings:
        return to_strings(list(map(self.escape, to_list(strings))))


CONTROL_ESCAPER = Escaper(escape_control_characters, f"[{CONTROL_CHARACTERS}]")


def is_string_column(column: Array) -> bool:
    return pa.types.is_string(column.type) or pa.types.is_dictionary(column.type)


def format_strings(column: Array, escaper: Escaper | None) -> DictionaryColumn:
    """Escape a plain or dictionary-encoded string array."""
    is_encoded = isinstance(column, pa.DictionaryArray)
    strings = _compact_dictionary(column) if is_encoded else DictionaryColumn.from_strings(column)
    if escaper is None:
        return strings
    return strings.transform_entries(escaper.find_candidates(strings.dictionary), escaper.escape_all)


def _compact_dictionary(column: Array) -> DictionaryColumn:
    """Drop the dictionary entries that no row uses."""
    assert isinstance(column, pa.DictionaryArray)
    indices = to_numpy(column.indices)
    is_used = np.zeros(len(column.dictionary), bool)
    is_used[indices] = True
    new_indices = np.cumsum(is_used, dtype=np.int32) - 1
    return DictionaryColumn(take(column.dictionary, np.flatnonzero(is_used)), new_indices.take(indices))


def format_integers(column: Array) -> DictionaryColumn:
    indices, distinct = dictionary_encode(column)
    return DictionaryColumn(format_numbers(distinct), indices)


def format_exact(column: Array) -> DictionaryColumn:
    """Format numbers so that they parse back to the same value and type."""
    if pa.types.is_integer(column.type):
        return format_integers(column)
    # msgspec formats floats faster than Arrow. In its JSON array, the odd spans are the numbers.
    data = np.frombuffer(msgspec.json.encode(to_numpy(column).tolist()), np.uint8)
    delimiters = np.concatenate([[0], np.flatnonzero(data == ord(",")), [len(data) - 1]])
    spans = wrap_strings(data, np.column_stack([delimiters, delimiters + 1]).ravel())
    return DictionaryColumn(spans, np.arange(1, 2 * len(column), 2, dtype=np.int32))


def format_rounded(column: Array) -> DictionaryColumn:
    """Format integers exactly, and floats with `DECIMAL_PLACES` decimals."""
    if pa.types.is_integer(column.type):
        return format_integers(column)
    indices, distinct = dictionary_encode(to_arrow(np.rint(to_numpy(column) * 10**DECIMAL_PLACES)))
    scaled_integers = distinct.cast(pa.decimal128(38, 0))
    return DictionaryColumn(format_numbers(scaled_integers.view(pa.decimal128(38, DECIMAL_PLACES))), indices)


def format_readable(column: Array, escaper: Escaper) -> DictionaryColumn:
    """Escape a string column, or round a numeric one."""
    return format_strings(column, escaper) if is_string_column(column) else format_rounded(column)


def concatenate_columns(*parts: ColumnPart) -> Strings:
    """Concatenate columns and constants row by row. Pass long strings as an Arrow array, which is copied only once."""
    operands: list[Strings | str] = []
    try:
        for _, run in groupby(parts, lambda part: isinstance(part, pa.Array)):
            neighbors = list(run)
            short_parts = [part for part in neighbors if isinstance(part, DictionaryColumn | str)]
            operands += [part for part in neighbors if isinstance(part, pa.Array)] or [_gather_parts(short_parts)]
        return operands[0] if len(operands) == 1 and not isinstance(operands[0], str) else join_strings(*operands)
    except (pa.ArrowInvalid, pa.ArrowCapacityError) as error:
        # Arrow strings have 32-bit offsets.
        if "overflow" not in str(error) and not isinstance(error, pa.ArrowCapacityError):
            raise
        raise OutputError(
            "the output for one batch of documents exceeds 2 GiB", "Lower -k, or use --per line"
        ) from error


def _gather_parts(parts: list[DictionaryColumn | str]) -> Strings | str:
    """Concatenate with one `take` from the union of the dictionaries, several times faster than Arrow's join."""
    row_count = next((len(part) for part in parts if isinstance(part, DictionaryColumn)), None)
    if row_count is None:
        return "".join(map(str, parts))
    zeros = np.broadcast_to(np.int32(0), row_count)
    columns = _merge_dictionaries(
        [
            DictionaryColumn.from_choices([part], zeros) if isinstance(part, str) else part
            for part in parts
            if part != ""
        ]
    )
    starts = compute_offsets(np.array([len(column.dictionary) for column in columns])).tolist()
    indices = np.empty((row_count, len(columns)), np.int32)
    for position, column in enumerate(columns):
        np.add(column.indices, starts[position], out=indices[:, position], casting="unsafe")
    fragments = take(pa.concat_arrays([column.dictionary for column in columns]), indices.ravel())
    return concatenate_rows(fragments, slice(None, None, len(columns)))


def _merge_dictionaries(columns: list[DictionaryColumn]) -> list[DictionaryColumn]:
    """Merge adjacent columns whose dictionaries have far fewer combinations than there are rows."""
    merged = columns[:1]
    for right in columns[1:]:
        left = merged[-1]
        combination_count = len(left.dictionary) * len(right.dictionary)
        if 0 < combination_count * _MIN_ROWS_PER_COMBINATION <= len(right):
            left_indices, right_indices = np.divmod(np.arange(combination_count), len(right.dictionary))
            dictionary = join_strings(take(left.dictionary, left_indices), take(right.dictionary, right_indices))
            merged[-1] = DictionaryColumn(dictionary, _combine_indices(left, right))
        else:
            merged.append(right)
    return merged


def _combine_indices(left: DictionaryColumn, right: DictionaryColumn) -> Ints:
    if len(left.dictionary) == 1:
        return right.indices
    return left.indices if len(right.dictionary) == 1 else left.indices * len(right.dictionary) + right.indices


def concatenate_rows(strings: Strings, offsets: Ints | slice) -> Strings:
    """Return each `strings[offsets[i]:offsets[i + 1]]` as one string, without a copy."""
    data = np.frombuffer(strings.buffers()[2] or b"", np.uint8)
    return wrap_strings(data, get_string_offsets(strings)[offsets])


def join_lists(offsets: Ints, separator: str, *item_parts: ColumnPart) -> Strings:
    """Concatenate `item_parts` into items, and join the items of each list with `separator`."""
    continues_list = np.ones(offsets[-1] + 1, np.int32)
    continues_list[offsets] = 0
    separators = DictionaryColumn.from_choices(["", separator], continues_list[1:])
    return concatenate_rows(concatenate_columns(*item_parts, separators), offsets)


def render_rows(*parts: ColumnPart) -> pa.Buffer:
    """Return the bytes of all the rows of `concatenate_columns(*parts)`, in a picklable buffer."""
    return pa.py_buffer(get_string_data(concatenate_columns(*parts)))
