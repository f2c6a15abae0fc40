"""The layouts of a command's records: nested, flat or wide."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import pyarrow as pa

from tfidf_cli.arrays.arrow import to_list, to_numpy
from tfidf_cli.arrays.nested import (
    Columns,
    flatten_lists,
    flatten_struct_lists,
    get_kept_columns,
    get_public_columns,
    get_struct_fields,
    unnest_records,
)
from tfidf_cli.arrays.types import Array, Ints, Strings
from tfidf_cli.output.string_columns import concatenate_columns, format_integers, format_strings, join_lists

LIST_SEPARATOR = "; "
EXAMPLE_SEPARATOR = " | "


class Example(NamedTuple):
    """A source sentence, split around the matched term. An ellipsis marks a clipped end."""

    document: str
    before: str
    match: str
    after: str


def get_nested_columns(batch: pa.RecordBatch, wide: bool) -> Columns:
    """Return the columns for a format that supports lists."""
    if wide:
        return _get_wide_columns(batch)
    return unnest_records(batch) if batch.schema.names == ["document", "cells"] else get_public_columns(batch)


def get_flat_columns(batch: pa.RecordBatch, wide: bool) -> Columns:
    """Return the columns for a format that supports only strings and numbers."""
    columns = _get_wide_columns(batch) if wide else unnest_records(batch)
    return {
        name: _join_items(*flatten_lists(column)) if pa.types.is_list(column.type) else column
        for name, column in columns.items()
    }


def _get_wide_columns(batch: pa.RecordBatch) -> Columns:
    keywords, offsets = flatten_struct_lists(batch["keywords"])
    columns = {"document": batch["document"], "keywords": _join_items(keywords["term"], offsets)}
    if "support" in keywords:
        columns |= {"size": batch["size"], "support": _join_items(keywords["support"], offsets)}
    if "examples" in keywords:
        examples, example_offsets = flatten_lists(keywords["examples"])
        columns["examples"] = _join_items(examples, example_offsets[offsets])
    return columns | get_kept_columns(batch)


def _join_items(items: Array, offsets: Ints) -> Strings:
    if pa.types.is_struct(items.type):
        return join_lists(offsets, EXAMPLE_SEPARATOR, format_strings(get_struct_fields(items)["text"], None))
    strings = format_integers(items) if pa.types.is_integer(items.type) else format_strings(items, None)
    return join_lists(offsets, LIST_SEPARATOR, strings)


def format_support(support: Array, size: Array) -> Strings:
    """Return "12 of 37" for each row."""
    return concatenate_columns(format_integers(support), " of ", format_integers(size))


def format_examples(
    batch: pa.RecordBatch, wide: bool, format_example: Callable[[Example], str]
) -> list[list[str]] | None:
    """Return the formatted examples of each row of `get_flat_columns`, or None if `batch` has no examples."""
    row_offsets = None
    if "keywords" in batch.schema.names:
        fields, row_offsets = flatten_struct_lists(batch["keywords"])
    else:
        fields = {name: batch[name] for name in batch.schema.names}
    if "examples" not in fields:
        return None
    examples, offsets = flatten_struct_lists(fields["examples"])
    strings = [to_list(examples[name]) for name in ("document", "text")]
    spans = [to_numpy(examples[name]).tolist() for name in ("_start", "_end", "_is_start_clipped", "_is_end_clipped")]
    formatted = [
        format_example(
            Example(document, "…" * is_start_clipped + text[:start], text[start:end], text[end:] + "…" * is_end_clipped)
        )
        for document, text, start, end, is_start_clipped, is_end_clipped in zip(*strings, *spans, strict=True)
    ]
    example_offsets = (offsets[row_offsets] if wide else offsets).tolist()
    return [formatted[start:end] for start, end in pairwise(example_offsets)]
