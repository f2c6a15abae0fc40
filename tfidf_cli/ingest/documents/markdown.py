"""Markdown: rendered to HTML, then read as a web page."""

import re

import pyromark

from tfidf_cli.ingest.documents.html import REMOVABLE_TAGS, extract_visible_text
from tfidf_cli.ingest.documents.markdown_source import remove_javascript, remove_template_tags, replace_front_matter
from tfidf_cli.ingest.input_file import InputFile
from tfidf_cli.ingest.tabular.values import CELL_BREAK

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
    | pyromark.Options.ENABLE_GFM
)
# The content of these elements is removed, or is not parsed as HTML.
_OPAQUE_TAGS = (*REMOVABLE_TAGS, "textarea", "select", "plaintext", "xmp")
_OPAQUE_TAG_PATTERN = re.compile(rf"<(/?)({'|'.join(_OPAQUE_TAGS)})(?=[\s>/])(?![^<>]*/>)", re.IGNORECASE)
_BLOCK_TAG_PATTERN = re.compile(r"<(/?)(?:p|li|t[dh]|h[1-6])[\s>]")
_MAX_PARAGRAPH_LENGTH = 10_000
# Line markers are delimited by Unicode noncharacters.
_LINE_MARKER = "\ufdd0{}\ufdd1"
_LINE_MARKER_PATTERN = re.compile("\ufdd0([0-9]+)\ufdd1")
_MDX_SUFFIX_PATTERN = re.compile(r"\.mdx(?:\.\w+)?\Z", re.IGNORECASE)


def read_text(input_file: InputFile) -> str:
    input_config = input_file.input_config
    markdown = replace_front_matter(input_file.read_whole_text().decode())
    is_mdx = _MDX_SUFFIX_PATTERN.search(input_file.name)
    markdown = remove_javascript(markdown) if is_mdx else remove_template_tags(markdown)
    if not input_config.splits_lines:
        return extract_visible_text(render_html(markdown), no_code=input_config.no_code)
    marked_text = extract_visible_text(render_html(_insert_line_markers(markdown)), no_code=input_config.no_code)
    return _restore_source_lines(marked_text, markdown.count("\n") + 1)


def render_html(markdown: str) -> str:
    return _escape_mentioned_tags(pyromark.html(markdown, options=_OPTIONS))


def _escape_mentioned_tags(markup: str) -> str:
    """Escape start tags that prose only mentions ("add a <script> here"), which would hide the text after them.

    A start tag is a mention if it has no end tag, or if its own paragraph ends before that end tag.
    """
    open_tags: dict[str, list[int]] = {}
    mention_offsets = []
    for tag in _OPAQUE_TAG_PATTERN.finditer(markup):
        offsets = open_tags.setdefault(tag[2].lower(), [])
        if not tag[1]:
            offsets.append(tag.start())
        elif offsets:
            start = offsets.pop()
            next_block_tag = _BLOCK_TAG_PATTERN.search(markup, start, min(tag.start(), start + _MAX_PARAGRAPH_LENGTH))
            if next_block_tag and next_block_tag[1] and markup[start - 1 : start] not in ("", "\n"):
                mention_offsets.append(start)
    mention_offsets += (offset for offsets in open_tags.values() for offset in offsets)
    mention_offsets.sort()
    spans = zip([-1, *mention_offsets], [*mention_offsets, len(markup)], strict=True)
    return "&lt;".join(markup[start + 1 : end] for start, end in spans)


def _insert_line_markers(markdown: str) -> str:
    """Insert each line's index before its first text, so that `notes.md:12` refers to line 12 of the source."""
    markdown = markdown.replace("\ufdd0", "")
    data = markdown.encode()
    text_offsets = []
    for event, span in pyromark.events_with_range(markdown, options=_OPTIONS):
        kind, source = next(iter(event)), data[span["start"] : span["end"]] if "Start" not in event else b""
        if kind == "Text":
            text_offsets += [span["start"] + line.start() for line in re.finditer(rb"\S.*", source)]
        elif kind == "Code":
            text_offsets.append(span["end"] - len(source.lstrip(b"`")))
        elif kind == "Html" and (tags := re.match(rb"(?:\s*<[^<>]*>)*+\s*+(?=[^<>=]+(?:<|$))", source)):
            text_offsets.append(span["start"] + tags.end())
    parts: list[bytes] = []
    copied_offset = scanned_offset = line_index = 0
    for offset in sorted(text_offsets):
        if (newline_count := data.count(b"\n", scanned_offset, offset)) or not parts:
            line_index += newline_count
            parts += [data[copied_offset:offset], _LINE_MARKER.format(line_index).encode()]
            copied_offset = offset
        scanned_offset = offset
    return b"".join([*parts, data[copied_offset:]]).decode()


def _restore_source_lines(marked_text: str, line_count: int) -> str:
    lines = [""] * line_count
    parts = _LINE_MARKER_PATTERN.split(marked_text)
    for line_index, text in zip(["0", *parts[1::2]], parts[::2], strict=True):
        if text.strip():
            lines[min(int(line_index), line_count - 1)] += text.replace("\n\n", CELL_BREAK).replace("\n", " ")
    return "\n".join(lines)
