"""Token filters that need only a token's own characters."""

import numpy as np

from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.languages import Language
from tfidf_cli.analysis.lexicon import parse_word_list
from tfidf_cli.analysis.normalizer import fold_case, to_lowercase
from tfidf_cli.analysis.segmenter import is_in_simplified
from tfidf_cli.analysis.token_stream import CONTENT, DROPPED, TokenTable
from tfidf_cli.arrays.arrow import get_bytes_and_offsets, match_regex, take
from tfidf_cli.arrays.ragged import any_per_row
from tfidf_cli.arrays.types import Bools

MAX_TOKEN_LENGTH = 100
MIN_HASH_LENGTH = 7

_UNITS = "st|nd|rd|th|s|[ap]m|[kmgt]i?b|[kmg]?hz|[kcmn]m|[km]g|ml|[mnu]s|px|pt|x|h|min|er|[eè]me|e|º|ª|o|a|z"
_NUMBER = rf"[\pN_.'-]+(?:{_UNITS})?|0x[0-9a-f_.-]+|[0-9.]+[ex]-?[0-9]+|0[0-9][0-9a-f]+"
_TIMESTAMP = "[0-9-]{8,10}t[0-9.+-]+z?"
# Variables and units such as αk, μm and x0, Japanese particles, and combining marks without a base letter.
_SYMBOL = r"\p{Greek}[a-z0-9]|[a-z0-9]\p{Greek}|[a-z]0|\p{Hiragana}{2}|\pM.*"
_NUMBER_OR_SYMBOL_PATTERN = f"^(?:{_NUMBER}|{_TIMESTAMP}|{_SYMBOL})$"
_BASE64_PATTERN = "^(?:[a-z]*[0-9]+[a-z]){2}[a-z0-9]{12,}$"

# The UTF-8 lead bytes under which Unicode has no digit and no mark: Latin, Greek, Cyrillic, Han and Hangul.
_IS_LETTER_LEAD_BYTE = np.zeros(256, bool)
_IS_LETTER_LEAD_BYTE[
    [*b"abcdefghijklmnopqrstuvwxyz", *range(0xC3, 0xCA), *range(0xCE, 0xD2), *range(0xE4, 0xEA), 0xEB, 0xEC]
] = True


def lowercase_tokens(table: TokenTable, language: Language, chain: AnalysisChain) -> None:
    table.surface_forms = table.normalized_forms = to_lowercase(table.original_forms, language)


def fold_token_case(table: TokenTable, language: Language, chain: AnalysisChain) -> None:
    table.normalized_forms = fold_case(table.normalized_forms)


def drop_single_characters(table: TokenTable, language: Language, chain: AnalysisChain) -> None:
    table.kinds[table.lengths == 1] = DROPPED


def mark_han_nouns(table: TokenTable, language: Language, chain: AnalysisChain) -> None:
    """Undo `drop_single_characters` for the Chinese nouns of one character."""
    rows = np.flatnonzero(table.lengths == 1)
    table.kinds[rows[is_in_simplified(take(table.surface_forms, rows), parse_word_list(chain.lexicon.han_nouns))]] = (
        CONTENT
    )


def drop_long_tokens(table: TokenTable, language: Language, chain: AnalysisChain) -> None:
    table.kinds[table.lengths > MAX_TOKEN_LENGTH] = DROPPED


def drop_numbers_and_symbols(table: TokenTable, language: Language, chain: AnalysisChain) -> None:
    # The pattern matches only tokens of length 2 and tokens that start with a non-letter; skip the regex for others.
    data, offsets = get_bytes_and_offsets(table.surface_forms)
    starts_with_letter = _IS_LETTER_LEAD_BYTE.take(np.append(data, np.uint8(0)).take(offsets[:-1]))
    _drop_matches(table, (table.lengths == 2) | ~starts_with_letter, _NUMBER_OR_SYMBOL_PATTERN)


def drop_hashes(table: TokenTable, language: Language, chain: AnalysisChain) -> None:
    """Drop hashes, UUIDs and base64. The pattern matches only tokens with a digit; skip the regex for others."""
    data, offsets = get_bytes_and_offsets(table.surface_forms)
    has_digit = any_per_row(data - np.uint8(ord("0")) < 10, offsets)
    _drop_matches(
        table, has_digit & (table.lengths >= MIN_HASH_LENGTH), f"{chain.lexicon.hash_pattern}|{_BASE64_PATTERN}"
    )


def _drop_matches(table: TokenTable, is_candidate: Bools, pattern: str) -> None:
    candidate_indices = np.flatnonzero(is_candidate & (table.kinds != DROPPED))
    table.kinds[candidate_indices[match_regex(take(table.surface_forms, candidate_indices), pattern)]] = DROPPED
