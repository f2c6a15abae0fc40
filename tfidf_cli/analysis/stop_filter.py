"""The built-in stop lists."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.languages import CODES, ENGLISH_ID, LANGUAGES, Language, get_fallback_languages
from tfidf_cli.analysis.lexicon import Lexicon, parse_word_list
from tfidf_cli.analysis.normalizer import to_lowercase
from tfidf_cli.analysis.segmenter import is_in_simplified
from tfidf_cli.analysis.token_stream import CONTENT, STOP, TokenStream, TokenTable, list_language_ids
from tfidf_cli.arrays.arrow import is_in, take, to_strings
from tfidf_cli.arrays.ragged import concatenate_ranges
from tfidf_cli.arrays.types import Bools, Ints, Strings

_HOMOGRAPH_WINDOW = 6


def mark_stop_words(table: TokenTable, language: Language, chain: AnalysisChain) -> None:
    if not chain.config.no_stop_words:
        table.kinds[is_in_simplified(table.surface_forms, _build_stop_list(chain.lexicon, language))] = STOP


def mark_secondary_stop_words(stream: TokenStream, chain: AnalysisChain) -> TokenStream:
    """Mark the stop words of each document's other languages."""
    secondary_ids = stream.secondary_language_ids
    for language_id in [] if chain.config.no_stop_words else list_language_ids(secondary_ids):
        table, documents = stream.table, np.flatnonzero((secondary_ids == language_id).any(axis=1))
        indices = concatenate_ranges(stream.offsets[documents], np.diff(stream.offsets)[documents])
        token_ids = stream.ids.take(indices)
        rows = np.flatnonzero((np.bincount(token_ids, minlength=len(table)) > 0) & (table.kinds == CONTENT))
        stop_list = parse_word_list(chain.lexicon.stop_words[CODES[language_id]])
        rows = rows[is_in(take(table.surface_forms, rows), stop_list)]
        is_listed = np.isin(token_ids, rows, kind="table")
        indices, new_ids = indices[is_listed], np.searchsorted(rows, token_ids[is_listed])
        if not len(indices):
            continue
        forms = take(table.surface_forms, rows)
        # "War" and "die" are German stop words only next to other German stop words.
        is_homograph = is_in(forms, parse_word_list(chain.lexicon.english_homographs))[new_ids] & (
            language_id != ENGLISH_ID
        )
        is_stopped = _is_near(indices, indices[~is_homograph], stream.offsets)
        stop_words = TokenTable(
            take(table.original_forms, rows), forms, forms, np.full(len(rows), STOP, np.uint8), table.language_ids[rows]
        )
        stream = stream.replace_tokens(indices[is_stopped], stop_words, new_ids[is_stopped])
    return stream


def _is_near(indices: Ints, anchors: Ints, offsets: Ints) -> Bools:
    """Return whether each token has one of the sorted `anchors` within `_HOMOGRAPH_WINDOW` tokens of its document."""
    documents = np.searchsorted(offsets, indices, "right") - 1
    window_starts = np.maximum(indices - _HOMOGRAPH_WINDOW, offsets[documents])
    window_ends = np.minimum(indices + _HOMOGRAPH_WINDOW + 1, offsets[documents + 1])
    is_near: Bools = np.searchsorted(anchors, window_ends) > np.searchsorted(anchors, window_starts)
    return is_near


def find_stop_languages(word: str, languages: Iterable[str], chain: AnalysisChain) -> list[str]:
    """Return the codes of the languages whose lists make `word` a stop word in a document of one of `languages`."""
    codes = []
    for language in map(LANGUAGES.__getitem__, languages):
        surface_form = to_lowercase(to_strings([" ".join(word.split()).replace("’", "'")]), language)
        for code, words in _get_stop_lists(chain.lexicon, language):
            if is_in_simplified(surface_form, parse_word_list(words))[0]:
                codes.append(code)
                break
    return list(dict.fromkeys(codes))


def _get_stop_lists(lexicon: Lexicon, language: Language) -> list[tuple[str, str]]:
    """Return (language code, words) for each list that applies to a document in `language`."""
    codes = [entry.code for entry in (language, *get_fallback_languages(language))]
    return [*((code, lexicon.stop_words.get(code, "")) for code in codes), ("en", lexicon.universal_stop_words)]


@cache
def _build_stop_list(lexicon: Lexicon, language: Language) -> Strings:
    return parse_word_list(" ".join(words for _, words in _get_stop_lists(lexicon, language)))
