"""The file of one cache entry: a sequence of checksummed records, which ends with an empty one."""

import os
import re
import stat
import struct
import sys
import zlib
from collections.abc import Generator
from contextlib import suppress
from typing import Any, BinaryIO

import numpy as np

from tfidf_cli.cache.serialization import deserialize_value, serialize_value
from tfidf_cli.ingest.walker import CACHE_ENTRY_SUFFIX

ENTRY_NAME_PATTERN = re.compile(rf"[0-9a-f]{{64}}(?P<temporary>\.[0-9a-f]{{12}})?{re.escape(CACHE_ENTRY_SUFFIX)}")
_RECORD_PREFIX = struct.Struct("<QI")
"""The size of the payload, and the CRC-32 of all payloads up to and including it."""


def is_own_file(status: os.stat_result) -> bool:
    """Return whether `status` is that of a regular file that belongs to the user."""
    return stat.S_ISREG(status.st_mode) and (sys.platform == "win32" or status.st_uid == os.geteuid())


def read_records(path: str) -> Generator[Any]:
    """Yield the values in the entry at `path`. Raise `ValueError` if it is damaged or foreign."""
    with open(path, "rb", opener=_open_without_following) as file:
        status = os.fstat(file.fileno())
        if not is_own_file(status) or (sys.platform != "win32" and status.st_mode & 0o077):
            raise ValueError("the entry is not private to the user")
        checksum = 0
        while len(prefix := file.read(_RECORD_PREFIX.size)) == _RECORD_PREFIX.size:
            size, expected_checksum = _RECORD_PREFIX.unpack(prefix)
            if size > status.st_size - file.tell():
                break
            payload = np.empty(size, np.uint8).data
            file.readinto(payload)
            if (checksum := zlib.crc32(payload, checksum)) != expected_checksum:
                break
            if size:
                yield deserialize_value(payload)
            elif file.tell() == status.st_size:
                return
        raise ValueError("the entry is damaged")


def _open_without_following(path: str, flags: int) -> int:
    """Neither follow a symbolic link nor wait on a FIFO that has an entry's name."""
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))


class EntryWriter:
    """Writes a temporary file, which `commit` renames to `path`. After an `OSError` it ignores all calls."""

    def __init__(self, path: str) -> None:
        self.error: OSError | None = None
        self._path = path
        self._temporary_path = f"{path.removesuffix(CACHE_ENTRY_SUFFIX)}.{os.urandom(6).hex()}{CACHE_ENTRY_SUFFIX}"
        self._checksum = 0
        self._file: BinaryIO | None = None
        try:
            os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
            self._file = open(self._temporary_path, "xb", opener=lambda path, flags: os.open(path, flags, 0o600))  # noqa: SIM115
        except OSError as error:
            self.error = error

    def append(self, value: object) -> None:
        if self._file:
            self._write_record(serialize_value(value))

    def commit(self, modified_ns: int) -> None:
        """Publish the entry. It is not synced: after a power failure, the checksums reject it."""
        self._write_record(b"")
        if self._file:
            try:
                self._file.close()
                os.utime(self._temporary_path, ns=(modified_ns, modified_ns))
                os.replace(self._temporary_path, self._path)
                self._file = None
            except OSError as error:
                self.error = error

    def close(self) -> None:
        """Discard the entry, unless it has been committed."""
        if self._file:
            with suppress(OSError):
                self._file.close()
            with suppress(OSError):
                os.unlink(self._temporary_path)
            self._file = None

    def _write_record(self, payload: bytes) -> None:
        if self._file:
            self._checksum = zlib.crc32(payload, self._checksum)
            try:
                self._file.writelines([_RECORD_PREFIX.pack(len(payload), self._checksum), payload])
            except OSError as error:
                self.error = error
                self.close()
