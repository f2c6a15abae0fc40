"""Decodes JSON leniently, and locates its records: one per line, in an array, or as jq prints them."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import msgspec

from tfidf_cli.errors import UnreadableError
from tfidf_cli.ingest.config import InputConfig
from tfidf_cli.ingest.formats import FORMATS, is_json_lines
from tfidf_cli.ingest.input_file import InputFile
from tfidf_cli.ingest.limits import validate_size
from tfidf_cli.ingest.streams import find_last_line_end, read_head, realign_blocks
from tfidf_cli.ingest.tabular.header import find_column
from tfidf_cli.ingest.tabular.values import is_empty

INVALID_RECORD = object()
"""Replaces a record that was reported as an error, so that later rows keep their numbers."""

_RECORDS_PER_BLOCK = 4000
_SAMPLE_BYTES = 1 << 16
_STRING_OR_EXTENSION = re.compile(r'("(?:[^"\\]|\\.)*+"?)|//.*|/\*(?s:.*?)(?:\*/|\Z)|,(?=\s*+[\]}])|\ufeff')
_VALUE_START = re.compile(r"[^\s,\x1a]")
_HINT = "Fix it, or read it with --input-format text"


def read_record_lists(input_file: InputFile) -> Iterator[list[Any]]:
    """The suffixes .json and .jsonl are often confused, so the content takes precedence."""
    tail = input_file.read_text_blocks()
    head, _ = read_head(tail, _SAMPLE_BYTES)
    has_lines = is_json_lines(b"".join(head), default=input_file.format != FORMATS["json"])
    row_number = 1
    for records in (_decode_lines if has_lines else _decode_document)(chain(head, tail), input_file):
        if input_file.input_config.text and set(map(type, records)) != {dict}:
            records = [
                _validate_record(record, input_file, number) for number, record in enumerate(records, row_number)
            ]
        row_number += len(records)
        yield records


def _validate_record(record: Any, input_file: InputFile, row_number: int) -> Any:
    """A bare string or list has no columns, and must not be taken for an empty row."""
    if type(record) is dict or record is INVALID_RECORD or is_empty(record):
        return record
    input_file.report_error("not a JSON object, so it has no columns", 'Write each row as {"text": ...}', row_number)
    return INVALID_RECORD


def _decode_lines(blocks: Iterable[bytes], input_file: InputFile) -> Iterator[list[Any]]:
    """Yield one value for each line. A blank line gives None."""
    decode = msgspec.json.Decoder().decode
    line_number = 0
    for block in realign_blocks(blocks, find_last_line_end):
        records = []
        for line in block.removesuffix(b"\n").split(b"\n"):
            line_number += 1
            try:
                records.append(decode(line))
            except msgspec.DecodeError, RecursionError:
                records += _recover_line(line, line_number, input_file)
        yield records


def _recover_line(line: bytes, line_number: int, input_file: InputFile) -> list[Any]:
    try:
        return _decode_leniently(line.decode()) or [None]
    except UnreadableError as error:
        input_file.report_error(error.cause, f"Fix or delete line {line_number}", line_number)
        return [INVALID_RECORD]


def _decode_document(blocks: Iterable[bytes], input_file: InputFile) -> Iterator[list[Any]]:
    data = bytearray()
    for block in blocks:
        data += block
        validate_size(len(data), "Convert it to JSON Lines (jq -c '.[]'), and use --text or --per line")
    records = find_records(decode_values(data), input_file.input_config)
    del data
    for start in range(0, len(records), _RECORDS_PER_BLOCK):
        yield records[start : start + _RECORDS_PER_BLOCK]


def decode_values(data: bytes | bytearray) -> list[Any]:
    """Return the top-level values of `data`. Standard JSON has exactly one."""
    with suppress(msgspec.DecodeError, RecursionError):
        return [msgspec.json.decode(data)]
    return _decode_leniently(data.decode())


def _decode_leniently(text: str) -> list[Any]:
    """Accept what programs write although JSON forbids it: NaN, unpaired surrogates, comments, trailing commas."""
    text = _STRING_OR_EXTENSION.sub(lambda match: match[1] or re.sub(".", " ", match[0]), text)
    decoder = json.JSONDecoder(strict=False, parse_int=str)
    values, end = [], 0
    try:
        while (match := _VALUE_START.search(text, end)) is not None:
            value, end = decoder.raw_decode(text, match.start())
            values.append(value)
    except json.JSONDecodeError as error:
        location = f"line {error.lineno}, " * ("\n" in text) + f"column {error.colno}"
        reason = re.sub("( starting)? at$", "", error.msg[0].lower() + error.msg[1:])
        raise UnreadableError(f"invalid JSON at {location}: {reason}", _HINT) from error
    except RecursionError as error:
        raise UnreadableError("JSON is nested too deeply", _HINT) from error
    return values


def find_records(values: list[Any], input_config: InputConfig) -> list[Any]:
    """Return the items of arrays, including an array that an API has wrapped: {"count": 2, "results": [...]}."""
    records: list[Any] = []
    for value in values:
        records += (
            value if type(value) is list else _unwrap_records(value, input_config) if len(values) == 1 else [value]
        )
    return records


def _unwrap_records(wrapper: Any, input_config: InputConfig) -> list[Any]:
    text_keys = [key for name in input_config.text for key in (name, name.split(".")[0])]

    def has_text(record: Any) -> bool:
        return type(record) is dict and any(find_column(list(record), key) is not None for key in text_keys)

    if type(wrapper) is dict and wrapper and text_keys:
        members = list(wrapper.values())
        if _is_column_oriented(members):
            columns = [member.values() if type(member) is dict else member for member in members]
            return [dict(zip(wrapper, row, strict=True)) for row in zip(*columns, strict=True)]
        if not has_text(wrapper) and all(type(member) is dict for member in members) and any(map(has_text, members)):
            return members
    arrays, mappings = [], [wrapper] if type(wrapper) is dict else []
    for mapping in mappings:
        mappings += [value for value in mapping.values() if type(value) is dict]
        arrays += [value for value in mapping.values() if type(value) is list and value and type(value[0]) is dict]
    # A post's own text takes precedence over that of its comments.
    if has_text(wrapper) or not arrays:
        return [wrapper]
    return list(chain.from_iterable(array for array in arrays if any(map(has_text, array)))) or max(arrays, key=len)


def _is_column_oriented(members: list[Any]) -> bool:
    """Return whether an object's `members` are columns, as pandas writes them: {"text": {"0": ..., "1": ...}}."""
    first = members[0]
    if type(first) is dict:
        return all(map(str.isdigit, first)) and all(
            type(other) is dict and list(other) == list(first) for other in members
        )
    return all(type(other) is list and len(other) == len(first) and dict not in map(type, other) for other in members)
