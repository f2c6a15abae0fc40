"""Reads input as the index builder does, and checks every batch against the `DocumentBatch` contract."""

import pickle
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np

from tfidf_cli.ingest.batch import BATCH_BYTES, Diagnostics, DocumentBatch
from tfidf_cli.ingest.config import InputConfig
from tfidf_cli.ingest.planner import plan_file_splits


@dataclass
class ReadResult:
    diagnostics: Diagnostics
    names: list[str] = field(default_factory=list)
    member_names: list[str] = field(default_factory=list)
    columns: dict[str, list[str]] = field(default_factory=dict)
    texts: list[str] = field(default_factory=list)
    """Stripped of outer whitespace, with the counted spans of fragments concatenated."""
    batches: list[DocumentBatch] = field(default_factory=list)

    @property
    def documents(self):
        return list(zip(self.names, self.texts, strict=True))

    @property
    def errors(self):
        return "\n".join(map(str, self.diagnostics.errors))

    @property
    def notes(self):
        return "\n".join(self.diagnostics.notes)


def write_file(name, content=""):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def read_documents(*paths, skip=(), batch_bytes=BATCH_BYTES, **options):
    diagnostics = Diagnostics()
    splits = plan_file_splits(paths, InputConfig(**options), diagnostics, skip=skip, batch_bytes=batch_bytes)
    return collect_documents(pickle.loads(pickle.dumps(splits)), diagnostics)


def read_content(name, content, **options):
    return read_documents(write_file(name, content), **options)


def read_paragraphs(name, content, **options):
    """Return the paragraphs of a file that must read without an error."""
    result = read_content(name, content, **options)
    assert not result.errors
    (text,) = result.texts
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n") if paragraph.strip()]


def collect_documents(splits, diagnostics=None):
    result = ReadResult(diagnostics or Diagnostics())
    for split in splits:
        for batch in split.batches():
            texts = _validate_batch(batch)
            result.diagnostics.extend(batch.diagnostics)
            if batch.fragment_index:
                assert result.batches[-1].fragment_index == batch.fragment_index - 1
                result.texts[-1] += texts[0]
            else:
                result.names += batch.names.to_pylist()
                result.member_names += [] if batch.member_names is None else batch.member_names.to_pylist()
                result.texts += texts
                for name, values in batch.columns.items():
                    result.columns.setdefault(name, []).extend(values.to_pylist())
            result.batches.append(batch)
    result.texts = [text.strip() for text in result.texts]
    return result


def _validate_batch(batch):
    """Return the counted text of each document."""
    assert type(batch.data) is bytes
    assert b"\r" not in batch.data
    assert (batch.offsets[0], batch.offsets[-1]) == (0, len(batch.data))
    texts = [batch.data[start:stop].decode() for start, stop in pairwise(batch.offsets)]
    assert all(text.endswith("\n") for text in texts)
    assert len(texts) == len(batch.names) == len(batch.files)
    assert set(batch.files[:1]) <= {0}
    assert set(np.diff(batch.files)) <= {0, 1}
    assert set(batch.language_samples) <= set(batch.files)
    assert (batch.fragment_index is None) == (batch.counted_span is None)
    batch.names.validate(full=True)
    if batch.counted_span is None:
        return texts
    assert len(texts) == 1
    return [batch.data[slice(*batch.counted_span)].decode()]
