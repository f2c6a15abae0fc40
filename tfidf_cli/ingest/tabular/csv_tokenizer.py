"""Splits delimited text into rows and fields, one block at a time.

Text that is valid under RFC 4180 is read by that standard. In other text, CSV libraries let one stray quote absorb
every row up to the next quote. Here a quote opens a field only if the next one can close it.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from msgspec import Struct

from tfidf_cli.arrays.arrow import take, to_list, wrap_strings
from tfidf_cli.arrays.ragged import compute_offsets, compute_row_ids, find_run_starts
from tfidf_cli.arrays.types import Bools, Bytes, Ints, Strings
from tfidf_cli.ingest.limits import limit_blocks
from tfidf_cli.ingest.spooling import Spool
from tfidf_cli.ingest.streams import find_last_line_end, realign_blocks, terminate_line

_QUOTE, _NEWLINE, _SPACE, _TAB = b'"\n \t'
NO_SEPARATOR = _NEWLINE
"""The separator of a file with one column."""
_MAX_PADDING_SPACES = 80


class CsvBlock(Struct):
    fields: Strings
    """The fields of all the rows, then one empty string."""
    offsets: Ints
    """Row i is `fields[offsets[i]:offsets[i + 1]]`."""
    row_ends: Ints
    """The byte offset after each row."""
    suspect_rows: Ints
    """The rows with a quoted field whose lines resemble rows, as when two stray quotes form a pair."""

    def take_column(self, column_index: int, row_indices: Ints) -> Strings:
        """A row that is too short gives an empty string."""
        indices = self.offsets[row_indices] + column_index
        return take(self.fields, np.where(indices < self.offsets[row_indices + 1], indices, len(self.fields) - 1))

    def list_rows(self, count: int) -> list[list[str]]:
        offsets = self.offsets[: count + 1].tolist()
        fields = to_list(self.fields[: offsets[-1]])
        return [fields[start:stop] for start, stop in pairwise(offsets)]


class _Quotes(NamedTuple):
    opens: Ints
    closes: Ints
    unclosed: int | None
    """The offset of a final quote that opens a field if a later block closes it."""
    has_strays: bool


def tokenize_blocks(blocks: Iterable[bytes], separator: int, column_count: int) -> Iterator[CsvBlock]:
    """Yield the rows of a table whose header has `column_count` fields, or 0 if that is unknown."""
    unclosed_row = b""
    with Spool[bytes]() as spool:
        for block in map(terminate_line, realign_blocks(blocks, find_last_line_end)):
            if unclosed_row:
                text = np.frombuffer(block, np.uint8)
                first_run_end = _find_odd_quote_runs(text)[1][:1]
                if not len(first_run_end):
                    spool.append(block)
                    continue
                deferred = chain((unclosed_row,), spool.drain())
                if _is_at_field_edge(text, first_run_end, 1, separator)[0]:
                    block = b"".join(limit_blocks(chain(deferred, (block,))))
                else:
                    yield from (tokenize_block(data, separator, column_count) for data in deferred)
            rows = tokenize_block(block, separator, column_count, is_final=False)
            unclosed_row = block[rows.row_ends[-1] if len(rows.row_ends) else 0 :]
            yield rows
        if unclosed_row:
            yield from (tokenize_block(data, separator, column_count) for data in chain((unclosed_row,), spool.drain()))


def tokenize_block(data: bytes, separator: int, column_count: int = 0, *, is_final: bool = True) -> CsvBlock:
    """`data` ends with a newline. Unless `is_final`, the result stops before a row with an unclosed quote."""
    text = np.frombuffer(data, np.uint8)
    ends: Ints = np.flatnonzero((text == separator) | (text == _NEWLINE))
    quotes = _pair_quotes(text, separator, ends[text[ends] == _NEWLINE])
    opens, closes, is_suspect = quotes.opens, quotes.closes, _mark_suspect_quotes(text, ends, quotes, column_count)
    if separator == _TAB and quotes.has_strays:
        # Many programs write TSV without any quoting, and stray quotes show that this is such a file.
        opens, closes, is_suspect = opens[~is_suspect], closes[~is_suspect], is_suspect[~is_suspect]
    ends = _drop_quoted_offsets(ends, opens, closes)
    if not is_final and quotes.unclosed is not None:
        complete_rows = np.flatnonzero((text[ends] == _NEWLINE) & (ends < quotes.unclosed))
        ends = ends[: complete_rows[-1] + 1 if len(complete_rows) else 0]
    if column_count:
        ends = _drop_prose_separators(text, ends, column_count, opens)
    offsets = _compute_row_offsets(text, ends)
    row_ends = ends[offsets[1:] - 1] + 1
    suspect_rows = np.unique(np.searchsorted(row_ends, opens[is_suspect], side="right"))
    return CsvBlock(
        _extract_fields(data, ends, opens, closes), offsets, row_ends, suspect_rows[suspect_rows < len(row_ends)]
    )


def _pair_quotes(text: Bytes, separator: int, line_ends: Ints) -> _Quotes:
    firsts, lasts = _find_odd_quote_runs(text)
    run_count = len(firsts)
    can_open, can_close = _is_at_field_edge(text, firsts, -1, separator), _is_at_field_edge(text, lasts, 1, separator)
    last_can_open = can_open[-1:].any()
    edge_runs = np.flatnonzero(can_open | can_close)
    firsts, lasts, can_open, can_close = firsts[edge_runs], lasts[edge_runs], can_open[edge_runs], can_close[edge_runs]
    # Unescaped inner quotes, as in "a "fine" day", are accepted in pairs within one line.
    inner_counts = np.diff(edge_runs) - 1
    is_same_line = np.diff(np.searchsorted(line_ends, firsts)) == 0
    is_pair = can_open[:-1] & can_close[1:] & ((inner_counts == 0) | is_same_line & (inner_counts % 2 == 0))
    pairs = _drop_overlapping_pairs(np.flatnonzero(is_pair))
    is_unclosed = bool(last_can_open) and not (len(pairs) and pairs[-1] == len(edge_runs) - 2)
    has_strays = run_count > 2 * len(pairs) + is_unclosed
    return _Quotes(firsts[pairs], lasts[pairs + 1], int(firsts[-1]) if is_unclosed else None, has_strays)


def _find_odd_quote_runs(text: Bytes) -> tuple[Ints, Ints]:
    """Return the first and last offset of each run of an odd number of quotes. An even run holds only escapes."""
    quotes = np.flatnonzero(text == _QUOTE)
    starts = find_run_starts(quotes - np.arange(len(quotes)))
    lengths = np.diff(starts, append=len(quotes))
    is_odd = lengths % 2 == 1
    return quotes[starts[is_odd]], quotes[(starts + lengths - 1)[is_odd]]


def _is_at_field_edge(text: Bytes, offsets: Ints, step: int, separator: int) -> Bools:
    """Return whether a delimiter is next in the direction `step`, ignoring spaces. Offset -1 is the final newline."""
    offsets = offsets + step
    padded = np.flatnonzero(text[offsets] == _SPACE)
    for _ in range(_MAX_PADDING_SPACES * (separator != _SPACE)):
        if not len(padded):
            break
        offsets[padded] += step
        padded = padded[text[offsets[padded]] == _SPACE]
    is_edge: Bools = (text[offsets] == separator) | (text[offsets] == _NEWLINE)
    return is_edge


def _drop_overlapping_pairs(pairs: Ints) -> Ints:
    """[0, 1, 2, 5, 6] -> [0, 2, 5]: a quote that closes one field cannot open the next."""
    indices = np.arange(len(pairs))
    starts = find_run_starts(pairs - indices)
    disjoint: Ints = pairs[(indices - np.repeat(starts, np.diff(starts, append=len(pairs)))) % 2 == 0]
    return disjoint


def _compute_row_offsets(text: Bytes, ends: Ints) -> Ints:
    return np.append(0, np.flatnonzero(text[ends] == _NEWLINE) + 1)


def _drop_quoted_offsets(offsets: Ints, opens: Ints, closes: Ints) -> Ints:
    boundaries = np.searchsorted(offsets, np.column_stack([opens, closes]).ravel())
    lengths = np.diff(boundaries, prepend=0, append=len(offsets))
    is_unquoted: Bools = np.repeat(np.arange(len(lengths)) % 2 == 0, lengths)
    return offsets[is_unquoted]


def _mark_prose_separators(text: Bytes, ends: Ints) -> Bools:
    """Return whether each delimiter is punctuation followed by a space."""
    is_prose: Bools = (text[ends] > _SPACE) & (text.take(ends + 1, mode="clip") == _SPACE)
    return is_prose


def _mark_suspect_quotes(text: Bytes, ends: Ints, quotes: _Quotes, column_count: int) -> Bools:
    """Return, for each quoted field, whether most of its lines after the first have enough fields to be rows."""
    line_offsets = _compute_row_offsets(text, ends)
    line_ends = ends[line_offsets[1:] - 1]
    first_lines, last_lines = np.searchsorted(line_ends, quotes.opens), np.searchsorted(line_ends, quotes.closes)
    is_suspect: Bools = (first_lines < last_lines) & (column_count > 1)
    if not is_suspect.any():
        return is_suspect
    field_counts = np.diff(compute_offsets(~_mark_prose_separators(text, ends))[line_offsets])
    is_blank = np.diff(line_ends, prepend=-1) == 1
    votes = compute_offsets(np.where(field_counts >= column_count, 1, np.where(is_blank, 0, -1)))
    is_suspect &= (votes[last_lines + 1] > votes[first_lines + 1]) & (field_counts[last_lines] >= column_count)
    return is_suspect


def _drop_prose_separators(text: Bytes, ends: Ints, column_count: int, opens: Ints) -> Ints:
    """In a row with too many fields, treat a separator before a space as part of an unquoted text."""
    offsets = _compute_row_offsets(text, ends)
    surplus_counts = np.diff(offsets) - column_count
    if not (surplus_counts > 0).any():
        return ends
    # The delimiters on both sides of a quoted field are certain.
    is_prose, quoted_fields = _mark_prose_separators(text, ends), np.searchsorted(ends, opens)
    is_prose[quoted_fields[quoted_fields < len(ends)]] = is_prose[quoted_fields[quoted_fields > 0] - 1] = False
    is_repaired = np.diff(compute_offsets(is_prose)[offsets]) <= surplus_counts
    remaining: Ints = ends[~(is_prose & is_repaired[compute_row_ids(offsets)])]
    return remaining


def _extract_fields(data: bytes, ends: Ints, opens: Ints, closes: Ints) -> Strings:
    text = np.frombuffer(data, np.uint8)
    starts = np.append(0, ends + 1)
    stops = np.append(ends, starts[-1])
    # A field of only quotes, such as "", is one even run, and so is not in `opens`.
    indices = np.flatnonzero(stops - starts >= 2)
    for offsets in (starts, starts + 1, stops - 1):
        indices = indices[text[offsets[indices]] == _QUOTE]
    starts[indices] += 1
    stops[indices] -= 1
    quoted_count = np.searchsorted(opens, starts[-1])
    quoted_fields = np.searchsorted(ends, opens[:quoted_count])
    starts[quoted_fields], stops[quoted_fields] = opens[:quoted_count] + 1, closes[:quoted_count]
    spans = wrap_strings(data, np.append(0, np.column_stack([starts, stops])))
    fields = take(spans, np.arange(1, len(spans), 2))
    return pc.replace_substring(fields, '""', '"') if _QUOTE in data else fields
