"""A batch's source text, compressed and stored in its shard for `--examples`, so that no input is read twice."""

import msgspec
import numpy as np
from msgspec import Struct

from tfidf_cli.arrays.arrow import get_bytes_and_offsets, wrap_strings
from tfidf_cli.ingest.batch import DocumentBatch

_COMPRESSION_LEVEL = -1


class _StoredBatch(Struct):
    """The fields of a `DocumentBatch` that determine its analysis. Integer arrays are int64."""

    data: bytes
    offsets: bytes
    files: bytes
    name_data: bytes
    name_offsets: bytes
    fragment_index: int | None
    counted_span: tuple[int, int] | None
    language_samples: dict[int, bytes]


def encode_batch(batch: DocumentBatch) -> bytes:
    from compression import zstd

    name_data, name_offsets = get_bytes_and_offsets(batch.names if batch.member_names is None else batch.member_names)
    stored = _StoredBatch(
        batch.data,
        batch.offsets.astype(np.int64).tobytes(),
        batch.files.astype(np.int64).tobytes(),
        name_data.tobytes(),
        name_offsets.astype(np.int64).tobytes(),
        batch.fragment_index,
        batch.counted_span,
        batch.language_samples,
    )
    return zstd.compress(msgspec.msgpack.encode(stored), _COMPRESSION_LEVEL)


def decode_batch(encoded: bytes) -> DocumentBatch:
    """Invert `encode_batch`, except that `names` holds each document's own name, never its group's."""
    from compression import zstd

    stored = msgspec.msgpack.decode(zstd.decompress(encoded), type=_StoredBatch)
    return DocumentBatch(
        stored.data,
        np.frombuffer(stored.offsets, np.int64),
        wrap_strings(stored.name_data, np.frombuffer(stored.name_offsets, np.int64)),
        np.frombuffer(stored.files, np.int64),
        fragment_index=stored.fragment_index,
        counted_span=stored.counted_span,
        language_samples=stored.language_samples,
    )
