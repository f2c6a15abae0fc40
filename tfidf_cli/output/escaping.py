"""Escaping of the characters that control a terminal or reorder its text."""

import re

CONTROL_CHARACTERS = "\\x00-\\x1f\\x7f-\\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069"
"""The body of a character class, valid in `re` and RE2: C0, C1, line separators and bidi controls."""

# A file name that is not UTF-8 contains lone surrogates, which no stream can encode.
_UNPRINTABLE_PATTERN = re.compile(f"[{CONTROL_CHARACTERS}\ud800-\udfff]")


def escape_control_characters(text: str) -> str:
    r"""Replace each control character with its escape sequence, such as `\n` or `\x1b`."""
    return _UNPRINTABLE_PATTERN.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
