"""Conversion of the sparse matrix to dense blocks of formatted rows."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from tfidf_cli.arrays.arrow import to_numpy, to_strings
from tfidf_cli.arrays.nested import flatten_struct_lists
from tfidf_cli.arrays.ragged import compute_row_ids
from tfidf_cli.arrays.types import Array, Ints, Strings
from tfidf_cli.errors import OutputError
from tfidf_cli.output.report import Report
from tfidf_cli.output.string_columns import (
    DictionaryColumn,
    Escaper,
    concatenate_columns,
    concatenate_rows,
    format_strings,
    render_rows,
)

MAX_READABLE_CELLS = 20_000
MAX_FILE_CELLS = 500_000_000
CELLS_PER_BLOCK = 1 << 20

type NumberFormatter = Callable[[Array], DictionaryColumn]


def get_matrix_terms(report: Report) -> Strings:
    assert report.matrix_terms is not None
    return report.matrix_terms


def validate_cell_count(report: Report, max_cells: int) -> None:
    column_count = len(get_matrix_terms(report))
    if report.document_count * column_count > max_cells:
        raise OutputError(
            f"a matrix of {report.document_count:,} by {column_count:,} is too large for this dense format, "
            f"whose limit is {max_cells:,} cells",
            "Write a sparse format with -o matrix.npz or -o matrix.parquet, or set --max-terms",
        )


def extract_csr(batch: pa.RecordBatch) -> tuple[Strings, Ints, Ints, Array]:
    """Return the document names, and the row offsets, column indices and values of the nonzero cells."""
    cells, offsets = flatten_struct_lists(batch["cells"])
    assert isinstance(cells["term"], pa.DictionaryArray)
    return batch["document"], offsets, to_numpy(cells["term"].indices), cells["value"]


def _format_csr(
    escaper: Escaper, format_values: NumberFormatter, batch: pa.RecordBatch
) -> tuple[DictionaryColumn, Ints, Ints, DictionaryColumn]:
    names, offsets, column_indices, values = extract_csr(batch)
    return format_strings(names, escaper), offsets, column_indices, format_values(values)


def iter_dense_blocks(
    report: Report, escaper: Escaper, format_values: NumberFormatter
) -> Iterator[tuple[Strings, DictionaryColumn]]:
    """Yield, for each block of rows, the document names and all the cells in row-major order."""
    column_count = len(get_matrix_terms(report))
    rows_per_block = max(1, CELLS_PER_BLOCK // max(1, column_count))
    # A dense batch can take gigabytes, so the workers return it sparse.
    for names, offsets, column_indices, values in report.records.map(partial(_format_csr, escaper, format_values)):
        for first_row in range(0, len(names), rows_per_block):
            block_offsets = offsets[first_row : first_row + rows_per_block + 1]
            nonzero = slice(block_offsets[0], block_offsets[-1])
            dictionary = pa.concat_arrays([to_strings(["0"]), values.take(nonzero).to_strings()])
            indices = np.zeros((len(block_offsets) - 1, column_count), np.int32)
            indices[compute_row_ids(block_offsets), column_indices[nonzero]] = np.arange(1, len(dictionary))
            block_names = names.take(slice(first_row, first_row + rows_per_block)).to_strings()
            yield block_names, DictionaryColumn(dictionary, indices.ravel())


def render_dense_lines(
    report: Report, escaper: Escaper, format_values: NumberFormatter, prefix: str, separator: str, suffix: str
) -> Iterator[pa.Buffer]:
    column_count = len(get_matrix_terms(report))
    for names, cells in iter_dense_blocks(report, escaper, format_values):
        rows = concatenate_rows(concatenate_columns(separator, cells), np.arange(len(names) + 1) * column_count)
        yield render_rows(prefix, names, rows, suffix)
