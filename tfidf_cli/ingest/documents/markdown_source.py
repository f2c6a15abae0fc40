"""What site generators add to Markdown: front matter, template tags and MDX. Removal preserves line numbers."""

import re
from contextlib import suppress
from functools import cache
from json import JSONDecodeError, loads

from tfidf_cli.ingest.documents.patterns import BRACE_GROUP

# pyromark's own option would also drop text between two later rules. Front matter starts with a key.
_FRONT_MATTER_PATTERN = re.compile(
    r"""\s*+(?:---[ \t]*\n(?=(?:[ \t]*(?:\#.*)?\n)*+[ \t]*[\w"'$@-][^\n:]{0,60}:\s)(?s:.*?)\n(?:---|\.\.\.)"""
    r"|\+\+\+[ \t]*\n(?s:.*?)\n\+\+\+)[ \t]*$",
    re.MULTILINE,
)
_TITLE_PATTERN = re.compile(
    r"""^["']?title["']?[ \t]*[:=][ \t]*(?:[>|][-+]?[ \t]*$)?(?:\n[ \t]+(?![\w-]+:))?"""
    r"""(?:(?P<double>"(?:[^"\\]|\\.)*+")|'(?P<single>(?:[^']|'')*+)'|(?P<plain>.+(?:\n[ \t]+\S.*)*+))""",
    re.MULTILINE | re.IGNORECASE,
)
# Code and escapes are matched so that they can be skipped. Every alternative starts with a literal, which makes `re`
# several times faster; "\n" therefore stands for the start of a line.
_CODE = (
    r"`(?P<ticks>``++)(?s:.*?)(?:`(?P=ticks)|\Z)|~(?P<tildes>~~++)(?s:.*?)(?:~(?P=tildes)|\Z)"
    r"|``(?:[^`\n]|`(?!`)){0,500}+``|`[^`\n]*+`|\\."
)
_TEMPLATE_PATTERN = re.compile(
    rf"{_CODE}|\{{(?P<highlight>(?:%-?|\{{[<%]) *+(?:end|/)?highlight\b[^{{}}\n]*+\}}++(?=[ \t]*(?:\n|\Z)))"
    r"|\{%-?\s*comment\s*-?%\}(?:[^{]++|\{(?!%-?\s*(?:end)?comment))*+\{%-?\s*endcomment\s*-?%\}"
    r"|\{\{[^{}]*+\}\}|\{%(?:[^{}]++|\{\{[^{}]*+\}\})*+(?<=%)\}"
    r"""|\nimport [\w{}*, ]++['"][^'"\n]++['"];?(?=\n|\Z)"""
)


def replace_front_matter(markdown: str) -> str:
    """Replace YAML or TOML front matter with its title, as a heading on the same line."""
    front_matter = _FRONT_MATTER_PATTERN.match(markdown)
    if not front_matter:
        return markdown
    lines = [""] * (front_matter[0].count("\n") + 1)
    if title := _TITLE_PATTERN.search(front_matter[0]):
        lines[front_matter[0].count("\n", 0, title.start())] = "# " + " ".join(_unquote_title(title).split())
    return "\n".join(lines) + markdown[front_matter.end() :]


def _unquote_title(title: re.Match[str]) -> str:
    if title["double"]:
        with suppress(JSONDecodeError):
            return str(loads(title["double"], strict=False)).encode(errors="replace").decode()
        return title["double"][1:-1]
    return title["plain"].partition(" #")[0] if title["plain"] else title["single"].replace("''", "'")


def remove_template_tags(markdown: str) -> str:
    """Remove Hugo shortcodes, Liquid tags and one-line JavaScript imports, except in code."""
    source = "\n" + markdown
    if not any(marker in source for marker in ("{{", "{%", "\nimport ")):
        return markdown
    return _TEMPLATE_PATTERN.sub(lambda match: "```" if match["highlight"] else _remove_unless_code(match), source)[1:]


def remove_javascript(mdx: str) -> str:
    """Remove the import and export statements, expressions and component tags of MDX, except in code."""
    markdown = _compile_javascript_pattern().sub(_remove_unless_code, mdx)
    # MDX has no indented code blocks, and the children of a component are usually indented.
    return re.sub(r"(?m)^[ \t]+", "", markdown)


@cache
def _compile_javascript_pattern() -> re.Pattern[str]:
    # A statement ends at a blank line, unless the next line is indented or closes a bracket.
    statement = rf"(?:\A\s*+|(?<=\n\n))(?:import|export)\s(?:{BRACE_GROUP}|.|\n(?![ \t]*\n)|\n\s*\n(?=[ \t)\]]))*+"
    tag = rf"""</?(?:[A-Z]|(?=>)|[a-z](?=[^<>{{]*+\{{))(?:{BRACE_GROUP}|"[^"<]*+"|[^<>{{])*+>"""
    return re.compile(rf"{_CODE}|{statement}|{tag}|{BRACE_GROUP}")


def _remove_unless_code(match: re.Match[str]) -> str:
    if match[0][0] in "`~\\":
        return match[0]
    # Directly after "(" or a quote, a tag is part of a link target, which a space would end.
    is_between_words = match.string[match.start() - 1 : match.start()] not in ("", "\n", "(", "/", " ", '"')
    return "\n" * match[0].count("\n") or " " * is_between_words
