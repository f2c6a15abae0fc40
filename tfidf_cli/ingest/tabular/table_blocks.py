"""A table's rows as named documents."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from tfidf_cli.arrays.arrow import (
    format_numbers,
    get_string_data,
    get_string_offsets,
    join_strings,
    replace_at,
    take,
    to_strings,
)
from tfidf_cli.arrays.types import Strings
from tfidf_cli.ingest.batching import TableBlock, attach_language_sample
from tfidf_cli.ingest.formats import TableReader
from tfidf_cli.ingest.input_file import InputFile
from tfidf_cli.ingest.tabular.header import split_period
from tfidf_cli.ingest.tabular.periods import add_period_column
from tfidf_cli.ingest.tabular.rows import RowBlock
from tfidf_cli.ingest.tabular.values import ESCAPED_RETURN, compute_blank_mask, normalize_group_names


def read_table_documents(
    reader: TableReader, input_file: InputFile, file_index: int, directory_group: str, batch_bytes: int
) -> Iterator[TableBlock]:
    """Yield one document for each row. `directory_group` is the file's group name under `--per folder`."""
    input_config = input_file.input_config
    row_blocks = reader.read_rows(input_file)
    for name in input_config.group_by:
        if split_period(name)[1]:
            row_blocks = add_period_column(row_blocks, name, input_file)
    return attach_language_sample(
        block
        for rows in row_blocks
        if len(rows.row_numbers)
        for block in _build_blocks(rows, input_file, file_index, directory_group, max(batch_bytes // 2, 1))
    )


def _build_blocks(
    rows: RowBlock, input_file: InputFile, file_index: int, directory_group: str, block_bytes: int
) -> Iterator[TableBlock]:
    input_config = input_file.input_config
    texts = _join_texts([rows.columns[name] for name in input_config.text])
    row_names, group_names = _build_row_names(rows, input_file), None
    if input_config.group_by:
        group_names = _join_group_values([normalize_group_names(rows.columns[name]) for name in input_config.group_by])
    elif input_config.grouped:
        group_names = take(to_strings([directory_group]), np.zeros(len(texts), np.int32))
    # A reader's block may be much larger than a batch.
    offsets = get_string_offsets(texts)
    starts = np.searchsorted(offsets, np.arange(offsets[0], offsets[-1], block_bytes))
    for start, stop in pairwise(dict.fromkeys([*starts.tolist(), len(texts)])):
        yield TableBlock(
            file_index,
            bytes(get_string_data(texts[start:stop])),
            np.diff(offsets[start : stop + 1]),
            (row_names if group_names is None else group_names)[start:stop],
            None if group_names is None else row_names[start:stop],
            {name: rows.columns[name][start:stop] for name in input_config.keep_column},
        )


def _join_texts(columns: list[Strings]) -> Strings:
    """Return each row's cells as paragraphs, with a final newline."""
    operands = [operand for cells in columns for operand in ("\n\n", cells)]
    texts = join_strings(*operands[1:], "\n")
    data = bytes(get_string_data(texts))
    if ord("_") in data and ESCAPED_RETURN.encode() in data:
        texts = pc.replace_substring(texts, ESCAPED_RETURN, " ")
    if ord("\r") in data:
        texts = pc.replace_substring(pc.replace_substring(texts, "\r\n", "\n"), "\r", "\n")
    return texts


def _build_row_names(rows: RowBlock, input_file: InputFile) -> Strings:
    """Return each row's `--id` value, or `a.csv:3` where it has none."""
    if input_file.input_config.id is None:
        return join_strings(f"{input_file.name}:", format_numbers(rows.row_numbers))
    ids = rows.columns[input_file.input_config.id]
    blank_indices = np.flatnonzero(compute_blank_mask(ids))
    if not len(blank_indices):
        return ids
    return replace_at(
        ids, blank_indices, join_strings(f"{input_file.name}:", format_numbers(rows.row_numbers[blank_indices]))
    )


def _join_group_values(columns: list[Strings]) -> Strings:
    """Return each row's group name. Spaces beside a value's own slash become no-break, so ` / ` only separates."""
    if len(columns) > 1:
        for spaced_slash in (" /", "/ "):
            replacement = spaced_slash.replace(" ", "\N{NO-BREAK SPACE}")
            columns = [pc.replace_substring(column, spaced_slash, replacement) for column in columns]
    return join_strings(*columns, separator=" / ")
