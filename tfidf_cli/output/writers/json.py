"""JSON and JSON Lines."""

import re
from collections.abc import Iterator
from functools import partial

import pyarrow as pa

from tfidf_cli.arrays.nested import Columns, flatten_lists, get_struct_fields
from tfidf_cli.arrays.types import Array
from tfidf_cli.output.destination import Destination
from tfidf_cli.output.escaping import CONTROL_CHARACTERS
from tfidf_cli.output.records import get_nested_columns
from tfidf_cli.output.report import Report
from tfidf_cli.output.string_columns import (
    ColumnPart,
    Escaper,
    format_exact,
    format_strings,
    is_string_column,
    join_lists,
    render_rows,
)

_SPECIAL_PATTERN = re.compile(rf'["\\{CONTROL_CHARACTERS}]')
_SHORT_ESCAPES = {'"': r"\"", "\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"}


def escape_json(text: str) -> str:
    return _SPECIAL_PATTERN.sub(lambda match: _SHORT_ESCAPES.get(match[0]) or f"\\u{ord(match[0]):04x}", text)


_JSON_ESCAPER = Escaper(escape_json, _SPECIAL_PATTERN.pattern)


def write_jsonl(report: Report, destination: Destination) -> None:
    destination.write_all(report.records.map(partial(_render_batch, report.wide, "", "\n")))


def write_json(report: Report, destination: Destination) -> None:
    destination.write("[")
    has_records = destination.write_separated(report.records.map(partial(_render_batch, report.wide, ",\n", "")))
    destination.write("\n]\n" if has_records else "]\n")


def _render_batch(wide: bool, prefix: str, suffix: str, batch: pa.RecordBatch) -> pa.Buffer:
    return render_rows(prefix, *_format_objects(get_nested_columns(batch, wide), _JSON_ESCAPER), suffix)


def _format_objects(columns: Columns, escaper: Escaper) -> Iterator[ColumnPart]:
    for index, (name, column) in enumerate(columns.items()):
        yield f'{"," if index else "{"}"{escaper.escape(name)}":'
        yield from format_values(column, escaper)
    yield "}"


def format_values(column: Array, escaper: Escaper) -> Iterator[ColumnPart]:
    """Yield the parts whose concatenation is the JSON value of each row of `column`."""
    if pa.types.is_struct(column.type):
        yield from _format_objects(get_struct_fields(column), escaper)
    elif pa.types.is_list(column.type):
        items, offsets = flatten_lists(column)
        yield from ("[", join_lists(offsets, ",", *format_values(items, escaper)), "]")
    elif is_string_column(column):
        yield from ('"', format_strings(column, escaper), '"')
    else:
        yield format_exact(column)
