"""The evidence for language detection: stop words, and the scripts of Chinese and Japanese."""

from functools import cache
from string import ascii_lowercase

import numpy as np
import pyarrow as pa
from msgspec import Struct

from tfidf_cli.analysis.languages import CODES, ENGLISH_ID, LANGUAGES
from tfidf_cli.analysis.lexicon import Lexicon, parse_word_list
from tfidf_cli.analysis.normalizer import to_lowercase
from tfidf_cli.analysis.pre_tokenizer import PreTokens
from tfidf_cli.analysis.segmenter import HAN, HIRAGANA, match_spaceless
from tfidf_cli.arrays.arrow import (
    dictionary_encode,
    is_in,
    look_up,
    take,
)
from tfidf_cli.arrays.ragged import (
    compute_offsets,
    find_run_starts,
    pack_pair,
    unpack_pair,
)
from tfidf_cli.arrays.types import Bools, Ints, Strings

NO_FEATURE = -1
# In these languages a pre-token is a whole clause, which no stop list contains. The last match wins.
_SCRIPT_PATTERNS = {"zh": f"[{HAN}]", "ja": f"[{HIRAGANA}]{{2}}|[{HAN}][{HIRAGANA}][{HAN}]"}


class FeatureTable(Struct):
    """A feature is one of `words` or, after those, a script."""

    words: Strings
    is_listed: Bools
    """[feature, language]: whether the language's stop list contains the word."""
    evidence_offsets: Ints
    evidence_language_ids: Ints
    """Ragged, by feature: the same, without the foreign stop words that are also English content words."""
    english_count: int
    """The English stop words are the first features."""


def find_features(pre_tokens: PreTokens, data: bytes, lexicon: Lexicon) -> tuple[Ints, Ints]:
    """Return the indices of the pre-tokens that are features, and their feature ids."""
    table = build_feature_table(lexicon)
    surface_forms = to_lowercase(pre_tokens.distinct, LANGUAGES["en"])
    distinct_ids = look_up(surface_forms, table.words).astype(np.int32)
    for feature_id, pattern in enumerate(_SCRIPT_PATTERNS.values(), len(table.words)):
        distinct_ids[match_spaceless(surface_forms, pattern)] = feature_id
    indices = np.flatnonzero((distinct_ids != NO_FEATURE).take(pre_tokens.ids))
    feature_ids = distinct_ids.take(pre_tokens.ids.take(indices))
    # A short string after punctuation, as in "/de/" or "x[la]", is rarely a foreign word.
    foreign = np.flatnonzero((feature_ids >= table.english_count) & (feature_ids < len(table.words)))
    preceding_bytes = np.frombuffer(data, np.uint8).take(pre_tokens.span_offsets.take(2 * indices.take(foreign)) - 1)
    is_word = np.ones(len(indices), bool)
    is_word[foreign[preceding_bytes > ord(" ")]] = False
    return indices[is_word], feature_ids[is_word]


@cache
def build_feature_table(lexicon: Lexicon) -> FeatureTable:
    """Return the distinct words of all stop lists, with the languages that list each and that it is evidence of."""
    lists = [parse_word_list("" if code in _SCRIPT_PATTERNS else lexicon.stop_words.get(code, "")) for code in CODES]
    entries = pa.concat_arrays(lists)
    language_ids: Ints = np.repeat(np.arange(len(CODES)), list(map(len, lists)))
    # Single ASCII letters are mostly initials, variables and list markers.
    is_ambiguous = is_in(entries, parse_word_list(" ".join([lexicon.english_homographs, *ascii_lowercase])))
    kept = np.flatnonzero(~is_ambiguous | is_in(entries, lists[ENGLISH_ID]))
    feature_ids, words = dictionary_encode(take(entries, kept))
    script_ids = len(words) + np.arange(len(_SCRIPT_PATTERNS))
    feature_ids = np.append(feature_ids, script_ids)
    language_ids = np.append(language_ids[kept], list(map(CODES.index, _SCRIPT_PATTERNS)))
    is_listed = np.zeros((len(words) + len(script_ids), len(CODES)), bool)
    is_listed[feature_ids, language_ids] = True
    # Japanese covers the clauses that have only Han characters, though they are no evidence of it.
    is_listed[script_ids, CODES.index("ja")] = True

    is_evidence = (language_ids == ENGLISH_ID) | ~np.append(is_ambiguous[kept], np.zeros(len(script_ids), bool))
    pairs = np.sort(pack_pair(feature_ids[is_evidence], language_ids[is_evidence]))
    feature_ids, language_ids = unpack_pair(pairs[find_run_starts(pairs)])
    evidence_offsets = compute_offsets(np.bincount(feature_ids, minlength=len(is_listed)))
    return FeatureTable(
        words, is_listed, evidence_offsets, language_ids, int(np.count_nonzero(is_listed[:, ENGLISH_ID]))
    )
