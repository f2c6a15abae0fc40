"""Jupyter notebooks: Markdown and code cells, without outputs."""

import html
import re

import msgspec

from tfidf_cli.errors import UnreadableError
from tfidf_cli.ingest.documents.html import extract_visible_text
from tfidf_cli.ingest.documents.markdown import render_html
from tfidf_cli.ingest.input_file import InputFile
from tfidf_cli.ingest.tabular.json_decoder import decode_values

# Code and \$ are matched to be skipped. The delimiters of inline math touch its content, unlike those of two prices.
_MATH_PATTERN = re.compile(
    r"```(?s:.*?)(?:```|\Z)|`[^`\n]++`|\\\$|\$\$[^$]++\$\$|\$(?!\s)[^$\n]++(?<!\s)\$(?!\d)"
    r"|\\begin\{(?P<name>(?:equation|align|eqnarray|gather)\*?)\}(?s:.*?)(?:\\end\{(?P=name)\}|\Z)"
)


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""
    input: str | list[str] = ""
    """The source of a code cell in nbformat 3."""


class _Notebook(msgspec.Struct):
    cells: list[_Cell] | None = None
    worksheets: list[_Notebook] | None = None
    """The containers of the cells in nbformat 3."""


def read_text(input_file: InputFile) -> str:
    hint = "Open and save it in Jupyter, or use --input-format"
    try:
        (notebook,) = msgspec.convert(decode_values(input_file.read_whole_text()), tuple[_Notebook])
    except msgspec.ValidationError as error:
        raise UnreadableError(f"JSON, but not a notebook ({error})", hint) from error
    if notebook.cells is None and notebook.worksheets is None:
        raise UnreadableError('JSON, but not a notebook: it has no "cells"', hint)
    cells = [cell for worksheet in notebook.worksheets or [notebook] for cell in worksheet.cells or ()]
    return extract_visible_text("".join(map(_render_cell, cells)), no_code=input_file.input_config.no_code)


def _render_cell(cell: _Cell) -> str:
    source = "".join(cell.source or cell.input)
    if cell.cell_type == "code":
        return f"<pre>{html.escape(source)}</pre>"
    if cell.cell_type not in ("markdown", "heading"):
        return ""
    markdown = _MATH_PATTERN.sub(lambda match: match[0] if match[0].startswith(("`", "\\$")) else " ", source)
    # The comment and the end tag close whatever the cell leaves open.
    return f"<section>{render_html(markdown)}<!-- --></section>"
