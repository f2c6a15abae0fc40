"""Documents that are too large for one batch, as overlapping fragments."""

from collections.abc import Iterable, Iterator
from copy import replace

import numpy as np

from tfidf_cli.arrays.arrow import copy_array
from tfidf_cli.ingest.batch import LANGUAGE_SAMPLE_BYTES, DocumentBatch
from tfidf_cli.ingest.streams import find_character_start, terminate_line

MAX_UNSPLIT_BATCHES = 4
"""A document larger than this many batches is split into fragments."""
MAX_OVERLAP_BYTES = 64 << 10
"""The context on each side of a fragment's counted span, so that a term that crosses a cut is analyzed whole."""


def split_document(blocks: Iterable[bytes], template: DocumentBatch, batch_bytes: int) -> Iterator[DocumentBatch]:
    """Yield the text of `blocks` as fragments. `template` is a batch of one document, and supplies the other fields."""
    for index, (data, span) in enumerate(_cut_fragments(blocks, max(batch_bytes, 16))):
        yield replace(template, data=data, offsets=np.array([0, len(data)]), fragment_index=index, counted_span=span)


def _cut_fragments(blocks: Iterable[bytes], span_bytes: int) -> Iterator[tuple[bytes, tuple[int, int]]]:
    """Yield the `data` and `counted_span` of each fragment."""
    overlap = min(MAX_OVERLAP_BYTES, 4 * span_bytes)
    text, left, start = b"", 0, 0
    for block in blocks:
        text, left, start = text[left:] + block, 0, start - left
        # The margin of half a span prevents a tiny last fragment.
        while len(text) - start > span_bytes + max(overlap, span_bytes // 2):
            end = find_character_start(text, start + span_bytes)
            right = find_character_start(text, end + overlap)
            yield terminate_line(text[left:right]), (start - left, end - left)
            left, start = find_character_start(text, max(end - overlap, left)), end
    data = terminate_line(text[left:])
    yield data, (start - left, len(data))


def split_large_documents(batch: DocumentBatch, batch_bytes: int) -> Iterator[DocumentBatch]:
    """Yield `batch`, with each document that is too large replaced by batches of its fragments."""
    start = 0
    for index in np.flatnonzero(np.diff(batch.offsets) > MAX_UNSPLIT_BATCHES * batch_bytes).tolist():
        if start < index:
            yield _slice_batch(batch, start, index)
        document = _slice_batch(batch, index, index + 1)
        if len(document.data) >= LANGUAGE_SAMPLE_BYTES:
            document.language_samples = {0: document.data[:LANGUAGE_SAMPLE_BYTES]}
        yield from split_document([document.data], document, batch_bytes)
        start = index + 1
    if start < len(batch.names):
        yield _slice_batch(batch, start, len(batch.names)) if start else batch


def _slice_batch(batch: DocumentBatch, start: int, stop: int) -> DocumentBatch:
    offsets, files = batch.offsets[start : stop + 1], batch.files[start:stop]
    first_file, last_file = int(files[0]), int(files[-1])
    samples = {file: _read_language_sample(batch, file) for file in (first_file, last_file)} | batch.language_samples
    return DocumentBatch(
        batch.data[offsets[0] : offsets[-1]],
        offsets - offsets[0],
        copy_array(batch.names[start:stop]),
        files - first_file,
        member_names=None if batch.member_names is None else copy_array(batch.member_names[start:stop]),
        columns={name: copy_array(values[start:stop]) for name, values in batch.columns.items()},
        language_samples={file - first_file: text for file, text in samples.items() if first_file <= file <= last_file},
    )


def _read_language_sample(batch: DocumentBatch, file: int) -> bytes:
    start, end = batch.offsets[np.searchsorted(batch.files, [file, file + 1])]
    return batch.data[start : min(end, start + LANGUAGE_SAMPLE_BYTES)]
