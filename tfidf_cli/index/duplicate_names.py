"""Finding documents that have the same name, with 8 bytes of memory per document."""

import numpy as np
from msgspec import Struct

from tfidf_cli.arrays.arrow import get_bytes_and_offsets
from tfidf_cli.arrays.ragged import concatenate_ranges, reduce_rows
from tfidf_cli.arrays.types import Ints
from tfidf_cli.execution.executor import identity
from tfidf_cli.index.shard_reader import ShardReader
from tfidf_cli.index.sharded_index import ShardedIndex

_HASH_BASE = 0x9E3779B97F4A7C15


class DuplicateNames(Struct, frozen=True):
    count: int
    """The number of documents whose name an earlier document has."""
    example: str
    """The name of the first of them."""


def find_duplicate_names(index: ShardedIndex) -> DuplicateNames | None:
    if not index.document_count:
        return None
    hashes = np.concatenate(list(index.map(_hash_names, None, identity)))
    order = np.argsort(hashes, kind="stable")
    duplicates = order[1:][np.diff(hashes[order]) == 0]
    if not len(duplicates):
        return None
    (example,) = (name for names in index.map(_get_name, int(duplicates.min()), identity) for name in names)
    return DuplicateNames(len(duplicates), example)


def _hash_names(reader: ShardReader, _: None) -> Ints:
    """Return each name's polynomial hash modulo 2**64."""
    data, offsets = get_bytes_and_offsets(reader.names)
    lengths = np.diff(offsets)
    powers = np.cumprod(np.full(lengths.max(), _HASH_BASE, np.uint64))
    return reduce_rows(np.add, (data + np.uint64(1)) * powers[concatenate_ranges(lengths * 0, lengths)], offsets)


def _get_name(reader: ShardReader, document_index: int) -> list[str]:
    """Return a list of the document's name, which is empty if the document is in another shard."""
    row = document_index - reader.document_base
    return [reader.names[row].as_py()] if 0 <= row < len(reader.names) else []
