"""The values of the formula variables. Each is computed only if a formula reads it."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tfidf_cli.arrays.ragged import reduce_rows
from tfidf_cli.arrays.types import Ints
from tfidf_cli.index.count_matrix import FIRST_POSITION, CountMatrix
from tfidf_cli.index.statistics import CollectionStatistics
from tfidf_cli.scoring.formulas import Variable


class TermVariables:
    """The variables that depend only on the term, with one value for each of `term_ids`."""

    def __init__(self, statistics: CollectionStatistics, term_ids: Ints | slice) -> None:
        self._statistics, self._term_ids = statistics, term_ids
        self.n: int = statistics.document_count

    @cached_property
    def mean_length(self) -> float:
        # The mean is a divisor, and is 0 for a background of empty documents.
        return self._statistics.token_count / self.n or 1.0

    @cached_property
    def df(self) -> Ints:
        return self._statistics.df[self._term_ids]

    @cached_property
    def clamped_df(self) -> Ints:
        """df as a divisor: 1 for a term that the background lacks."""
        return np.maximum(self.df, 1)

    @cached_property
    def total_count(self) -> Ints:
        return np.maximum(self._statistics.collection_frequency[self._term_ids], 1)


class PostingVariables(TermVariables):
    """All variables, with one value for each entry of `counts`."""

    def __init__(
        self, statistics: CollectionStatistics, counts: CountMatrix, unpruned: CountMatrix, *, uses_background: bool
    ) -> None:
        """`unpruned` is `counts` before the df limits. With `uses_background`, `statistics` excludes these rows."""
        super().__init__(statistics, counts.term_ids)
        self._counts, self._unpruned, self._uses_background = counts, unpruned, uses_background
        self.count: Ints = counts.counts

    def get_columns(self, variables: Iterable[Variable]) -> dict[str, NDArray[Any]]:
        return {variable.value: np.broadcast_to(getattr(self, variable), len(self.count)) for variable in variables}

    @cached_property
    def length(self) -> Ints:
        return self._reduce_document(np.add)

    @cached_property
    def largest_count(self) -> Ints:
        return self._reduce_document(np.maximum)

    @cached_property
    def position(self) -> Ints:
        """0 for a query, which has no positions because the order of its terms is arbitrary."""
        return self._counts.features.get(FIRST_POSITION, np.zeros(len(self.count), np.int32))

    @cached_property
    def rest_count(self) -> Ints:
        collection_frequency = self._statistics.collection_frequency[self._term_ids]
        return collection_frequency if self._uses_background else collection_frequency - self.count

    @cached_property
    def rest_length(self) -> Ints:
        token_count = self._statistics.token_count
        return np.full(len(self.count), token_count) if self._uses_background else token_count - self.length

    def _reduce_document(self, operation: np.ufunc) -> Ints:
        """Reduce the unpruned counts of each entry's document."""
        reduced = reduce_rows(operation, self._unpruned.counts, self._unpruned.offsets)
        return np.repeat(reduced, self._counts.row_lengths)
