"""The table of `top`: a heading and one line per keyword for each document.

A Rich `Table` costs milliseconds per document, so the lines are concatenated from columns. A document's column widths
depend only on that document, which makes the output independent of batch boundaries.
"""

from functools import partial

import numpy as np
import pyarrow as pa

from tfidf_cli.arrays.arrow import get_string_offsets, is_ascii, take, to_arrow, to_list, to_numpy, to_strings
from tfidf_cli.arrays.nested import compute_ranks, flatten_struct_lists, get_kept_columns
from tfidf_cli.arrays.ragged import compute_row_ids, reduce_rows
from tfidf_cli.arrays.types import Floats, Ints
from tfidf_cli.output.destination import Destination
from tfidf_cli.output.escaping import escape_control_characters
from tfidf_cli.output.records import format_support
from tfidf_cli.output.report import NO_KEYWORDS, Report
from tfidf_cli.output.string_columns import (
    CONTROL_ESCAPER,
    ColumnPart,
    DictionaryColumn,
    concatenate_columns,
    concatenate_rows,
    format_integers,
    format_rounded,
    format_strings,
    render_rows,
)
from tfidf_cli.output.terminal.examples import format_example_lines
from tfidf_cli.output.terminal.style import TerminalStyle, measure_width

RANK_WIDTH = 6
BAR_WIDTH = 16
# Most terms fit the default width, so most tables align. A term wider than the maximum shifts only its own line.
DEFAULT_WORD_WIDTH = 18
DEFAULT_PHRASE_WIDTH = 30
MAX_TERM_WIDTH = 44
# The rank, a score such as -123.4567, and the gaps.
NUMBERS_WIDTH = RANK_WIDTH + 9 + 6
# "1234 of 5678" and its gap.
SUPPORT_WIDTH = 14


def write_keyword_table(report: Report, destination: Destination, style: TerminalStyle) -> None:
    default_term_width = DEFAULT_WORD_WIDTH if report.term_kind == "keyword" else DEFAULT_PHRASE_WIDTH
    render = partial(_render_batch, report.section_prefix, default_term_width, style)
    destination.write_separated(report.records.map(render))


def _render_batch(
    section_prefix: str, default_term_width: int, style: TerminalStyle, batch: pa.RecordBatch
) -> pa.Buffer:
    keywords, offsets = flatten_struct_lists(batch["keywords"])
    row_ids, has_keywords, grouped = compute_row_ids(offsets), np.diff(offsets) > 0, "support" in keywords
    terms, scores = format_strings(keywords["term"], CONTROL_ESCAPER), format_rounded(keywords["score"])
    term_widths, score_widths = _measure_widths(terms), _measure_widths(scores)

    bar_width, max_term_width = _allocate_widths(style, NUMBERS_WIDTH + SUPPORT_WIDTH * grouped)
    term_column_widths = np.maximum(
        reduce_rows(np.maximum, np.where(term_widths > max_term_width, 0, term_widths), offsets),
        min(default_term_width, max_term_width),
    )
    # From the start of a document's terms to the end of its scores.
    span_widths = term_column_widths + 2 + reduce_rows(np.maximum, score_widths, offsets)
    padding = _build_padding(np.maximum(span_widths[row_ids] - term_widths - score_widths, 2))
    ranks = format_integers(to_arrow(compute_ranks(offsets)))
    rank_labels = [style.apply(f"{rank:>{RANK_WIDTH}}", "dim") + "  " for rank in to_list(ranks.dictionary)]
    line_parts: list[ColumnPart] = [DictionaryColumn.from_choices(rank_labels, ranks.indices), terms, padding, scores]

    headers = [
        f"{'rank':>{RANK_WIDTH}}  term{'score':>{max(width - 4, 0)}}" for width in range(span_widths.max(initial=0) + 1)
    ]
    headers[0] = f"  ({NO_KEYWORDS})"
    header_parts = [DictionaryColumn.from_choices(headers, span_widths * has_keywords)]
    if grouped:
        support = DictionaryColumn.from_strings(format_support(keywords["support"], take(batch["size"], row_ids)))
        support_widths = _measure_widths(support)
        column_widths = 2 + np.maximum(reduce_rows(np.maximum, support_widths, offsets), len("support"))
        line_parts += [_build_padding(column_widths[row_ids] - support_widths), support]
        headings = ["", *("support".rjust(width) for width in range(1, column_widths.max(initial=0) + 1))]
        header_parts.append(DictionaryColumn.from_choices(headings, column_widths * has_keywords))
    line_parts += [_build_bars(to_numpy(keywords["score"]), offsets, bar_width, style), "\n"]
    if examples := format_example_lines(batch, False, grouped, style):
        line_parts.append(to_strings(examples))

    (bold_start, bold_end), (dim_start, dim_end) = style.get_codes("bold"), style.get_codes("dim")
    heading_parts: list[ColumnPart] = [f"\n{section_prefix}", format_integers(batch["number"]), f": {bold_start}"]
    heading_parts += [format_strings(batch["document"], CONTROL_ESCAPER), f"{bold_end}\n"]
    for name, column in get_kept_columns(batch).items():
        label = style.apply(f"{escape_control_characters(name)}:", "dim")
        heading_parts += [f"  {label} ", format_strings(column, CONTROL_ESCAPER), "\n"]
    lines = concatenate_rows(concatenate_columns(*line_parts), offsets)
    return render_rows(*heading_parts, dim_start, *header_parts, f"{dim_end}\n", lines)


def _allocate_widths(style: TerminalStyle, numbers_width: int) -> tuple[int, int]:
    """Return the width of the bars and the maximum width of the term column."""
    if style.width is None:
        return BAR_WIDTH, MAX_TERM_WIDTH
    bar_width = min(max(style.width // 5, 1), 2 * BAR_WIDTH)
    return bar_width, min(max(style.width - bar_width - numbers_width, 4), 2 * MAX_TERM_WIDTH)


def _measure_widths(column: DictionaryColumn) -> Ints:
    widths = np.diff(get_string_offsets(column.dictionary))
    non_ascii = np.flatnonzero(~is_ascii(column.dictionary))
    widths[non_ascii] = list(map(measure_width, to_list(take(column.dictionary, non_ascii))))
    return widths[column.indices]


def _build_padding(widths: Ints) -> DictionaryColumn:
    return DictionaryColumn.from_choices([" " * width for width in range(widths.max(initial=0) + 1)], widths)


def _build_bars(scores: Floats, offsets: Ints, width: int, style: TerminalStyle) -> DictionaryColumn:
    """Return a bar per score, in half cells. Each document's largest magnitude fills `width` cells."""
    max_magnitudes = np.repeat(reduce_rows(np.maximum, np.abs(scores), offsets), np.diff(offsets))
    half_cells = np.rint(scores / np.where(max_magnitudes, max_magnitudes, 1) * (2 * width)).astype(np.int32)
    lengths = range(1, 2 * width + 1)
    positive = ["  " + style.apply("━" * (length // 2) + "╸" * (length % 2), "cyan") for length in lengths]
    negative = ["  " + style.apply("╌" * ((length + 1) // 2), "red") for length in reversed(lengths)]
    return DictionaryColumn.from_choices([*negative, "", *positive], half_cells + 2 * width)
