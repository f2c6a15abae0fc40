"""The entries of `--keep-words`, which are never stopped, dropped or split, like Lucene's protected words."""

import re
from copy import replace
from functools import cache, lru_cache
from itertools import groupby
from string import punctuation

import numpy as np
import pyarrow.compute as pc

from tfidf_cli.analysis.analyzed_terms import analyze_terms, find_multiword_terms
from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.components import CharFilter
from tfidf_cli.analysis.languages import CODES, LANGUAGES, Language
from tfidf_cli.analysis.ngrams import build_ngram_strings
from tfidf_cli.analysis.normalizer import normalize_text, to_lowercase
from tfidf_cli.analysis.segmenter import SPACELESS
from tfidf_cli.analysis.token_stream import CONTENT, STOP, TokenStream, TokenTable, list_language_ids
from tfidf_cli.arrays.arrow import is_in, look_up, replace_at, take, to_numpy, to_strings
from tfidf_cli.arrays.ragged import concatenate_ranges

# A word that the segmenter or the tokenizer would split, such as 机器学习 or TCP/IP, passes through them as one
# private-use character. The normalizer has removed those from the text.
_FIRST_PLACEHOLDER = 0xF0000
_SPACED_LETTER = rf"[^\W_{SPACELESS}]"
_UNSPLIT_WORD = rf"{_SPACED_LETTER}+(?:[-._]{_SPACED_LETTER}+)*"

_analyze_entries = lru_cache(maxsize=64)(analyze_terms)


@cache
def _find_literals(entries: tuple[str, ...]) -> list[str]:
    """Return the words of `entries` that need a placeholder."""
    words = {word for entry in entries for word in normalize_text(entry).split()}
    return sorted(word for word in words if not re.fullmatch(_UNSPLIT_WORD, word) and word.strip("|"))


@cache
def _compile_literal_pattern(entries: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, str]]:
    """Return a pattern for the literals, and the placeholder of each literal in lower case."""
    literals = _find_literals(entries)
    branches = []
    # Grouping by first character keeps the search fast for a long list.
    for first, group in groupby(literals, key=lambda literal: literal[0]):
        rests = (
            re.escape(word[1:]) + f"(?!(?<={_SPACED_LETTER}){_SPACED_LETTER})"
            for word in sorted(group, key=len, reverse=True)
        )
        branches.append(f"{re.escape(first)}(?<!{_SPACED_LETTER}[^{SPACELESS}])(?:{'|'.join(rests)})")
    placeholders = {word.lower(): f" {chr(_FIRST_PLACEHOLDER + index)} " for index, word in enumerate(literals)}
    return re.compile("|".join(branches), re.IGNORECASE), placeholders


def _insert_placeholders(text: str, language: Language, chain: AnalysisChain) -> str:
    if not _find_literals(chain.config.keep_words):
        return text
    pattern, placeholders = _compile_literal_pattern(chain.config.keep_words)
    return pattern.sub(lambda match: placeholders.get(match[0].lower(), match[0]), text)


def _get_literal_punctuation(chain: AnalysisChain) -> bytes:
    return "".join(sorted(set(punctuation).intersection("".join(_find_literals(chain.config.keep_words))))).encode()


KEEP_WORD_PLACEHOLDERS = CharFilter(_insert_placeholders, get_word_bytes=_get_literal_punctuation)


def restore_placeholders(table: TokenTable, language: Language, chain: AnalysisChain) -> None:
    if literals := _find_literals(chain.config.keep_words):
        placeholders = to_strings([chr(_FIRST_PLACEHOLDER + index) for index in range(len(literals))])
        literal_ids = look_up(table.original_forms, placeholders)
        rows = np.flatnonzero(literal_ids >= 0)
        table.original_forms = replace_at(table.original_forms, rows, take(to_strings(literals), literal_ids[rows]))


def merge_keep_phrases(stream: TokenStream, chain: AnalysisChain) -> TokenStream:
    """Replace each occurrence of an entry of several words with one token. The leftmost, then the longest, wins."""
    phrases = tuple(entry for entry in chain.config.keep_words if len(entry.split()) > 1)
    if not phrases:
        return stream
    words = tuple(sorted({word for entry in chain.config.keep_words for word in entry.split()}))
    word_chain = replace(chain, config=replace(chain.config, keep_words=words), case="original")
    matches: list[tuple[int, int]] = []
    for language_id in list_language_ids(stream.table.language_ids):
        starts, lengths = find_multiword_terms(
            stream, _analyze_entries(phrases, CODES[language_id], word_chain), language_id, chain
        )
        matches += zip(starts.tolist(), lengths.tolist(), strict=True)
    selected, end = [], 0
    for start, length in sorted(matches, key=lambda match: (match[0], -match[1])):
        if start >= end:
            selected.append((start, length))
            end = start + length
    starts, lengths = np.array(selected, np.intp).reshape(-1, 2).T

    form_ids, forms = build_ngram_strings(stream, starts, lengths, word_chain)
    assert forms.original_forms is not None
    used_ids, first_spans, new_ids = np.unique(form_ids, return_index=True, return_inverse=True)
    merged = TokenTable(
        take(forms.original_forms, used_ids),
        take(forms.surface_forms, used_ids),
        take(forms.normalized_forms, used_ids),
        np.full(len(used_ids), CONTENT, np.uint8),
        stream.table.language_ids[stream.ids[starts[first_spans]]],
    )
    kept = np.delete(np.arange(len(stream.ids)), concatenate_ranges(starts + 1, lengths - 1))
    return stream.replace_tokens(starts, merged, new_ids).select_tokens(
        kept, np.append(kept[1:], len(stream.ids))[: len(kept)] - 1
    )


def mark_keep_words(stream: TokenStream, chain: AnalysisChain) -> TokenStream:
    """Make the entries content words, in place. A stop word listed in upper case, such as IT, matches only so."""
    if not chain.config.keep_words:
        return stream
    table = stream.table
    entries = to_strings([" ".join(normalize_text(entry).split()) for entry in chain.config.keep_words])
    is_upper = pc.utf8_is_upper(entries)
    acronyms = np.flatnonzero((table.kinds == STOP) & is_in(table.original_forms, entries.filter(is_upper)))
    forms = take(table.original_forms, acronyms)
    table.surface_forms = replace_at(table.surface_forms, acronyms, forms)
    table.kinds[acronyms] = CONTENT
    for language_id in list_language_ids(table.language_ids):
        entry_ids = look_up(table.surface_forms, to_lowercase(entries, LANGUAGES[CODES[language_id]]))
        is_listed = (entry_ids >= 0) & (table.language_ids == language_id)
        table.kinds[is_listed & ~(to_numpy(is_upper)[entry_ids] & (table.kinds == STOP))] = CONTENT
    return stream
