"""Building the index: count each batch, merge the vocabularies, and merge the rows that form one document."""

from collections.abc import Callable, Iterator, Sequence
from copy import replace
from functools import partial

import numpy as np
from msgspec import Struct

from tfidf_cli.analysis.chain import AnalysisChain
from tfidf_cli.arrays.types import Ints
from tfidf_cli.execution.executor import Handle, ShardExecutor, identity
from tfidf_cli.index.fields import Fields
from tfidf_cli.index.row_merging import merge_fragments
from tfidf_cli.index.shard import Shard, count_batch
from tfidf_cli.index.sharded_index import ShardedIndex, ShardHandle
from tfidf_cli.index.vocabulary import Vocabulary, VocabularyMerger, select_surface_forms
from tfidf_cli.ingest.batch import Diagnostics, InputSplit


class _CountedBatch(Struct):
    shard: Handle
    document_count: int
    fragment_index: int | None
    token_base: int
    """For a fragment, the number of tokens in the preceding fragments of its document."""


def build_index(
    splits: Sequence[InputSplit],
    chain: AnalysisChain,
    executor: ShardExecutor,
    diagnostics: Diagnostics,
    *,
    phrases: bool = False,
    store_text: bool = False,
    cache_directory: str | None = None,
    on_read: Callable[[int], None] = lambda size: None,
) -> ShardedIndex:
    """Count `splits` on `executor`, and add their errors and notes to `diagnostics`."""
    batches: list[_CountedBatch] = []
    form_ids: Fields[list[Handle]] = Fields([], [] if phrases else None)
    mergers = form_ids.map(lambda handles: VocabularyMerger(lambda ids: handles.append(executor.keep(ids))))
    languages: set[str] = set()
    token_base = 0
    # The df limits apply after counting, so runs that differ only in them share cache entries.
    chain = replace(chain, config=replace(chain.config, min_df=None, max_df=None, max_terms=None))
    count = partial(count_batch, chain=chain, phrases=phrases, store_text=store_text)
    if cache_directory is None:
        results = executor.count(splits, count, on_read)
    else:
        from tfidf_cli.cache.count_cache import CountCache

        # A cluster's workers may have other library versions than this process.
        cache = CountCache(cache_directory, (count.keywords, type(executor).__name__), executor, diagnostics)
        results = cache.count(splits, count, on_read)
    for _, shard, summary in results:
        diagnostics.extend(summary.diagnostics)
        if summary.document_count:
            token_base = token_base if summary.fragment_index else 0
            batches.append(_CountedBatch(shard, summary.document_count, summary.fragment_index, token_base))
            token_base += summary.token_count
            languages |= summary.languages
            for merger, vocabulary in zip(mergers, summary.vocabularies, strict=True):
                merger.add(vocabulary)
    vocabularies = mergers.map(lambda merger: select_surface_forms(merger.finish(), is_multilingual=len(languages) > 1))
    counted = [(batch, Fields(*ids)) for batch, *ids in zip(batches, *form_ids, strict=True)]
    shards = list(_merge_documents(counted, vocabularies, executor))
    return ShardedIndex(executor, shards, vocabularies, sorted(languages), list(_list_source_shards(counted)))


def _list_source_shards(counted: list[tuple[_CountedBatch, Fields[Handle]]]) -> Iterator[tuple[int, ShardHandle]]:
    document_count = 0
    for batch, form_ids in counted:
        document_count += 0 if batch.fragment_index else batch.document_count
        yield document_count - batch.document_count, ShardHandle(batch.shard, batch.document_count, form_ids)


def _merge_documents(
    counted: list[tuple[_CountedBatch, Fields[Handle]]],
    vocabularies: Fields[Vocabulary],
    executor: ShardExecutor,
) -> Iterator[ShardHandle]:
    """Yield shards in which the fragments of each large document are one row."""
    merge_sets: list[list[tuple[_CountedBatch, Fields[Handle]]]] = []
    for batch, form_ids in counted:
        if not merge_sets or not batch.fragment_index:
            merge_sets.append([])
        merge_sets[-1].append((batch, form_ids))
    identity_ids = None
    for merge_set in merge_sets:
        if len(merge_set) == 1:
            ((batch, form_ids),) = merge_set
            yield ShardHandle(batch.shard, batch.document_count, form_ids)
            continue
        identity_ids = identity_ids or vocabularies.map(
            lambda vocabulary: executor.keep(np.arange(len(vocabulary.normalized_forms), dtype=np.int32))
        )
        jobs = ((batch.token_base, [batch.shard, *form_ids]) for batch, form_ids in merge_set)
        for shard in merge_fragments(executor.map(_remap_to_form_ids, jobs, None, identity)):
            yield ShardHandle(executor.keep(shard), len(shard.names), identity_ids)


def _remap_to_form_ids(_: None, token_base: int, shard: Shard, *form_ids: Ints) -> tuple[Shard, int]:
    return shard.remap_terms(Fields(*form_ids)), token_base
