"""The nearest neighbors of every document. The inverted index proposes pairs, which are then scored as by `similar`."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
from msgspec import Struct

from tfidf_cli.arrays.arrow import build_array, dictionary_encode, take, to_arrow
from tfidf_cli.arrays.nested import compute_ranks
from tfidf_cli.arrays.ragged import compute_offsets, compute_row_ids, find_run_starts, rank_within_keys, sort_stably
from tfidf_cli.arrays.types import Bools, Floats, Ints, Strings
from tfidf_cli.execution.executor import identity, prefetch_items
from tfidf_cli.index.indexed_corpus import IndexedCorpus
from tfidf_cli.index.shard_reader import ShardReader
from tfidf_cli.scoring.scorer import Scorer
from tfidf_cli.scoring.top_k import select_top_k
from tfidf_cli.search.inverted_index import InvertedIndex
from tfidf_cli.search.vectors import Vectors

_THRESHOLDS = (0.7, 0.45, 0.3, 0.2, 0.1, -np.inf)
"""A query that has fewer than k neighbors above one threshold is repeated with the next."""
_SCORE_TOLERANCE = 1e-12
"""The cosine of two identical documents can round to less than 1, and must pass `min_score=1`."""
_FILTER_COST = 5
"""The time to filter one posting, per term of the query, relative to the time to scan one row."""

# These sizes bound the temporary arrays.
_BLOCK_SIZE = 1 << 17
_MAX_POSTINGS = 1 << 18
_MAX_SCAN_CELLS = 1 << 22
_MAX_TABLE_CELLS = 1 << 21
_MAX_PRODUCTS = 1 << 19


class _Pairs(Struct, frozen=True):
    queries: Ints
    rows: Ints

    def take(self, indices: Ints | slice) -> _Pairs:
        return _Pairs(self.queries[indices], self.rows[indices])

    @staticmethod
    def concatenate(parts: list[_Pairs]) -> _Pairs:
        return _Pairs(
            np.concatenate([np.zeros(0, np.int64), *(part.queries for part in parts)]),
            np.concatenate([np.zeros(0, np.int64), *(part.rows for part in parts)]),
        )


class NeighborSearch:
    """Holds all document vectors in memory: its size is linear in the number of (document, term) entries."""

    def __init__(
        self, corpus: IndexedCorpus, scorer: Scorer, k: int | None, min_score: float | None, jobs: int | None
    ) -> None:
        names, parts = zip(*corpus.index.map(_collect_vectors, scorer, identity), strict=True)
        vectors = Vectors.concatenate(list(parts))
        del parts
        # A term of one document contributes only to its norm.
        self._vectors = vectors = vectors.filter_entries((np.bincount(vectors.term_ids) > 1).take(vectors.term_ids))
        self._row_lengths = vectors.row_lengths
        self._names = pa.concat_arrays(names)
        self._display_forms = scorer.display_forms.words
        self._k = min(k or len(vectors), len(vectors))
        self._min_score = -np.inf if min_score is None else min_score - _SCORE_TOLERANCE
        # Equal vectors have equal scores and ties go to the earlier row, so later copies are never among the k best.
        self._index = InvertedIndex(vectors, _is_among_first_copies(vectors, self._k + 1))
        self._thread_count = jobs or os.process_cpu_count() or 1

    def map_batches[T](self, function: Callable[[pa.RecordBatch], T]) -> Iterator[T]:
        """Yield `function` of each batch of records, in document order. Threads share the index."""
        threads = ThreadPoolExecutor(self._thread_count)
        try:
            futures = (threads.submit(self._build_records, block) for block in self._plan_blocks())
            for future in prefetch_items(futures, self._thread_count):
                yield function(future.result())
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _plan_blocks(self) -> Iterator[Ints]:
        """Divide the queries into blocks that have a bounded number of entries and of results."""
        for queries in _split_by_cost(np.arange(len(self._vectors)), self._row_lengths, _BLOCK_SIZE):
            result_counts: Ints = np.full(len(queries), self._k)
            if result_counts.sum() > _BLOCK_SIZE:
                ranges = self._index.find_posting_ranges(queries, np.full(len(queries), self._min_score))
                result_counts = np.minimum(result_counts, ranges.count_postings())
            yield from _split_by_cost(queries, result_counts, _BLOCK_SIZE)

    def _build_records(self, queries: Ints) -> pa.RecordBatch:
        pairs = self._find_top_candidates(queries)
        scores, terms = [], []
        for products in self._multiply_pairs(pairs):
            scores.append(_compute_scores(products))
            terms.append(products.list_top_terms(self._display_forms))
        best = self._select_best(pairs, np.concatenate(scores))
        pairs = pairs.take(best)
        return pa.record_batch(
            {
                "document": take(self._names, pairs.queries),
                "rank": to_arrow(compute_ranks(_find_query_offsets(pairs.queries)).astype(np.int64)),
                "related": take(self._names, pairs.rows),
                "score": to_arrow(np.concatenate(scores)[best]),
                "terms": take(pa.concat_arrays(terms), best),
            }
        )

    def _find_top_candidates(self, queries: Ints) -> _Pairs:
        """Return a small superset of the best pairs of the ascending `queries`, grouped by query."""
        row_count, candidates = len(self._vectors), []
        # A lower bound on the score of each query's last neighbor.
        bounds = np.full(len(queries), self._min_score)
        for threshold in _THRESHOLDS if self._k < row_count else [-np.inf]:
            ranges = self._index.find_posting_ranges(queries, np.maximum(bounds, threshold))
            posting_counts = ranges.count_postings()
            is_scanned = _FILTER_COST * posting_counts * self._row_lengths[queries] > row_count
            for chunk in _split_by_cost(queries[is_scanned], np.full(is_scanned.sum(), row_count), _MAX_SCAN_CELLS):
                pairs = _Pairs(*self._index.scan_candidates(chunk, self._k, self._min_score))
                # A scan returns about k pairs per query, unless many scores are equal or not positive.
                is_small = len(pairs.rows) <= 2 * self._k * len(chunk) and self._k < row_count
                candidates.append(pairs if is_small else self._prune_pairs(pairs)[0])
            is_complete = is_scanned.copy()
            for chunk in _split_by_cost(np.flatnonzero(~is_scanned), posting_counts[~is_scanned], _MAX_POSTINGS):
                pairs, scores = self._prune_pairs(_Pairs(*self._index.filter_candidates(ranges, chunk)))
                query_indices = np.searchsorted(queries, pairs.queries)
                is_kth = compute_ranks(_find_query_offsets(pairs.queries)) == self._k
                np.maximum.at(bounds, query_indices[is_kth], scores[is_kth])
                is_complete[chunk] = bounds[chunk] >= ranges.thresholds[chunk]
                candidates.append(pairs.take(np.flatnonzero(is_complete[query_indices])))
            queries, bounds = queries[~is_complete], bounds[~is_complete]
        pairs = _Pairs.concatenate(candidates)
        return pairs.take(sort_stably(pairs.queries)[0])

    def _prune_pairs(self, pairs: _Pairs) -> tuple[_Pairs, Floats]:
        """Return the best of `pairs` and their exact scores."""
        scores = np.concatenate(list(map(_compute_scores, self._multiply_pairs(pairs))))
        best = self._select_best(pairs, scores)
        return pairs.take(best), scores[best]

    def _select_best(self, pairs: _Pairs, scores: Floats) -> Ints:
        """Return the indices of each query's `k` best matches in rank order. Equal scores keep their order."""
        matches = np.flatnonzero((scores >= self._min_score) & (pairs.queries != pairs.rows))
        return matches[select_top_k(scores[matches], _find_query_offsets(pairs.queries[matches]), self._k)[0]]

    def _multiply_pairs(self, pairs: _Pairs) -> Iterator[Vectors]:
        """Yield the element-wise products of the pairs, which are grouped by query, in one or more parts."""
        rows, offsets = pairs.rows, _find_query_offsets(pairs.queries)
        distinct_queries = pairs.queries[offsets[:-1]]
        table_size = len(distinct_queries) * self._row_lengths[distinct_queries].sum()
        if len(rows) > 1 and (table_size > _MAX_TABLE_CELLS or self._row_lengths[rows].sum() > _MAX_PRODUCTS):
            middle = len(rows) // 2
            yield from self._multiply_pairs(pairs.take(slice(middle)))
            yield from self._multiply_pairs(pairs.take(slice(middle, None)))
            return
        query_vectors, documents = self._vectors.take_rows(distinct_queries), self._vectors.take_rows(rows)
        # A lookup table with a row per query and a column per term. Column 0 stands for the terms that no query has.
        column_ids, distinct_terms = dictionary_encode(to_arrow(query_vectors.term_ids))
        columns = np.zeros(len(self._display_forms), np.int32)
        columns[query_vectors.term_ids] = column_ids + 1
        table = np.full((len(distinct_queries), len(distinct_terms) + 1), np.nan)
        table[compute_row_ids(query_vectors.offsets), column_ids + 1] = query_vectors.normalize_weights()
        cells = np.repeat(np.arange(len(table)) * table.shape[1], np.diff(documents.offsets[offsets]))
        cells += columns.take(documents.term_ids)
        yield documents.multiply_entries(table.take(cells))


def _collect_vectors(reader: ShardReader, scorer: Scorer) -> tuple[Strings, Vectors]:
    return reader.names, Vectors.from_scores(scorer.score_terms(reader.counts.words), "l2")


def _compute_scores(products: Vectors) -> Floats:
    """Return each pair's cosine, or NaN if it shares no term."""
    return np.where(products.row_lengths, products.sum_rows(), np.nan)


def _is_among_first_copies(vectors: Vectors, copy_count: int) -> Bools:
    """Return whether fewer than `copy_count` earlier rows are identical to each row."""
    # Identical rows have equal sums, so only the rows with a frequent sum are compared in full.
    sum_ids, _ = dictionary_encode(to_arrow(vectors.sum_rows()))
    is_first = (np.bincount(sum_ids) <= copy_count).take(sum_ids)
    rows = vectors.take_rows(np.flatnonzero(~is_first))
    entries = np.column_stack([rows.term_ids, rows.weights, np.repeat(rows.norms, rows.row_lengths)])
    row_bytes = build_array(pa.large_binary(), len(rows), None, rows.offsets * entries[:1].nbytes, entries)
    is_first[~is_first] = rank_within_keys(dictionary_encode(row_bytes)[0]) < copy_count
    return is_first


def _find_query_offsets(queries: Ints) -> Ints:
    return np.append(find_run_starts(queries), len(queries))


def _split_by_cost(items: Ints, costs: Ints, max_cost: int) -> list[Ints]:
    """Divide `items` into nonempty runs whose `costs` exceed `max_cost` by at most the cost of one item."""
    return np.split(items, find_run_starts(compute_offsets(costs)[:-1] // max_cost))[1:]
