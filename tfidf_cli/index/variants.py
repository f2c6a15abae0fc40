"""Counts of the ways in which terms are written."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from msgspec import Struct

from tfidf_cli.arrays.arrow import (
    argsort_strings,
    dictionary_encode,
    take,
    to_arrow,
    to_numpy,
    to_strings,
)
from tfidf_cli.arrays.hashing import dictionary_encode_by_sorting
from tfidf_cli.arrays.ragged import find_run_starts, pack_pair, unpack_pair
from tfidf_cli.arrays.types import Floats, Ints, Strings


class Variants(Struct):
    """A (term, form) pair can have several rows."""

    term_ids: Ints
    forms: Strings
    counts: Ints

    @classmethod
    def create_empty(cls) -> Variants:
        return cls(np.zeros(0, np.int32), to_strings([]), np.zeros(0, np.int64))

    @classmethod
    def merge(cls, tables: Sequence[Variants], term_id_maps: Sequence[Ints]) -> Variants:
        """Map each table's term ids through its own array, and sum the counts of equal (term, form) pairs."""
        term_ids = np.concatenate([ids[table.term_ids] for table, ids in zip(tables, term_id_maps, strict=True)])
        form_ids, forms = dictionary_encode_by_sorting(pa.concat_arrays([table.forms for table in tables]))
        pair_ids, pairs = dictionary_encode(to_arrow(pack_pair(term_ids, form_ids)))
        term_ids, form_ids = unpack_pair(to_numpy(pairs))
        return cls(
            term_ids,
            take(forms, form_ids),
            sum_by_id(pair_ids, np.concatenate([table.counts for table in tables]), len(pairs)),
        )

    def take(self, rows: Ints) -> Variants:
        return Variants(self.term_ids[rows], take(self.forms, rows), self.counts[rows])

    def select_most_frequent(self, default_counts: Ints | Floats) -> Ints:
        """Return the row of each term's most frequent form, if its count exceeds the term's `default_counts`.

        The rows must be distinct. Ties go to the first form in code point order.
        """
        rows = np.flatnonzero(self.counts > default_counts[self.term_ids])
        has_competitor = np.bincount(self.term_ids[rows])[self.term_ids[rows]] > 1
        competing = rows[has_competitor]
        competing = competing[argsort_strings(take(self.forms, competing))]
        competing = competing[np.lexsort((-self.counts[competing], self.term_ids[competing]))]
        return np.append(rows[~has_competitor], competing[find_run_starts(self.term_ids[competing])])


def sum_by_id(ids: Ints, counts: Ints, id_count: int) -> Ints:
    return np.bincount(ids, counts, id_count).astype(np.int64)
