"""Blocks of files, lines, paragraphs or rows, combined into batches of about one size."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np
import pyarrow as pa

from tfidf_cli.arrays.arrow import format_numbers, join_strings, take, to_strings, wrap_strings
from tfidf_cli.arrays.ragged import compute_offsets
from tfidf_cli.arrays.types import Bools, Ints, Strings
from tfidf_cli.ingest.batch import LANGUAGE_SAMPLE_BYTES, DocumentBatch
from tfidf_cli.ingest.config import InputConfig
from tfidf_cli.ingest.fragments import split_large_documents
from tfidf_cli.ingest.tabular.values import compute_blank_mask, compute_lengths


class TextBlock(NamedTuple):
    """Complete lines of one file: all of it, or some of its lines or paragraphs."""

    file_index: int
    data: bytes
    file_name: str
    group_name: str
    first_line_number: int = 1
    language_sample: bytes | None = None


class TableBlock(NamedTuple):
    """Consecutive rows of one table as documents. The fields are those of `DocumentBatch`."""

    file_index: int
    data: bytes
    lengths: Ints
    names: Strings
    member_names: Strings | None
    columns: dict[str, Strings]
    language_sample: bytes | None = None


type Block = TextBlock | TableBlock


def compute_block_bytes(batch_bytes: int) -> int:
    """Return the size of one read. The minimum leaves room for a file's signature."""
    return max(batch_bytes // 4, 64)


def attach_language_sample[FileBlock: (TextBlock, TableBlock)](blocks: Iterator[FileBlock]) -> Iterator[FileBlock]:
    """Set `language_sample` on all the blocks of one file, unless the file is one block that fits in the sample."""
    head: list[FileBlock] = []
    size = 0
    try:
        while size <= LANGUAGE_SAMPLE_BYTES and (block := next(blocks, None)) is not None:
            head.append(block)
            size += len(block.data)
    finally:  # The documents before a read error still count.
        sample = None
        if len(head) > 1 or size > LANGUAGE_SAMPLE_BYTES:
            sample = b"".join(block.data[:LANGUAGE_SAMPLE_BYTES] for block in head)[:LANGUAGE_SAMPLE_BYTES]
        while head:
            yield head.pop(0)._replace(language_sample=sample)
    for block in blocks:
        yield block._replace(language_sample=sample)


def build_batches(
    items: Iterable[Block | DocumentBatch], input_config: InputConfig, batch_bytes: int
) -> Iterator[DocumentBatch]:
    """Combine the blocks among `items` into batches. A batch among them, which is a fragment, passes through."""
    for group in _group_blocks(items, batch_bytes):
        if isinstance(group, DocumentBatch):
            yield group
        elif isinstance(group[0], TextBlock):
            yield from split_large_documents(build_text_batch(cast(list[TextBlock], group), input_config), batch_bytes)
        else:
            yield from split_large_documents(_build_table_batch(cast(list[TableBlock], group)), batch_bytes)


def _group_blocks(items: Iterable[Block | DocumentBatch], batch_bytes: int) -> Iterator[list[Block] | DocumentBatch]:
    """Yield lists of consecutive blocks of one type, each ending when it reaches `batch_bytes`."""
    blocks: list[Block] = []
    size = 0
    for item in items:
        if blocks and (size >= batch_bytes or type(item) is not type(blocks[0])):
            yield blocks
            blocks, size = [], 0
        if isinstance(item, DocumentBatch):
            yield item
        else:
            blocks.append(item)
            size += len(item.data)
    if blocks:
        yield blocks


def build_empty_batch() -> DocumentBatch:
    return DocumentBatch(b"", np.zeros(1, np.int64), to_strings([]), np.zeros(0, np.int64))


def _build_table_batch(blocks: Sequence[TableBlock]) -> DocumentBatch:
    _, texts, lengths, names, member_names, columns, _ = zip(*blocks, strict=True)
    files, samples = _number_files(blocks, np.repeat(np.arange(len(blocks)), compute_lengths(lengths)))
    return DocumentBatch(
        b"".join(texts),
        compute_offsets(np.concatenate(lengths)),
        pa.concat_arrays(names),
        files,
        member_names=None if member_names[0] is None else pa.concat_arrays(member_names),
        columns={name: pa.concat_arrays([values[name] for values in columns]) for name in columns[0]},
        language_samples=samples,
    )


def build_text_batch(blocks: Sequence[TextBlock], input_config: InputConfig) -> DocumentBatch:
    """Lines are located in all the blocks at once, so that many small files cost no more than one large file."""
    _, texts, file_names, group_names, first_line_numbers, _ = zip(*blocks, strict=True)
    data, offsets = b"".join(texts), compute_offsets(compute_lengths(texts))
    names, block_ids = to_strings(file_names), np.arange(len(blocks))
    if input_config.splits_lines:
        line_offsets = np.append(0, np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1)
        first_lines = np.searchsorted(line_offsets, offsets[:-1])
        has_text = ~compute_blank_mask(wrap_strings(data, line_offsets))
        starts = np.flatnonzero(has_text if input_config.per == "line" else _mark_paragraphs(has_text, first_lines))
        if not len(starts):
            return build_empty_batch()
        block_ids = np.repeat(block_ids, np.diff(first_lines, append=len(has_text)))[starts]
        line_numbers = starts + (np.array(first_line_numbers) - first_lines)[block_ids]
        names = join_strings(take(names, block_ids), format_numbers(line_numbers), separator=":")
        # Blank lines stay in an adjacent document, which avoids copying `data`.
        offsets = np.concatenate([[0], line_offsets[starts[1:]], [len(data)]])
    files, samples = _number_files(blocks, block_ids)
    if input_config.grouped:
        return DocumentBatch(data, offsets, to_strings(group_names), files, member_names=names)
    return DocumentBatch(data, offsets, names, files, language_samples=samples)


def _mark_paragraphs(has_text: Bools, first_lines: Ints) -> Bools:
    """Return whether each line starts a paragraph."""
    follows_break = np.append(True, ~has_text[:-1])
    follows_break[first_lines] = True
    return np.where(follows_break, has_text, False)


def _number_files(blocks: Sequence[Block], block_ids: Ints) -> tuple[Ints, dict[int, bytes]]:
    """Return the batch's `files` and `language_samples`, given the index in `blocks` of each document's block."""
    file_indices = np.array([block.file_index for block in blocks])[block_ids]
    files = compute_offsets(file_indices[1:] != file_indices[:-1])
    samples = {}
    for block in blocks:
        if block.language_sample is not None:
            index = np.searchsorted(file_indices, block.file_index)
            if index < len(files) and file_indices[index] == block.file_index:
                samples[int(files[index])] = block.language_sample
    return files, samples
