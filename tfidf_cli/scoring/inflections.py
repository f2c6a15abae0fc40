"""Pooling the case forms of a noun, which `--fold plurals` keeps apart: "Россия", "России", "Россию"."""

from copy import replace

import numpy as np
import pyarrow.compute as pc
from msgspec import Struct

from tfidf_cli.analysis.languages import CODES, LANGUAGES
from tfidf_cli.analysis.pos_tags import PosTag, load_tag_lexicon
from tfidf_cli.analysis.stemmers import stem_words
from tfidf_cli.arrays.arrow import count_characters, dictionary_encode, take, to_list, to_strings
from tfidf_cli.arrays.ragged import find_run_starts, sort_stably
from tfidf_cli.arrays.types import Bools, Floats, Ints, Strings
from tfidf_cli.index.count_matrix import WORD_IDS, CountMatrix

_LANGUAGE_IDS = [CODES.index(code) for code in ("cs", "de", "et", "fi", "hu", "lt", "pl", "ru", "sr", "tr")]
"""The languages that decline nouns and have a Snowball stemmer."""
OBLIQUE_WEIGHT = 0.2
LETTER_WEIGHT = 0.6

# Snowball gives the forms of many Turkish nouns different stems (belge, belges; ala, alan). These replacements remove
# whatever could be an ending, also from the bare noun, and then undo the changes that an ending causes in the stem.
_TURKISH_REPLACEMENTS = [
    (r"^(.{3,}?)(?:l[ae]r(?:l[ae])?|[dty][ae]|yl[ae]|[dt][ae]ki|[sy][ıiuü]|[mn][ıiuü]z|[aeıioöuün])*$", r"\1"),
    (r"^(.{3,})[ıiuü]([lmr])$", r"\1\2"),  # resim, resmi
    ("b$", "p"),  # kitap, kitabı
    ("c$", "ç"),
    ("d$", "t"),
    ("ğ$", "k"),
]


class StemmedEntries(Struct, frozen=True):
    """A shard's words and phrases, in which one word id stands for all the words with its stem."""

    words: CountMatrix
    phrases: CountMatrix
    is_declined: Bools
    """Whether each phrase entry is in a language that declines nouns."""
    preferences: Floats
    """Of the forms of one phrase, the one to list has the highest: frequent, short, and without a case ending."""


def stem_entries(
    words: CountMatrix, phrases: CountMatrix, language_ids: Ints, surface_forms: Strings
) -> StemmedEntries:
    """`language_ids` has each row's language, and `surface_forms` each word id's string."""
    is_declined = np.isin(language_ids, _LANGUAGE_IDS)
    preferences = phrases.counts.astype(float)
    for language_id in np.unique(language_ids[is_declined]).tolist():
        word_entries, phrase_entries = (
            np.flatnonzero(np.repeat(language_ids == language_id, counts.row_lengths)) for counts in (words, phrases)
        )
        term_ids, word_ids = words.term_ids.copy(), phrases.features[WORD_IDS].copy()
        old_ids = word_ids[phrase_entries]
        distinct_ids = np.union1d(term_ids[word_entries], old_ids[old_ids >= 0])
        stem_ids, weights = _analyze_words(distinct_ids, surface_forms, CODES[language_id])

        term_ids[word_entries] = stem_ids[np.searchsorted(distinct_ids, term_ids[word_entries])]
        indices = np.searchsorted(distinct_ids, old_ids)
        word_ids[phrase_entries] = np.where(old_ids >= 0, stem_ids[indices], old_ids)
        preferences[phrase_entries] *= np.where(old_ids >= 0, weights[indices], 1).prod(axis=1)
        words, phrases = replace(words, term_ids=term_ids), phrases.add_feature(WORD_IDS, word_ids)
    return StemmedEntries(words, phrases, np.repeat(is_declined, phrases.row_lengths), preferences)


def _analyze_words(word_ids: Ints, surface_forms: Strings, language: str) -> tuple[Ints, Floats]:
    """Return, for each of `word_ids`, the first of them with the same stem, and its weight as the form to list."""
    forms = take(surface_forms, word_ids)
    stem_ids, _ = dictionary_encode(_stem_nouns(forms, language))
    order, sorted_ids = sort_stably(stem_ids)
    first_word_ids = word_ids[order[find_run_starts(sorted_ids)]]
    is_oblique = (load_tag_lexicon(language).guess_tags(forms) & (PosTag.OBLIQUE | PosTag.FINAL).value) != 0
    return first_word_ids[stem_ids], np.where(is_oblique, OBLIQUE_WEIGHT, 1) * LETTER_WEIGHT ** count_characters(forms)


def _stem_nouns(forms: Strings, language: str) -> Strings:
    if language != "tr":
        return to_strings(stem_words(to_list(forms), LANGUAGES[language]))
    for pattern, replacement in _TURKISH_REPLACEMENTS:
        forms = pc.replace_substring_regex(forms, pattern, replacement)
    return forms
