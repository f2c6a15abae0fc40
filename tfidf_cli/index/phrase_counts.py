"""Counting the mentions of phrases, for both `--phrases` and `--tags`.

Every feature is a sum over mentions, so the counts of a group's members or of a document's fragments add up. Decisions
that depend on the whole document are made in scoring.
"""

from copy import replace
from zlib import crc32

import numpy as np
import pyarrow.compute as pc

from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.languages import ENGLISH_ID
from tfidf_cli.analysis.noun_chunker import MAX_PHRASE_TOKENS, PhraseSpans, find_phrase_spans
from tfidf_cli.analysis.pos_tags import PosTag
from tfidf_cli.analysis.token_stream import BREAK_ID, CONTENT, TokenStream
from tfidf_cli.arrays.arrow import take, to_list, to_numpy
from tfidf_cli.arrays.types import Bools, Ints
from tfidf_cli.index.count_matrix import WHOLE_COUNT, WORD_IDS, CountMatrix
from tfidf_cli.index.term_counts import count_spans
from tfidf_cli.index.vocabulary import LocalVocabulary

MAX_WORD_LENGTH = 12

NESTED_COUNT = "nested"
"""The mentions that are part of a noun phrase, or that may be one."""
NAME_COUNT = "names"
"""The mentions that are capitalized as a name."""
DEFINITION_COUNT = "definitions"
"""The mentions that their acronym follows: "quality of service (QoS)"."""
HALF_LETTERS = "half_letters"
"""The content words' lengths in half letters, since an everyday word counts half."""

# The values in `WORD_IDS` of tokens that are no term. A number or letter has a hash below all of these.
PADDING_ID, LINK_ID, NEGATOR_ID = -1, -2, -3


def count_phrases(stream: TokenStream, word_ids: Ints, chain: AnalysisChain) -> tuple[CountMatrix, LocalVocabulary]:
    """Count each document's phrases. `word_ids` has the word field's term id of each row of `stream.table`."""
    spans = find_phrase_spans(stream)
    multi_token = np.flatnonzero(spans.lengths > 1)
    features = {
        WHOLE_COUNT: spans.is_whole.view(np.int8),
        NESTED_COUNT: spans.is_nested.view(np.int8),
        NAME_COUNT: _find_names(spans, multi_token).view(np.int8),
        DEFINITION_COUNT: _find_definitions(spans, multi_token).view(np.int8),
        HALF_LETTERS: _count_half_letters(spans, multi_token),
    }
    counted = count_spans(spans.stream, spans.starts, spans.lengths, chain, features)
    starts, lengths = (column.take(counted.first_occurrences) for column in (counted.starts, counted.lengths))
    # Sums are 64-bit integers, and a corpus has millions of entries.
    features = {name: column.astype(np.int32, copy=False) for name, column in counted.counts.features.items()}
    features[WORD_IDS] = _build_word_ids(spans, word_ids, starts, lengths)
    return replace(counted.counts, features=features), counted.vocabulary


def _find_names(spans: PhraseSpans, multi_token: Ints) -> Bools:
    has, stream = spans.tokens.has, spans.stream
    is_name = has(PosTag.PROPER | PosTag.ACRONYM).take(spans.starts)
    starts = spans.starts.take(multi_token)
    lasts = starts + spans.lengths.take(multi_token) - 1
    # English capitalizes every word of a heading, so several capitalized words need not be a name.
    is_english = stream.table.language_ids.take(stream.ids.take(starts)) == ENGLISH_ID
    is_name[multi_token] = has(PosTag.CAPITALIZED).take(starts) & has(PosTag.PROPER).take(lasts) & ~is_english
    return is_name


def _find_definitions(spans: PhraseSpans, multi_token: Ints) -> Bools:
    """Return the spans that are followed by punctuation and an acronym with the same initial."""
    stream, tokens = spans.stream, spans.tokens
    is_acronym = np.append(tokens.has(PosTag.ACRONYM) & ~tokens.is_adjacent, False)
    is_acronym[stream.offsets] = False
    ends = spans.starts.take(multi_token) + spans.lengths.take(multi_token)
    candidates = np.flatnonzero(is_acronym.take(ends))
    span_initials, acronym_initials = (
        pc.utf8_slice_codeunits(take(stream.table.surface_forms, stream.ids.take(indices)), 0, 1)
        for indices in (spans.starts[multi_token[candidates]], ends[candidates])
    )
    is_definition = np.zeros(len(spans.starts), bool)
    is_definition[multi_token[candidates]] = to_numpy(pc.equal(span_initials, acronym_initials))
    return is_definition


def _count_half_letters(spans: PhraseSpans, multi_token: Ints) -> Ints:
    table = spans.stream.table
    weights = np.where(spans.table_tags & PosTag.EVERYDAY.value, 1, 2) * (table.kinds == CONTENT)
    token_values = (np.minimum(table.lengths, MAX_WORD_LENGTH) * weights).astype(np.int8).take(spans.stream.ids)
    totals: Ints = token_values.take(spans.starts)
    for index in range(1, MAX_PHRASE_TOKENS):
        multi_token = multi_token[spans.lengths.take(multi_token) > index]
        totals[multi_token] += token_values.take(spans.starts.take(multi_token) + index)
    return totals


def _build_word_ids(spans: PhraseSpans, word_ids: Ints, starts: Ints, lengths: Ints) -> Ints:
    """Return the `WORD_IDS` feature of the given spans."""
    table, tags = spans.stream.table, spans.table_tags
    row_ids = np.where(table.kinds == CONTENT, word_ids, LINK_ID).astype(np.int32)
    row_ids[(tags & PosTag.NEGATOR.value) != 0] = NEGATOR_ID
    row_ids[BREAK_ID] = PADDING_ID
    is_function_word = (tags & (PosTag.LINK | PosTag.SINGULAR).value) != 0
    name_parts = (tags & (PosTag.NUMBER | PosTag.LETTER | PosTag.AFFIX | PosTag.ORDINAL).value) != 0
    rows = np.flatnonzero(name_parts & ~(is_function_word & ((tags & PosTag.CAPITALIZED.value) == 0)))
    row_ids[rows] = [NEGATOR_ID - 1 - crc32(text.encode()) // 4 for text in to_list(take(table.surface_forms, rows))]

    result = np.full((len(starts), MAX_PHRASE_TOKENS), PADDING_ID, np.int32)
    result[:, 0] = row_ids.take(spans.stream.ids.take(starts))
    for index in range(1, MAX_PHRASE_TOKENS):
        entries = np.flatnonzero(lengths > index)
        result[entries, index] = row_ids.take(spans.stream.ids.take(starts.take(entries) + index))
    return result
