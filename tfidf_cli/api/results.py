"""The results of the `Corpus` methods."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self, cast

import numpy as np
import pyarrow as pa

from tfidf_cli.arrays.arrow import dictionary_decode, to_list, to_numpy
from tfidf_cli.arrays.nested import Columns, build_lists, flatten_struct_lists, get_public_columns, unnest_records
from tfidf_cli.arrays.ragged import compute_offsets
from tfidf_cli.arrays.types import Strings
from tfidf_cli.execution.executor import identity
from tfidf_cli.scoring.formulas import Formula

type BatchMapper = Callable[[Callable[[pa.RecordBatch], Any]], Iterator[Any]]
"""Applies a function to each record batch, possibly in a worker process, and yields its results in order."""


@dataclass(frozen=True, repr=False)
class Result:
    """Records, computed shard by shard each time that they are read.

    Iteration yields the command's JSON records as dictionaries. The `to_` methods return one flat table.
    """

    map: BatchMapper
    formula: Formula
    total: int | None = None
    """For `terms` and `explain`, the number of records before `k`."""
    arithmetic: dict[str, str] = field(default_factory=dict)
    """For `explain`, the formula of each computed field."""
    reason: str = ""
    """For `explain`, `search` and `similar`, why there is no record."""
    warning: str = ""
    """For `top`, why every score is 0. For `explain`, why `top` omits the term from a group."""

    @classmethod
    def from_batch(cls, batch: pa.RecordBatch, formula: Formula, k: int | None = None, **details: Any) -> Self:
        """Return a result of the first `k` records of `batch`."""
        return cls(lambda function: iter([function(batch[:k])]), formula, len(batch), **details)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for batch in self.map(_to_json_layout):
            yield from batch.to_pylist()

    def to_arrow(self) -> Any:
        """Return a `pyarrow.Table` with the columns of the command's CSV."""
        return pa.Table.from_batches(self.map(_flatten_batch))

    def to_pandas(self) -> Any:
        return self.to_arrow().to_pandas()

    def to_polars(self) -> Any:
        import polars

        return polars.from_arrow(self.to_arrow())

    def __repr__(self) -> str:
        first_rows = _flatten_batch(next(self.map(identity))[:3])[:3].to_pylist()
        return f"<{type(self).__name__}: {self.reason or f'{first_rows}...'}>"


@dataclass(frozen=True, repr=False, kw_only=True)
class Matrix(Result):
    """A document-term matrix. Iteration yields a record for each nonempty cell."""

    columns: Strings

    @classmethod
    def from_rows(cls, map_rows: BatchMapper, formula: Formula, columns: Strings) -> Self:
        """`map_rows` maps over the batches of `collect_matrix_rows`, whose cells have indices in `columns`."""

        def map_batches(function: Callable[[pa.RecordBatch], Any]) -> Iterator[Any]:
            return map_rows(partial(_call_with_terms, function, columns))

        return cls(map_batches, formula, columns=columns)

    @property
    def terms(self) -> list[str]:
        """The column labels, in code point order."""
        return to_list(self.columns)

    @property
    def documents(self) -> list[str]:
        """The row labels."""
        return [name for names in self.map(_get_documents) for name in to_list(names)]

    def to_scipy(self) -> Any:
        """Return a `scipy.sparse.csr_matrix`, as scikit-learn's vectorizers do."""
        from scipy.sparse import csr_matrix

        values, column_indices, row_lengths = map(np.concatenate, zip(*self.map(_get_csr_arrays), strict=True))
        shape = len(row_lengths), len(self.columns)
        return csr_matrix((values, column_indices, compute_offsets(row_lengths)), shape=shape)


def _flatten_batch(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Unnest the records, and decode the dictionaries, which differ between batches."""
    return pa.record_batch(_decode_columns(unnest_records(batch)))


def _to_json_layout(batch: pa.RecordBatch) -> pa.RecordBatch:
    if "keywords" not in batch.schema.names:
        return _flatten_batch(batch)
    # `to_pylist` is five times as fast without dictionary arrays.
    columns = get_public_columns(batch)
    keywords, offsets = flatten_struct_lists(columns["keywords"])
    return pa.record_batch(_decode_columns(columns) | {"keywords": build_lists(_decode_columns(keywords), offsets)})


def _decode_columns(columns: Columns) -> Columns:
    return {name: dictionary_decode(column) for name, column in columns.items()}


def _call_with_terms[T](function: Callable[[pa.RecordBatch], T], columns: Strings, rows: pa.RecordBatch) -> T:
    """Call `function` on `rows`, with each cell's column index as a dictionary-encoded term."""
    cells, offsets = flatten_struct_lists(rows["cells"])
    terms = pa.DictionaryArray.from_arrays(cells["column"], columns, safe=False)
    labeled_cells = build_lists({"term": terms, "value": cells["value"]}, offsets)
    return function(pa.record_batch({"document": rows["document"], "cells": labeled_cells}))


def _get_documents(batch: pa.RecordBatch) -> Strings:
    return batch["document"]


def _get_csr_arrays(batch: pa.RecordBatch) -> tuple[Any, Any, Any]:
    """Return the values, the column indices and the row lengths."""
    cells, offsets = flatten_struct_lists(batch["cells"])
    return (
        to_numpy(cells["value"]),
        to_numpy(cast("pa.DictionaryArray[Any, Any]", cells["term"]).indices),
        np.diff(offsets),
    )
