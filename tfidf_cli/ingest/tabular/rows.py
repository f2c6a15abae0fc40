"""The block of rows that every table reader yields."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tfidf_cli.arrays.arrow import take
from tfidf_cli.arrays.types import Bools, Ints, Strings
from tfidf_cli.ingest.input_file import InputFile
from tfidf_cli.ingest.tabular.header import build_missing_column_error, find_columns
from tfidf_cli.ingest.tabular.values import build_column, compute_blank_mask


class RowBlock(NamedTuple):
    """Consecutive rows of one table. Rows whose cells are all empty are omitted, and have no number."""

    columns: dict[str, Strings]
    """The requested columns, with the keys of `header.find_columns`."""
    row_numbers: Ints

    def take_rows(self, indices: Ints) -> RowBlock:
        if len(indices) == len(self.row_numbers):
            return self
        return RowBlock({name: take(cells, indices) for name, cells in self.columns.items()}, self.row_numbers[indices])


class RowCounter:
    """Numbers the rows of one file from 1."""

    def __init__(self) -> None:
        self.count = 0

    def build_block(self, columns: dict[str, Strings]) -> RowBlock:
        first_number = self.count + 1
        self.count += len(next(iter(columns.values())))
        return RowBlock(columns, np.arange(first_number, self.count + 1))


class RowSummary:
    """The rows that share one message: their count, and the number of the first."""

    def __init__(self) -> None:
        self.count = self.first_number = 0

    def add_rows(self, row_numbers: Ints) -> None:
        if len(row_numbers) and not self.count:
            self.first_number = int(row_numbers[0])
        self.count += len(row_numbers)

    def format_others(self) -> str:
        return f" (and {self.count - 1:,} more row{'s' * (self.count > 2)})" if self.count > 1 else ""


def compute_blank_row_mask(columns: dict[str, Strings]) -> Bools:
    is_blank: Bools = np.logical_and.reduce([compute_blank_mask(cells) for cells in columns.values()])
    return is_blank


def select_columns(
    header: Sequence[str],
    row_lists: Iterable[Sequence[Sequence[object]]],
    input_file: InputFile,
    counter: RowCounter | None = None,
) -> Iterator[RowBlock]:
    """Yield the requested columns of each list of typed rows."""
    indices, counter = find_columns(header, input_file.input_config), counter or RowCounter()
    if indices is None:
        raise build_missing_column_error(header, input_file.input_config)
    for rows in row_lists:
        yield counter.build_block({name: build_column([row[index] for row in rows]) for name, index in indices.items()})
