"""The table of `explain`: each formula in symbols, in numbers, and as its value."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import pyarrow as pa

from tfidf_cli.output.destination import Destination
from tfidf_cli.output.escaping import escape_control_characters
from tfidf_cli.output.report import Report, SymbolTable
from tfidf_cli.output.terminal.style import TerminalStyle

_DESCRIPTIONS = {
    "count": "times in this {unit}",
    "length": "terms in this {unit}",
    "position": "tokens before its first occurrence",
    "whole": "mentions as a whole noun phrase",
    "nested": "mentions as part of one",
    "other": "mentions as a verb, predicate or adverb",
    "word_score": "the mean score of its words; with keyness, its own",
    "letters": "the mean length of its words",
    "bonus": "for its number of words, and for repetition",
    "name": "for capitals, or a defined acronym",
    "nesting": "for mentions inside one longer phrase",
    "sharing": "for other documents that have it",
    "overlap": "for repeating a higher-ranked phrase",
    "rest_count": "times in the other {unit}s",
    "rest_length": "terms in the other {unit}s",
    "n": "{unit}s in all",
    "df": "{unit}s that contain the term",
    "rank": "among the terms of this {unit}",
}
_SYMBOLS = SymbolTable()


def write_explanation(report: Report, destination: Destination, style: TerminalStyle) -> None:
    destination.write_separated(report.records.map(partial(_render_batch, dict(report.arithmetic), report.unit, style)))


def _render_batch(templates: Mapping[str, str], unit: str, style: TerminalStyle, batch: pa.RecordBatch) -> bytes:
    lines = (line for record in batch.to_pylist() for line in _format_record(record, templates, unit, style))
    return "".join(f"{line}\n" for line in lines).encode()


def _format_record(
    record: Mapping[str, Any], templates: Mapping[str, str], unit: str, style: TerminalStyle
) -> Iterator[str]:
    term, document = (style.apply(escape_control_characters(record[name]), "bold") for name in ("term", "document"))
    yield f"\n“{term}” in {document}"

    numbers = {name: _format_number(value) for name, value in record.items() if not isinstance(value, str)}
    inputs = [name for name in numbers if name not in templates and name != "rank" and not name.startswith("_")]
    names = [name for name in (*inputs, *templates, "rank") if name in numbers]
    symbol_width = max((len(_SYMBOLS[name]) for name in names), default=0)
    number_width = max((len(numbers[name]) for name in names if name not in templates), default=0)

    for name in names:
        label = f"  {_SYMBOLS[name]:<{symbol_width}}"
        if name in templates:
            steps = _format_steps(templates[name], name, numbers)
            fits_on_line = style.width is None or len(" = ".join([label, *steps])) <= style.width
            steps[-1] = style.apply(steps[-1], "bold" if name == "score" else "")
            yield f"{label} = " + (" = " if fits_on_line else f"\n{' ' * len(label)} = ").join(steps)
        elif name in _DESCRIPTIONS:
            description = style.apply(f"({_DESCRIPTIONS[name].format(unit=unit)})", "dim")
            yield f"{label} = {numbers[name]:<{number_width}}  {description}"
        else:
            yield f"{label} = {numbers[name]}"


def _format_steps(template: str, name: str, numbers: Mapping[str, str]) -> list[str]:
    """Return `template` in symbols, in numbers and as the value of `name`, without duplicate steps."""
    operands = {variable: f"({number})" if number.startswith("-") else number for variable, number in numbers.items()}
    return list(dict.fromkeys([template.format_map(_SYMBOLS), template.format_map(operands), numbers[name]]))


def _format_number(value: float) -> str:
    """Use four decimals, or four significant digits below 0.1, so that the reader can check the arithmetic."""
    if value == int(value):
        return str(int(value))
    return f"{value:.4f}" if abs(value) >= 0.1 else f"{value:.4g}"
