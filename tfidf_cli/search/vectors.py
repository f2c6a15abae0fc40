"""Sparse document vectors, and their dot products with a query."""

from typing import Self

import numpy as np
from msgspec import Struct

from tfidf_cli.arrays.arrow import take
from tfidf_cli.arrays.nested import build_lists
from tfidf_cli.arrays.ragged import compute_offsets, concatenate_ranges, reduce_rows
from tfidf_cli.arrays.types import Array, Bools, Floats, Ints, Strings
from tfidf_cli.scoring.scorer import ScoredTerms, compute_norms
from tfidf_cli.scoring.top_k import select_top_k

MAX_TERMS_PER_MATCH = 5


class Vectors(Struct, frozen=True):
    """Compressed sparse rows. Row i is the vector `weights[offsets[i]:offsets[i + 1]] / norms[i]`."""

    offsets: Ints
    term_ids: Ints
    weights: Floats
    norms: Floats

    @classmethod
    def from_scores(cls, scored: ScoredTerms, norm: str) -> Self:
        counts = scored.counts
        return cls(counts.offsets, counts.term_ids, scored.scores, compute_norms(scored.scores, counts.offsets, norm))

    @classmethod
    def concatenate(cls, parts: list[Vectors]) -> Self:
        return cls(
            compute_offsets(np.concatenate([part.row_lengths for part in parts])),
            np.concatenate([part.term_ids for part in parts]),
            np.concatenate([part.weights for part in parts]),
            np.concatenate([part.norms for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.norms)

    @property
    def row_lengths(self) -> Ints:
        return np.diff(self.offsets)

    def normalize_weights(self) -> Floats:
        return self.weights / np.repeat(self.norms, self.row_lengths)

    def take_rows(self, rows: Ints) -> Vectors:
        lengths = self.offsets[rows + 1] - self.offsets[rows]
        entries = concatenate_ranges(self.offsets[rows], lengths)
        return Vectors(
            compute_offsets(lengths), self.term_ids.take(entries), self.weights.take(entries), self.norms[rows]
        )

    def filter_entries(self, mask: Bools) -> Vectors:
        entries = np.flatnonzero(mask)
        offsets = np.searchsorted(entries, self.offsets)
        return Vectors(offsets, self.term_ids.take(entries), self.weights.take(entries), self.norms)

    def multiply_entries(self, query_weights: Floats) -> Vectors:
        """Return the products with `query_weights`, which has a value per entry: NaN if the query lacks its term."""
        products = self.weights * query_weights
        return Vectors(self.offsets, self.term_ids, products, self.norms).filter_entries(~np.isnan(products))

    def sum_rows(self) -> Floats:
        sums: Floats = reduce_rows(np.add, self.weights, self.offsets) / self.norms
        return sums

    def list_top_terms(self, display_forms: Strings) -> Array:
        """Return each row's `MAX_TERMS_PER_MATCH` terms of highest weight."""
        entries, offsets = select_top_k(self.weights, self.offsets, MAX_TERMS_PER_MATCH)
        return build_lists(take(display_forms, self.term_ids[entries]), offsets)
