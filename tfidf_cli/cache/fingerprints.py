"""Fingerprints of everything that counts depend on: the program, the options and the input files."""

import hashlib
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tfidf_cli.cache.serialization import serialize_value

TIMESTAMP_RESOLUTION_NS = 2_000_000_000
"""Of the coarsest common file system. A file that changed more recently can change again and keep its timestamps."""


class FileStatus(NamedTuple):
    size: int
    modified_ns: int
    changed_ns: int
    """Unlike `modified_ns`, no program can set it back."""
    inode: int

    def is_settled(self, time_ns: int) -> bool:
        """Return whether any edit after `time_ns` would give another status. Windows reports no change time."""
        return sys.platform != "win32" and self.changed_ns < time_ns - TIMESTAMP_RESOLUTION_NS


def read_file_status(path: str) -> FileStatus:
    status = os.stat(path)
    return FileStatus(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)


def hash_statuses(statuses: Iterable[FileStatus]) -> str:
    return hashlib.sha256(b"".join([b"%x %x %x %x\n" % status for status in statuses])).hexdigest()


def hash_file(path: str) -> str:
    with open(path, "rb", buffering=0) as file:
        digest = hashlib.sha256()
        while block := file.read(1 << 18):
            digest.update(block)
        return digest.hexdigest()


def hash_value(value: object) -> str:
    return hashlib.sha256(serialize_value(value)).hexdigest()


@cache
def hash_program() -> str:
    """Hash the versions of Python and of all installed distributions, and this package's source and data."""
    distributions = []
    for directory in sys.path:
        with suppress(OSError):
            distributions += [name for name in os.listdir(directory) if name.endswith((".dist-info", ".egg-info"))]
    package_files = []
    for parent, subdirectories, names in Path(__file__).parents[1].walk():
        subdirectories[:] = sorted(set(subdirectories) - {"__pycache__"})
        package_files += [hash_file(os.path.join(parent, name)) for name in sorted(names)]
    return hash_value((sys.version, set(distributions), package_files))
