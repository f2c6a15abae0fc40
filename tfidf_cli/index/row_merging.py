"""Merging rows that have the same name: the members of a group, or the fragments of a large document."""

from collections.abc import Iterable, Iterator, Sequence
from copy import replace
from typing import Self

import numpy as np
import pyarrow as pa
from msgspec import Struct

from tfidf_cli.arrays.arrow import dictionary_encode, take
from tfidf_cli.arrays.ragged import compute_row_ids, reduce_rows
from tfidf_cli.arrays.types import Ints, Strings
from tfidf_cli.index.count_matrix import FIRST_POSITION, CountMatrix, concatenate_rows, merge_rows, partition_rows
from tfidf_cli.index.fields import Fields
from tfidf_cli.index.shard import Shard

_MIN_ENTRIES_PER_MERGE = 1 << 20
_ENTRIES_PER_SHARD = 1 << 18


class PartialRows(Struct):
    """A shard's rows in a form whose merge is associative."""

    names: Strings
    counts: Fields[CountMatrix]
    language_weights: CountMatrix
    """Its term ids are language ids, and its counts are the lengths of the source rows in that language."""
    sizes: Ints
    """The number of source rows."""
    columns: dict[str, Strings]

    @classmethod
    def from_shard(cls, shard: Shard) -> Self:
        row_count, words = len(shard.names), shard.counts.words
        lengths = reduce_rows(np.add, words.counts, words.offsets)
        language_weights = CountMatrix(np.arange(row_count + 1), shard.language_ids, lengths)
        return cls(shard.names, shard.counts, language_weights, np.ones(row_count, np.int64), shard.columns)

    @property
    def entry_count(self) -> int:
        return len(self.names) + len(self.counts.keywords.term_ids)

    def to_shard(self, rows: Ints) -> Shard:
        weights = self.language_weights.take_rows(rows)
        heaviest = np.lexsort((-weights.counts, compute_row_ids(weights.offsets)))[weights.offsets[:-1]]
        return Shard(
            names=take(self.names, rows),
            counts=self.counts.map(lambda counts: counts.take_rows(rows)),
            language_ids=weights.term_ids[heaviest],
            columns={name: take(column, rows) for name, column in self.columns.items()},
            sizes=self.sizes[rows],
        )


def merge_partial_rows(parts: Sequence[PartialRows]) -> PartialRows:
    """Return one row per distinct name, in order of first appearance. All `parts` must use the same term ids."""
    target_rows, names = dictionary_encode(pa.concat_arrays([part.names for part in parts]))
    _, first_rows = np.unique(target_rows, return_index=True)

    def merge_matrices(*matrices: CountMatrix) -> CountMatrix:
        return merge_rows(concatenate_rows(matrices), target_rows, len(names))

    return PartialRows(
        names,
        parts[0].counts.map(merge_matrices, *(part.counts for part in parts[1:])),
        merge_matrices(*(part.language_weights for part in parts)),
        np.bincount(target_rows, np.concatenate([part.sizes for part in parts])).astype(np.int64),
        {name: take(pa.concat_arrays([part.columns[name] for part in parts]), first_rows) for name in parts[0].columns},
    )


def merge_into_shards(parts: Iterable[PartialRows]) -> Iterator[Shard]:
    """Yield the merge of all `parts` in shards of bounded size.

    Pending parts are merged whenever they have more entries than the result so far, which bounds both time and memory.
    """
    pending: list[PartialRows] = []
    remaining_entries = _MIN_ENTRIES_PER_MERGE
    for part in parts:
        pending.append(part)
        remaining_entries -= part.entry_count
        if remaining_entries < 0:
            pending = [merge_partial_rows(pending)]
            remaining_entries = max(_MIN_ENTRIES_PER_MERGE, pending[0].entry_count)
    if pending:
        merged = merge_partial_rows(pending)
        pending.clear()
        for start, stop in partition_rows(merged.counts.keywords.offsets, _ENTRIES_PER_SHARD):
            yield merged.to_shard(np.arange(start, stop))


def merge_fragments(fragments: Iterable[tuple[Shard, int]]) -> Iterator[Shard]:
    """Yield the shard of a document, given each fragment and the number of tokens that precede it."""
    parts = (PartialRows.from_shard(_shift_positions(*fragment)) for fragment in fragments)
    return (replace(shard, sizes=None) for shard in merge_into_shards(parts))


def _shift_positions(shard: Shard, token_base: int) -> Shard:
    def shift_field(counts: CountMatrix) -> CountMatrix:
        if FIRST_POSITION not in counts.features:
            return counts
        return counts.add_feature(FIRST_POSITION, counts.features[FIRST_POSITION] + token_base)

    return replace(shard, counts=shard.counts.map(shift_field))
