"""The entry point of the `table` format, and the tables that need no layout of their own."""

from collections.abc import Iterator
from copy import replace
from functools import partial
from itertools import pairwise, zip_longest

import numpy as np
import pyarrow as pa

from tfidf_cli.arrays.arrow import to_list, to_numpy
from tfidf_cli.output.dense_matrix import MAX_READABLE_CELLS, get_matrix_terms, iter_dense_blocks, validate_cell_count
from tfidf_cli.output.destination import Destination
from tfidf_cli.output.escaping import escape_control_characters
from tfidf_cli.output.records import get_flat_columns
from tfidf_cli.output.report import Report
from tfidf_cli.output.string_columns import (
    CONTROL_ESCAPER,
    format_readable,
    format_rounded,
    format_strings,
    is_string_column,
)
from tfidf_cli.output.terminal.examples import format_example_lines
from tfidf_cli.output.terminal.explanation import write_explanation
from tfidf_cli.output.terminal.grid import COLUMN_GAP, Column, format_grid, format_title
from tfidf_cli.output.terminal.keyword_table import write_keyword_table
from tfidf_cli.output.terminal.style import TerminalStyle, detect_style


def write_table(report: Report, destination: Destination) -> None:
    style = detect_style(destination)
    if report.command == "top" and not report.wide:
        write_keyword_table(report, destination, style)
    elif report.command == "explain":
        write_explanation(report, destination, style)
    elif report.command == "related":
        destination.write_separated(report.records.map(partial(_render_related, style)))
    elif report.command == "matrix":
        panels = ["".join(format_grid(panel, style)) for panel in _split_panels(_format_matrix(report), style)]
        destination.write(format_title(report.title, style) + "\n".join(panels))
    else:
        _write_flat_table(report, destination, style)


def _write_flat_table(report: Report, destination: Destination, style: TerminalStyle) -> None:
    # Column widths depend on all the rows, so the batches are collected first.
    batches = list(report.records.map(partial(_format_batch, report.wide, report.grouped, style)))
    columns = [
        replace(parts[0], cells=[cell for part in parts for cell in part.cells])
        for parts in zip(*(batch_columns for batch_columns, _ in batches), strict=True)
    ]
    if columns[0].cells:
        header, *rows = format_grid(columns, style)
        examples = [lines for _, batch_examples in batches for lines in batch_examples]
        body = "".join(map("".join, zip_longest(rows, examples, fillvalue="")))
        destination.write_all([format_title(report.title, style), header, body])


def _format_batch(
    wide: bool, grouped: bool, style: TerminalStyle, batch: pa.RecordBatch
) -> tuple[list[Column], list[str]]:
    """Return the columns, and the example lines of each row."""
    return _format_columns(batch, wide), format_example_lines(batch, wide, grouped, style) or []


def _format_columns(batch: pa.RecordBatch, wide: bool) -> list[Column]:
    return [
        Column(
            escape_control_characters(name),
            format_readable(column, CONTROL_ESCAPER).to_list(),
            is_numeric=not is_string_column(column),
        )
        for name, column in get_flat_columns(batch, wide).items()
        if name != "examples"
    ]


def _render_related(style: TerminalStyle, batch: pa.RecordBatch) -> bytes:
    """Render a heading and a table for each document. A document's records must all be in one batch."""
    documents, *columns = _format_columns(batch, wide=False)
    offsets = [*np.flatnonzero(to_numpy(batch["rank"]) == 1).tolist(), len(batch)]
    lines = []
    for start, end in pairwise(offsets):
        lines.append(f"\nRelated to {style.apply(documents.cells[start], 'bold')}\n")
        lines += format_grid([replace(column, cells=column.cells[start:end]) for column in columns], style)
    return "".join(lines).encode()


def _format_matrix(report: Report) -> list[Column]:
    validate_cell_count(report, MAX_READABLE_CELLS)
    names, values = [], []
    for block_names, block_values in iter_dense_blocks(report, CONTROL_ESCAPER, format_rounded):
        names += to_list(block_names)
        values += block_values.to_list()
    terms = format_strings(get_matrix_terms(report), CONTROL_ESCAPER).to_list()
    term_columns = (Column(term, values[index :: len(terms)], is_numeric=True) for index, term in enumerate(terms))
    return [Column("", names), *term_columns]


def _split_panels(columns: list[Column], style: TerminalStyle) -> Iterator[list[Column]]:
    """Split a matrix that is wider than the terminal into panels that each repeat the names, as R does."""
    names, *terms = columns
    max_width = np.inf if style.width is None else style.width - len(COLUMN_GAP) - min(names.width, style.width // 2)
    panel, panel_width = [names], 0
    for term in terms:
        column_width = len(COLUMN_GAP) + term.width
        if panel_width and panel_width + column_width > max_width:
            yield panel
            panel, panel_width = [names], 0
        panel.append(term)
        panel_width += column_width
    yield panel
