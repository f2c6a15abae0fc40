"""Read access to one shard in the corpus's term ids."""

from copy import replace
from functools import cached_property

import numpy as np
from msgspec import Struct

from tfidf_cli.arrays.ragged import pack_pair
from tfidf_cli.arrays.types import Ints, Strings
from tfidf_cli.index.count_matrix import CountMatrix, count_term_frequencies
from tfidf_cli.index.fields import Fields
from tfidf_cli.index.shard import Shard


class ShardReader(Struct, dict=True):
    document_base: int
    """The number of documents in the preceding shards."""
    shard: Shard
    term_ids: Fields[Ints]
    """The corpus's term id for each of the shard's local ids."""

    @property
    def names(self) -> Strings:
        return self.shard.names

    @cached_property
    def counts(self) -> Fields[CountMatrix]:
        """The shard's counts in the corpus's term ids."""
        return replace(self.shard, counts=self.local_counts).remap_terms(self.term_ids).counts

    @cached_property
    def local_counts(self) -> Fields[CountMatrix]:
        """The shard's counts in its local ids, with at most one entry per document and corpus term."""
        return self.shard.counts.map(_merge_duplicate_terms, self.term_ids)


def _merge_duplicate_terms(counts: CountMatrix, term_ids: Ints) -> CountMatrix:
    """Merge the entries of a row whose local ids map to one corpus term (see `Vocabulary`)."""
    sorted_ids = np.sort(term_ids)
    duplicate_term_ids = sorted_ids[1:][sorted_ids[1:] == sorted_ids[:-1]]
    if not len(duplicate_term_ids):
        return counts
    entries = np.flatnonzero(np.isin(term_ids, duplicate_term_ids).take(counts.term_ids))
    cells = np.sort(pack_pair(np.searchsorted(counts.offsets, entries, "right"), term_ids[counts.term_ids[entries]]))
    if not (cells[1:] == cells[:-1]).any():
        return counts
    _, first_local_ids, inverse = np.unique(term_ids, return_index=True, return_inverse=True)
    merged_ids = first_local_ids[inverse][counts.term_ids]
    return count_term_frequencies(counts.offsets, merged_ids, counts.counts, counts.features)
