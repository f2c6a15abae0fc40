"""Word segmentation for the scripts that are written without spaces."""

import re
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

from tfidf_cli.analysis.languages import Language
from tfidf_cli.arrays.arrow import get_bytes_and_offsets, is_in, match_regex, take, to_code_points, transform_lines
from tfidf_cli.arrays.ragged import any_per_row
from tfidf_cli.arrays.types import Bools, Strings

# Character class ranges, in a syntax that both `re` and RE2 accept.
HAN = "々〇\u3400-\u9fff\U00020000-\U000323af"
HIRAGANA = "\u3041-\u309f"
KATAKANA = "\u30a1-\u30ff"
SOUTHEAST_ASIAN = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff"
SPACELESS = HAN + HIRAGANA + KATAKANA + SOUTHEAST_ASIAN

WORD_BOUNDARY = "\x80"
"""Normalized text never contains it. It matches `LETTER`, so a whole segmented run is one match of the tokenizer."""

MISSING_ICU_NOTE = (
    "Japanese, Thai, Lao, Khmer and Burmese are segmented into words only with the `icu` extra: "
    "run `pip install icu4py`, or `pip install '.[icu]'` in tfidf's directory"
)


@cache
def has_icu() -> bool:
    return find_spec("icu4py") is not None


def lacks_segmenter(tokens: Strings) -> bool:
    """Return whether some of `tokens` need ICU's dictionaries, which are not installed."""
    return not has_icu() and bool(match_spaceless(tokens, f"[{HIRAGANA}{KATAKANA}{SOUTHEAST_ASIAN}]{{2}}").any())


def match_spaceless(texts: Strings, pattern: str) -> Bools:
    """`match_regex` for a `pattern` that requires a spaceless script, whose lead bytes are all 0xE0 or higher."""
    data, offsets = get_bytes_and_offsets(texts)
    is_match = any_per_row(data >= 0xE0, offsets)
    if is_match.any():
        is_match[is_match] = match_regex(take(texts, np.flatnonzero(is_match)), pattern)
    return is_match


def may_be_spaceless(text: str) -> bool:
    """A cheap test that avoids compiling the patterns with `SPACELESS`, each of which takes several milliseconds."""
    return not text.isascii() and re.search("[^\0-\u0e00]", text) is not None


def segment_text(text: str, language: Language, mixed_script_words: str) -> str:
    """Put spaces around each run of a spaceless script, and `WORD_BOUNDARY` between its words."""
    if not may_be_spaceless(text):
        return text
    parts = [part or "" for part in _compile_run_pattern(mixed_script_words).split(text)]
    segment_han = _segment_with_icu if language.code == "ja" else _segment_chinese
    for group, segment in enumerate([segment_han, _segment_with_icu], 1):
        if any(runs := parts[group::4]):
            segmented = segment("\n".join(runs))
            parts[group::4] = (
                segmented.replace(WORD_BOUNDARY + "\n", "\n").replace("\n" + WORD_BOUNDARY, "\n").split("\n")
            )
    return " ".join(parts)


@cache
def _compile_run_pattern(mixed_script_words: str) -> re.Pattern[str]:
    """The groups are a run of Han, any other spaceless run, and a word such as T恤. Only one of them matches."""
    mixed = "|".join(map(re.escape, mixed_script_words.split())) or "(?!)"
    run = f"(?=[{SPACELESS}])(?:([{HAN}]++(?![{SPACELESS}]))|([{SPACELESS}]+))"
    return re.compile(f"{run}|(?=[a-zA-Z]{{1,2}}[{HAN}])(?<![a-zA-Z0-9])((?i:{mixed}))")


def is_in_simplified(words: Strings, word_list: Strings) -> Bools:
    """Return whether each word, or its Simplified Chinese spelling, is in `word_list`."""
    is_listed = is_in(words, word_list)
    han_indices = np.flatnonzero(match_spaceless(words, f"^[{HAN}]"))
    if len(han_indices):
        is_listed[han_indices] |= is_in(transform_lines(take(words, han_indices), to_simplified), word_list)
    return is_listed


def to_simplified(text: str) -> str:
    """Convert Traditional Chinese to Simplified, character for character."""
    simplified: str = _load_converter().convert(text)
    return simplified if len(simplified) == len(text) else text


@cache
def _load_converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def _segment_chinese(text: str) -> str:
    import rjieba

    # The dictionary is Simplified, so the boundaries are found in a Simplified copy.
    segmented = np.array(to_code_points(WORD_BOUNDARY.join(rjieba.cut(to_simplified(text)))))
    segmented[segmented != ord(WORD_BOUNDARY)] = to_code_points(text)
    return str(segmented.data, "utf-32-le")


def _segment_with_icu(text: str) -> str:
    if not has_icu():
        # Without a dictionary, a change of script is the best evidence of a Japanese word boundary.
        return re.sub(f"[{HIRAGANA}]+|[{KATAKANA}]+", r" \g<0> ", text)
    from icu4py.breakers import WordBreaker

    return WORD_BOUNDARY.join(WordBreaker(text, "ja"))
