"""A file's text as one document, as fragments of one, or as blocks of lines or paragraphs."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from tfidf_cli.ingest.batch import LANGUAGE_SAMPLE_BYTES, DocumentBatch
from tfidf_cli.ingest.batching import TextBlock, attach_language_sample, build_text_batch
from tfidf_cli.ingest.encoding import encode_utf8, normalize_line_endings
from tfidf_cli.ingest.formats import FORMATS, DocumentFormat, TableFormat
from tfidf_cli.ingest.fragments import MAX_UNSPLIT_BATCHES, split_document
from tfidf_cli.ingest.input_file import InputFile
from tfidf_cli.ingest.spooling import validate_document_stream
from tfidf_cli.ingest.streams import (
    find_last_line_end,
    find_last_paragraph_end,
    read_head,
    realign_blocks,
    terminate_line,
)
from tfidf_cli.ingest.tabular.values import remove_escaped_returns

_BOUNDARY_FINDERS = {"line": find_last_line_end, "paragraph": find_last_paragraph_end}
_LINE_BASED_TABLES = (FORMATS["csv"], FORMATS["tsv"], FORMATS["json"])
"""Tables whose own lines are the documents under `--per line` and `--per paragraph`."""


def read_text_documents(
    input_file: InputFile, file_index: int, group_name: str, batch_bytes: int
) -> Iterable[TextBlock | DocumentBatch]:
    input_config, blocks = input_file.input_config, _extract_text(input_file)
    if find_boundary := _BOUNDARY_FINDERS.get(input_config.per):
        return attach_language_sample(_number_lines(realign_blocks(blocks, find_boundary), file_index, input_file.name))
    head, is_complete = read_head(blocks, MAX_UNSPLIT_BATCHES * batch_bytes + LANGUAGE_SAMPLE_BYTES)
    if is_complete:
        return (TextBlock(file_index, terminate_line(b"".join(head)), input_file.name, group_name),)
    template = build_text_batch([TextBlock(file_index, b"\n", input_file.name, group_name)], input_config)
    sample_blocks, _ = read_head(iter(head), LANGUAGE_SAMPLE_BYTES)
    template.language_samples = {0: b"".join(sample_blocks)[:LANGUAGE_SAMPLE_BYTES]}
    return split_document(chain(head, blocks), template, batch_bytes)


def _extract_text(input_file: InputFile) -> Iterator[bytes]:
    format, block_bytes = input_file.format, input_file.block_bytes
    if isinstance(format, DocumentFormat):
        text = remove_escaped_returns(normalize_line_endings(encode_utf8(format.reader.read_text(input_file))))
        return (text[start : start + block_bytes] for start in range(0, len(text), block_bytes))
    if not isinstance(format, TableFormat):
        blocks = input_file.read_text_blocks()
    elif not input_file.input_config.splits_lines:
        blocks = validate_document_stream(format.reader.read_cells(input_file), block_bytes)
    else:
        blocks = input_file.read_text_blocks() if format in _LINE_BASED_TABLES else format.reader.read_cells(input_file)
    return map(remove_escaped_returns, blocks)


def _number_lines(blocks: Iterable[bytes], file_index: int, file_name: str) -> Iterator[TextBlock]:
    line_number, previous = 1, b""
    for block in blocks:
        if previous:
            # Several times faster than `bytes.count`.
            line_number += int(np.count_nonzero(np.frombuffer(previous, np.uint8) == ord("\n")))
        yield TextBlock(file_index, terminate_line(block), file_name, "", line_number)
        previous = block
