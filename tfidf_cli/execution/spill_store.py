"""Storage for the shards of a local run: memory up to a budget, and unnamed temporary files.

Each process appends to its own file and can read all of them. A worker writes every shard through to its file, so the
shard outlives a crash and any process can score it. The page cache keeps the files in memory while there is room.
"""

import mmap
import os
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any, Self

from msgspec import Struct

from tfidf_cli.errors import WorkerError
from tfidf_cli.execution.executor import Handle
from tfidf_cli.execution.frames import decode_frame, encode_frame
from tfidf_cli.filesystem import open_temporary_file, translate_temporary_file_errors

MEMORY_BUDGET = 48 << 20
"""Bytes that the main process stores in memory before it spills."""

type FileName = int | str
"""How a child process opens a temporary file: by its inherited descriptor, or on Windows by its path."""


class InMemory(Handle, Struct, frozen=True):
    value: Any
    size: int = 0
    """0 unless `SpillStore.put` has counted it against the budget."""


class OnDisk(Handle, Struct, frozen=True):
    file_index: int
    offset: int
    size: int


def get_stored_size(handle: Handle) -> int:
    assert isinstance(handle, InMemory | OnDisk)
    return handle.size


class SpillStore:
    def __init__(self) -> None:
        self.file_names: list[FileName] = []
        self._memory_bytes = 0
        self._descriptors: list[int] = []
        self._own_file_index: int | None = None
        self._is_worker = False
        self._is_closed = False
        self._lock = threading.RLock()
        self._cleanup = ExitStack()

    @classmethod
    def attach(cls, file_names: Sequence[FileName], own_file_index: int | None) -> Self:
        """Return a worker's view of the main process's store."""
        store = cls()
        flags = os.O_RDWR
        if sys.platform == "win32":
            flags |= os.O_BINARY | os.O_TEMPORARY
        store._descriptors = [name if isinstance(name, int) else os.open(name, flags) for name in file_names]
        store._own_file_index, store._is_worker = own_file_index, True
        return store

    def create_file(self) -> int:
        """Add a temporary file, and return its index."""
        with self._lock:
            self.check_open()
            file = self._cleanup.enter_context(open_temporary_file())
            self._descriptors.append(file.fileno())
            self.file_names.append(file.name)
            return len(self._descriptors) - 1

    def create_own_file(self) -> int:
        """Add the file that `put` spills to, unless it exists, and return its index."""
        with self._lock:
            if self._own_file_index is None:
                self._own_file_index = self.create_file()
            return self._own_file_index

    def put(self, value: Any) -> Handle:
        """Store `value` in the main process."""
        chunks = encode_frame(value)
        size = sum(map(len, chunks))
        with self._lock:
            if self._memory_bytes + size > MEMORY_BUDGET:
                return self.write(self.create_own_file(), chunks)
            # Once there is a file, there are usually workers, to which a value in memory would have to be sent.
            if self._own_file_index is not None:
                with suppress(WorkerError):
                    return self.write(self._own_file_index, chunks)
            self._memory_bytes += size
            return InMemory(value, size)

    def export(self, value: Any) -> Handle:
        """Store `value` in any process, for `adopt`. A worker that cannot write its file sends the value itself."""
        if not self._is_worker:
            return self.put(value)
        if self._own_file_index is not None:
            with suppress(WorkerError):
                return self.write(self._own_file_index, encode_frame(value))
        return InMemory(value)

    def adopt(self, handle: Handle) -> Handle:
        """Return the main process's handle for an exported value."""
        return handle if get_stored_size(handle) else self.put(self.get(handle))

    def get(self, handle: Handle) -> Any:
        """Return the stored value. In a worker, its arrays map the file, so all workers share their pages."""
        with self._lock:
            self.check_open()
            if isinstance(handle, InMemory):
                return handle.value
            assert isinstance(handle, OnDisk)
            # Unlike seek and read, a mapping does not use the file offset, which related processes share.
            padding = handle.offset % mmap.ALLOCATIONGRANULARITY
            descriptor, offset = self._descriptors[handle.file_index], handle.offset - padding
            mapping = mmap.mmap(descriptor, padding + handle.size, access=mmap.ACCESS_COPY, offset=offset)
        # The main process's results can live long, and each would keep a mapping and its descriptor open.
        return decode_frame(memoryview(mapping)[padding:], copy=not self._is_worker)

    def write(self, file_index: int, chunks: Sequence[bytes | memoryview], offset: int | None = None) -> OnDisk:
        """Write a frame at `offset`, by default at the end of the file."""
        with self._lock, translate_temporary_file_errors():
            self.check_open()
            with open(self._descriptors[file_index], "r+b", closefd=False) as file:
                if offset is None:
                    # A write that failed may have left the end unaligned.
                    offset = (file.seek(0, os.SEEK_END) + 63) // 64 * 64
                file.seek(offset)
                file.writelines(chunks)
        return OnDisk(file_index, offset, sum(map(len, chunks)))

    def reset_after_fork(self) -> None:
        """Leave the parent's file to the parent: a forked child spills to a new one."""
        self._lock = threading.RLock()
        self._own_file_index = None

    def check_open(self) -> None:
        if self._is_closed:
            raise WorkerError("this corpus has been closed")

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._cleanup.close()
