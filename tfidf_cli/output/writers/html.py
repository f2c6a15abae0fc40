"""The HTML report: one page that makes no network request.

The results are embedded as JSON, and the scripts in assets/ render only the cards that the reader scrolls to.
"""

import base64
import hashlib
from pathlib import Path

import jinja2
import numpy as np
import pyarrow as pa
from markupsafe import Markup
from msgspec.structs import asdict

from tfidf_cli.arrays.arrow import format_numbers, to_numpy, to_strings
from tfidf_cli.arrays.nested import flatten_struct_lists, get_kept_columns
from tfidf_cli.arrays.types import Array
from tfidf_cli.output.destination import Destination
from tfidf_cli.output.escaping import CONTROL_CHARACTERS, escape_control_characters
from tfidf_cli.output.records import Example, format_examples
from tfidf_cli.output.report import Report, format_count
from tfidf_cli.output.string_columns import ColumnPart, DictionaryColumn, Escaper, join_lists, render_rows
from tfidf_cli.output.writers.json import escape_json, format_values

THEME_COUNT = 12
_ASSET_DIRECTORY = Path(__file__).with_name("assets")
_SCRIPT_NAMES = ("model.js", "filter.js", "views.js", "navigation.js")


def _escape_script_string(text: str) -> str:
    # HTML entities are not decoded inside a script element, and only a `<` can end one.
    return escape_json(escape_control_characters(text)).replace("<", r"\u003c")


_SCRIPT_ESCAPER = Escaper(_escape_script_string, rf'["\\<{CONTROL_CHARACTERS}]')


def write_html(report: Report, destination: Destination) -> None:
    assert report.summarize_terms is not None
    # The title contains the number of members, which is known only after the last batch.
    member_counts, chunks = zip(*report.records.map(_render_batch), strict=True)
    source = report.source
    style, script = _read_asset("report.css"), "\n".join(['"use strict";', *map(_read_asset, _SCRIPT_NAMES)])
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, keep_trailing_newline=True)
    environment.filters["printable"] = escape_control_characters
    page = environment.from_string(_read_asset("report.html")).generate(
        report=report,
        noun=report.term_kind,
        unit="group" if report.grouped else source.member_unit,
        members=format_count(sum(member_counts), source.member_unit),
        groups=format_count(report.document_count, source.period or "group"),
        config=asdict(source)
        | {
            "group_columns": list(map(escape_control_characters, source.group_columns)),
            "grouped": report.grouped,
            "member_count": sum(member_counts),
            "term_kind": report.term_kind,
        },
        style=Markup(style),
        style_hash=_compute_csp_hash(style),
        script=Markup(script),
        script_hash=_compute_csp_hash(script),
        documents=map(_to_markup, chunks),
        terms=_to_markup(_render_terms(report.summarize_terms(THEME_COUNT))),
    )
    destination.write_all(page)


def _read_asset(name: str) -> str:
    return (_ASSET_DIRECTORY / name).read_text("utf-8")


def _compute_csp_hash(source: str) -> str:
    """Return the hash by which the content security policy allows this inline style or script, and no other."""
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _to_markup(escaped_json: pa.Buffer) -> Markup:
    return Markup(str(escaped_json, "utf-8"))


def _render_batch(batch: pa.RecordBatch) -> tuple[int, pa.Buffer]:
    """Return the number of members, and a comma and a JSON array for each document. model.js names the items."""
    keywords, offsets = flatten_struct_lists(batch["keywords"])
    grouped = "support" in keywords
    # Seven significant digits are enough for a bar and its label.
    scores = DictionaryColumn.from_strings(format_numbers(to_numpy(keywords["score"]).astype(np.float32)))
    keyword_parts = [scores, ",", *_format_items(keywords["term"], keywords["count"], keywords.get("support"))]
    kept_parts: list[ColumnPart] = []
    for name, column in get_kept_columns(batch).items():
        kept_parts += [",", f'["{_escape_script_string(name)}",', *_format_items(column), "]"]
    rows = render_rows(
        *(",\n[", *_format_items(batch["document"], batch["number"], batch["size"] if grouped else None)),
        *(",[", *kept_parts[1:], "],["),
        *(join_lists(offsets, ",", "[", *keyword_parts, *_format_examples_item(batch), "]"), "]]"),
    )
    return int(to_numpy(batch["size"]).sum()) if grouped else len(batch), rows


def _render_terms(summary: pa.RecordBatch) -> pa.Buffer:
    columns = [summary[name] for name in ("term", "theme_rank", "support", "forms", "groups")]
    return render_rows(",\n[", *_format_items(*columns), *_format_examples_item(summary), "]")


def _format_items(*columns: Array | None) -> list[ColumnPart]:
    """Format the items of one JSON array per row. An absent column is 0. Arrays load faster than objects."""
    parts: list[ColumnPart] = []
    for column in columns:
        parts += [",", *(["0"] if column is None else format_values(column, _SCRIPT_ESCAPER))]
    return parts[1:]


def _format_examples_item(batch: pa.RecordBatch) -> list[ColumnPart]:
    examples = format_examples(batch, False, _format_example)
    return [",[", to_strings(list(map(",".join, examples))), "]"] if examples else []


def _format_example(example: Example) -> str:
    return "[" + ",".join(f'"{_escape_script_string(text)}"' for text in example) + "]"
