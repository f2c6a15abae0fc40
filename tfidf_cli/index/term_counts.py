"""Counting spans of a token stream as terms: words, n-grams or phrases."""

from collections.abc import Mapping

import numpy as np
import pyarrow.compute as pc
from msgspec import Struct

from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.analysis.ngrams import Forms, build_ngram_strings, find_ngram_spans
from tfidf_cli.analysis.token_stream import CONTENT, TokenStream
from tfidf_cli.arrays.arrow import take, to_numpy
from tfidf_cli.arrays.hashing import dictionary_encode_by_sorting
from tfidf_cli.arrays.types import Ints
from tfidf_cli.index.casing import count_casings
from tfidf_cli.index.count_matrix import FIRST_POSITION, CountMatrix, count_occurrences
from tfidf_cli.index.variants import Variants
from tfidf_cli.index.vocabulary import LocalVocabulary

_MAX_OVERHANG = 64
"""The spans after a fragment's counted range that get term ids, since a counted phrase can extend over them."""


class CountedSpans(Struct):
    counts: CountMatrix
    vocabulary: LocalVocabulary
    stream: TokenStream
    starts: Ints
    """With `lengths` and `term_ids`: the occurrences that were counted, as spans of `stream`."""
    lengths: Ints
    term_ids: Ints
    first_occurrences: Ints
    """The index of the first occurrence of each entry of `counts`."""
    token_term_ids: Ints
    """For each row of `stream.table`, the term that it is by itself, or -1."""


def count_terms(stream: TokenStream, chain: AnalysisChain) -> CountedSpans:
    """Count the content words or, with `--ngrams`, the n-grams."""
    min_length, max_length = chain.config.ngrams
    starts: Ints = np.flatnonzero((stream.table.kinds == CONTENT).take(stream.ids))
    if max_length == 1:
        return count_spans(stream, starts, np.broadcast_to(np.int8(1), len(starts)), chain)
    if chain.analyzer.ngrams_skip_stop_words:
        stream = stream.select_tokens(starts)
    return count_spans(stream, *find_ngram_spans(stream, min_length, max_length), chain)


def count_spans(
    stream: TokenStream, starts: Ints, lengths: Ints, chain: AnalysisChain, features: Mapping[str, Ints] | None = None
) -> CountedSpans:
    """Count the spans `stream.ids[start:start + length]`, which must be sorted by start.

    Each of `features` has one value per span. The spans that start in a fragment's overlap are not counted.
    """
    form_ids, forms = build_ngram_strings(stream, starts, lengths, chain)
    counted = slice(*np.searchsorted(starts, [stream.counted_range.start, stream.counted_range.stop]))
    form_term_ids, vocabulary = _build_vocabulary(forms, form_ids[counted], form_ids[counted.stop :][:_MAX_OVERHANG])
    starts, lengths, form_ids = starts[counted], lengths[counted], form_ids[counted]
    if forms.original_forms is not None:
        vocabulary.casings = count_casings(stream, starts, form_ids, forms, form_term_ids)
    term_ids = form_term_ids.take(form_ids)
    counted_features = {name: column[counted] for name, column in (features or {}).items()}
    counts, first_occurrences = count_occurrences(
        np.searchsorted(starts, stream.offsets), term_ids, None, counted_features
    )
    positions = stream.compute_positions(starts.take(first_occurrences), counts.offsets)
    counts = counts.add_feature(FIRST_POSITION, positions)
    return CountedSpans(
        counts, vocabulary, stream, starts, lengths, term_ids, first_occurrences, form_term_ids[: len(stream.table)]
    )


def _build_vocabulary(forms: Forms, form_ids: Ints, uncounted_form_ids: Ints) -> tuple[Ints, LocalVocabulary]:
    """Return each form's local term id, or -1 if it does not occur, and the vocabulary."""
    counts = np.bincount(form_ids, minlength=len(forms.normalized_forms))
    is_used = counts > 0
    is_used[uncounted_form_ids] = True
    used = np.flatnonzero(is_used)
    used_term_ids, normalized_forms = dictionary_encode_by_sorting(take(forms.normalized_forms, used))
    term_ids = np.full(len(counts), -1, np.int32)
    term_ids[used] = used_term_ids
    inflected = np.flatnonzero(to_numpy(pc.not_equal(forms.surface_forms, forms.normalized_forms)) & (counts > 0))
    inflections = Variants(term_ids[inflected], take(forms.surface_forms, inflected), counts[inflected])
    return term_ids, LocalVocabulary(
        normalized_forms, np.bincount(used_term_ids, counts[used]).astype(np.int64), inflections
    )
