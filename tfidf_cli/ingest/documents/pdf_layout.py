"""Paragraphs and table cells inferred from the positions of a PDF page's lines, as the format marks neither."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tfidf_cli.ingest.documents.pdf_characters import PageCharacters

LINE_END_HYPHEN = "\ufffe"
"""PDFium's replacement for a hyphen and the line break after it."""

_MIN_PROSE_SPACES = 6
_SPACES_PATTERN = re.compile(r" +")


class _Line(NamedTuple):
    text: str
    top_baseline: float
    bottom_baseline: float
    """Lower than `top_baseline` if PDFium has joined two printed lines at a hyphen."""
    font_height: float


def arrange_paragraphs(page: PageCharacters) -> str:
    """Return the page's text. A paragraph ends at a wide gap, a change of font size or a short line."""
    lines = list(_extract_lines(page))
    leadings = [above.bottom_baseline - below.top_baseline for above, below in pairwise(lines)]
    usual_leading = Counter(map(round, leadings)).most_common(1)[0][0] if leadings else 0
    parts = [line.text for line in lines[:1]]
    for (above, below), leading in zip(pairwise(lines), leadings, strict=True):
        parts += ["\n\n" if _ends_paragraph(above, below, leading, usual_leading) else "\n", below.text]
    return "".join(parts).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _ends_paragraph(above: _Line, below: _Line, leading: float, usual_leading: float) -> bool:
    min_height, max_height = sorted((above.font_height, below.font_height))
    # Double spacing is not a gap if the whole page has it.
    has_gap = leading > max(min(1.25 * usual_leading, 2.6 * max_height), 1.2 * max_height)
    if has_gap or "\n" in above.text or "\n" in below.text:  # A line contains "\n" if it has table cells.
        return True
    is_short = len(above.text.rpartition(LINE_END_HYPHEN)[2]) < 0.6 * len(below.text.partition(LINE_END_HYPHEN)[0])
    return (is_short or min_height < 0.8 * max_height) and not above.text.endswith(("-", "\xad"))


def _extract_lines(page: PageCharacters) -> Iterator[_Line]:
    # By font height, the width per character of the widest line that was found to have no cells.
    prose_advances: dict[int, float] = {}
    start = 0
    for printed_line in page.text.split("\r\n"):
        end, next_start = start + len(printed_line.rstrip()), start + len(printed_line) + 2
        while start < end and not page.replacements[start]:  # A repair moved the character.
            start += 1
        if start < end:
            first, last = page.get_box(start), page.get_box(end - 1)
            width, height, length = last.right - first.left, first.height, end - start
            # Box lookups are slow, so only a line that is wide for its length is searched for cells.
            is_wide = width > max(0.55 * height * length, prose_advances.get(round(height), 0) * length + height)
            if is_wide and not _separate_cells(page, start, end) and printed_line.count(" ") >= _MIN_PROSE_SPACES:
                prose_advances[round(height)] = width / length
            yield _Line("".join(page.replacements[start:end]), first.bottom, last.bottom, max(height, last.height))
        start = next_start


def _separate_cells(page: PageCharacters, start: int, end: int) -> bool:
    """Replace each wide space in the line `start:end` with a paragraph break. Return whether there was one."""
    has_cells = False
    for spaces in _SPACES_PATTERN.finditer(page.text, start + 1, end):
        before, after = page.get_box(spaces.start() - 1), page.get_box(spaces.end())
        if after.left - before.right > 1.5 * before.height > 0:
            page.replacements[spaces.start() : spaces.end()] = ["\n\n", *[""] * (len(spaces[0]) - 1)]
            has_cells = True
    return has_cells
