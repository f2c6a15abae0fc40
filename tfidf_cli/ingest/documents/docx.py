"""DOCX: the body with its tables, text boxes, diagrams and imported files, then the notes."""

import io
import posixpath
import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile, ZipInfo

from tfidf_cli.errors import UnreadableError
from tfidf_cli.ingest.documents.docx_text import TextCollector, find_hidden_styles
from tfidf_cli.ingest.encoding import decode_text
from tfidf_cli.ingest.formats import match_signature
from tfidf_cli.ingest.input_file import InputFile
from tfidf_cli.ingest.ooxml import open_archive, validate_part_sizes

_DEFAULT_MAIN_PART = "word/document.xml"
_DEFAULT_NOTE_PARTS = ("word/footnotes.xml", "word/endnotes.xml")


class _Relationship(NamedTuple):
    type: str
    """The last segment of the type's URI, which the transitional and strict schemas share."""
    part_name: str


def read_text(input_file: InputFile) -> str:
    with input_file.open_seekable() as file:
        return re.sub(r"\n\n\s+", "\n\n", _read_package(file, [])).strip()


def _read_package(file: BinaryIO, opened_parts: list[ZipInfo]) -> str:
    with open_archive(file, ".docx") as archive:
        return _Package(archive, opened_parts).read_document()


class _Package:
    def __init__(self, archive: ZipFile, opened_parts: list[ZipInfo]) -> None:
        """`opened_parts` is shared with nested packages, so that one size limit covers them all."""
        self._archive = archive
        self._opened_parts = opened_parts
        # A part is removed when it is opened, so repeated and circular references cost nothing.
        self._unread_parts = {part.filename.lower().replace("\\", "/"): part for part in archive.infolist()}
        self._hidden_styles: set[str] = set()

    def read_document(self) -> str:
        main_part = next(_filter_part_names(self._read_relationships(""), "officeDocument"), _DEFAULT_MAIN_PART)
        if main_part not in self._unread_parts:
            raise UnreadableError("a ZIP archive, but not a Word document", "Check its suffix, or use --input-format")
        relationships = self._read_relationships(main_part)
        for part_name in _filter_part_names(relationships, "styles"):
            self._hidden_styles = find_hidden_styles(self._open_part(part_name).read())
        texts = [self._read_xml_part(main_part, relationships)]
        for part_name in (*_filter_part_names(relationships, "footnotes", "endnotes"), *_DEFAULT_NOTE_PARTS):
            texts.append(self._read_xml_part(part_name, self._read_relationships(part_name)))
        return "\n\n".join(texts)

    def _open_part(self, part_name: str) -> BinaryIO:
        """Return the part's content, which is empty if the part is missing or was opened before."""
        part = self._unread_parts.pop(part_name, None)
        if part is None:
            return io.BytesIO()
        self._opened_parts.append(part)
        validate_part_sizes(self._opened_parts)
        return self._archive.open(part)  # type: ignore[return-value]

    def _read_relationships(self, part_name: str) -> dict[str, _Relationship]:
        directory, file_name = posixpath.split(part_name)
        content = self._open_part(posixpath.join(directory, "_rels", f"{file_name}.rels")).read()
        relationships = {}
        for element in ElementTree.fromstring(content) if content else ():
            target = posixpath.normpath(posixpath.join("/", directory, unquote(element.get("Target", ""))))
            type_name = element.get("Type", "").rpartition("/")[2]
            relationships[element.get("Id", "")] = _Relationship(type_name, target.lstrip("/").lower())
        return relationships

    def _read_xml_part(self, part_name: str, relationships: dict[str, _Relationship]) -> str:
        def read_reference(relationship_id: str) -> str:
            match relationships.get(relationship_id):
                case ("diagramData" | "chart", target):
                    return self._read_xml_part(target, {})
                case ("aFChunk", target):
                    return self._read_imported_file(target)
            return ""

        if part_name not in self._unread_parts:
            return ""
        return TextCollector(self._hidden_styles, read_reference).collect_text(self._open_part(part_name))

    def _read_imported_file(self, part_name: str) -> str:
        """Read the target of a w:altChunk, which Word converts to body text when it opens the document."""
        content = self._open_part(part_name).read()
        format_name = match_signature(content)
        if format_name == "docx":
            return _read_package(io.BytesIO(content), self._opened_parts)
        if format_name == "rtf":
            from tfidf_cli.ingest.documents.office import convert_document

            return convert_document(content)
        if format_name == "eml" or part_name.endswith((".mht", ".mhtml")):
            from tfidf_cli.ingest.documents.eml import extract_body, parse_message

            return extract_body(parse_message(content))
        if part_name.endswith(".txt"):
            return decode_text(content)
        from tfidf_cli.ingest.documents.html import extract_visible_text

        return extract_visible_text(decode_text(content, web_page=True))


def _filter_part_names(relationships: dict[str, _Relationship], *types: str) -> Iterator[str]:
    return (part_name for expected in types for type, part_name in relationships.values() if type == expected)
