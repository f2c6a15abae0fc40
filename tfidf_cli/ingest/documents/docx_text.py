"""The visible text of one WordprocessingML or DrawingML part, with tracked changes accepted."""

from collections.abc import Callable, Iterable
from typing import BinaryIO
from xml.etree import ElementTree
from xml.parsers import expat

from tfidf_cli.ingest.limits import validate_size

# A Fallback repeats a text box for old versions of Word, rt is a ruby annotation, and *Change holds old formatting.
_SKIPPED_TAGS = {"del", "moveFrom", "Fallback", "rt", "tabs", "pPrChange", "rPrChange"}
_MATH_OPERANDS = ("oMath", "num", "den", "e", "sub", "sup", "deg", "lim", "fName")
_SEPARATORS = {
    **dict.fromkeys(("tab", "ptab"), "\t"),
    **dict.fromkeys(("br", "cr"), "\n"),
    **dict.fromkeys(("sym", "footnoteReference", "endnoteReference", *_MATH_OPERANDS), " "),
    "noBreakHyphen": "-",
}
_REFERENCE_ATTRIBUTES = {"altChunk": "id", "chart": "id", "relIds": "dm"}
_PARAGRAPH_BREAK = "\n\n"


def find_hidden_styles(styles_xml: bytes) -> set[str]:
    """Return the IDs of the styles that set w:vanish, directly or through w:basedOn."""
    if b"vanish" not in styles_xml:
        return set()
    hidden_styles = []
    derived_styles: dict[str, list[str]] = {}
    for style in ElementTree.fromstring(styles_xml).iterfind("{*}style"):
        style_id = _get_attribute(style.attrib, "styleId")
        if (vanish := style.find("{*}rPr/{*}vanish")) is not None:
            if _is_enabled(vanish.attrib.values()):
                hidden_styles.append(style_id)
        elif (base := style.find("{*}basedOn")) is not None:
            derived_styles.setdefault(_get_attribute(base.attrib, "val"), []).append(style_id)
    for style_id in hidden_styles:
        hidden_styles += derived_styles.pop(style_id, ())
    return set(hidden_styles)


def _get_attribute(attributes: dict[str, str], local_name: str) -> str:
    return next(
        (value for name, value in attributes.items() if name.endswith((f":{local_name}", f"}}{local_name}"))), ""
    )


def _is_enabled(attribute_values: Iterable[str]) -> bool:
    return {"0", "false", "off"}.isdisjoint(attribute_values)


class TextCollector:
    """Collects text from a stream of XML events, so that nesting depth does not matter."""

    def __init__(self, hidden_styles: set[str], read_reference: Callable[[str], str]) -> None:
        """`read_reference` returns the text of the part that has the given relationship ID."""
        self._hidden_styles = hidden_styles
        self._read_reference = read_reference
        self._texts: list[str] = []
        self._size = self._skipped_depth = 0
        self._is_in_text = self._is_hidden_run = self._is_superscript = False
        self._is_in_drop_cap = self._follows_drop_cap = False
        self._hidden_paragraphs = [False]

    def collect_text(self, part: BinaryIO) -> str:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start_element
        parser.EndElementHandler = self._end_element
        parser.CharacterDataHandler = self._add_characters
        with part:
            parser.ParseFile(part)
        return "".join(self._texts)

    def _start_element(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        if self._skipped_depth or tag in _SKIPPED_TAGS:
            self._skipped_depth += 1
        elif tag == "t":
            self._is_in_text = not self._is_hidden_run
        elif tag == "r":
            self._is_hidden_run, self._is_superscript = self._hidden_paragraphs[-1], False
        elif tag == "p":
            # The paragraphs of a text box start inside another paragraph.
            self._texts.append("" if self._follows_drop_cap else _PARAGRAPH_BREAK)
            self._hidden_paragraphs.append(False)
        elif tag in _SEPARATORS:
            self._texts.append(_SEPARATORS[tag])
        elif tag == "pStyle":
            self._hidden_paragraphs[-1] = not self._hidden_styles.isdisjoint(attributes.values())
        elif tag == "rStyle":
            # w:vanish is a toggle property: a character style inverts the paragraph style.
            self._is_hidden_run ^= not self._hidden_styles.isdisjoint(attributes.values())
        elif tag == "vanish":
            self._is_hidden_run = _is_enabled(attributes.values())
        elif tag == "vertAlign":
            self._is_superscript = "superscript" in attributes.values()
        elif tag == "framePr":
            self._is_in_drop_cap = _get_attribute(attributes, "dropCap") in ("drop", "margin")
        elif tag in _REFERENCE_ATTRIBUTES:
            text = self._read_reference(_get_attribute(attributes, _REFERENCE_ATTRIBUTES[tag]))
            self._texts += [_PARAGRAPH_BREAK, text, _PARAGRAPH_BREAK]

    def _end_element(self, name: str) -> None:
        self._is_in_text = False
        if self._skipped_depth:
            self._skipped_depth -= 1
        elif name.endswith(":p") or name == "p":
            # Word stores a drop cap as a separate paragraph before the rest of its word.
            self._follows_drop_cap, self._is_in_drop_cap = self._is_in_drop_cap, False
            self._texts.append("" if self._follows_drop_cap else _PARAGRAPH_BREAK)
            self._hidden_paragraphs.pop()
        elif name.endswith((":oMath", ":f", ":d")):
            self._texts.append(" ")

    def _add_characters(self, characters: str) -> None:
        if self._is_in_text:
            self._size += len(characters)
            validate_size(self._size)  # Entities can expand beyond the part's declared size.
            # Separates a citation number from the preceding word.
            self._texts.append(f" {characters}" if self._is_superscript and not characters.isalpha() else characters)
