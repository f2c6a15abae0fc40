"""PDF: the text layer and form values, without running headers, and with hyphenated words joined."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium

from tfidf_cli.errors import UnreadableError
from tfidf_cli.ingest.documents.pdf_characters import PageCharacters, repair_characters
from tfidf_cli.ingest.documents.pdf_forms import open_form, read_field_values
from tfidf_cli.ingest.documents.pdf_layout import LINE_END_HYPHEN, arrange_paragraphs
from tfidf_cli.ingest.documents.pdf_streams import scan_streams
from tfidf_cli.ingest.input_file import InputFile
from tfidf_cli.ingest.limits import validate_size

_PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe, even across documents.
_PASSWORD_ERROR_CODES = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
_MIN_FULL_PAGE_LENGTH = 600
_MIN_RUNNING_HEADER_PAGES = 3
_MAX_WORD_LENGTH = 40
_LINE_END_HYPHEN_PATTERN = re.compile(r"\n(?:(?<=[^\W\d][-\u2010\xad]\n)(?=[^\W\d])|(?<=\ufffe\n))")
_WORD_ENDING_PATTERN = re.compile(r"(?:\ufffe\w++)+")
_CJK_LINE_BREAK_PATTERN = re.compile(r"\n(?<=[\u3040-\u30ff\u3400-\u9fff]\n)(?=[\u3040-\u30ff\u3400-\u9fff])")


def read_text(input_file: InputFile) -> str:
    with input_file.open_seekable() as file:
        has_wide_spacing = scan_streams(file)
        with _PDFIUM_LOCK:
            try:
                document = pdfium.PdfDocument(file)
            except pdfium.PdfiumError as error:
                if error.err_code in _PASSWORD_ERROR_CODES:
                    raise UnreadableError("password-protected", "Save a copy without the password") from error
                raise UnreadableError("damaged, or not a PDF", "Get a fresh copy, or use --input-format") from error
            with closing(document):
                pages = list(_read_pages(document, input_file, has_wide_spacing=has_wide_spacing))
    if not any(map(str.strip, pages)):
        input_file.report_note("no text in this PDF, which may be a scan. Run OCR on it, for example with ocrmypdf")
    pages = list(_remove_running_headers(pages))
    text = "".join(page + ("\n" if page.endswith(("-", LINE_END_HYPHEN)) else "\n\n") for page in pages)
    return _dehyphenate_text(_CJK_LINE_BREAK_PATTERN.sub("", text))


def _read_pages(document: pdfium.PdfDocument, input_file: InputFile, *, has_wide_spacing: bool) -> Iterator[str]:
    size = 0
    has_form = document.get_formtype() != pdfium.raw.FORMTYPE_NONE
    with open_form(document) as form:
        for index in range(len(document)):
            try:
                with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
                    characters = PageCharacters(text_page)
                    repair_characters(characters, has_wide_spacing=has_wide_spacing)
                    field_values = read_field_values(form, page) if has_form else ()
                    text = "\n\n".join([arrange_paragraphs(characters), *field_values])
            except pdfium.PdfiumError:
                input_file.report_error(f"page {index + 1} is damaged", "Get a fresh copy")
                continue
            size += len(text)
            validate_size(size, "Split the file")
            yield text


def _remove_running_headers(pages: list[str]) -> Iterator[str]:
    """Keep only the first occurrence of a header or footer that several pages repeat, page numbers aside."""
    page_paragraphs = [page.split("\n\n") for page in pages]
    page_margins = [_find_margin_lines(paragraphs, index) for index, paragraphs in enumerate(page_paragraphs)]
    page_counts = Counter(key for margin_lines in page_margins for key in set().union(*margin_lines.values()))
    seen_headers = {""}
    for paragraphs, margin_lines in zip(page_paragraphs, page_margins, strict=True):
        headers = {
            index: header
            for index, keys in margin_lines.items()
            for header, variant in keys
            if page_counts[header, variant] >= _MIN_RUNNING_HEADER_PAGES
        }
        yield "\n\n".join(text for index, text in enumerate(paragraphs) if headers.get(index) not in seen_headers)
        seen_headers.update(headers.values())


def _find_margin_lines(paragraphs: list[str], page_index: int) -> dict[int, set[tuple[str, str | int]]]:
    """Return keys for each one-line paragraph at the top or bottom of a full page, by paragraph index.

    Two lines share a key if they are equal, or differ only in digits and have a number that advances with the page.
    """
    if sum(map(len, paragraphs)) < _MIN_FULL_PAGE_LENGTH:
        return {}
    indices = range(len(paragraphs))
    margin_lines: dict[int, set[tuple[str, str | int]]] = {}
    for index in (*indices[:2], *indices[-2:]):
        if "\n" not in (line := paragraphs[index]):
            header = re.sub(r"[\d\s]+", "", line)
            page_offsets = [int(number) - page_index for number in re.findall(r"\d{1,9}", line)]
            margin_lines[index] = {(header, variant) for variant in (line, *page_offsets)}
    return margin_lines


def _dehyphenate_text(text: str) -> str:
    """Join tele-scope but not well-known. The document's other words decide which hyphens are real."""
    *hyphenated_lines, last_line = _LINE_END_HYPHEN_PATTERN.split(text)
    text = LINE_END_HYPHEN.join([*(line[:-1] for line in hyphenated_lines), last_line])
    if LINE_END_HYPHEN not in text:
        return text
    vocabulary = {word.strip(".,;:!?()[]\"'“”‘’") for word in set(text.lower().split())}

    def resolve_hyphens(ending: re.Match[str]) -> str:
        # Matching from the hyphen and then looking back is much faster than matching every word.
        preceding = text[max(ending.start() - _MAX_WORD_LENGTH, 0) : ending.start()][::-1]
        first_part = re.split(r"\W", preceding, maxsplit=1)[0][::-1]
        parts = (first_part + ending[0]).split(LINE_END_HYPHEN)
        is_compound = "-" in (preceding[len(first_part) :][:1], text[ending.end() : ending.end() + 1])
        return ending[0].replace(LINE_END_HYPHEN, "-" if _has_real_hyphen(parts, is_compound, vocabulary) else "")

    return _WORD_ENDING_PATTERN.sub(resolve_hyphens, text).replace(LINE_END_HYPHEN, "-")


def _has_real_hyphen(parts: list[str], is_compound: bool, vocabulary: set[str]) -> bool:
    if not parts[0]:
        return True
    return "".join(parts).lower() not in vocabulary and (
        is_compound
        or "-".join(parts).lower() in vocabulary
        or parts[1][0].isdigit()
        or (parts[1][0].isupper() and parts[0][-1].islower())
        or all(len(part) > 3 and part.lower() in vocabulary for part in parts)
    )
