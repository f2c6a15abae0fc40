"""Markdown, with GitHub's tables."""

import re
from collections.abc import Iterable
from functools import partial

import numpy as np
import pyarrow as pa

from tfidf_cli.arrays.arrow import to_strings
from tfidf_cli.arrays.nested import Columns, flatten_lists, get_kept_columns
from tfidf_cli.output.dense_matrix import MAX_READABLE_CELLS, get_matrix_terms, render_dense_lines, validate_cell_count
from tfidf_cli.output.destination import Destination
from tfidf_cli.output.escaping import CONTROL_CHARACTERS, escape_control_characters
from tfidf_cli.output.records import Example, format_examples, format_support, get_flat_columns
from tfidf_cli.output.report import NO_KEYWORDS, Report
from tfidf_cli.output.string_columns import (
    ColumnPart,
    DictionaryColumn,
    Escaper,
    concatenate_columns,
    concatenate_rows,
    format_integers,
    format_readable,
    format_rounded,
    format_strings,
    is_string_column,
    render_rows,
)

# CommonMark's markup, and GitHub's tables, strikethrough, mathematics and autolinks.
_MARKUP_CHARACTERS = r"[\\`*_\[\]<>|~&#$@]"
_MARKUP_PATTERN = re.compile(rf"{_MARKUP_CHARACTERS}|:(?=//)|(?<=www)\.", re.IGNORECASE)


def escape_markdown(text: str) -> str:
    return _MARKUP_PATTERN.sub(r"\\\g<0>", escape_control_characters(text))


_MARKDOWN_ESCAPER = Escaper(escape_markdown, rf"{_MARKUP_CHARACTERS}|://|(?i:www)\.|[{CONTROL_CHARACTERS}]")


def write_markdown(report: Report, destination: Destination) -> None:
    if report.command == "matrix":
        validate_cell_count(report, MAX_READABLE_CELLS)
    destination.write(f"# {escape_markdown(report.title)}\n")
    if report.command == "matrix":
        terms = format_strings(get_matrix_terms(report), None).to_list()
        destination.write(_format_header(["", *terms], [False] + [True] * len(terms)))
        destination.write_all(render_dense_lines(report, _MARKDOWN_ESCAPER, format_rounded, "| ", " | ", " |\n"))
    elif report.command == "top" and not report.wide:
        destination.write_all(report.records.map(partial(_render_sections, report.section_prefix, report.grouped)))
    else:
        destination.write_with_header(report.records.map(partial(_render_table, report.wide, report.grouped)))


def _render_table(wide: bool, grouped: bool, batch: pa.RecordBatch) -> tuple[str, pa.Buffer]:
    examples = format_examples(batch, wide, partial(_format_example, grouped))
    header, row_parts = _format_table(get_flat_columns(batch, wide), examples)
    return header, render_rows(*row_parts)


def _render_sections(section_prefix: str, grouped: bool, batch: pa.RecordBatch) -> pa.Buffer:
    """Render a heading, the kept columns and a table for each document."""
    _, offsets = flatten_lists(batch["keywords"])
    columns, kept_columns = get_flat_columns(batch, wide=False), get_kept_columns(batch)
    if "support" in columns:
        columns["support"] = format_support(columns["support"], columns["size"])
    columns = {name: column for name, column in columns.items() if name not in {"document", "size", *kept_columns}}
    header, row_parts = _format_table(columns, format_examples(batch, False, partial(_format_example, grouped)))
    kept_parts: list[ColumnPart] = []
    for name, column in kept_columns.items():
        # The emphasis keeps a name such as "1." from starting a list.
        kept_parts += [f"\n{_emphasize(name + ':')} ", format_strings(column, _MARKDOWN_ESCAPER), "\n"]
    return render_rows(
        *(f"\n## {section_prefix}", format_integers(batch["number"]), ": "),
        *(format_strings(batch["document"], _MARKDOWN_ESCAPER), "\n", *kept_parts),
        DictionaryColumn.from_choices([f"\n({NO_KEYWORDS})\n", header], np.diff(offsets) > 0),
        concatenate_rows(concatenate_columns(*row_parts), offsets),
    )


def _format_table(columns: Columns, examples: list[list[str]] | None) -> tuple[str, list[ColumnPart]]:
    """Return the header, and the parts of each row."""
    parts: list[ColumnPart] = []
    for name, column in columns.items():
        if name == "examples" and examples is not None:
            parts += [to_strings(list(map("<br>".join, examples))), " | "]
        else:
            parts += [format_readable(column, _MARKDOWN_ESCAPER), " | "]
    header = _format_header(columns, [not is_string_column(column) for column in columns.values()])
    return header, ["| ", *parts[:-1], " |\n"]


def _format_header(headings: Iterable[str], is_numeric: list[bool]) -> str:
    alignments = ["---:" if numeric else "---" for numeric in is_numeric]
    return f"\n| {' | '.join(map(escape_markdown, headings))} |\n| {' | '.join(alignments)} |\n"


def _format_example(grouped: bool, example: Example) -> str:
    source = f" ({escape_markdown(example.document)})" if grouped else ""
    return escape_markdown(example.before) + _emphasize(example.match) + escape_markdown(example.after) + source


def _emphasize(text: str) -> str:
    # CommonMark may ignore a `**` that has punctuation or white space on its inner side.
    escaped = escape_markdown(text)
    return f"**{escaped}**" if escaped[:1].isalnum() and escaped[-1].isalnum() else f"<strong>{escaped}</strong>"
