"""The records that ingest passes to the index."""

import os
from collections import Counter
from collections.abc import Iterator
from typing import Protocol

from msgspec import Struct, field

from tfidf_cli.arrays.types import Ints, Strings
from tfidf_cli.errors import InputError

BATCH_BYTES = 4 << 20
LANGUAGE_SAMPLE_BYTES = 64 << 10
BINARY_FILE = "binary file"
NON_TABLE_FILE = "non-table file"
_MAX_LISTED_NAMES = 3
_MAX_LISTED_SUFFIXES = 12


class Diagnostics(Struct):
    """The errors, notes and skipped files of a read."""

    errors: list[InputError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: dict[str, list[str]] = field(default_factory=dict)
    """File names by kind, such as `BINARY_FILE`."""
    is_transient: bool = False
    """Whether a file failed for a reason outside its content, so that the result must not be cached."""

    def extend(self, other: Diagnostics) -> None:
        self.errors += other.errors
        self.notes += other.notes
        self.is_transient |= other.is_transient
        for kind, names in other.skipped.items():
            self.skipped.setdefault(kind, []).extend(names)

    def drain(self) -> Diagnostics:
        """Move the contents to a new instance and return it."""
        drained = Diagnostics(self.errors, self.notes, self.skipped, self.is_transient)
        self.errors, self.notes, self.skipped, self.is_transient = [], [], {}, False
        return drained

    def format_notes(self) -> list[str]:
        """Return the distinct notes, then one note for each kind of skipped file."""
        return [*dict.fromkeys(self.notes), *(_format_skipped(kind, names) for kind, names in self.skipped.items())]


def _format_skipped(kind: str, names: list[str]) -> str:
    subject = f"skipped {len(names):,} {kind}{'s' * (len(names) > 1)}"
    if len(names) > _MAX_LISTED_NAMES:
        suffix_counts = Counter(os.path.splitext(name)[1].lower() for name in names).most_common()
        counts = [f"{count:,} {suffix or 'without a suffix'}" for suffix, count in suffix_counts[:_MAX_LISTED_SUFFIXES]]
        if other_count := sum(count for _, count in suffix_counts[_MAX_LISTED_SUFFIXES:]):
            counts.append(f"{other_count:,} other")
        subject += f" ({', '.join(counts)})"
    unlisted_count = len(names) - _MAX_LISTED_NAMES
    return f"{subject}: {', '.join(names[:_MAX_LISTED_NAMES])}" + f" and {unlisted_count:,} more" * (unlisted_count > 0)


class DocumentBatch(Struct):
    """About `BATCH_BYTES` of concatenated documents. A batch may hold diagnostics and no document."""

    data: bytes
    """Valid UTF-8 whose only line terminator is \\n. No phrase crosses a blank line."""
    offsets: Ints
    """Document i is `data[offsets[i]:offsets[i + 1]]` and ends with \\n. The documents cover all of `data`."""
    names: Strings
    """Each document's name or, when documents are grouped, its group's name."""
    files: Ints
    """Each document's file, numbered from 0 within this batch. A short document takes its file's language."""
    fragment_index: int | None = None
    """If the batch's single document is a fragment of a larger one, the fragment's index, from 0."""
    diagnostics: Diagnostics = field(default_factory=Diagnostics)
    member_names: Strings | None = None
    """When documents are grouped, each document's own name: its `--id` value, `a.csv:3` or its path."""
    columns: dict[str, Strings] = field(default_factory=dict)
    """The values of each `--keep-column`, one per document."""
    counted_span: tuple[int, int] | None = None
    """For a fragment, the byte range of `data` in which a counted term must start. The rest overlaps its neighbors."""
    language_samples: dict[int, bytes] = field(default_factory=dict)
    """For each value of `files` whose text is not wholly in this batch, its first `LANGUAGE_SAMPLE_BYTES` bytes."""


class InputSplit(Protocol):
    """A unit of work: many small files, or one large file. A split of files holds only their paths."""

    @property
    def size(self) -> int:
        """Bytes on disk, or 0 where that is unknown."""

    @property
    def work(self) -> float:
        """The estimated cost of reading and counting it, in bytes of plain text."""

    @property
    def is_streaming(self) -> bool:
        """Whether it is one input of many batches, which can be counted in parallel while it is read."""

    @property
    def uses_native_reader(self) -> bool:
        """Whether a native library parses it, so that a damaged file could abort the process."""

    @property
    def is_remotely_readable(self) -> bool:
        """Whether another process or machine can read it; standard input and Python strings stay here."""

    def batches(self) -> Iterator[DocumentBatch]:
        """Yield the documents in order. Unreadable input is reported in `diagnostics`, not raised."""
