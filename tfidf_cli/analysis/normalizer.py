"""Unicode normalization, and all case conversion of the standard analyzer."""

import re
import unicodedata

import numpy as np
import pyarrow.compute as pc

from tfidf_cli.analysis.languages import Language
from tfidf_cli.arrays.arrow import (
    get_string_data,
    is_ascii,
    replace_at,
    take,
    to_code_points,
    to_strings,
    transform_lines,
)
from tfidf_cli.arrays.types import Strings

BREAK = "|"
"""Replaces the punctuation and symbols outside ASCII. No phrase crosses it."""
LETTER = r"[^\x00-\x2f\x3a-\x40\x5b-\x60\x7b-\x7f]"
"""A letter, combining mark or digit of normalized text, which has no other characters outside ASCII."""


class _CharacterMap(dict[int, str]):
    """A `str.translate` table that computes each entry on first use."""

    def __missing__(self, code_point: int) -> str:
        character = chr(code_point)
        category = unicodedata.category(character)
        if code_point < 128:
            replacement = character
        elif 0xFF01 <= code_point <= 0xFF5E:  # Full-width ASCII.
            replacement = unicodedata.normalize("NFKC", character)
        elif category == "Cf" or 0xFE00 <= code_point <= 0xFE0F or 0xE0100 <= code_point <= 0xE01EF:
            replacement = ""  # Format characters and variation selectors are invisible.
        elif category in ("Zs", "Zl"):
            replacement = " "
        elif (category[0] in "LMN" and category not in ("No", "Me")) or "₀" <= character <= "₉":
            # A few letters decompose into punctuation, so the decomposition is mapped too.
            normalized = unicodedata.normalize("NFKC", character)
            replacement = character if normalized == character else normalized.translate(self)
        else:
            # NFKC would turn "Acme™" into "AcmeTM", and a footnote's ¹ into a digit.
            replacement = BREAK
        self[code_point] = replacement
        return replacement


_CHARACTER_MAP = _CharacterMap(
    {ord(apostrophe): "'" for apostrophe in "’‘ʼ´′"}
    | {ord(hyphen): "-" for hyphen in "\u2010\u2011"}
    | {ord(mark): mark for mark in "׳״·"}
    | {0x200B: " ", 0x85: " ", ord("ـ"): "", ord("♯"): "#"}
)


def normalize_text(text: str, *, keep_middle_dot: bool = True) -> str:
    """Return `text` in NFKC, with all of its punctuation and white space in ASCII. Letter case is preserved."""
    if text.isascii():
        return text
    # This is `text.translate(_CHARACTER_MAP)` with one dictionary lookup per distinct character.
    code_points = to_code_points(text).astype(np.intp)
    replacement_indices = np.bincount(code_points)
    distinct = np.flatnonzero(replacement_indices)
    replacement_indices[distinct] = np.arange(len(distinct))
    replacements = to_strings([_CHARACTER_MAP[code_point] for code_point in distinct.tolist()])
    translated = get_string_data(take(replacements, replacement_indices.take(code_points)))
    # The middle dot is part of a word only in Catalan's l·l.
    separating_dot = "·(?<![lL]·)|·(?![lL])" if keep_middle_dot else "·"
    return unicodedata.normalize("NFC", re.sub(separating_dot, BREAK, str(translated, "utf-8")))


def to_lowercase(tokens: Strings, language: Language) -> Strings:
    """Return the surface forms of `tokens`, which must not contain line ends."""
    if language.has_dotless_i:
        tokens = pc.replace_substring(tokens, "I", "ı")
    tokens = pc.ascii_lower(tokens)
    non_ascii = np.flatnonzero(~is_ascii(tokens))
    return replace_at(tokens, non_ascii, transform_lines(take(tokens, non_ascii), _lowercase_text))


def _lowercase_text(text: str) -> str:
    # İ lowers to i and a combining dot. Lowering can also make a letter composable with its accent.
    return unicodedata.normalize("NFC", text.lower().replace("i\u0307", "i"))


def fold_case(surface_forms: Strings) -> Strings:
    """Merge the lower-case forms that have the same upper case: "straße" and "strasse"."""
    if "ß".encode() not in bytes(get_string_data(surface_forms)):
        return surface_forms
    return pc.replace_substring(surface_forms, "ß", "ss")
