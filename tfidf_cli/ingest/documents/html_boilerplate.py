"""Removal of navigation, page chrome and hidden elements from a parsed HTML page."""

import re
from collections.abc import Iterator

from turbohtml import Document, Element, Node

CHROME_TAGS = ("header", "footer", "aside", "dialog")

_MAIN = "main, [role=main]"
_CHROME = ", ".join(CHROME_TAGS) + ", [role=banner], [role=contentinfo], [role=complementary], [role$=dialog]"
_NAVIGATION = (
    "nav, [role=navigation], [role=search], [role=menu], [role=menubar], [role=doc-toc], "
    ".navheader, .navfooter, .breadcrumb, .breadcrumbs, .skip-link, .headerlink, .sr-only"
)
_HIDDEN = "[hidden]:not([hidden=until-found]), dialog:not([open]), [aria-hidden=true]:is([role$=dialog], .modal)"
_HIDDEN_STYLE_PATTERN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
# These also mark content: a layout wrapper, the page behind a modal dialog, a section titled "Navigation".
_AMBIGUOUS_IDS = "#nav, #navigation"
_AMBIGUOUS = f".navbar, .navigation, [aria-hidden=true], {_AMBIGUOUS_IDS}"
_PROSE_BLOCKS = "p, h1, h2, h3, h4, h5, h6, article, pre"
_MIN_PROSE_WORDS = 40


def remove_boilerplate(page: Document) -> None:
    """Remove boilerplate from `page`, which must have been parsed with `source_locations=True`."""
    content_selector = _MAIN if page.select_one(_MAIN) or len(page.select("article")) != 1 else "article"
    content = page.select(content_selector)
    # Some pages hide their body or their content until a script has run.
    protected: set[Node] = set()
    for element in (*content, *page.select("body")):
        _add_with_ancestors(protected, element)
    boilerplate = [*_find_navigation(page), *page.select(_HIDDEN)]
    boilerplate += (element for element in page.select("[style]") if _has_hidden_style(element))
    if content:
        boilerplate += (element for element in page.select(_CHROME) if not element.closest(content_selector))
    for node in boilerplate:
        if node not in protected:
            node.extract()
    # In reverse order, a descendant is either removed or protects its ancestors, so no node is measured twice.
    for element in reversed(page.select(_AMBIGUOUS)):
        if element in protected or _is_content(element):
            _add_with_ancestors(protected, element)
        else:
            element.extract()


def _add_with_ancestors(nodes: set[Node], node: Node | None) -> None:
    while node is not None and node not in nodes:
        nodes.add(node)
        node = node.parent


def _find_navigation(page: Document) -> Iterator[Node]:
    for element in page.select(_NAVIGATION):
        location = element.source_location if element.tag in ("nav", "div") else None
        if location is None or location.end_tag is not None:
            yield element
            continue
        # Without an end tag it contains the rest of its parent. Only its leading links and lists are navigation.
        for child in element.children:
            is_menu = child.tag in ("a", "ul", "ol") if isinstance(child, Element) else not re.search(r"\w", child.text)
            if not is_menu:
                break
            yield child


def _has_hidden_style(element: Element) -> bool:
    return bool(_HIDDEN_STYLE_PATTERN.search(element.attr("style") or ""))


def _is_content(element: Element) -> bool:
    linked_word_count = sum(len(link.text.split()) for link in element.select("a"))
    unlinked_word_count = len(element.text.split()) - linked_word_count
    if unlinked_word_count >= _MIN_PROSE_WORDS:
        return element.tag != "span"  # KaTeX repeats a formula in an aria-hidden <span>.
    is_prose = element.matches(_AMBIGUOUS_IDS) or element.select_one(_PROSE_BLOCKS) is not None
    return is_prose and unlinked_word_count >= max(linked_word_count, 1)
