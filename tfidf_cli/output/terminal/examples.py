"""Example sentences, as indented lines below a table row."""

from functools import partial

import pyarrow as pa

from tfidf_cli.output.escaping import escape_control_characters
from tfidf_cli.output.records import Example, format_examples
from tfidf_cli.output.terminal.style import TerminalStyle, wrap_text

_INDENT = " " * 10
_MIN_WIDTH = 20
# Escaped text contains no control characters, so these can stand for the ANSI codes while it is wrapped.
_MATCH_START, _MATCH_END, _SOURCE_START, _SOURCE_END = "\x01\x02\x03\x04"


def format_example_lines(batch: pa.RecordBatch, wide: bool, grouped: bool, style: TerminalStyle) -> list[str] | None:
    """Return the lines that follow each row of `batch`, or None if it has no examples."""
    examples = format_examples(batch, wide, partial(_format_example, grouped, style))
    return None if examples is None else list(map("".join, examples))


def _format_example(grouped: bool, style: TerminalStyle, example: Example) -> str:
    document, before, match, after = map(escape_control_characters, example)
    text = f"“{before}{_MATCH_START}{match}{_MATCH_END}{after}”"
    if grouped:
        text += f" {_SOURCE_START}({document}){_SOURCE_END}"
    lines = [text] if style.width is None else wrap_text(text, max(style.width - len(_INDENT), _MIN_WIDTH))
    text = "".join(f"{_INDENT}{line}\n" for line in lines)
    codes = *style.get_codes("bold yellow"), *style.get_codes("dim")
    for placeholder, code in zip((_MATCH_START, _MATCH_END, _SOURCE_START, _SOURCE_END), codes, strict=True):
        text = text.replace(placeholder, code)
    return text
