"""The input split of files."""

import os
from collections.abc import Iterator
from copy import replace
from functools import cached_property
from itertools import batched

from msgspec import Struct

from tfidf_cli.errors import InputError
from tfidf_cli.ingest.batch import Diagnostics, DocumentBatch
from tfidf_cli.ingest.batching import build_empty_batch
from tfidf_cli.ingest.config import InputConfig
from tfidf_cli.ingest.encoding import format_path
from tfidf_cli.ingest.file_reader import read_files
from tfidf_cli.ingest.walker import File


class FileSplit(Struct, frozen=True, dict=True):
    files: list[File]
    directory: str
    """The base of relative paths."""
    input_config: InputConfig
    batch_bytes: int
    only_input: bool
    work: float
    is_streaming: bool
    uses_native_reader: bool

    @cached_property
    def size(self) -> int:
        return sum(size or 0 for _, size, _ in self.files)

    @property
    def is_remotely_readable(self) -> bool:
        # A pipe is always alone in its split.
        return self.files[0][1] is not None

    def batches(self) -> Iterator[DocumentBatch]:
        return read_files(self.files, self.directory, self.input_config, self.batch_bytes, only_input=self.only_input)

    def list_absolute_paths(self) -> list[str]:
        prefix = os.path.join(self.directory, "")
        # On Windows a path can be relative to a drive, which only `join` handles. It is slow for many files.
        if os.name == "nt":
            return [os.path.join(prefix, path) for path, _, _ in self.files]
        return [path if path.startswith("/") else prefix + path for path, _, _ in self.files]

    def divide(self, part_count: int) -> list[FileSplit]:
        """Return at most `part_count` splits that together have the same files."""
        parts = batched(self.files, -(-len(self.files) // part_count), strict=False)
        return [replace(self, files=list(files), work=self.work * len(files) / len(self.files)) for files in parts]

    def report_crash(self, cause: str) -> DocumentBatch:
        """Return a batch without documents, whose error says that this split's only file crashed a worker."""
        ((path, _, _),) = self.files
        error = InputError(
            f"{format_path(path)}: the process that was reading it crashed ({cause})",
            "The file may be damaged, or too large for the available memory",
        )
        return replace(build_empty_batch(), diagnostics=Diagnostics([error], is_transient=True))
