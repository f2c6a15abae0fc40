"""XML: the character data. Attributes, comments and processing instructions are not text."""

import re
from html.entities import html5
from xml.parsers import expat

from msgspec import Struct, field

from tfidf_cli.errors import UnreadableError
from tfidf_cli.ingest.encoding import decode_text
from tfidf_cli.ingest.input_file import InputFile
from tfidf_cli.ingest.limits import validate_size

# A declaration that is readable as ASCII cannot be in UTF-16, whatever it says.
_DECLARED_ENCODING_PATTERN = re.compile(rb"""\s*<\?xml[^<>]*\sencoding\s*=\s*["'](?!(?i:utf-?16))([\w.:-]+)""")
_NON_TEXT_TAGS = {"script", "style", "binary-data", "binData"}
# Character styles of XHTML, DocBook, TEI and JATS, which may start inside a word.
_STYLE_TAGS = {"b", "i", "u", "em", "strong", "span", "sub", "emphasis", "hi", "bold", "italic", "sc", "tspan"}
# RSS and Atom store escaped HTML in these elements.
_FEED_TAGS = {"description", "encoded", "content", "summary"}
_HTML_TAG_PATTERN = re.compile(r"</[a-z]\w*>|<(?:p|br|img)[\s/>]")


class _OpenElement(Struct):
    tag: str
    start_index: int
    """The index of its first item in the collected texts."""
    has_own_text: bool = False
    child_boundaries: list[tuple[int, int, str]] = field(default_factory=list)
    """For each child, the indices of the two separators around it and their value if the child is inline."""


def read_text(input_file: InputFile) -> str:
    content = b"".join(input_file.read_document_blocks())
    declaration = _DECLARED_ENCODING_PATTERN.match(content)
    encoding = input_file.input_config.encoding or (declaration[1].decode() if declaration else None)
    try:
        text = _TextCollector().collect_text(decode_text(content, encoding).lstrip())
    except expat.ExpatError as error:
        raise UnreadableError(f"invalid or truncated XML ({error})", "Fix it, or use --input-format html") from error
    return "\n\n".join(filter(None, map(str.strip, text.split("\n\n"))))


class _TextCollector:
    """An element is a paragraph, unless its parent has text of its own (mixed content), which makes it inline."""

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._open_elements = [_OpenElement("", 0)]
        self._size = 0

    def collect_text(self, markup: str) -> str:
        # Without an ExternalEntityRefHandler expat opens no file or URL, and it limits the expansion of entities.
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.UseForeignDTD(True)  # Makes an undeclared entity a skipped one instead of an error.
        parser.SkippedEntityHandler = lambda name, _: self._add_characters(html5.get(f"{name};", " "))
        parser.StartElementHandler = self._start_element
        parser.EndElementHandler = self._end_element
        parser.CharacterDataHandler = self._add_characters
        parser.Parse(markup, True)
        return "".join(self._texts)

    def _start_element(self, name: str, attributes: dict[str, str]) -> None:
        self._texts.append("\n\n")
        self._open_elements.append(_OpenElement(name.rpartition(":")[2], len(self._texts)))

    def _end_element(self, name: str) -> None:
        element, texts = self._open_elements.pop(), self._texts
        if element.has_own_text:
            for start_index, end_index, separator in element.child_boundaries:
                texts[start_index] = texts[end_index] = separator
        if element.tag in _NON_TEXT_TAGS and not element.child_boundaries:
            del texts[element.start_index :]
        elif element.tag in _FEED_TAGS and not element.child_boundaries:
            texts[element.start_index :] = [_strip_html("".join(texts[element.start_index :]))]
        separator = "" if element.tag in _STYLE_TAGS else " "
        self._open_elements[-1].child_boundaries.append((element.start_index - 1, len(texts), separator))
        texts.append("\n\n")

    def _add_characters(self, characters: str) -> None:
        self._size += len(characters)
        validate_size(self._size)
        self._texts.append(characters)
        if not characters.isspace():
            self._open_elements[-1].has_own_text = True


def _strip_html(text: str) -> str:
    if not _HTML_TAG_PATTERN.search(text):
        return text
    from tfidf_cli.ingest.documents.html import extract_visible_text

    return extract_visible_text(text)
