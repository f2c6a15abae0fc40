"""Prepares the ZIP archive of an XLSX or ODS workbook for calamine, which rejects odd cells and has no memory limit."""

import io
import re
import zipfile
from functools import reduce
from itertools import product
from string import ascii_uppercase
from typing import BinaryIO

from tfidf_cli.errors import UnreadableError
from tfidf_cli.ingest.limits import MAX_DOCUMENT_BYTES
from tfidf_cli.ingest.ooxml import is_xml, open_archive

_REJECTED_MARKUP = [
    # An extension list. It holds no cell text.
    re.compile(rb"<extLst\b[^<>]*(?:/>|>.*?(?:</extLst>|\Z))", re.DOTALL),
    # A numeric or unknown cell type. Without a type, a value that is not a number is read as a string.
    re.compile(rb' t="(?!(?:[sbed]|str|inlineStr)")\w*"(?=[^<>]*>)'),
    # The style of a number that would overflow as a duration.
    re.compile(rb' s="\d+"(?=[^<>]*><v>-?(?:\d{10}|[\d.]+[eE]\+?\d))'),
]
_LETTERS = ascii_uppercase.encode()
_CELL_REFERENCE = re.compile(rb'(<(?:\w+:)?c\s[^<>]*?(?<=\s)r=")([A-Z]{1,3})(\d{1,9})(?=")')
_COLUMN_AFTER_Z = re.compile(rb' r="([A-Z]{2,3})\d')
_LAST_ROW_NUMBER = re.compile(rb'.* r="[A-Z]{1,3}(\d{1,9})"', re.DOTALL)
_MAX_AREA_PER_XML_BYTE = 4
_SHARED_STRING_START = re.compile(rb"<(?:\w+:)?si[\s/>]")
_SHARED_STRING_INDEX = re.compile(rb"""t\s*=\s*["']s["'][^<>]*>(?:[^<]*<[^<>]*>){0,2}?\s*<(?:\w+:)?v>\s*(\d{1,9})""")
_ODS_ROW_START, _ODS_CELL_START = re.compile(rb"<table:table-row\b"), re.compile(rb"<table:(?:covered-)?table-cell\b")
_ODS_REPEAT_COUNT = re.compile(rb"""[^<>]*-repeated=["'](\d{1,18})""")


def repack_workbook(file: BinaryIO) -> BinaryIO:
    """Return an uncompressed archive of the XML parts of `file`, without the markup that calamine rejects.

    Raises `UnreadableError` if the cells hold more than `MAX_DOCUMENT_BYTES`, counting every repeat of a string.
    """
    repacked = io.BytesIO()
    with open_archive(file, ".xlsx") as source, zipfile.ZipFile(repacked, "w") as target:
        parts = {part.filename: part for part in source.infolist() if is_xml(part) or part.filename == "mimetype"}
        shared_lengths = [
            len(item)
            for name, part in parts.items()
            if name.lower().endswith("sharedstrings.xml")
            for item in _SHARED_STRING_START.split(source.read(part))[1:]
        ]
        for name, part in parts.items():
            xml = source.read(part)
            if name == "content.xml":
                _validate_cell_bytes(_measure_ods_cells(xml))
            elif b"sheetData" in xml:
                _validate_cell_bytes(_measure_shared_strings(xml, shared_lengths))
                for pattern in _REJECTED_MARKUP:
                    xml = pattern.sub(b"", xml)
                if _estimate_area(xml) > _MAX_AREA_PER_XML_BYTE * len(xml):
                    xml = _remove_unused_rows_and_columns(xml)
            target.writestr(name, xml)
    repacked.seek(0)
    return repacked


def _estimate_area(sheet: bytes) -> int:
    """Return the number of cells from A1 to the last row and column of `sheet`, counting at least 26 columns."""
    last_row = _LAST_ROW_NUMBER.match(sheet)
    column_count = max(map(_parse_column, set(_COLUMN_AFTER_Z.findall(sheet))), default=26)
    return int(last_row[1]) * column_count if last_row else 0


def _remove_unused_rows_and_columns(sheet: bytes) -> bytes:
    """Renumber the cells consecutively, because calamine allocates the whole rectangle around a distant cell."""
    columns, rows = set(), set()
    for cell in _CELL_REFERENCE.finditer(sheet):
        columns.add(cell[2])
        rows.add(int(cell[3]))
    column_names = (bytes(letters) for length in (1, 2, 3) for letters in product(_LETTERS, repeat=length))
    new_columns = dict(zip(sorted(columns, key=_parse_column), column_names, strict=False))
    new_rows = {row: number for number, row in enumerate(sorted(rows), 1)}
    return _CELL_REFERENCE.sub(lambda cell: b"%b%b%d" % (cell[1], new_columns[cell[2]], new_rows[int(cell[3])]), sheet)


def _parse_column(name: bytes) -> int:
    """Return the number of a column: A -> 1, AA -> 27."""
    return reduce(lambda number, letter: 26 * number + _LETTERS.index(letter) + 1, name, 0)


def _validate_cell_bytes(size: int) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise UnreadableError("its cells hold more than 1 GB of text, the limit", "Save it as CSV")


def _measure_shared_strings(sheet: bytes, lengths: list[int]) -> int:
    """Return a bound on the size of the shared strings that `sheet` references. Near the limit it is exact."""
    bound = max(lengths, default=0) * sheet.count(b"v>") // 2
    if bound <= MAX_DOCUMENT_BYTES:
        return bound
    return sum(lengths[index] for index in map(int, _SHARED_STRING_INDEX.findall(sheet)) if index < len(lengths))


def _measure_ods_cells(content: bytes) -> int:
    """Return the size of the text of the repeated rows and cells in `content`."""

    def count_repeats(element: bytes) -> int:
        return int(match[1]) if (match := _ODS_REPEAT_COUNT.match(element)) else 1

    return sum(
        count_repeats(row) * count_repeats(cell) * len(cell)
        for row in _ODS_ROW_START.split(content)
        if b"-repeated" in row
        for cell in _ODS_CELL_START.split(row)[1:]
        if b"value-type" in cell or b"<text:p" in cell
    )
