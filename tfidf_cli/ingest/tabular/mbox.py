"""Mailboxes: one row per message, read as a stream."""

import re
from collections.abc import Iterator
from email.message import Message
from email.utils import getaddresses

from tfidf_cli.errors import UnreadableError
from tfidf_cli.ingest.documents.eml import extract_body, extract_subject, get_header, parse_message
from tfidf_cli.ingest.input_file import InputFile
from tfidf_cli.ingest.streams import realign_blocks
from tfidf_cli.ingest.tabular.header import find_columns
from tfidf_cli.ingest.tabular.rows import RowBlock, select_columns
from tfidf_cli.ingest.tabular.values import format_rows

_COLUMNS = ("subject", "body", "from", "to", "date")
_MAX_SEPARATOR_BYTES = 1024
# Not every program escapes body lines that start with "From ", so a separator must be followed by headers.
_SEPARATOR_PATTERN = re.compile(rb"\nFrom (?:(?=.*\d:\d\d).*+\n(?=[\w-]++:)|.*+\n(?=[\w-]++:.*+\n(?:[\w-]++:|[ \t])))")


def read_rows(input_file: InputFile) -> Iterator[RowBlock]:
    indices = find_columns(_COLUMNS, input_file.input_config) or {}
    return select_columns(_COLUMNS, _read_messages(input_file, set(indices.values())), input_file)


def read_cells(input_file: InputFile) -> Iterator[bytes]:
    indices = {_COLUMNS.index("subject"), _COLUMNS.index("body")}
    return (format_rows(rows, input_file.input_config) for rows in _read_messages(input_file, indices))


def _read_messages(input_file: InputFile, column_indices: set[int]) -> Iterator[list[list[str]]]:
    """Yield lists of rows with only `column_indices` filled. A message with an unreadable body keeps its row."""
    # Each message declares its own encoding, unless an editor has saved the file with a BOM or CR line ends.
    is_raw = re.match(rb"\s*From [^\r\n]*\r?\n", input_file.peek(_MAX_SEPARATOR_BYTES))
    blocks = input_file.read_blocks() if is_raw else input_file.read_text_blocks()
    row_number = 0
    for block in realign_blocks(blocks, _find_last_separator):
        separator, _, messages = block.lstrip().partition(b"\n")
        if separator and not separator.startswith(b"From "):
            raise UnreadableError('not a mailbox: it does not start with "From "', "Use --input-format eml, or text")
        rows = []
        for content in _SEPARATOR_PATTERN.split(messages) if separator else ():
            row_number += 1
            message = parse_message(content.replace(b"\n>From ", b"\nFrom "))
            rows.append([""] * len(_COLUMNS))
            for index in column_indices:
                rows[-1][index] = _extract_cell(message, _COLUMNS[index], input_file, row_number)
        yield rows


def _find_last_separator(block: bytes) -> int:
    return max((separator.start() + 1 for separator in _SEPARATOR_PATTERN.finditer(block)), default=0)


def _extract_cell(message: Message, column: str, input_file: InputFile, row_number: int) -> str:
    match column:
        case "subject":
            return extract_subject(message)
        case "date":
            return get_header(message, "date")
        case "from" | "to":
            return _extract_addresses(get_header(message, column))
    try:
        return extract_body(message, input_file.input_config.encoding)
    except UnreadableError as error:
        input_file.report_error(error.cause, error.hint, row_number)
        return ""


def _extract_addresses(header: str) -> str:
    """Return the addresses in `header` in lower case, so that one sender is one group, without display names."""
    # Mailman's archives write "ann at example.org (Ann)".
    header = re.sub(r"^(\S+) at (\S+\.\S+)", r"\1@\2", header)
    addresses = [address for _, address in getaddresses([header], strict=False) if address]
    return ", ".join([address for address in addresses if "@" in address] or addresses).lower()
