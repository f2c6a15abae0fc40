"""Collection statistics of each term, and pruning by the df limits."""

from functools import cached_property
from typing import Self

import numpy as np
from msgspec import Struct

from tfidf_cli.analysis.config import AnalysisConfig
from tfidf_cli.arrays.arrow import argsort_strings, take
from tfidf_cli.arrays.types import Bools, Ints, Strings
from tfidf_cli.config import DfLimit
from tfidf_cli.index.count_matrix import WHOLE_COUNT, CountMatrix


class ShardFrequencies(Struct):
    """One shard's contribution to the statistics of `term_ids`."""

    term_ids: Ints
    df: Ints
    collection_frequency: Ints
    unit_df: Ints | None


def count_shard_frequencies(counts: CountMatrix, term_ids: Ints) -> ShardFrequencies:
    """`counts` is in local ids, which `term_ids` maps to the corpus's."""
    df = np.bincount(counts.term_ids, minlength=len(term_ids))
    collection_frequency = np.bincount(counts.term_ids, counts.counts, len(term_ids)).astype(np.int64)
    unit_df = None
    if WHOLE_COUNT in counts.features:
        unit_df = np.bincount(counts.term_ids[counts.features[WHOLE_COUNT] > 0], minlength=len(term_ids))
    return ShardFrequencies(term_ids, df, collection_frequency, unit_df)


class CollectionStatistics(Struct, dict=True):
    document_count: int
    df: Ints
    collection_frequency: Ints
    """Each term's count in all documents together."""
    term_mask: Bools
    """False for the terms that the df limits remove."""
    unit_df: Ints | None = None
    """For phrases, the number of documents, or members of groups, in which each is a whole noun phrase."""

    @classmethod
    def create_empty(cls, document_count: int, term_count: int) -> Self:
        return cls(
            document_count, np.zeros(term_count, np.int64), np.zeros(term_count, np.int64), np.ones(term_count, bool)
        )

    def add(self, frequencies: ShardFrequencies) -> None:
        np.add.at(self.df, frequencies.term_ids, frequencies.df)
        np.add.at(self.collection_frequency, frequencies.term_ids, frequencies.collection_frequency)
        if frequencies.unit_df is not None:
            self.unit_df = np.zeros_like(self.df) if self.unit_df is None else self.unit_df
            np.add.at(self.unit_df, frequencies.term_ids, frequencies.unit_df)

    @cached_property
    def token_count(self) -> int:
        """The sum of the documents' lengths."""
        return int(self.collection_frequency.sum())


def compute_term_mask(statistics: CollectionStatistics, surface_forms: Strings, config: AnalysisConfig) -> Bools:
    """Return whether each term passes `min_df`, `max_df` and `max_terms`."""
    min_df = DfLimit.parse("min_df", config.min_df or 0).to_count(statistics.document_count)
    max_df = DfLimit.parse("max_df", config.max_df or "100%").to_count(statistics.document_count)
    term_mask = (statistics.df >= min_df) & (statistics.df <= max_df)
    if config.max_terms is not None:
        sort_columns = [statistics.collection_frequency]
        term_ids = sort_terms_descending(np.flatnonzero(term_mask), sort_columns, surface_forms, config.max_terms)
        term_mask[:] = False
        term_mask[term_ids] = True
    return term_mask


def sort_terms_descending(term_ids: Ints, columns: list[Ints], surface_forms: Strings, k: int | None = None) -> Ints:
    """Return the first `k` of `term_ids` by each of `columns`, descending, then by surface form in code point order."""
    if columns and k is not None and k < len(term_ids):
        # Sorting strings dominates the cost, so discard the terms that cannot be among the first k.
        values = columns[0][term_ids]
        term_ids = term_ids[values >= np.partition(values, -k)[-k]]
    term_ids = term_ids[argsort_strings(take(surface_forms, term_ids))]
    if columns:
        term_ids = term_ids[np.lexsort([-column[term_ids] for column in reversed(columns)])]
    return term_ids[:k]
