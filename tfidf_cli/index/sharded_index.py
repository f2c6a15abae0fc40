"""The index: shards that an executor stores, and the vocabulary that joins them."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import accumulate

import numpy as np
from msgspec import Struct

from tfidf_cli.arrays.types import Ints
from tfidf_cli.execution.executor import Handle, ShardExecutor, identity
from tfidf_cli.index.fields import Fields
from tfidf_cli.index.shard import Shard
from tfidf_cli.index.shard_reader import ShardReader
from tfidf_cli.index.statistics import CollectionStatistics, ShardFrequencies, count_shard_frequencies
from tfidf_cli.index.vocabulary import Vocabulary


class ShardHandle(Struct):
    shard: Handle
    document_count: int
    form_ids: Fields[Handle]
    """For each of the shard's local ids, the index of its normalized form in the corpus's vocabulary."""


class ShardedIndex(Struct):
    executor: ShardExecutor
    shards: list[ShardHandle]
    vocabularies: Fields[Vocabulary]
    languages: list[str]
    source_shards: list[tuple[int, ShardHandle]]
    """The shard of each batch before any merging, with its `document_base`. Fragments share their document's."""

    @property
    def document_count(self) -> int:
        return sum(handle.document_count for handle in self.shards)

    def map[R, S, T](self, function: Callable[[ShardReader, R], S], request: R, then: Callable[[S], T]) -> Iterator[T]:
        """Yield `then(function(reader, request))` for each shard, in order. `function` runs beside the shard."""
        document_bases = accumulate((handle.document_count for handle in self.shards), initial=0)
        return self._map_shards(zip(document_bases, self.shards, strict=False), function, request, then)

    def map_source_shards[R, S, T](
        self, function: Callable[[ShardReader, R], S], request: R, then: Callable[[S], T]
    ) -> Iterator[T]:
        """Like `map`, over `source_shards`."""
        return self._map_shards(self.source_shards, function, request, then)

    def _map_shards[R, S, T](
        self,
        shards: Iterable[tuple[int, ShardHandle]],
        function: Callable[[ShardReader, R], S],
        request: R,
        then: Callable[[S], T],
    ) -> Iterator[T]:
        jobs = ((base, [handle.shard, *handle.form_ids]) for base, handle in shards)
        term_ids = self.vocabularies.map(lambda vocabulary: vocabulary.term_ids)
        return self.executor.map(partial(_call_with_reader, function), jobs, (term_ids, request), then)

    def compute_statistics(self) -> Fields[CollectionStatistics]:
        """Sum the shards' frequencies. No df limit is applied."""
        statistics = self.vocabularies.map(
            lambda vocabulary: CollectionStatistics.create_empty(self.document_count, len(vocabulary.surface_forms))
        )
        for frequencies in self.map(_count_frequencies, None, identity):
            for field_statistics, field_frequencies in zip(statistics, frequencies, strict=True):
                field_statistics.add(field_frequencies)
        return statistics


def _call_with_reader[R, S](
    function: Callable[[ShardReader, R], S],
    shared: tuple[Fields[Ints], R],
    document_base: int,
    shard: Shard,
    *form_ids: Ints,
) -> S:
    term_ids, request = shared
    return function(ShardReader(document_base, shard, term_ids.map(np.take, Fields(*form_ids))), request)


def _count_frequencies(reader: ShardReader, _: None) -> Fields[ShardFrequencies]:
    return reader.local_counts.map(count_shard_frequencies, reader.term_ids)
