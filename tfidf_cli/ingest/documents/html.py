"""HTML: the title and the visible text."""

import re

import turbohtml

from tfidf_cli.ingest.documents.html_boilerplate import CHROME_TAGS, remove_boilerplate
from tfidf_cli.ingest.input_file import InputFile

_NON_TEXT = "script, style, template, noscript, noframes, noembed, iframe, svg, datalist, rt, rp, annotation"
REMOVABLE_TAGS = (*_NON_TEXT.split(", "), *CHROME_TAGS, "nav", "title")
"""Elements whose content may be removed because of their tag alone."""

# `to_text` would concatenate, pad or number these, so they are renamed to <div>.
_BLOCKS = (
    "table, caption, thead, tbody, tfoot, tr, td, th, ul, ol, menu, li, dl, dt, dd, blockquote, "
    "button, input, select, option, textarea, legend, summary, center"
)
_MAX_PARSER_DEPTH = 500
_SELF_CLOSING_PATTERN = re.compile(r"<(?:script|style|title|textarea|iframe)\b[^<>]*/>")
_SCRIPT_OR_STYLE_PATTERN = re.compile(r"<(script|style)\b.*?(?:</\1\s*>|\Z)", re.IGNORECASE | re.DOTALL)


def read_text(input_file: InputFile) -> str:
    markup = input_file.read_whole_text(web_page=True).decode()
    return extract_visible_text(markup, no_code=input_file.input_config.no_code)


def extract_visible_text(markup: str, *, no_code: bool = False) -> str:
    """Return the title and text of `markup`, with a blank line between blocks. `no_code` skips <pre> elements."""
    page = _parse_page(markup).remove(f"{_NON_TEXT}, pre" if no_code else _NON_TEXT)
    titles = [title.extract().text for title in page.select("title")]
    remove_boilerplate(page)
    for element in page.select(f"{_BLOCKS}, sup"):
        if element.tag != "sup":
            element.tag = "div"
        elif not element.text.isalpha():
            # Separates a footnote number from the preceding word.
            element.insert_before(turbohtml.Text(" "))
    return "\n\n".join(filter(None, [" ".join("".join(titles[:1]).split()), page.to_text()]))


def _parse_page(markup: str) -> turbohtml.Document:
    if "xhtml" in markup[:1000] or markup.startswith("<?xml"):
        # In HTML syntax, <script/> would contain the rest of the page.
        markup = _SELF_CLOSING_PATTERN.sub("", markup)
    page = turbohtml.parse(markup, source_locations=True, scripting=True)
    # Beyond its depth limit the parser makes an element's content its sibling, which would expose scripts as text.
    empty_scripts = (script for script in page.select("script, style") if not script.text)
    if any(sum(1 for _ in script.ancestors) > _MAX_PARSER_DEPTH for script in empty_scripts):
        return turbohtml.parse(_SCRIPT_OR_STYLE_PATTERN.sub("", markup), source_locations=True, scripting=True)
    return page
