"""PPTX, PPT, ODP, ODT, DOC, RTF and EPUB, through anydoc's document model."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator

import anydoc

from tfidf_cli.errors import UnreadableError
from tfidf_cli.ingest.formats import COMPOUND_FILE_SIGNATURE, ZIP_SIGNATURE, match_signature
from tfidf_cli.ingest.input_file import InputFile
from tfidf_cli.ingest.ooxml import PASSWORD_ERROR, open_archive

_RTF_BINARY_PATTERN = re.compile(rb"\\\\|\\bin(\d{1,10}) ?")
_RTF_VISIBILITY_PATTERN = re.compile(rb"\\(?:\\|(v|deleted|striked?)(?![a-zA-Z]))")
_RTF_ESCAPE_PATTERN = re.compile(rb"\\[\\{}]")
_OPENDOCUMENT_PARTS = ("mimetype", "META-INF/manifest.xml", "styles.xml", "content.xml")
# Comments, and the page number field, whose stored text is the placeholder "<number>".
_NON_TEXT_PATTERN = re.compile(
    rb"(?s)<(office(?:ooo)?:annotation|text:page-number)(?:>|\s[^<>]*+(?<!/)>).*?(?:</\1>|\Z)"
)
_HIDDEN_STYLE_PATTERN = re.compile(
    rb'<style:style style:name="([^"<]*+)"[^<]*+(?:<style:paragraph-properties[^<]*+)?'
    rb'<style:text-properties[^<>]*text:display="none"'
)
_STYLED_TEXT_PATTERN = re.compile(rb'<text:(span|p) text:style-name="([^"<]*+)">(?:[^<]++|<[^<>]*+(?<=/)>)*+</text:\1>')
# Word stores a drop cap as a paragraph. An index heading differs in that the next word starts with its letter.
_DROP_CAP_PATTERN = re.compile(r"\n\n([A-ZÀ-ÞА-Я])\n\n(?!(?i:\1))(?=[a-zß-ÿа-я])")


def read_text(input_file: InputFile) -> str:
    return convert_document(b"".join(input_file.read_document_blocks()))


def convert_document(content: bytes) -> str:
    """Return the text of a document in any format that anydoc detects from `content`."""
    skip_struck = False
    if match_signature(content) == "rtf":
        content, skip_struck = _prepare_rtf(content), True
    elif content.startswith(COMPOUND_FILE_SIGNATURE):
        from tfidf_cli.ingest.documents.doc_formatting import strike_invisible_text

        if struck_content := strike_invisible_text(content):
            content, skip_struck = struck_content, True
    elif content.startswith(ZIP_SIGNATURE):
        content = _prepare_archive(content)
    try:
        # Unlike `to_markdown`, this has no OCR mode, so it cannot upload the file. It also tells text from alt text.
        document = anydoc.to_document(content)
    except anydoc.EncryptedError as error:
        raise UnreadableError(*PASSWORD_ERROR) from error
    except anydoc.ResourceLimitError as error:
        raise UnreadableError(f"exceeds the converter's limit {error.limit}", "Split the file") from error
    except anydoc.UnsupportedError as error:
        cause = "damaged, truncated, or not in a supported office format"
        raise UnreadableError(cause, "Get a fresh copy, or use --input-format") from error
    except anydoc.ConvertError as error:
        if "has no slide list" in str(error):  # A presentation without slides is valid.
            return ""
        raise UnreadableError(f"damaged or truncated ({error})", "Get a fresh copy") from error
    blocks = [*document.blocks, *(block for note in document.notes for block in note.blocks)]
    text = "\n\n".join(filter(None, _extract_paragraphs(blocks, skip_struck=skip_struck)))
    return _DROP_CAP_PATTERN.sub(r"\n\n\1", "\n\n" + text)[2:]


def _prepare_archive(content: bytes) -> bytes:
    """Remove OpenDocument's comments and hidden text, which anydoc would read."""
    with open_archive(io.BytesIO(content), "") as archive:
        names = set(archive.namelist())
        if "content.xml" not in names:
            return content
        parts = {name: archive.read(name) for name in _OPENDOCUMENT_PARTS if name in names}
    visible_xml = _remove_invisible_elements(parts["content.xml"], parts.get("styles.xml", b""))
    if len(visible_xml) == len(parts["content.xml"]):
        return content
    with zipfile.ZipFile(repacked := io.BytesIO(), "w") as archive:
        for name, part in (parts | {"content.xml": visible_xml}).items():
            archive.writestr(name, part)
    return repacked.getvalue()


def _remove_invisible_elements(content_xml: bytes, styles_xml: bytes) -> bytes:
    visible_xml = _NON_TEXT_PATTERN.sub(b"", content_xml)
    if hidden_styles := {*_HIDDEN_STYLE_PATTERN.findall(content_xml), *_HIDDEN_STYLE_PATTERN.findall(styles_xml)}:
        return _STYLED_TEXT_PATTERN.sub(lambda match: b"" if match[2] in hidden_styles else match[0], visible_xml)
    return visible_xml


def _prepare_rtf(content: bytes) -> bytes:
    """Reject truncated RTF, which anydoc would read in part, and mark hidden and deleted text as struck.

    anydoc ignores \\v and \\deleted but tracks the scope of \\strike, so they are rewritten to it.
    """
    content = b"".join(_split_at_binary_data(content[content.find(b"{") :]))
    unescaped = _RTF_ESCAPE_PATTERN.sub(b"", content)
    if unescaped.count(b"{") > unescaped.count(b"}"):
        raise UnreadableError("truncated RTF: a group is not closed", "Get a fresh copy")
    replacements = {None: rb"\\", b"v": rb"\strike", b"deleted": rb"\strike"}
    return _RTF_VISIBILITY_PATTERN.sub(lambda match: replacements.get(match[1], rb"\ul"), content)


def _split_at_binary_data(content: bytes) -> Iterator[bytes]:
    start = offset = 0
    while match := _RTF_BINARY_PATTERN.search(content, offset):
        offset = match.end() + int(match[1] or 0)
        if match[1]:
            yield content[start : match.start()]
            start = offset
    yield content[start:]


def _extract_paragraphs(blocks: Iterable[anydoc.Block], *, skip_struck: bool) -> Iterator[str]:
    for block in blocks:
        kind = block.kind
        if kind in ("paragraph", "heading"):
            yield _join_inlines(block.content or (), skip_struck=skip_struck)
        elif kind == "code_block":
            yield block.text or ""
        else:
            yield from _extract_paragraphs(_list_child_blocks(block), skip_struck=skip_struck)


def _list_child_blocks(block: anydoc.Block) -> list[anydoc.Block]:
    if table := block.table:
        return [child for row in table.grid for slot in row if (cell := slot.cell) for child in cell.blocks]
    if items := block.list:
        return [child for item in items.items for child in item.blocks]
    return block.blocks or []


def _join_inlines(inlines: Iterable[anydoc.Inline], *, skip_struck: bool) -> str:
    texts = [""]
    for inline in inlines:
        kind = inline.kind
        if kind == "text":
            text = "" if skip_struck and inline.style and inline.style.strike else inline.text or ""
        elif kind == "link":
            text = _join_inlines(inline.content or (), skip_struck=skip_struck)
        else:
            text = {"line_break": "\n", "anchor": ""}.get(kind, " ")
        # The model has no superscript style. A run that is only a number, directly after a word, is a citation.
        if text[:1].isdigit() and re.fullmatch(r"[\d,–-]+", text) and re.fullmatch(r"[^\W\d]{4}", texts[-1][-4:]):
            texts.append(" ")
        if text:
            texts.append(text)
    return "".join(texts)
