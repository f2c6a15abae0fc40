"""Parquet files, read a few thousand rows at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tfidf_cli.arrays.arrow import dictionary_decode, format_numbers, take, to_scalar
from tfidf_cli.arrays.types import Array, Bools, Strings
from tfidf_cli.errors import UnreadableError
from tfidf_cli.ingest.batch import BATCH_BYTES
from tfidf_cli.ingest.input_file import InputFile
from tfidf_cli.ingest.limits import validate_size
from tfidf_cli.ingest.tabular.header import build_missing_column_error, find_columns
from tfidf_cli.ingest.tabular.rows import RowBlock, RowCounter, compute_blank_row_mask
from tfidf_cli.ingest.tabular.values import build_column, compute_blank_mask, format_rows

_MAX_ROWS_PER_BLOCK = 4096
_MAX_BLOCK_BYTES = 8 * BATCH_BYTES
"""The size of a block if every value in it is as long as the longest in its column's dictionary."""


def read_rows(input_file: InputFile) -> Iterator[RowBlock]:
    with _open_table(input_file) as table:
        indices, counter = find_columns(table.names, input_file.input_config), RowCounter()
        if indices is None:
            raise build_missing_column_error(table.names, input_file.input_config)
        for row_group in table.row_groups:
            start, is_empty = 0, None
            for block in table.read_columns(row_group, [table.names[index] for index in indices.values()]):
                columns, stop = dict(zip(indices, block, strict=True)), start + len(block[0])
                # The other columns are read only if they decide whether a row is empty.
                if compute_blank_row_mask(columns).any():
                    is_empty = table.mark_empty_rows(row_group) if is_empty is None else is_empty
                    columns = {
                        name: take(cells, np.flatnonzero(~is_empty[start:stop])) for name, cells in columns.items()
                    }
                start = stop
                yield counter.build_block(columns)


def read_cells(input_file: InputFile) -> Iterator[bytes]:
    with _open_table(input_file) as table:
        input_file.column_names = table.names
        for row_group in table.row_groups if table.text_names else ():
            for block in table.read_columns(row_group, table.text_names):
                yield format_rows(zip(*(cells.to_pylist() for cells in block), strict=True), input_file.input_config)


@contextmanager
def _open_table(input_file: InputFile) -> Iterator[_ParquetTable]:
    with input_file.open_seekable() as file:
        try:
            yield _ParquetTable(file)
        except (OSError, pa.ArrowInvalid) as error:
            if getattr(error, "errno", None):
                raise
            cause = f"damaged or incomplete Parquet file ({' '.join(str(error).split())})"
            raise UnreadableError(cause, "Restore the file, or name its format with --input-format") from error


class _ParquetTable:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._reader = self._open_reader()
        schema = self._reader.schema_arrow
        self.names: list[str] = schema.names
        self.text_names = [field.name for field in schema if not _is_binary(field.type)]
        """Binary columns hold images or audio more often than text, so they are read only by name."""
        self.row_groups = range(self._reader.num_row_groups)
        self._leaf_names = [field.name for field in schema for _ in range(_count_leaves(field.type))]

    def read_columns(self, row_group: int, names: list[str]) -> Iterator[list[Strings]]:
        """Yield the columns `names` of one row group, in blocks of bounded size."""
        distinct_names = list(dict.fromkeys(names))
        row_count = self._compute_block_rows(row_group, distinct_names)
        for batch in self._reader.iter_batches(row_count, [row_group], distinct_names, use_threads=False):
            yield [_format_column(batch.column(batch.schema.names.index(name))) for name in names]

    def mark_empty_rows(self, row_group: int) -> Bools:
        is_empty = np.ones(self._reader.metadata.row_group(row_group).num_rows, bool)
        for name in self.names:
            if is_empty.any():
                is_empty &= np.concatenate(
                    [compute_blank_mask(cells) for (cells,) in self.read_columns(row_group, [name])]
                )
        return is_empty

    def _open_reader(self, **options: Any) -> pq.ParquetFile:
        return pq.ParquetFile(
            self._file, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True, **options
        )

    def _compute_block_rows(self, row_group: int, names: list[str]) -> int:
        """The stored size is no bound on the decoded size, because a dictionary stores a repeated value once."""
        metadata = self._reader.metadata.row_group(row_group)
        chunks = [metadata.column(index) for index, name in enumerate(self._leaf_names) if name in names]
        stored_size = sum(chunk.total_uncompressed_size for chunk in chunks)
        row_count = min(metadata.num_rows * BATCH_BYTES // max(stored_size, 1), _MAX_ROWS_PER_BLOCK)
        strings = [chunk for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"]
        if strings and metadata.num_rows:
            # The first row of a dictionary array carries the whole dictionary.
            paths = [chunk.path_in_schema for chunk in strings if chunk.has_dictionary_page]
            reader = self._open_reader(metadata=self._reader.metadata, read_dictionary=paths)
            first_row = next(reader.iter_batches(1, [row_group], names, use_threads=False))
            values_per_row = max(chunk.num_values for chunk in strings) / metadata.num_rows
            max_row_bytes = int(sum(map(_find_max_length, first_row.columns)) * values_per_row)
            validate_size(max_row_bytes, "Split its rows into shorter ones")
            row_count = min(row_count, _MAX_BLOCK_BYTES // max(max_row_bytes, 1))
        return max(row_count, 1)


def _count_leaves(data_type: pa.DataType) -> int:
    data_type = getattr(data_type, "storage_type", data_type)
    return sum(_count_leaves(data_type.field(index).type) for index in range(data_type.num_fields)) or 1


def _is_binary(data_type: pa.DataType) -> bool:
    if pa.types.is_dictionary(data_type):
        return _is_binary(data_type.value_type)
    return not data_type.num_fields and "binary" in str(data_type)


def _find_max_length(values: Any) -> int:
    """Return the length of the longest string in `values`, which may be nested, or in its dictionaries."""
    if pa.types.is_struct(values.type):
        return max(map(_find_max_length, values.flatten()))
    if pa.types.is_nested(values.type):
        return _find_max_length(values.values)
    try:
        return pc.max(pc.binary_length(getattr(values, "dictionary", values))).as_py() or 0
    except pa.ArrowNotImplementedError:
        return 0


def _format_column(values: Array) -> Strings:
    values = dictionary_decode(values)
    if pa.types.is_nested(values.type):
        return build_column([_drop_bytes(value) for value in values.to_pylist()])
    try:
        texts = format_numbers(values)
        texts.validate(full=True)
    except pa.ArrowNotImplementedError, pa.ArrowInvalid:  # An extension type, or bytes that are not UTF-8.
        is_string = pa.types.is_string(values.type) or pa.types.is_large_string(values.type)
        return build_column((values.cast(pa.large_binary()) if is_string else values).to_pylist())
    if pa.types.is_floating(values.type):
        # Arrow writes the shortest digits for the column's precision, but writes 1e+10 for a whole number.
        return build_column(texts.cast(pa.float64()).to_pylist())
    return texts.fill_null(to_scalar("")) if texts.null_count else texts


def _drop_bytes(value: object) -> object:
    """Return a nested value without its binary members that are not UTF-8 text, such as a thumbnail."""
    if isinstance(value, list | tuple | dict):
        return [_drop_bytes(member) for member in (value.values() if isinstance(value, dict) else value)]
    if isinstance(value, bytes):
        try:
            return None if 0 in value else value.decode()
        except UnicodeDecodeError:
            return None
    return value
