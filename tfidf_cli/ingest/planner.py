"""Divides the input files into splits of about equal work."""

import os
import zlib
from collections.abc import Collection, Iterator, Sequence

from tfidf_cli.config import validate_choice
from tfidf_cli.ingest.batch import BATCH_BYTES, Diagnostics, InputSplit
from tfidf_cli.ingest.config import InputConfig
from tfidf_cli.ingest.encoding import validate_encoding
from tfidf_cli.ingest.file_reader import get_working_directory
from tfidf_cli.ingest.file_split import FileSplit
from tfidf_cli.ingest.formats import FORMATS, DocumentFormat, parse_suffixes
from tfidf_cli.ingest.walker import File, list_files

_COMPRESSION_RATIO = 4
_WORK_PER_FILE = 256
_STREAMING_BATCHES = 1.5
"""A file of more batches than this is a split of its own."""
_PYTHON_READERS = frozenset(["", "csv", "json"])
"""Any other reader module passes the file to a native library, which can abort the process."""


def plan_file_splits(
    paths: Sequence[str],
    input_config: InputConfig,
    diagnostics: Diagnostics,
    *,
    skip: Collection[str] = (),
    batch_bytes: int = BATCH_BYTES,
    jobs: int | None = None,
    stable_boundaries: bool = False,
) -> list[InputSplit]:
    """Return the splits of the files at and below `paths`, in order. A directory walk omits the files in `skip`.

    With `stable_boundaries`, adding, removing or editing a file changes only the splits near it. Otherwise the last
    splits are smaller, so that `jobs` processes finish together.
    """
    validate_choice("input_format", input_config.input_format, FORMATS)
    validate_encoding(input_config.encoding)
    files = list_files(paths, input_config, diagnostics, skip)
    works, is_streaming, is_native = _classify_files(files, input_config, batch_bytes)
    jobs = jobs or os.process_cpu_count() or 1
    directory = get_working_directory()
    return [
        FileSplit(
            files[span],
            directory,
            input_config,
            batch_bytes,
            only_input=len(files) == 1,
            work=sum(works[span]),
            is_streaming=is_streaming[span.start],
            uses_native_reader=any(is_native[span]),
        )
        for span in _find_spans(files, works, is_streaming, batch_bytes, None if stable_boundaries else jobs)
    ]


def _classify_files(
    files: list[File], input_config: InputConfig, batch_bytes: int
) -> tuple[list[float], list[bool], list[bool]]:
    """Return each file's `work`, `is_streaming` and `uses_native_reader`, as `InputSplit` defines them."""
    forced_format, plain_text = FORMATS.get(input_config.input_format or ""), FORMATS["text"]
    works, is_streaming, is_native = [], [], []
    for path, size, _ in files:
        suffix_format, compression = parse_suffixes(path)
        format = forced_format or suffix_format or plain_text
        work = (size or 0) * format.work_per_byte * (_COMPRESSION_RATIO if compression else 1) + _WORK_PER_FILE
        works.append(work)
        # A document reader returns no text until it has read the whole file.
        is_large = work > _STREAMING_BATCHES * batch_bytes and not isinstance(format, DocumentFormat)
        is_streaming.append(size is None or is_large)
        is_native.append(format.module not in _PYTHON_READERS)
    return works, is_streaming, is_native


def _find_spans(
    files: list[File], works: list[float], is_streaming: list[bool], batch_bytes: int, jobs: int | None
) -> Iterator[slice[int, int, None]]:
    """Yield each split's range of `files`. If `jobs` is None, the boundaries are content-defined."""
    start, split_work, remaining_work = 0, 0.0, sum(works)
    for end, work in enumerate(works, 1):
        split_work += work
        if end == len(works) or is_streaming[end - 1] or is_streaming[end] or split_work >= batch_bytes:
            is_boundary = True
        elif split_work < batch_bytes / 4:
            is_boundary = False
        elif jobs is None:
            # The path's hash decides, with a probability that is proportional to the file's work.
            is_boundary = zlib.crc32(os.fsencode(files[end - 1][0])) / 2**32 < 2 * work / batch_bytes
        else:
            is_boundary = jobs > 1 and split_work >= remaining_work / (2 * jobs)
        if is_boundary:
            yield slice(start, end)
            start, split_work, remaining_work = end, 0.0, remaining_work - split_work
