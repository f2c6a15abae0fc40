"""Arrow lists of records, and their flat form.

A field whose name starts with `_` is private: only writers read it. The columns after `keywords` are the user's
`--keep-column` values, and are public whatever their names.
"""

from typing import cast

import numpy as np
import pyarrow as pa

from tfidf_cli.arrays.arrow import dictionary_decode, take, to_arrow, to_numpy
from tfidf_cli.arrays.ragged import compute_row_ids
from tfidf_cli.arrays.types import Array, Ints

type Columns = dict[str, Array]


def build_lists(items: Array | Columns, offsets: Ints) -> Array:
    """Divide values, or records given as columns, into lists."""
    if isinstance(items, dict):
        items = pa.StructArray.from_arrays(list(items.values()), list(items))
    return pa.ListArray.from_arrays(cast("pa.Int32Array", to_arrow(offsets.astype(np.int32))), items)


def flatten_lists(lists: Array) -> tuple[Array, Ints]:
    """Return the items of all the lists, and each list's offsets among them."""
    assert isinstance(lists, pa.ListArray)
    offsets = to_numpy(lists.offsets) if len(lists) else np.zeros(1, np.int32)
    return lists.values[int(offsets[0]) : int(offsets[-1])], offsets - offsets[0]


def get_struct_fields(structs: Array) -> Columns:
    assert isinstance(structs, pa.StructArray)
    return {field.name: structs.field(field.name) for field in structs.type}


def flatten_struct_lists(lists: Array) -> tuple[Columns, Ints]:
    """Return the fields of the records in all the lists, and each list's offsets among them."""
    items, offsets = flatten_lists(lists)
    return get_struct_fields(items), offsets


def compute_ranks(offsets: Ints) -> Ints:
    """Return each item's 1-based position in its list: [0, 2, 2, 5] -> [1, 2, 1, 2, 3]."""
    return np.arange(1, offsets[-1] + 1, dtype=np.int32) - np.repeat(offsets[:-1], np.diff(offsets))


def get_kept_columns(batch: pa.RecordBatch) -> Columns:
    names = batch.schema.names
    return {name: batch[name] for name in names[names.index("keywords") + 1 :]} if "keywords" in names else {}


def get_public_columns(batch: pa.RecordBatch) -> Columns:
    """Return the columns of `batch` without the private fields, at any depth."""
    kept_columns = get_kept_columns(batch)
    own_columns = {name: batch[name] for name in batch.schema.names if name not in kept_columns}
    return _drop_private_fields(own_columns) | kept_columns


def _drop_private_fields(columns: Columns) -> Columns:
    public_columns = {name: column for name, column in columns.items() if not name.startswith("_")}
    for name, column in public_columns.items():
        if pa.types.is_list(column.type) and pa.types.is_struct(column.type.value_type):
            fields, offsets = flatten_struct_lists(column)
            public_columns[name] = build_lists(_drop_private_fields(fields), offsets)
    return public_columns


def unnest_records(batch: pa.RecordBatch) -> Columns:
    """Return the public columns, with one row per keyword of `top` or per cell of `matrix`."""
    list_name = next((name for name in ("keywords", "cells") if name in batch.schema.names), None)
    if list_name is None:
        return get_public_columns(batch)
    fields, offsets = flatten_struct_lists(batch[list_name])
    row_ids = compute_row_ids(offsets)

    def repeat_strings(strings: Array) -> Array:
        return pa.DictionaryArray.from_arrays(to_arrow(row_ids), dictionary_decode(strings), safe=False)

    columns = {"document": repeat_strings(batch["document"])}
    if list_name == "keywords":
        columns["rank"] = to_arrow(compute_ranks(offsets))
    for name, column in _drop_private_fields(fields).items():
        if name == "support":
            columns["size"] = take(batch["size"], row_ids)
        columns[name] = column
    return columns | {name: repeat_strings(column) for name, column in get_kept_columns(batch).items()}
