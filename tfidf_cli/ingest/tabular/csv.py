"""CSV and TSV. The requested column names identify both the header row and the separator."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from tfidf_cli.arrays.arrow import get_string_data, join_strings, replace_at, to_numpy, to_scalar, to_strings
from tfidf_cli.arrays.ragged import compute_offsets
from tfidf_cli.arrays.types import Ints
from tfidf_cli.ingest.config import InputConfig
from tfidf_cli.ingest.formats import FORMATS
from tfidf_cli.ingest.input_file import InputFile
from tfidf_cli.ingest.streams import find_last_line_end, read_head, terminate_line
from tfidf_cli.ingest.tabular.csv_tokenizer import NO_SEPARATOR, CsvBlock, tokenize_block, tokenize_blocks
from tfidf_cli.ingest.tabular.header import (
    MAX_HEADER_ROW,
    Header,
    build_missing_column_error,
    find_header,
    guess_header,
    report_header_notes,
)
from tfidf_cli.ingest.tabular.rows import RowBlock, RowCounter, RowSummary
from tfidf_cli.ingest.tabular.values import compute_blank_mask

_SAMPLE_BYTES = 1 << 16
_EXCEL_SEPARATOR_LINE = re.compile(rb'"?sep=([\t -~])"?[,;\t]*\n', re.IGNORECASE)
_DIGIT_GROUP = re.compile(r"[0-9]{2,3}(?![0-9])")
_NUMBER_OR_BLANK = re.compile(r"[-+.,0-9\s]*")


class _Sample(NamedTuple):
    """The first rows, tokenized with one candidate separator."""

    separator: int
    rows: list[list[str]]
    row_ends: Ints


def read_rows(input_file: InputFile) -> Iterator[RowBlock]:
    input_config = input_file.input_config
    head, tail, samples = _read_samples(input_file)
    sample = max(samples, key=lambda sample: _score_header(sample, input_config))
    header = find_header(sample.rows, input_config)
    if header is None:
        if names := guess_header(max(samples, key=_score_regularity).rows):
            raise build_missing_column_error(names, input_config)
        return
    report_header_notes(sample.rows, header, input_file)
    names = sample.rows[header.row_index]
    separator = sample.separator if len(names) > 1 else NO_SEPARATOR
    counter, suspect_rows = RowCounter(), RowSummary()
    repairer = _SurplusRepairer(sample.rows, header, chr(separator), input_config)
    for block in tokenize_blocks(chain([head[sample.row_ends[header.row_index] :]], tail), separator, len(names)):
        value_offsets = compute_offsets(~compute_blank_mask(block.fields))
        row_indices = _drop_repeated_headers(block, np.flatnonzero(np.diff(value_offsets[block.offsets])), names)
        columns = {name: block.take_column(index, row_indices) for name, index in header.column_indices.items()}
        rows = counter.build_block(columns)
        suspect_rows.add_rows(rows.row_numbers[np.isin(row_indices, block.suspect_rows)])
        starts, stops = block.offsets[row_indices], block.offsets[row_indices + 1]
        overlong = np.flatnonzero(value_offsets[stops] > value_offsets[np.minimum(starts + len(names), stops)])
        if len(overlong):
            field_lists = block.list_rows(len(block.row_ends))
            rows = repairer.repair_rows(rows, overlong, [field_lists[index] for index in row_indices[overlong]])
        yield rows
    repairer.report_rows(input_file)
    if suspect_rows.count:
        location = f"row {suspect_rows.first_number}{suspect_rows.format_others()}"
        input_file.report_note(f"{location} has a quoted field whose lines look like rows. If so, remove its quotes")


def read_cells(input_file: InputFile) -> Iterator[bytes]:
    head, tail, samples = _read_samples(input_file)
    sample = max(samples, key=_score_regularity)
    input_file.column_names = guess_header(sample.rows)
    for block in tokenize_blocks(chain([head], tail), sample.separator, 0):
        yield bytes(get_string_data(join_strings(block.fields, "\n\n")))


class _SurplusRepairer:
    """Joins the surplus fields of a row into a text column, where that column evidently contains the separators."""

    def __init__(self, sample_rows: list[list[str]], header: Header, separator: str, input_config: InputConfig) -> None:
        self._header, self._separator = header, separator
        self._column_count = len(sample_rows[header.row_index])
        self._text_indices = sorted(header.column_indices[name] for name in input_config.text)
        regular_rows = [row for row in sample_rows[header.row_index + 1 :] if len(row) == self._column_count]
        self._numeric_indices = [
            index
            for index, fields in enumerate(zip(*regular_rows, strict=True))
            if index not in self._text_indices and any(fields) and all(map(_NUMBER_OR_BLANK.fullmatch, fields))
        ]
        self._joined_rows, self._invalid_rows = RowSummary(), RowSummary()

    def repair_rows(self, rows: RowBlock, indices: Ints, field_lists: list[list[str]]) -> RowBlock:
        """Return `rows` with those at `indices`, whose fields are `field_lists`, repaired or omitted."""
        repairs = list(map(self._join_fields, field_lists))
        is_joined = np.array(list(map(bool, repairs)))
        for name, index in self._header.column_indices.items():
            cells = to_strings([fields[index] for fields in repairs if fields])
            rows.columns[name] = replace_at(rows.columns[name], indices[is_joined], cells)
        self._joined_rows.add_rows(rows.row_numbers[indices[is_joined]])
        self._invalid_rows.add_rows(rows.row_numbers[indices[~is_joined]])
        return rows.take_rows(np.delete(np.arange(len(rows.row_numbers)), indices[~is_joined]))

    def report_rows(self, input_file: InputFile) -> None:
        if (rows := self._invalid_rows).count:
            cause = f"more fields than the header's {self._column_count}, so the columns are ambiguous"
            hint = f"Quote the fields that contain {self._separator!r}"
            input_file.report_error(cause + rows.format_others(), hint, rows.first_number)
        if (rows := self._joined_rows).count:
            location = f"row {rows.first_number}{rows.format_others()}"
            input_file.report_note(f"{location} has more fields than the header; the surplus was joined to the text")

    def _join_fields(self, fields: list[str]) -> list[str]:
        """Return one field for each column, or [] if the surplus belongs to no column.

        The text column must be last, or each surplus separator inside a number such as 1,000.
        """
        for start in self._text_indices:
            stop = start + len(fields) - self._column_count + 1
            joined = [*fields[:start], self._separator.join(fields[start:stop]), *fields[stop:]]
            is_inside_numbers = all(
                left[-1:].isdigit() and _DIGIT_GROUP.match(right) for left, right in pairwise(fields[start:stop])
            )
            is_aligned = all(_NUMBER_OR_BLANK.fullmatch(joined[index]) for index in self._numeric_indices)
            if is_aligned and (stop == len(fields) or is_inside_numbers):
                return joined
        return []


def _drop_repeated_headers(block: CsvBlock, row_indices: Ints, header: list[str]) -> Ints:
    """Files that were concatenated with `cat` each contribute a header. In a single column it may be a value."""
    matches = row_indices if len(header) > 1 else row_indices[:0]
    for column_index, name in enumerate(header):
        if not len(matches):
            return row_indices
        matches = matches[to_numpy(pc.equal(block.take_column(column_index, matches), to_scalar(name)))]
    return np.setdiff1d(row_indices, matches, assume_unique=True)


def _read_samples(input_file: InputFile) -> tuple[bytes, Iterator[bytes], list[_Sample]]:
    """Return the start of the text, the blocks after it, and a sample for each candidate separator."""
    tail = input_file.read_text_blocks()
    head = b"".join(read_head(tail, _SAMPLE_BYTES)[0])
    separators = b"\t,;|" if input_file.format == FORMATS["tsv"] else b",;\t|"
    if match := _EXCEL_SEPARATOR_LINE.match(head):
        head, separators = head[match.end() :], match[1]
    end = find_last_line_end(head[:_SAMPLE_BYTES]) if len(head) > _SAMPLE_BYTES else 0
    data = terminate_line(head[: end or len(head)])
    samples = []
    for separator in [*filter(data.__contains__, separators), NO_SEPARATOR]:
        block = tokenize_block(data, separator)
        samples.append(_Sample(separator, block.list_rows(MAX_HEADER_ROW), block.row_ends))
    return head, tail, samples


def _score_header(sample: _Sample, input_config: InputConfig) -> tuple[int, ...]:
    """Prefer the separator that gives a standard table, then the one with most rows as wide as the header."""
    header = find_header(sample.rows, input_config)
    if header is None:
        return ()
    column_count = len(sample.rows[header.row_index])
    is_regular = [len(row) == column_count for row in sample.rows[header.row_index :] if row != [""]]
    return column_count > 1, header.row_index == 0 and all(is_regular), sum(is_regular), column_count


def _score_regularity(sample: _Sample) -> float:
    """Return the largest number of rows with the same number of fields. A separator before a space is not counted."""
    if sample.separator == NO_SEPARATOR:
        return sum(any(row) for row in sample.rows) / 3
    separator_counts = Counter(sum(not field.startswith(" ") for field in row[1:]) for row in sample.rows)
    return max((row_count for count, row_count in separator_counts.items() if count), default=0)
