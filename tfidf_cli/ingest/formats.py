"""The input format table and all content sniffing. Readers are imported on first use, so `--help` stays fast."""

import re
from collections.abc import Iterator
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from msgspec import Struct

from tfidf_cli.errors import UnreadableError

if TYPE_CHECKING:
    from tfidf_cli.ingest.documents import docx, eml, html, latex, markdown, notebook, office, pdf, subtitles, xml
    from tfidf_cli.ingest.input_file import InputFile
    from tfidf_cli.ingest.tabular import csv, json, mbox, parquet, spreadsheet
    from tfidf_cli.ingest.tabular.rows import RowBlock

    # These assignments make mypy check each module against its protocol.
    _DOCUMENT_READERS: list[DocumentReader] = [docx, eml, html, latex, markdown, notebook, office, pdf, subtitles, xml]
    _TABLE_READERS: list[TableReader] = [csv, json, mbox, parquet, spreadsheet]


class DocumentReader(Protocol):
    """A module in `ingest.documents`."""

    def read_text(self, input_file: InputFile) -> str:
        """Return the visible text, with a blank line between paragraphs."""


class TableReader(Protocol):
    """A module in `ingest.tabular`."""

    def read_rows(self, input_file: InputFile) -> Iterator[RowBlock]:
        """Yield the requested columns, some rows at a time."""

    def read_cells(self, input_file: InputFile) -> Iterator[bytes]:
        """Yield all cells as UTF-8 text, for a table that is read without `--text`."""


class Format(Struct, frozen=True):
    """An input format. The base class is plain text, which needs no reader."""

    suffixes: tuple[str, ...]
    module: str = ""
    work_per_byte: float = 1.0
    """Approximate CPU time to read and count a byte on disk, relative to a byte of plain text."""
    is_binary: bool = False
    """Whether its files are not readable as text, so that its signature is conclusive."""


class DocumentFormat(Format, frozen=True):
    @property
    def reader(self) -> DocumentReader:
        return cast(DocumentReader, import_module(f"tfidf_cli.ingest.documents.{self.module}"))


class TableFormat(Format, frozen=True):
    default_text: tuple[str, ...] = ()
    """If not empty, each row is a document even without `--text`, and these columns are its text."""

    @property
    def reader(self) -> TableReader:
        return cast(TableReader, import_module(f"tfidf_cli.ingest.tabular.{self.module}"))


FORMATS = {
    "text": Format((".txt", ".text")),
    "markdown": DocumentFormat((".md", ".markdown", ".mdown", ".mkd", ".mdx"), "markdown", 2),
    "html": DocumentFormat((".html", ".htm", ".xhtml"), "html", 1),
    "pdf": DocumentFormat((".pdf",), "pdf", 20, is_binary=True),
    "docx": DocumentFormat((".docx", ".docm"), "docx", 10, is_binary=True),
    "doc": DocumentFormat((".doc",), "office", 2, is_binary=True),
    "odt": DocumentFormat((".odt",), "office", 8, is_binary=True),
    "rtf": DocumentFormat((".rtf",), "office", 4, is_binary=True),
    "pptx": DocumentFormat((".pptx", ".pptm", ".ppsx"), "office", 3, is_binary=True),
    "ppt": DocumentFormat((".ppt", ".pps"), "office", 0.5, is_binary=True),
    "odp": DocumentFormat((".odp",), "office", 7, is_binary=True),
    "epub": DocumentFormat((".epub",), "office", 6, is_binary=True),
    "eml": DocumentFormat((".eml",), "eml", 2),
    "ipynb": DocumentFormat((".ipynb",), "notebook", 2),
    "subtitles": DocumentFormat((".srt", ".vtt"), "subtitles", 3),
    "xml": DocumentFormat((".xml",), "xml", 2),
    "latex": DocumentFormat((".tex", ".latex", ".ltx"), "latex", 3),
    "csv": TableFormat((".csv",), "csv"),
    "tsv": TableFormat((".tsv", ".tab"), "csv"),
    "jsonl": TableFormat((".jsonl", ".ndjson"), "json"),
    "json": TableFormat((".json",), "json"),
    "parquet": TableFormat((".parquet", ".pq"), "parquet", 2, is_binary=True),
    "xlsx": TableFormat((".xlsx", ".xlsm"), "spreadsheet", 2, is_binary=True),
    "xls": TableFormat((".xls",), "spreadsheet", is_binary=True),
    "ods": TableFormat((".ods",), "spreadsheet", 2, is_binary=True),
    "mbox": TableFormat((".mbox",), "mbox", 2, default_text=("subject", "body")),
}

ZIP_SIGNATURE = b"PK\x03\x04"
COMPOUND_FILE_SIGNATURE = b"\xd0\xcf\x11\xe0"

# In each of these patterns, the name of the matching group is the result.
_COMPRESSION_SIGNATURES = re.compile(
    rb"(?P<gz>\x1f\x8b\x08)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P\x90))|(?P<xz>\xfd7zXZ\0)"
    rb"|(?P<zst>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
_FORMAT_SIGNATURES = re.compile(
    rb"""(?P<zip> %b ) | (?P<compound_file> %b ) | (?P<parquet> PAR1\x15 )
    | (?P<mbox> From\ (?![0-9a-f]{40}\ ) .{0,200}? \d:\d\d .{0,40} \n [\w-]+: )  # A Git patch starts with a hash.
    | (?:\xef\xbb\xbf)? \s*+ (?:
        (?P<pdf> %%PDF-\d\.\d [ \t]*+ [\r\n%%] )
        | (?P<rtf> \{\\rtf )
        | (?P<html> (?: <\?xml[^<>]*+> \s*+ )? (?> <!--(?s:.*?)--> \s*+ )*+ (?i: <!doctype\s+html | <html[\s>] ) )
        | (?P<xml> <\?xml\s )
        | (?P<subtitles> WEBVTT\s | [01]\r?\n \d\d:\d\d:\d\d,\d+\ --> )
        | (?P<ipynb> \{ \s*+ "(?: nbformat | cells":\s*+ \[ \s*+ \{ \s*+ "(?:cell_type|attachments|metadata|id)
            | metadata":\s*+ \{ \s*+ "(?:kernelspec|language_info|colab) )" )
        | (?P<latex> (?: (?: %% | \\(?!documentclass) ) .*+ \s++ )*+ \\documentclass\b )
        | (?P<eml> (?: [\w-]++: .*+\n (?:[ \t].*+\n)*+ ){0,200}?
            (?i: MIME-Version:\ 1 | Message-ID:\s+< | Received:\ (?:from|by)\ [\w\[-]+[.:]\w ) )
    )"""
    % (ZIP_SIGNATURE, COMPOUND_FILE_SIGNATURE),
    re.VERBOSE,
)
# OpenDocument and EPUB start with their media type. Office Open XML has a directory for each application.
_ZIP_SIGNATURES = re.compile(
    rb""".{30} (?:
        mimetype .{0,200}? application/ (?: (?P<epub> epub\+zip )
            | vnd\.oasis\.opendocument\. (?: (?P<odt> text ) | (?P<odp> presentation ) | (?P<ods> spreadsheet ) ) )
        | (?= \[Content_Types\] | _rels/ | docProps/ | customXml/ | word/ | ppt/ | xl/ )
            (?: .*? PK\x03\x04 .{26} )?? (?: (?P<docx> word/ ) | (?P<pptx> ppt/ ) | (?P<xlsx> xl/ ) )
    )""",
    re.VERBOSE | re.DOTALL,
)
_TABLE_SIGNATURES = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:(?P<jsonl>\{)|(?P<json>\[\s*[{\[\]])|(?P<xlsx>PK\x03\x04))")
_JSON_LINES_START = re.compile(rb"\s*\{.*\}[ \t]*\n\s*\{")
_JSON_VALUE_START = re.compile(rb'\s*(?:\{\s*\n\s*"|\[\s*\{)')
_ENCRYPTED_PACKAGE_STREAM = "EncryptedPackage".encode("utf-16-le")
_TEXT_FALLBACKS: dict[Format | None, str] = {FORMATS["doc"]: "text", FORMATS["rtf"]: "text", FORMATS["xls"]: "tsv"}
"""Word and Excel open text files that have these suffixes, so many programs export them."""
_SIGNATURE_BYTES = 1 << 16
_MAX_SNIFFED_COMPOUND_FILE_BYTES = 256 << 20

_FORMATS_BY_SUFFIX = {suffix: format for format in FORMATS.values() for suffix in format.suffixes}
_COMPRESSION_SUFFIXES = {f".{name}" for name in _COMPRESSION_SIGNATURES.groupindex}


def parse_suffixes(path: str) -> tuple[Format | None, str]:
    """Return the format and compression that `path` names: (html, ".gz") for "a.HTML.gz", (None, "") for "a"."""
    dot_index = path.rfind(".")
    format, compression = _look_up_suffix(path[dot_index:])
    if compression:
        format, _ = _look_up_suffix(path[path.rfind(".", 0, dot_index) : dot_index])
    return format, compression


@lru_cache
def _look_up_suffix(suffix: str) -> tuple[Format | None, str]:
    suffix = suffix.lower()
    return _FORMATS_BY_SUFFIX.get(suffix), suffix if suffix in _COMPRESSION_SUFFIXES else ""


def detect_compression(head: bytes) -> str:
    """Return the compression suffix whose signature starts `head`, or ""."""
    signature = _COMPRESSION_SIGNATURES.match(head)
    return f".{signature.lastgroup}" if signature else ""


def match_signature(head: bytes) -> str | None:
    """Return the name of the format whose signature starts `head`, or "compound_file", or None."""
    signature = _FORMAT_SIGNATURES.match(head)
    if signature and signature.lastgroup == "zip":
        signature = _ZIP_SIGNATURES.match(head)
    return signature.lastgroup if signature else None


def detect_format(input_file: InputFile) -> Format | None:
    """Return the format that `--input-format`, the signature or the suffix identifies, in that order, or None."""
    from tfidf_cli.ingest.encoding import WIDE_BOMS, decode_bom, is_binary  # `--help` does not need it.

    named_format = input_file.format
    if input_file.input_config.input_format:
        return named_format
    head = input_file.peek(_SIGNATURE_BYTES)
    name = match_signature(decode_bom(head[:_SIGNATURE_BYTES]) if head.startswith(WIDE_BOMS) else head)
    if name == "compound_file":
        name = _identify_compound_file(input_file)
    elif name is None and named_format in _TEXT_FALLBACKS and not is_binary(head):
        name = _TEXT_FALLBACKS[named_format]
    if name is None:
        return named_format
    # One text format may start like another: Markdown with <html>, or a JSON Lines record with "cells".
    is_ambiguous = named_format is not None and named_format.module and not named_format.is_binary
    return named_format if is_ambiguous and not FORMATS[name].is_binary else FORMATS[name]


def _identify_compound_file(input_file: InputFile) -> str | None:
    """DOC, PPT and XLS share their container with Outlook messages, installers and encrypted Office files."""
    import anydoc

    with input_file.open_seekable() as file:
        content = file.read(_MAX_SNIFFED_COMPOUND_FILE_BYTES)
    name = anydoc.format_from_bytes(content)
    if name is None and _ENCRYPTED_PACKAGE_STREAM in content:
        raise UnreadableError("password-protected", "Save a copy without the password")
    return "xls" if name == "xlsx" else name


def detect_table_format(input_file: InputFile) -> TableFormat:
    """Return the format to read `input_file` with under `--text`. Raise `UnreadableError` if it is not a table."""
    format = detect_format(input_file)
    if isinstance(format, TableFormat):
        return format
    if isinstance(format, DocumentFormat) or input_file.input_config.input_format:
        raise UnreadableError("not a table, so --text has no column to read", "Omit --text, or use --input-format")
    # A .txt file is sniffed too, because Excel saves tab-separated tables with that suffix.
    signature = _TABLE_SIGNATURES.match(input_file.peek())
    return cast(TableFormat, FORMATS[(signature and signature.lastgroup) or "csv"])


def is_json_lines(head: bytes, *, default: bool) -> bool:
    """Return whether the JSON text that starts with `head` has one value per line, or `default` if that is unclear."""
    return not _JSON_VALUE_START.match(head) if default else bool(_JSON_LINES_START.match(head))
