"""Deriving an index of groups from the index of their members."""

from copy import replace

import numpy as np

from tfidf_cli.arrays.types import Ints
from tfidf_cli.execution.executor import identity
from tfidf_cli.index.count_matrix import SUPPORT
from tfidf_cli.index.row_merging import PartialRows, merge_into_shards, merge_partial_rows
from tfidf_cli.index.shard_reader import ShardReader
from tfidf_cli.index.sharded_index import ShardedIndex, ShardHandle
from tfidf_cli.index.vocabulary import Vocabulary


def merge_groups(members: ShardedIndex) -> ShardedIndex:
    """Return an index with one row per distinct name in `members`. Its entries have the `SUPPORT` feature.

    This runs after the vocabulary is final and fragments are joined, so each member has at most one entry per term.
    """
    executor = members.executor
    form_ids = members.vocabularies.map(lambda vocabulary: executor.keep(_select_form_per_term(vocabulary)))
    merged = merge_into_shards(members.map(_merge_shard_members, None, identity))
    shards = [ShardHandle(executor.keep(shard), len(shard.names), form_ids) for shard in merged]
    return replace(members, shards=shards)


def _select_form_per_term(vocabulary: Vocabulary) -> Ints:
    """Return a normalized form of each term. The local ids of a group shard are the corpus's term ids."""
    form_ids = np.empty(len(vocabulary.surface_forms), np.int32)
    form_ids[vocabulary.term_ids] = np.arange(len(vocabulary.term_ids))
    return form_ids


def _merge_shard_members(reader: ShardReader, _: None) -> PartialRows:
    counts = reader.counts.map(lambda matrix: matrix.add_feature(SUPPORT, np.ones(len(matrix.term_ids), np.int8)))
    return merge_partial_rows([PartialRows.from_shard(replace(reader.shard, counts=counts))])
