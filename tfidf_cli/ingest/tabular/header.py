"""Header detection, and column lookup by name."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from tfidf_cli.errors import UnreadableError
from tfidf_cli.ingest.config import PERIODS, InputConfig
from tfidf_cli.ingest.encoding import encode_utf8
from tfidf_cli.ingest.input_file import InputFile

MAX_HEADER_ROW = 100
"""The header must be among this many first rows."""
_MAX_TITLE_ROWS = 8
_MAX_LISTED_COLUMNS = 40
_MAX_LISTED_NAME_LENGTH = 60


class Header(NamedTuple):
    row_index: int
    column_indices: dict[str, int]
    """The result of `find_columns`."""


def list_requested_columns(input_config: InputConfig) -> list[tuple[str, ...]]:
    """Return, for each column that an option names, the names to try: ("date:month", "date") for a period."""
    id_names = () if input_config.id is None else (input_config.id,)
    requests: list[tuple[str, ...]] = [(name,) for name in (*input_config.text, *id_names, *input_config.keep_column)]
    for name in input_config.group_by:
        column_name, period = split_period(name)
        requests.append((name, column_name) if period else (name,))
    return list(dict.fromkeys(requests))


def split_period(name: str) -> tuple[str, str]:
    """Return ("date", "month") for "date:month", and (name, "") if `name` does not end with a period."""
    column_name, colon, period = name.rpartition(":")
    return (column_name, period.lower()) if colon and period.lower() in PERIODS else (name, "")


@lru_cache(4096)
def normalize_column_name(name: str) -> str:
    """Fold case, Unicode forms and whitespace."""
    folded = unicodedata.normalize("NFKC", name).replace("İ", "i").casefold().replace("ı", "i")
    return " ".join(folded.replace("\ufeff", "").replace("\u200b", "").split())


def find_column(header: Sequence[str], name: str) -> int | None:
    if name in header:
        return header.index(name)
    key = normalize_column_name(name)
    return next((index for index, cell in enumerate(header) if normalize_column_name(cell) == key), None)


def find_columns(header: Sequence[str], input_config: InputConfig) -> dict[str, int] | None:
    """Return the index of each requested column under the first of its names that matches, or None if one is absent."""
    indices = {}
    for names in list_requested_columns(input_config):
        for name in names:
            if (index := find_column(header, name)) is not None:
                indices[name] = index
                break
        else:
            return None
    return indices


def find_header(rows: Sequence[Sequence[str]], input_config: InputConfig) -> Header | None:
    """Return the first of `rows` that names the requested columns, unless it is a title just above the real header."""
    likely_header = guess_header(rows)
    best = None
    for index, row in enumerate(rows):
        if best is not None and index > best.row_index + _MAX_TITLE_ROWS:
            break
        columns = find_columns(row, input_config)
        if columns is None:
            continue
        if row == likely_header:
            return Header(index, columns)
        if likely_header not in rows[:index] or not _is_data_row(rows, index, columns[input_config.text[0]]):
            best = best or Header(index, columns)
    return best


def report_header_notes(rows: Sequence[Sequence[str]], header: Header, input_file: InputFile) -> None:
    """Report the rows above `header` that may be data, and the requested names that several columns have."""
    names = rows[header.row_index]
    if count := sum(_count_values(row) >= _count_values(names) for row in rows[: header.row_index]):
        input_file.report_note(
            f"skipped {count} row{'s' * (count > 1)} above the header ({format_column_names(names)})"
        )
    for index in header.column_indices.values():
        if names.count(names[index]) > 1:
            input_file.report_note(f"several columns are named {names[index]!r}; only the first is read")


def _is_data_row(rows: Sequence[Sequence[str]], row_index: int, column_index: int) -> bool:
    """A value that equals a requested name is in a row with a number, or recurs below in its column."""
    row, cell = rows[row_index], slice(column_index, column_index + 1)
    return any(other[cell] == row[cell] for other in rows[row_index + 1 :]) or any(
        map(str.isdigit, map(str.strip, row))
    )


def guess_header(rows: Sequence[Sequence[str]]) -> list[str]:
    """Return the first row with at least the median number of values. A title has fewer."""
    counts = sorted(filter(None, map(_count_values, rows)))
    return next((list(row) for row in rows if counts and _count_values(row) >= counts[len(counts) // 2]), [])


def _count_values(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def format_column_names(header: Iterable[str]) -> str:
    names = [" ".join(encode_utf8(name).decode().split()) for name in dict.fromkeys(header) if name.strip()]
    listed = ", ".join(name[:_MAX_LISTED_NAME_LENGTH] for name in names[:_MAX_LISTED_COLUMNS])
    return listed + f" and {len(names) - _MAX_LISTED_COLUMNS} more" * (len(names) > _MAX_LISTED_COLUMNS)


def build_missing_column_error(
    header: Sequence[str], input_config: InputConfig, missing: Sequence[tuple[str, ...]] = ()
) -> UnreadableError:
    """`missing` is a subset of `list_requested_columns`. By default it holds those that `header` lacks."""
    requests = list_requested_columns(input_config)
    missing = missing or [names for names in requests if all(find_column(header, name) is None for name in names)]
    listed = format_column_names(header)
    hint = f"Its columns are {listed}" if listed else "Its rows have no named columns"
    if any(":" in names[-1] and names[-1] in input_config.group_by for names in missing):
        hint += f". The periods are {', '.join(PERIODS)}"
    return UnreadableError(f"no column {' or '.join(repr(names[-1]) for names in missing or requests)}", hint)
