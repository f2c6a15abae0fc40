"""Runs an analyzer's components on a batch of documents."""

from copy import replace

import numpy as np
import pyarrow as pa

from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.language_detector import detect_languages
from tfidf_cli.analysis.languages import CODES, LANGUAGES, Language
from tfidf_cli.analysis.pre_tokenizer import PreTokens, is_plain_word, pre_tokenize
from tfidf_cli.analysis.segmenter import MISSING_ICU_NOTE, lacks_segmenter
from tfidf_cli.analysis.token_stream import BREAK_ID, Source, TokenStream, TokenTable
from tfidf_cli.arrays.arrow import dictionary_encode_spans, is_ascii, join_lines, take
from tfidf_cli.arrays.ragged import compute_offsets, concatenate_ranges, count_at_most
from tfidf_cli.arrays.types import Ints, Strings
from tfidf_cli.ingest.batch import DocumentBatch


def analyze_batch(batch: DocumentBatch, chain: AnalysisChain) -> TokenStream:
    """Run the whole chain: markup filters, character filters, the tokenizer, token filters and stream filters."""
    analyzer = chain.analyzer
    pre_tokens = pre_tokenize(batch.data, batch.offsets, chain, batch.counted_span)
    language_ids = detect_languages(pre_tokens, batch, chain)

    pre_token_ids, distinct_by_language = _group_by_language(pre_tokens, language_ids)
    tables: list[TokenTable] = []
    token_ids, token_counts = [], []
    for language, distinct in distinct_by_language.items():
        tokens, ids, counts = _tokenize_pre_tokens(distinct, language, chain)
        table = TokenTable.from_tokens(tokens, CODES.index(language.code))
        for token_filter in analyzer.token_filters:
            token_filter(table, language, chain)
        token_ids.append(np.where(ids == BREAK_ID, BREAK_ID, ids + sum(len(earlier) for earlier in tables)))
        token_counts.append(counts)
        tables.append(table)

    ids, inserted_before = _expand_pre_tokens(pre_token_ids, np.concatenate(token_ids), np.concatenate(token_counts))
    offsets = pre_tokens.offsets + np.searchsorted(inserted_before, pre_tokens.offsets, "right")
    source = _create_source(batch, pre_tokens.span_offsets, inserted_before, chain)
    stream = TokenStream(TokenTable.concatenate(tables), ids, offsets, language_ids[:, 0], language_ids[:, 1:], source)
    for stream_filter in analyzer.stream_filters:
        stream = stream_filter(stream, chain)
    if analyzer.tokenizer.preserves_sentences and lacks_segmenter(stream.table.surface_forms):
        batch.diagnostics.notes.append(MISSING_ICU_NOTE)
    return stream


def _tokenize_text(text: str, language: Language, chain: AnalysisChain) -> str:
    for char_filter in chain.analyzer.char_filters:
        text = char_filter.apply(text, language, chain)
    return chain.analyzer.tokenizer.tokenize(text, language, chain)


def _group_by_language(pre_tokens: PreTokens, language_ids: Ints) -> tuple[Ints, dict[Language, Strings]]:
    """Return the distinct pre-tokens of each language, and `pre_tokens.ids` as indices in their concatenation."""
    # A French passage in an English document needs its elisions split off too.
    has_elisions = np.array([*(bool(language.elisions) for language in LANGUAGES.values()), False])[language_ids]
    elision_ids = np.take_along_axis(language_ids, has_elisions.argmax(axis=1, keepdims=True), axis=1).ravel()
    keys, lengths = language_ids[:, 0] * len(CODES) + elision_ids, np.diff(pre_tokens.offsets)
    main_key = int(np.bincount(keys, lengths, 1).argmax())
    ids, distinct_by_key = pre_tokens.ids, {main_key: pre_tokens.distinct}
    for key in np.flatnonzero(np.bincount(keys)).tolist():
        if key != main_key:
            documents = np.flatnonzero(keys == key)
            indices = concatenate_ranges(pre_tokens.offsets[documents], lengths[documents])
            is_used = np.zeros(len(pre_tokens.distinct), bool)
            is_used[ids[indices]] = True
            ids[indices] = (np.cumsum(is_used) - 1 + sum(map(len, distinct_by_key.values()))).take(ids[indices])
            distinct_by_key[key] = take(pre_tokens.distinct, np.flatnonzero(is_used))
    languages = list(LANGUAGES.values())
    return ids, {
        replace(languages[key // len(CODES)], elisions=languages[key % len(CODES)].elisions): distinct
        for key, distinct in distinct_by_key.items()
    }


def _tokenize_pre_tokens(pre_tokens: Strings, language: Language, chain: AnalysisChain) -> tuple[Strings, Ints, Ints]:
    """Return the tokens, each pre-token's token ids end to end, and each pre-token's token count, at least 1."""
    is_plain, is_ascii_only = is_plain_word(pre_tokens, chain.analyzer.tokenizer), is_ascii(pre_tokens)
    # Python's string operations are many times faster on pure ASCII, so it is tokenized separately.
    subsets = [np.flatnonzero(is_ascii_only & ~is_plain), np.flatnonzero(~is_ascii_only & ~is_plain)]
    texts = [_tokenize_text(join_lines(take(pre_tokens, subset)), language, chain) for subset in subsets if len(subset)]
    split_tokens, split_ids, split_counts = _parse_tokenized_lines(texts)

    split_indices, plain_indices = np.concatenate(subsets), np.flatnonzero(is_plain)
    counts = np.ones(len(pre_tokens), np.int32)
    counts[split_indices] = split_counts
    offsets = compute_offsets(counts)
    ids = np.empty(offsets[-1], np.int32)
    ids[offsets[plain_indices]] = len(split_tokens) + np.arange(len(plain_indices))
    ids[concatenate_ranges(offsets[split_indices], split_counts)] = split_ids
    return pa.concat_arrays([split_tokens, take(pre_tokens, plain_indices)]), ids, counts


def _parse_tokenized_lines(texts: list[str]) -> tuple[Strings, Ints, Ints]:
    """Return the distinct tokens, their ids in text order, and each line's token count. An empty line gets a break."""
    # The prefix gives the break id 0 and the line end id 1.
    data = " ".join(["", "\n", *texts]).encode()
    spaces = np.flatnonzero(np.frombuffer(data, np.uint8) == ord(" "))
    ids, distinct = dictionary_encode_spans(
        data, np.concatenate([[0], np.stack([spaces, spaces + 1], 1).ravel(), [len(data)]])
    )
    ids = ids[2:]
    line_ends = np.flatnonzero(ids == 1)
    counts = np.diff(line_ends, prepend=-1) - 1
    ids = np.delete(np.maximum(ids - 1, BREAK_ID), line_ends[counts > 0])
    return pa.concat_arrays([distinct[:1], distinct[2:]]), ids, np.maximum(counts, 1)


def _expand_pre_tokens(pre_token_ids: Ints, token_ids: Ints, token_counts: Ints) -> tuple[Ints, Ints]:
    """Replace each pre-token id with its `token_counts[id]` token ids.

    Nearly every pre-token is one token, so the further tokens are inserted. The second result has the index of the
    pre-token that each was inserted before.
    """
    starts = compute_offsets(token_counts)[:-1]
    multi_token_indices = np.flatnonzero((token_counts > 1).take(pre_token_ids))
    multi_token_ids = pre_token_ids[multi_token_indices]
    further_counts = token_counts[multi_token_ids] - 1
    inserted_before = np.repeat(multi_token_indices + 1, further_counts)
    first_ids = token_ids[starts].astype(np.intp).take(pre_token_ids)
    further_ids = token_ids[concatenate_ranges(starts[multi_token_ids] + 1, further_counts)]
    return np.insert(first_ids, inserted_before, further_ids), inserted_before


def _create_source(batch: DocumentBatch, span_offsets: Ints, inserted_before: Ints, chain: AnalysisChain) -> Source:
    inserted_indices = inserted_before + np.arange(len(inserted_before))

    def locate(indices: Ints) -> tuple[Ints, Ints]:
        spans = span_offsets.reshape(-1, 2).take(indices - count_at_most(inserted_indices, indices), axis=0)
        return spans[:, 0], spans[:, 1]

    return Source(batch.data, locate, batch.counted_span, chain.analyzer.tokenizer.preserves_sentences)
