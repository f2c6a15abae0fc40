"""JSON and JSON Lines records as rows."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from tfidf_cli.arrays.types import Strings
from tfidf_cli.ingest.formats import FORMATS
from tfidf_cli.ingest.input_file import InputFile
from tfidf_cli.ingest.spooling import Spool
from tfidf_cli.ingest.tabular.header import build_missing_column_error, list_requested_columns, normalize_column_name
from tfidf_cli.ingest.tabular.json_decoder import INVALID_RECORD, decode_values, find_records, read_record_lists
from tfidf_cli.ingest.tabular.rows import RowBlock, compute_blank_row_mask
from tfidf_cli.ingest.tabular.values import build_column, format_rows, is_empty

_MAX_RECORDS_WITHOUT_COLUMN = 1_000_000


def read_rows(input_file: InputFile) -> Iterator[RowBlock]:
    """Records need not share their keys, so a column is missing only if no record has it."""
    requests = list_requested_columns(input_file.input_config)
    missing, all_keys = set(requests), dict[str, None]()
    row_count, has_rows = 0, False
    with Spool[RowBlock]() as spool:
        for values in read_record_lists(input_file):
            records = [value if type(value) is dict else {} for value in values]
            keys, columns = _collect_keys(records), {}
            for names in requests:
                for name in names:
                    if (cells := _extract_column(records, keys, name)) is not None:
                        missing.discard(names)
                        break
                columns[name] = build_column([""] * len(records) if cells is None else cells)
            block, row_count = _number_rows(values, columns, row_count)
            has_rows |= len(block.row_numbers) > 0
            spool.append(block)
            if not missing:
                yield from spool.drain()
                continue
            all_keys |= keys
            if row_count > _MAX_RECORDS_WITHOUT_COLUMN:
                break
    if missing and has_rows:
        missing_names = [names for names in requests if names in missing]
        raise build_missing_column_error(list(all_keys), input_file.input_config, missing_names)


def read_cells(input_file: InputFile) -> Iterator[bytes]:
    input_config = input_file.input_config
    if input_file.format == FORMATS["json"]:
        values = decode_values(input_file.read_whole_text())
        input_file.column_names = list(_collect_keys(find_records(values, input_config)))
        yield format_rows(values, input_config)
        return
    for records in read_record_lists(input_file):
        input_file.column_names = input_file.column_names or list(_collect_keys(records))
        yield format_rows((None if record is INVALID_RECORD else record for record in records), input_config)


def _collect_keys(records: Iterable[Any]) -> dict[str, None]:
    return dict.fromkeys(chain.from_iterable(record for record in records if type(record) is dict))


def _number_rows(values: list[Any], columns: dict[str, Strings], row_count: int) -> tuple[RowBlock, int]:
    """Return the rows among `values`, and the new `row_count`. An invalid record is omitted, but has a number."""
    has_number, is_row = np.ones(len(values), bool), np.ones(len(values), bool)
    for index in np.flatnonzero(compute_blank_row_mask(columns)).tolist():
        if values[index] is INVALID_RECORD:
            is_row[index] = False
        elif is_empty(values[index]):
            is_row[index] = has_number[index] = False
    block = RowBlock(columns, row_count + np.cumsum(has_number))
    return block.take_rows(np.flatnonzero(is_row)), row_count + int(has_number.sum())


def _extract_column(records: list[dict[str, Any]], keys: Iterable[str], name: str) -> list[Any] | None:
    """Return each record's value under any spelling of `name`, else at the path `user.name`, else None."""
    normalized_name = normalize_column_name(name)
    if matches := sorted((key for key in keys if normalize_column_name(key) == normalized_name), key=name.__ne__):
        cells = [record.get(matches[0]) for record in records]
        for key in matches[1:]:
            cells = [record.get(key) if cell is None else cell for record, cell in zip(records, cells, strict=True)]
        return cells
    outer_name, dot, inner_name = name.partition(".")
    parents = _extract_column(records, keys, outer_name) if dot else None
    if parents is None:
        return None
    children = [parent if type(parent) is dict else {} for parent in parents]
    return _extract_column(children, _collect_keys(children), inner_name)
