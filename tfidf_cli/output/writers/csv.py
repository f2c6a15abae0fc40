"""CSV and TSV, as spreadsheets, pandas and R read them."""

import codecs
import re
from functools import partial

import pyarrow as pa

from tfidf_cli.arrays.nested import get_kept_columns
from tfidf_cli.output.dense_matrix import MAX_FILE_CELLS, get_matrix_terms, render_dense_lines, validate_cell_count
from tfidf_cli.output.destination import Destination
from tfidf_cli.output.escaping import CONTROL_CHARACTERS, escape_control_characters
from tfidf_cli.output.records import get_flat_columns
from tfidf_cli.output.report import Report
from tfidf_cli.output.string_columns import (
    ColumnPart,
    Escaper,
    format_exact,
    format_strings,
    is_string_column,
    render_rows,
)

# A spreadsheet evaluates a cell that starts with one of these characters, and may trim white space first.
_FORMULA_PREFIXES = "-+=@"
_FORMULA_PATTERN = re.compile(rf"[\s{CONTROL_CHARACTERS}]*[{_FORMULA_PREFIXES}]")
_NUMBER_PATTERN = re.compile(r"[-+][0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?")


def write_csv(report: Report, destination: Destination) -> None:
    # Without a BOM, Excel decodes a file with the system's legacy code page.
    if destination.is_file:
        destination.write(codecs.BOM_UTF8)
    _write_delimited(report, destination, ",")


def write_tsv(report: Report, destination: Destination) -> None:
    _write_delimited(report, destination, "\t")


def _write_delimited(report: Report, destination: Destination, delimiter: str) -> None:
    if report.command != "matrix":
        render = partial(_render_batch, delimiter, destination.is_terminal, report.wide)
        destination.write_with_header(report.records.map(render))
        return
    validate_cell_count(report, MAX_FILE_CELLS)
    escaper = _build_escaper(delimiter, destination.is_terminal)
    destination.write_all([render_rows(delimiter, format_strings(get_matrix_terms(report), escaper)), "\n"])
    destination.write_all(render_dense_lines(report, escaper, format_exact, "", delimiter, "\n"))


def _render_batch(delimiter: str, is_terminal: bool, wide: bool, batch: pa.RecordBatch) -> tuple[str, pa.Buffer]:
    """Return the header line and the rows."""
    columns, kept_columns = get_flat_columns(batch, wide), get_kept_columns(batch)
    parts: list[ColumnPart] = []
    for name, column in columns.items():
        # A kept column may be numeric, and -5 must stay a number.
        escaper = _build_escaper(delimiter, is_terminal, allow_numbers=name in kept_columns)
        parts += [format_strings(column, escaper) if is_string_column(column) else format_exact(column), delimiter]
    header = delimiter.join(map(_build_escaper(delimiter, is_terminal).escape, columns))
    return header + "\n", render_rows(*parts[:-1], "\n")


def _build_escaper(delimiter: str, is_terminal: bool, allow_numbers: bool = False) -> Escaper:
    pattern = rf'["{delimiter}{CONTROL_CHARACTERS}]|\pZ[{_FORMULA_PREFIXES}]'
    return Escaper(partial(_escape_field, delimiter, is_terminal, allow_numbers), pattern, _FORMULA_PREFIXES)


def _escape_field(delimiter: str, is_terminal: bool, allow_numbers: bool, text: str) -> str:
    if is_terminal:
        text = escape_control_characters(text)
    if _FORMULA_PATTERN.match(text) and not (allow_numbers and _NUMBER_PATTERN.fullmatch(text)):
        text = "'" + text
    if any(character in text for character in (delimiter, '"', "\n", "\r")):
        text = '"' + text.replace('"', '""') + '"'
    return text
