"""XLSX, XLS and ODS workbooks: every sheet that has the requested columns, in order."""

import re
from collections.abc import Iterator
from itertools import batched, chain, islice
from typing import Any, NamedTuple
from zipfile import BadZipFile

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from tfidf_cli.errors import UnreadableError
from tfidf_cli.ingest.input_file import InputFile
from tfidf_cli.ingest.ooxml import PASSWORD_ERROR
from tfidf_cli.ingest.tabular.header import (
    MAX_HEADER_ROW,
    build_missing_column_error,
    find_header,
    guess_header,
    report_header_notes,
)
from tfidf_cli.ingest.tabular.rows import RowBlock, RowCounter, select_columns
from tfidf_cli.ingest.tabular.values import format_cell, format_rows, is_empty
from tfidf_cli.ingest.tabular.workbook_archive import repack_workbook

_ROWS_PER_BLOCK = 2000
# The workbook's BOF record, an optional WriteProtect, then FilePass. calamine reports only an unknown format.
_ENCRYPTED_XLS_PATTERN = re.compile(rb"\x09\x08\x10\0\0\x06\x05\0.{12}(?:\x86\0\0\0)?\x2f\0", re.DOTALL)


class _Sheet(NamedTuple):
    name: str
    head: list[list[str]]
    """The first rows, as strings."""
    rows: Iterator[list[Any]]
    """All the rows that are not empty."""


def read_rows(input_file: InputFile) -> Iterator[RowBlock]:
    input_config, counter = input_file.input_config, RowCounter()
    skipped_headers: dict[str, list[str]] = {}
    has_match = False
    for sheet in _read_sheets(input_file):
        if (header := find_header(sheet.head, input_config)) is not None:
            has_match = True
            report_header_notes(sheet.head, header, input_file)
            row_lists = batched(islice(sheet.rows, header.row_index + 1, None), _ROWS_PER_BLOCK, strict=False)
            yield from select_columns(sheet.head[header.row_index], row_lists, input_file, counter)
        elif sheet.head:
            skipped_headers[sheet.name] = guess_header(sheet.head)
    if skipped_headers and not has_match:
        raise build_missing_column_error(list(chain.from_iterable(skipped_headers.values())), input_config)
    for name, names in skipped_headers.items():
        input_file.report_note(f"skipped sheet {name!r}: {build_missing_column_error(names, input_config).cause}")


def read_cells(input_file: InputFile) -> Iterator[bytes]:
    input_file.column_names = []
    for sheet in _read_sheets(input_file):
        input_file.column_names += guess_header(sheet.head)
        for rows in batched(sheet.rows, _ROWS_PER_BLOCK, strict=False):
            yield format_rows(rows, input_file.input_config)


def _read_sheets(input_file: InputFile) -> Iterator[_Sheet]:
    is_archive = input_file.peek().startswith(b"PK")
    with input_file.open_seekable() as file:
        try:
            workbook = CalamineWorkbook.from_filelike(repack_workbook(file) if is_archive else file)
        except (CalamineError, BadZipFile) as error:
            if isinstance(error, PasswordError) or _ENCRYPTED_XLS_PATTERN.search(input_file.peek()):
                raise UnreadableError(*PASSWORD_ERROR) from error
            cause = f"damaged, truncated or not a workbook ({error})"
            raise UnreadableError(cause, "Save a copy as .xlsx, or name its format with --input-format") from error
    with workbook:
        for metadata in workbook.sheets_metadata:
            if metadata.typ == SheetTypeEnum.WorkSheet:
                rows = _read_sheet_rows(workbook, metadata.name, input_file)
                head = list(islice(rows, MAX_HEADER_ROW))
                yield _Sheet(metadata.name, [list(map(format_cell, row)) for row in head], chain(head, rows))


def _read_sheet_rows(workbook: CalamineWorkbook, name: str, input_file: InputFile) -> Iterator[list[Any]]:
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    except CalamineError as error:
        input_file.report_error(f"cannot read sheet {name!r} ({error})", "Save the sheet as CSV")
        return
    for row in sheet.iter_rows() if sheet.height else ():
        # `count` quickly skips the empty rows above a distant cell.
        if row.count("") < len(row) and not is_empty(row):
            yield row
