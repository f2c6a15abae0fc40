"""Files with one entry per line: paths for `--files-from`, and words for `--stop-words` and `--keep-words`."""

import os

from tfidf_cli.errors import UnreadableError
from tfidf_cli.ingest.encoding import decode_bom, decode_text, format_path
from tfidf_cli.ingest.file_reader import translate_error
from tfidf_cli.ingest.input_file import STDIN, STDIN_NAME, open_binary


def read_file_list(path: str, nul: bool) -> list[str]:
    """Paths are the file system's bytes, so only a BOM, which PowerShell writes, changes their encoding."""
    data = decode_bom(_read_bytes(path))
    entries = filter(None, data.split(b"\0")) if nul else filter(bytes.strip, data.splitlines())
    # In a list, "-" is a file name, not standard input.
    return [os.path.join(".", name) if name == STDIN else name for name in map(os.fsdecode, entries)]


def read_word_list(path: str) -> list[str]:
    try:
        text = decode_text(_read_bytes(path))
    except UnreadableError as error:
        raise translate_error(error, _format_name(path)) from error
    return list(filter(None, map(str.strip, text.split("\n"))))


def _read_bytes(path: str) -> bytes:
    try:
        with open_binary(path) as file:
            return file.read()
    except OSError as error:
        raise translate_error(error, _format_name(path)) from error


def _format_name(path: str) -> str:
    return STDIN_NAME if path == STDIN else format_path(path)
