"""Ranking the documents against one query: a text, or another document."""

from copy import replace

import numpy as np
import pyarrow as pa
from msgspec import Struct

from tfidf_cli.arrays.arrow import take, to_arrow, to_numpy
from tfidf_cli.arrays.ragged import any_per_row
from tfidf_cli.arrays.types import Floats, Ints
from tfidf_cli.execution.executor import identity
from tfidf_cli.index.count_matrix import CountMatrix
from tfidf_cli.index.indexed_corpus import IndexedCorpus
from tfidf_cli.index.shard_reader import ShardReader
from tfidf_cli.ingest.config import InputConfig
from tfidf_cli.scoring.scorer import Scorer
from tfidf_cli.scoring.top_k import select_top_k
from tfidf_cli.search.query import count_document_terms, count_query_terms
from tfidf_cli.search.term_lookup import explain_missing_matches
from tfidf_cli.search.vectors import Vectors


class Ranking(Struct, frozen=True):
    records: pa.RecordBatch
    document_ids: Ints
    """The index in the corpus of each record's document."""
    query_term_ids: Ints
    reason: str
    """Why there is no record, or "" if there is one."""


class _Query(Struct, frozen=True):
    scorer: Scorer
    term_ids: Ints
    weights: Floats
    document_norm: str
    """The norm that divides a document's dot product with the query: "l2" or "none"."""
    excluded_document_id: int | None = None


def search_documents(corpus: IndexedCorpus, scorer: Scorer, text: str, k: int | None) -> Ranking:
    """Rank the documents by the sum of their scores for the terms of `text`, or by cosine, as the formula requires."""
    counts = count_query_terms(text, corpus)
    counts = counts.filter_entries(corpus.is_present.words[counts.term_ids])
    if scorer.formula.query_scoring == "sum":
        query = _Query(scorer, counts.term_ids, counts.counts.astype(float), "none")
    else:
        query = _create_cosine_query(counts, scorer, None)
    return _rank_documents(corpus, query, k, "" if len(counts.term_ids) else explain_missing_matches(text, corpus))


def find_similar_documents(
    corpus: IndexedCorpus, scorer: Scorer, document: str, input_config: InputConfig, k: int | None
) -> Ranking:
    """Rank the other documents by cosine with `document`, which is a document's name or a file's path."""
    counts, document_id = count_document_terms(document, corpus, input_config)
    query = _create_cosine_query(counts, scorer, document_id)
    return _rank_documents(corpus, query, k, "no other document shares a term with it")


def _create_cosine_query(counts: CountMatrix, scorer: Scorer, document_id: int | None) -> _Query:
    """`document_id` is None if the corpus's statistics do not include `counts`."""
    query_scorer = replace(scorer, uses_background=True) if document_id is None else scorer
    vector = Vectors.from_scores(query_scorer.score_terms(counts), "l2")
    return _Query(scorer, vector.term_ids, vector.normalize_weights(), "l2", document_id)


def _rank_documents(corpus: IndexedCorpus, query: _Query, k: int | None, reason_if_empty: str) -> Ranking:
    """Equal scores are ranked in document order."""
    matches = pa.concat_batches(list(corpus.index.map(_collect_matches, (query, k), identity)))
    matches = matches.take(to_arrow(_select_highest(to_numpy(matches["score"]), k)))
    ranks = to_arrow(np.arange(1, len(matches) + 1))
    records = pa.record_batch({"rank": ranks} | {name: matches[name] for name in ["document", "score", "terms"]})
    return Ranking(records, to_numpy(matches["document_id"]), query.term_ids, "" if len(records) else reason_if_empty)


def _collect_matches(reader: ShardReader, request: tuple[_Query, int | None]) -> pa.RecordBatch:
    """Return the shard's `k` highest-scoring documents among those that share a term with the query."""
    query, k = request
    counts = reader.counts.words
    candidates = np.flatnonzero(any_per_row(np.isin(counts.term_ids, query.term_ids), counts.offsets))
    documents = Vectors.from_scores(query.scorer.score_terms(counts.take_rows(candidates)), query.document_norm)
    dense_query = np.full(len(query.scorer.idf), np.nan)
    dense_query[query.term_ids] = query.weights
    products = documents.multiply_entries(dense_query.take(documents.term_ids))
    scores = products.sum_rows()
    rows = np.flatnonzero(products.row_lengths)
    rows = rows[reader.document_base + candidates[rows] != query.excluded_document_id]
    rows = rows[_select_highest(scores[rows], k)]
    return pa.record_batch(
        {
            "document_id": to_arrow(reader.document_base + candidates[rows]),
            "document": take(reader.names, candidates[rows]),
            "score": to_arrow(scores[rows]),
            "terms": products.take_rows(rows).list_top_terms(query.scorer.display_forms.words),
        }
    )


def _select_highest(scores: Floats, k: int | None) -> Ints:
    return select_top_k(scores, np.array([0, len(scores)]), k)[0]
