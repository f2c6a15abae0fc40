"""Loads the counts of unchanged splits from the cache directory, and counts and stores the others."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from copy import replace
from functools import cache, partial
from itertools import batched
from typing import Any, Protocol

from msgspec import Struct

from tfidf_cli.cache.entry_file import ENTRY_NAME_PATTERN, EntryWriter, is_own_file, read_records
from tfidf_cli.cache.fingerprints import hash_file, hash_program, hash_statuses, hash_value, read_file_status
from tfidf_cli.errors import UsageError
from tfidf_cli.execution.executor import CountFunction, CountResult, Handle, ShardExecutor, identity, prefetch_items
from tfidf_cli.ingest.batch import Diagnostics, InputSplit
from tfidf_cli.ingest.encoding import format_path
from tfidf_cli.ingest.file_split import FileSplit
from tfidf_cli.ingest.walker import CACHE_ENTRY_SUFFIX

MAX_UNUSED_SECONDS = 30 * 24 * 3600
MAX_TEMPORARY_FILE_SECONDS = 3600
_PREFETCHED_ENTRIES = 32


class Summary(Protocol):
    diagnostics: Diagnostics


class EntryHeader(Struct, frozen=True):
    """An entry's first record. Two records follow for each batch: its shard and its summary."""

    key: str
    """The entry's name: a hash of `options_hash` and of the files' paths and names."""
    program_hash: str
    options_hash: str
    paths: str
    """The absolute paths of the files, separated by NUL."""
    status_hash: str
    content_hashes: dict[int, str]
    """By index in `paths`, for the files whose status was not settled when they were counted."""


class _Lookup(Struct, frozen=True):
    header: EntryHeader
    is_hit: bool


class CountCache:
    """The cache of one run. An entry's modification time is the last time that it was known to be valid."""

    def __init__(self, directory: str, options: object, executor: ShardExecutor, diagnostics: Diagnostics) -> None:
        """`options` is everything besides the splits that the counts depend on."""
        if not directory or (os.path.lexists(directory) and not os.path.isdir(directory)):
            raise UsageError(f"--cache {format_path(directory)} is not a directory", "Name a directory or a new path")
        self._directory, self._executor, self._diagnostics = directory, executor, diagnostics
        self._options_hash = hash_value(options)
        self._start_ns = time.time_ns()
        self._read_status = cache(read_file_status)

    def count[S: Summary](
        self, splits: Sequence[InputSplit], function: CountFunction[S], on_read: Callable[[int], None]
    ) -> Iterator[CountResult[S]]:
        """Yield the results of `ShardExecutor.count`."""
        lookups = [self._look_up(split) for split in splits]
        self._remove_stale_entries([lookup.header for lookup in lookups if lookup])
        self._read_status.cache_clear()
        missed_indices = [index for index, lookup in enumerate(lookups) if not (lookup and lookup.is_hit)]
        counted = self._executor.count([splits[index] for index in missed_indices], function, on_read)
        pending = next(counted, None)

        def take_counted(split_index: int) -> Iterator[CountResult[S]]:
            nonlocal pending
            while pending and missed_indices[pending.split_index] == split_index:
                yield pending
                pending = next(counted, None)

        # Reading and checksums release the GIL, so entries load while the caller merges vocabularies.
        with ThreadPoolExecutor(1) as loader:
            hits = (lookup.header for lookup in lookups if lookup and lookup.is_hit)
            loads = prefetch_items((loader.submit(self._load_results, header) for header in hits), _PREFETCHED_ENTRIES)
            for index, (split, lookup) in enumerate(zip(splits, lookups, strict=True)):
                if not lookup:
                    results = take_counted(index)
                elif not lookup.is_hit:
                    results = self._store_results(lookup.header, take_counted(index))
                elif loaded := next(loads).result():
                    results = loaded
                    on_read(split.size)
                else:
                    results = self._store_results(lookup.header, self._executor.count([split], function, on_read))
                for result in results:
                    yield result._replace(split_index=index)

    def _look_up(self, split: InputSplit) -> _Lookup | None:
        """Return None if `split` cannot be cached: it is a pipe, or a file has changed since the walk."""
        if not (isinstance(split, FileSplit) and split.is_remotely_readable):
            return None
        names, sizes, group_names = zip(*split.files, strict=True)
        paths = split.list_absolute_paths()
        options_hash = hash_value((self._options_hash, split.input_config, split.batch_bytes))
        key = hash_value((options_hash, split.only_input, "\0".join([*paths, *names, *group_names])))
        try:
            statuses = list(map(self._read_status, paths))
            if tuple(status.size for status in statuses) != sizes:
                return None
            header = EntryHeader(key, hash_program(), options_hash, "\0".join(paths), hash_statuses(statuses), {})
            with suppress(OSError, ValueError):
                verified_ns = os.stat(self._get_path(key)).st_mtime_ns
                stored = _read_header(self._get_path(key))
                if replace(stored, content_hashes={}) == header and all(
                    statuses[index].is_settled(verified_ns) or hash_file(paths[index]) == content_hash
                    for index, content_hash in stored.content_hashes.items()
                ):
                    return _Lookup(stored, is_hit=True)
            # The files are fingerprinted before they are read, so an edit during the run invalidates the entry.
            unsettled = [index for index, status in enumerate(statuses) if not status.is_settled(self._start_ns)]
            content_hashes = {index: hash_file(paths[index]) for index in unsettled}
        except OSError:
            return None
        return _Lookup(replace(header, content_hashes=content_hashes), is_hit=False)

    def _load_results(self, header: EntryHeader) -> Iterator[CountResult[Any]] | None:
        """Verify the whole entry before returning any of it. Return None if it is invalid."""
        path = self._get_path(header.key)
        shards: list[Handle] = []
        summaries: list[Callable[[], Any]] = []
        try:
            with closing(read_records(path)) as records:
                # A concurrent run may have replaced the entry since the lookup.
                if next(records, None) != header:
                    return None
                for shard, summary in batched(records, 2, strict=True):
                    shards.append(self._executor.keep(shard))
                    # A large file has many summaries, which must be able to spill while they wait.
                    handle = self._executor.keep(summary) if summaries else None
                    summaries.append(partial(self._executor.fetch, handle) if handle else partial(identity, summary))
        except OSError, ValueError:
            return None
        with suppress(OSError):
            os.utime(path, ns=(self._start_ns, self._start_ns))
        return (CountResult(0, shard, get_summary()) for shard, get_summary in zip(shards, summaries, strict=True))

    def _store_results[S: Summary](
        self, header: EntryHeader, results: Iterator[CountResult[S]]
    ) -> Iterator[CountResult[S]]:
        """Yield `results`, and write them to the entry."""
        with closing(EntryWriter(self._get_path(header.key))) as writer:
            writer.append(header)
            for result in results:
                if result.summary.diagnostics.is_transient:
                    writer.close()
                writer.append(self._executor.fetch(result.shard))
                writer.append(result.summary)
                yield result
            writer.commit(self._start_ns)
        if writer.error:
            cause = writer.error.strerror or writer.error
            self._diagnostics.notes.append(f"cannot write to the cache {format_path(self._directory)}: {cause}")

    def _remove_stale_entries(self, current_headers: list[EntryHeader]) -> None:
        current_names = {header.key + CACHE_ENTRY_SUFFIX for header in current_headers}
        names: list[str] = []
        with suppress(OSError):
            names = [name for name in os.listdir(self._directory) if name not in current_names]

        @cache
        def collect_paths(options_hash: str) -> set[str]:
            headers = [header for header in current_headers if header.options_hash == options_hash]
            return {path for header in headers for path in header.paths.split("\0")}

        for match in filter(None, map(ENTRY_NAME_PATTERN.fullmatch, names)):
            path = os.path.join(self._directory, match[0])
            with suppress(OSError):
                status = os.lstat(path)
                age = time.time() - status.st_mtime
                if is_own_file(status) and (
                    age > MAX_TEMPORARY_FILE_SECONDS
                    if match["temporary"]
                    else age > MAX_UNUSED_SECONDS or self._is_stale(path, collect_paths)
                ):
                    os.unlink(path)

    def _is_stale(self, path: str, collect_paths: Callable[[str], set[str]]) -> bool:
        """Return whether an entry that this run does not use is invalid, or superseded by those that it does."""
        try:
            header = _read_header(path)
            paths = header.paths.split("\0")
            return (
                header.program_hash != hash_program()
                or header.key + CACHE_ENTRY_SUFFIX != os.path.basename(path)
                or collect_paths(header.options_hash).issuperset(paths)
                or hash_statuses(map(self._read_status, paths)) != header.status_hash
            )
        except OSError, ValueError:
            return True

    def _get_path(self, key: str) -> str:
        return os.path.join(self._directory, key + CACHE_ENTRY_SUFFIX)


def _read_header(path: str) -> EntryHeader:
    with closing(read_records(path)) as records:
        header = next(records, None)
    if not isinstance(header, EntryHeader):
        raise ValueError("the entry has no header")
    return header
