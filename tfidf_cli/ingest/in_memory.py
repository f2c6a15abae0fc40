"""Python strings as input splits."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from msgspec import Struct

from tfidf_cli.arrays.arrow import copy_array, format_numbers
from tfidf_cli.arrays.ragged import compute_offsets
from tfidf_cli.arrays.types import Ints, Strings
from tfidf_cli.errors import UsageError
from tfidf_cli.ingest.batch import BATCH_BYTES, LANGUAGE_SAMPLE_BYTES, DocumentBatch, InputSplit
from tfidf_cli.ingest.encoding import encode_utf8, normalize_line_endings
from tfidf_cli.ingest.fragments import split_large_documents
from tfidf_cli.ingest.tabular.values import build_column, compute_lengths, format_cell, normalize_group_names


class InMemorySplit(Struct, frozen=True):
    texts: list[str]
    names: Strings
    member_names: Strings | None
    language_samples: dict[int, bytes]
    size: int
    batch_bytes: int
    is_streaming = False
    uses_native_reader = False
    is_remotely_readable = False

    @property
    def work(self) -> float:
        return self.size

    def batches(self) -> Iterator[DocumentBatch]:
        data, offsets = _encode_texts(self.texts)
        files = np.zeros(len(self.texts), np.int64)
        batch = DocumentBatch(
            data, offsets, self.names, files, member_names=self.member_names, language_samples=self.language_samples
        )
        return split_large_documents(batch, self.batch_bytes)


def plan_text_splits(
    texts: Iterable[str],
    names: Iterable[str] | None,
    groups: Iterable[object] | None,
    batch_bytes: int = BATCH_BYTES,
) -> list[InputSplit]:
    """Divide `texts` into splits of equal size. The default `names` are 1, 2...; None and NaN are empty documents."""
    documents = list_texts(texts)
    count = len(documents)
    own_names = format_numbers(np.arange(1, count + 1)) if names is None else _build_labels("names", names, count)
    group_names = None if groups is None else normalize_group_names(_build_labels("groups", groups, count))
    offsets = compute_offsets(compute_lengths(documents) + 1)
    split_count = max(round(offsets[-1] / batch_bytes), 1)
    samples = {0: _encode_language_sample(documents)} if split_count > 1 else {}
    return [
        InMemorySplit(
            documents[start:stop],
            copy_array((own_names if group_names is None else group_names)[start:stop]),
            None if group_names is None else copy_array(own_names[start:stop]),
            samples,
            int(offsets[stop] - offsets[start]),
            batch_bytes,
        )
        for start, stop in pairwise(np.searchsorted(offsets, np.linspace(0, offsets[-1], split_count + 1)).tolist())
        if start < stop
    ]


def list_texts(texts: Iterable[Any]) -> list[str]:
    """Validate `texts` and return them as a list, with "" for each missing value."""
    documents = _convert_to_list("texts", texts)
    if set(map(type, documents)) - {str}:
        documents = [_validate_text(number, text) for number, text in enumerate(documents, 1)]
    return documents


def _encode_texts(texts: list[str]) -> tuple[bytes, Ints]:
    """Return the `data` and `offsets` of a batch."""
    encoded = list(map(encode_utf8, texts))
    data = b"\n".join([*encoded, b""])
    if b"\r" in data:
        encoded = list(map(normalize_line_endings, encoded))
        data = b"\n".join([*encoded, b""])
    return data, compute_offsets(compute_lengths(encoded) + 1)


def _encode_language_sample(texts: list[str]) -> bytes:
    sample = bytearray()
    for text in texts:
        # CRLF shrinks to one byte.
        sample += _encode_texts([text[: 2 * LANGUAGE_SAMPLE_BYTES]])[0]
        if len(sample) >= LANGUAGE_SAMPLE_BYTES:
            break
    return bytes(sample[:LANGUAGE_SAMPLE_BYTES])


def _convert_to_list(parameter: str, values: Iterable[Any]) -> list[Any]:
    if hasattr(values, "columns"):
        raise UsageError(f"{parameter} cannot be a whole table", "Pass one of its columns")
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        hint = "Pass a list with one entry per document"
        raise UsageError(f"{parameter} cannot be of type {type(values).__name__}", hint)
    # Iterating over an Arrow array yields scalars, and these methods are faster.
    convert = getattr(values, "to_pylist", None) or getattr(values, "tolist", None)
    return list(convert() if convert else values)


def _is_missing(value: object) -> bool:
    # pandas' NA and NaT are matched by name, to avoid importing pandas.
    return (
        value is None or type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, float) and value != value)
    )


def _validate_text(number: int, text: object) -> str:
    if isinstance(text, str):
        return text
    if _is_missing(text):
        return ""
    raise UsageError(f"text {number} is of type {type(text).__name__}", "Pass a string, or None for an empty document")


def _build_labels(parameter: str, values: Iterable[object], text_count: int) -> Strings:
    labels = _convert_to_list(parameter, values)
    if len(labels) != text_count:
        raise UsageError(f"there are {len(labels)} {parameter} for {text_count} texts", "Pass one for each text")
    return build_column([label if type(label) is str else _format_label(label) for label in labels])


def _format_label(value: object) -> str:
    return "" if _is_missing(value) else format_cell(value) if isinstance(value, float) else str(value)
