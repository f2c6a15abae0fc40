"""Collectors: each scores one shard, in the process that stores it, and returns a command's records."""

from copy import replace

import numpy as np
import pyarrow as pa
from msgspec import Struct

from tfidf_cli.analysis.languages import CODES
from tfidf_cli.arrays.arrow import dictionary_encode, take, to_arrow, to_numpy, to_strings
from tfidf_cli.arrays.nested import Columns, build_lists
from tfidf_cli.arrays.types import Bools, Floats, Ints, Strings
from tfidf_cli.index.count_matrix import SUPPORT, CountMatrix
from tfidf_cli.index.fields import Fields
from tfidf_cli.index.shard_reader import ShardReader
from tfidf_cli.index.statistics import sort_terms_descending
from tfidf_cli.scoring.scorer import ScoredTerms, Scorer
from tfidf_cli.scoring.top_k import argsort_rows, select_top_k

MIN_SUPPORT = 3
LARGE_GROUP_SIZE = 20
_RECORD_FIELDS = {"document", "number", "language", "size", "keywords"}
_RECORD_FIELDS |= {"rank", "term", "score", "count", "df", "support", "examples"}


class KeywordRequest(Struct, frozen=True):
    scorer: Scorer
    k: int | None
    requires_support: bool = False
    """Whether a group of `LARGE_GROUP_SIZE` or more members lists only terms with `MIN_SUPPORT`."""


class ExplanationRequest(Struct, frozen=True):
    scorer: Scorer
    term_ids: Ints


class MatrixRequest(Struct, frozen=True):
    scorer: Scorer
    column_indices: Ints
    """Each term's column."""
    values: str
    """One of `MATRIX_VALUES`."""


def score_keywords(reader: ShardReader, scorer: Scorer) -> ScoredTerms:
    """Score the shard's phrases if the index has them, else its words."""
    words = scorer.score_terms(reader.counts.words)
    phrases = reader.counts.phrases
    if phrases is None:
        return words
    from tfidf_cli.scoring.keyphrases import score_phrases

    return score_phrases(phrases, words, reader.shard.language_ids, scorer)


def get_keyword_arithmetic(scorer: Scorer) -> dict[str, str]:
    """Return the formulas of the factors that `score_keywords` computes."""
    from tfidf_cli.scoring.keyphrases import get_phrase_arithmetic

    return scorer.arithmetic if scorer.statistics.phrases is None else get_phrase_arithmetic(scorer)


def select_keywords(reader: ShardReader, request: KeywordRequest) -> tuple[CountMatrix, Floats]:
    """Return each document's `k` highest-scoring entries in rank order, and their scores."""
    scored = score_keywords(reader, request.scorer)
    counts, scores = scored.counts, scored.scores
    if request.requires_support and reader.shard.sizes is not None:
        is_supported = _has_minimum_support(counts.features[SUPPORT], np.repeat(reader.shard.sizes, counts.row_lengths))
        counts, scores = counts.filter_entries(is_supported), scores[is_supported]
    entries, offsets = select_top_k(scores, counts.offsets, request.k)
    return counts.take_entries(entries, offsets), scores.take(entries)


def _has_minimum_support(support: Ints, sizes: Ints) -> Bools:
    return (support >= MIN_SUPPORT) | (sizes < LARGE_GROUP_SIZE)


def collect_keywords(reader: ShardReader, request: KeywordRequest) -> pa.RecordBatch:
    """Return a record for each document, with its `k` highest-scoring terms."""
    return build_keyword_records(reader, request.scorer, *select_keywords(reader, request), {})


def build_keyword_records(
    reader: ShardReader, scorer: Scorer, counts: CountMatrix, scores: Floats, extra_fields: Columns
) -> pa.RecordBatch:
    """Convert the result of `select_keywords`. Each of `extra_fields` has one value per keyword."""
    shard = reader.shard
    dictionary_ids, distinct_term_ids = dictionary_encode(to_arrow(counts.term_ids))
    dictionary = take(scorer.display_forms.keywords, to_numpy(distinct_term_ids))
    keywords: Columns = {
        "term": pa.DictionaryArray.from_arrays(to_arrow(dictionary_ids), dictionary, safe=False),
        "score": to_arrow(scores),
        "count": to_arrow(counts.counts.astype(np.int64)),
        "df": to_arrow(scorer.statistics.keywords.df.take(counts.term_ids)),
    }
    columns: Columns = {
        "document": shard.names,
        "number": to_arrow(reader.document_base + 1 + np.arange(len(shard.names))),
        "language": pa.DictionaryArray.from_arrays(to_arrow(shard.language_ids.astype(np.int32)), to_strings(CODES)),
    }
    if shard.sizes is not None:
        columns["size"], keywords["support"] = to_arrow(shard.sizes), to_arrow(counts.features[SUPPORT])
    columns["keywords"] = build_lists(keywords | extra_fields, counts.offsets)
    return pa.record_batch(columns | _rename_kept_columns(shard.columns))


def collect_keyword_ids(reader: ShardReader, request: KeywordRequest) -> Ints:
    """Return the term id of each keyword that `collect_keywords` lists."""
    keywords, _ = select_keywords(reader, request)
    return keywords.term_ids


def _rename_kept_columns(columns: Columns) -> Columns:
    """Prefix "source_" to each name that is one of `_RECORD_FIELDS`, until it is unique."""

    def rename_column(name: str) -> str:
        new_name = name
        while new_name in _RECORD_FIELDS or (new_name != name and new_name in columns):
            new_name = f"source_{new_name}"
        return new_name

    return {rename_column(name): column for name, column in columns.items()}


def collect_explanations(reader: ShardReader, request: ExplanationRequest) -> pa.RecordBatch:
    """Return a record of factors for each scored entry of `request.term_ids`."""
    scored = score_keywords(reader, request.scorer)
    offsets = scored.counts.offsets
    entries = np.flatnonzero(np.isin(scored.counts.term_ids, request.term_ids))
    rows = np.searchsorted(offsets, entries, "right") - 1
    sorted_indices = np.empty(len(scored.scores), np.int64)
    sorted_indices[argsort_rows(scored.scores, offsets)] = np.arange(len(sorted_indices))
    numbers = {name: column[entries] for name, column in scored.get_factors().items()}
    numbers |= {"score": scored.scores[entries], "rank": sorted_indices[entries] - offsets[rows] + 1}
    if reader.shard.sizes is not None:
        numbers |= {"_support": scored.counts.features[SUPPORT][entries], "_size": reader.shard.sizes[rows]}
    labels = {
        "document": take(reader.names, rows),
        "term": take(request.scorer.display_forms.keywords, scored.counts.term_ids[entries]),
    }
    # Merged shards have wider integers than counted ones, and all batches must have one schema.
    widened = {
        name: to_arrow(column.astype(np.promote_types(column.dtype, np.int64))) for name, column in numbers.items()
    }
    return pa.record_batch(labels | widened)


def format_support_warning(explanations: pa.RecordBatch) -> str:
    """Return a warning if the minimum support keeps an explained term out of a group's keywords, else ""."""
    omitted = np.flatnonzero(~_has_minimum_support(to_numpy(explanations["_support"]), to_numpy(explanations["_size"])))
    if not len(omitted):
        return ""
    (first,) = explanations.slice(int(omitted[0]), 1).to_pylist()
    groups = f"group {first['document']!r}" + f" and {len(omitted) - 1:,} more" * (len(omitted) > 1)
    return (
        f"top omits “{first['term']}” from {groups}: it is in {first['_support']} of {first['_size']:,} members, "
        f"and the minimum support is {MIN_SUPPORT}. --min-df 1 or --all lists it"
    )


def create_matrix_request(scorer: Scorer, surface_forms: Strings, values: str) -> tuple[MatrixRequest, Strings]:
    """Return the request for a matrix whose columns are sorted by `surface_forms`, and the column labels."""
    # Omit the terms that the background lacks, so that all matrices that use it have the same columns.
    words = scorer.statistics.words
    words = replace(words, term_mask=words.term_mask & (words.df > 0))
    term_ids = sort_terms_descending(np.flatnonzero(words.term_mask), [], surface_forms)
    column_indices = np.zeros(len(words.df), np.int32)
    column_indices[term_ids] = np.arange(len(term_ids))
    request = MatrixRequest(replace(scorer, statistics=Fields(words)), column_indices, values)
    return request, take(scorer.display_forms.words, term_ids)


def collect_matrix_rows(reader: ShardReader, request: MatrixRequest) -> pa.RecordBatch:
    """Return a record for each document, with its nonempty cells by ascending column index."""
    scored = request.scorer.score_terms(reader.counts.words)
    counts = scored.counts
    values = {"count": counts.counts.astype(np.int64), "tf": scored.tf, "tfidf": scored.scores}[request.values]
    columns = request.column_indices.take(counts.term_ids)
    order = argsort_rows(-columns.astype(float), counts.offsets)
    cells = {"column": to_arrow(columns.take(order)), "value": to_arrow(values.take(order))}
    return pa.record_batch({"document": reader.names, "cells": build_lists(cells, counts.offsets)})
