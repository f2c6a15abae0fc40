"""Typed cells as strings, and columns of strings."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence, Sized
from typing import Any

import numpy as np
import pyarrow.compute as pc

from tfidf_cli.arrays.arrow import dictionary_encode, get_string_offsets, take, to_list, to_numpy, to_strings
from tfidf_cli.arrays.types import Bools, Ints, Strings
from tfidf_cli.ingest.config import InputConfig
from tfidf_cli.ingest.encoding import encode_utf8, normalize_line_endings

CELL_BREAK = "\u2029"
"""The paragraph separator, which separates cells without ending the line."""
ESCAPED_RETURN = "_x000D_"
"""Excel's escape for a carriage return. Libraries that do not decode it copy it into tables and text files."""
NO_VALUE = "(no value)"
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")
_CAN_START_WHITESPACE = np.zeros(256, bool)
_CAN_START_WHITESPACE[[*range(0x21), 0xC2, 0xE1, 0xE2, 0xE3]] = True


def remove_escaped_returns(text: bytes) -> bytes:
    # The search for one byte is many times faster.
    return text.replace(ESCAPED_RETURN.encode(), b" ") if ord("_") in text else text


def format_cell(value: object) -> str:
    """Return a typed cell as text. A list or a mapping gives one paragraph for each of its values."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple | dict):
        return "\n\n".join(filter(None, map(format_cell, _iterate_leaves(value))))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if value is None or value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _iterate_leaves(value: object) -> Iterator[object]:
    stack = [value]
    while stack:
        value = stack.pop()
        if isinstance(value, list | tuple | dict):
            stack.extend(reversed(value.values() if isinstance(value, dict) else value))
        else:
            yield value


def is_empty(row: object) -> bool:
    return not any(format_cell(cell).strip() for cell in _iterate_leaves(row))


def format_rows(rows: Iterable[Any], input_config: InputConfig) -> bytes:
    """Return rows that are read without `--text`: a paragraph for each cell, or under `--per line` a line per row."""
    texts = map(format_cell, rows)
    if not input_config.splits_lines:
        return normalize_line_endings(encode_utf8("".join(text + "\n\n" for text in texts)))
    lines = (text.replace("\n\n", CELL_BREAK).replace("\r", " ").replace("\n", " ") for text in texts)
    return encode_utf8("".join(line + "\n" for line in lines))


def build_column(values: Sequence[Any]) -> Strings:
    """Convert typed cells, whose strings may contain unpaired surrogates."""
    texts = values if set(map(type, values)) <= {str} else list(map(format_cell, values))
    try:
        return to_strings(texts)
    except UnicodeEncodeError:
        return to_strings([encode_utf8(text).decode() for text in texts])


def compute_lengths(items: Sequence[Sized]) -> Ints:
    return np.fromiter(map(len, items), np.int64, len(items))


def compute_blank_mask(texts: Strings) -> Bools:
    """Return whether each string is empty or all whitespace."""
    offsets = get_string_offsets(texts)
    is_blank: Bools = offsets[1:] == offsets[:-1]
    nonempty_indices = np.flatnonzero(~is_blank)
    data = np.frombuffer(texts.buffers()[2] or b"", np.uint8)
    # `utf8_is_space` reads every character, so it gets only the strings whose first byte can start whitespace.
    candidate_indices = nonempty_indices[_CAN_START_WHITESPACE[data[offsets[nonempty_indices]]]]
    is_blank[candidate_indices] = to_numpy(pc.utf8_is_space(take(texts, candidate_indices)))
    return is_blank


def normalize_group_names(values: Strings) -> Strings:
    """Map `5`, `5.0` and ` 5 ` to one name, and a blank value to `NO_VALUE`."""
    ids, distinct = dictionary_encode(values)
    stripped = (unicodedata.normalize("NFC", value.strip().replace("\xa0", " ")) for value in to_list(distinct))
    names = [match[1] if (match := _WHOLE_NUMBER.fullmatch(name)) else name or NO_VALUE for name in stripped]
    return take(to_strings(names), ids)
