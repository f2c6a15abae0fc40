"""Layout of strings in aligned columns. On a terminal, the widest columns wrap to fit."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from msgspec import Struct

from tfidf_cli.output.destination import open_destination
from tfidf_cli.output.escaping import escape_control_characters
from tfidf_cli.output.terminal.style import TerminalStyle, detect_style, measure_width, wrap_text

COLUMN_GAP = "  "
MIN_WRAP_WIDTH = 16


class Column(Struct, frozen=True):
    """A heading and its cells, none of which contains control characters."""

    heading: str
    cells: Sequence[str]
    is_numeric: bool = False
    """A numeric column is right-aligned and never wraps."""

    @property
    def width(self) -> int:
        return max(map(measure_width, [self.heading, *self.cells]))

    @property
    def max_word_width(self) -> int:
        return max(measure_width(word) for text in [self.heading, *self.cells] for word in text.split(" "))


def print_table(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print a small table and a blank line to standard output."""
    columns = [
        Column(heading, [escape_control_characters(row[index]) for row in rows])
        for index, heading in enumerate(headings)
    ]
    with open_destination(None) as destination:
        style = detect_style(destination)
        destination.write("".join([format_title(title, style), *format_grid(columns, style), "\n"]))


def format_title(title: str, style: TerminalStyle) -> str:
    return style.apply(escape_control_characters(title), "bold") + "\n"


def format_grid(columns: Sequence[Column], style: TerminalStyle) -> Iterator[str]:
    """Yield the text of the header, then of each row. A wrapped row has several lines."""
    widths = _fit_widths(columns, style)
    aligners = [str.rjust if column.is_numeric else str.ljust for column in columns]

    def format_row(cells: Sequence[str], row_style: str = "") -> str:
        lines = []
        for texts in zip_longest(*map(wrap_text, cells, widths, strict=True), fillvalue=""):
            padded = [
                align(text, width + len(text) - measure_width(text))
                for text, width, align in zip(texts, widths, aligners, strict=True)
            ]
            lines.append(style.apply((COLUMN_GAP + COLUMN_GAP.join(padded)).rstrip(" "), row_style) + "\n")
        return "".join(lines)

    yield format_row([column.heading for column in columns], "dim")
    yield from map(format_row, zip(*(column.cells for column in columns), strict=True))


def _fit_widths(columns: Sequence[Column], style: TerminalStyle) -> list[int]:
    widths = [column.width for column in columns]
    if style.width is None or (excess := sum(widths) + len(COLUMN_GAP) * len(widths) - style.width) <= 0:
        return widths
    # Words, and so most file names, are not broken while any column can still wrap at a space.
    word_widths = {index: column.max_word_width for index, column in enumerate(columns) if not column.is_numeric}
    for min_widths in (word_widths, dict.fromkeys(word_widths, 0)):
        while excess and (
            shrinkable := [index for index in min_widths if widths[index] > max(min_widths[index], MIN_WRAP_WIDTH)]
        ):
            widths[max(shrinkable, key=widths.__getitem__)] -= 1
            excess -= 1
    return widths
