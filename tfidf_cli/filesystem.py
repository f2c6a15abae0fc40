"""Atomic writes and temporary files. Neither leaves a partial file after a failure."""

import errno
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from tfidf_cli.errors import OutputError, WorkerError

type FilePath = str | os.PathLike[str]

_MAX_SYMLINK_DEPTH = 40


@contextmanager
def open_atomic(path: FilePath) -> Iterator[BinaryIO]:
    """Open a stream whose content replaces `path` only if the block exits without an exception.

    An existing file keeps its permissions, owner and hard links. If `is_stream(path)`, it is written directly.
    """
    validate_writable(path)
    try:
        if (descriptor := _find_descriptor(path)) is not None:
            # Reopening /dev/stdout by name would truncate a file that the shell opened for appending.
            with open(descriptor, "wb", closefd=False) as stream:
                yield stream
        else:
            with open(path, "wb") if is_stream(path) else _open_replacement(os.path.realpath(path)) as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        hint = "Check the directory's permissions and free space"
        raise OutputError(f"cannot write {os.fspath(path)}: {error.strerror or error}", hint) from error


def is_stream(path: FilePath) -> bool:
    """Return whether `path` is a device, a pipe or an open descriptor, none of which can be replaced."""
    return _find_descriptor(path) is not None or (os.path.exists(path) and not os.path.isfile(path))


def validate_writable(path: FilePath) -> None:
    """Raise `OutputError` if the directory of `path` is missing or `path` is a read-only file."""
    if is_stream(path):
        return
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise OutputError(f"cannot write {os.fspath(path)}: its directory does not exist", "Create the directory")
    # A rename ignores the target's permissions, and `os.access` grants everything to root.
    if os.path.exists(path) and not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222):
        hint = "Change its permissions, or write to another file"
        raise OutputError(f"cannot write {os.fspath(path)}: the file is read-only", hint)


def _find_descriptor(path: FilePath) -> int | None:
    """Return N if `path` is /dev/fd/N or a symbolic link to it, such as /dev/stdout."""
    for _ in range(_MAX_SYMLINK_DEPTH):
        directory, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(directory) == os.path.realpath("/dev/fd"):
            return int(name)
        if not os.path.islink(path):
            return None
        path = os.path.join(directory, os.readlink(path))
    raise OutputError(f"cannot write {os.fspath(path)}: {os.strerror(errno.ELOOP)}", "Remove the cycle of links")


@contextmanager
def _open_replacement(target_path: str) -> Iterator[BinaryIO]:
    temporary_path = os.path.join(os.path.dirname(target_path), f".tfidf-{os.urandom(6).hex()}.tmp")
    target_exists = os.path.exists(target_path)
    # The replacement of a private file must never be readable by others.
    mode = 0o600 if target_exists else 0o666
    try:
        with open(temporary_path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if not target_exists or _copy_metadata(target_path, temporary_path):
            os.replace(temporary_path, target_path)
        else:
            _overwrite_in_place(temporary_path, target_path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary_path)


def _copy_metadata(target_path: str, temporary_path: str) -> bool:
    """Copy the target's owner, mode and ACLs. Return False if a rename would still lose its owner or hard links."""
    target_stat, temporary_stat = os.stat(target_path), os.stat(temporary_path)
    if target_stat.st_nlink > 1:
        return False
    try:
        if (target_stat.st_uid, target_stat.st_gid) != (temporary_stat.st_uid, temporary_stat.st_gid):
            os.chown(temporary_path, target_stat.st_uid, target_stat.st_gid)
        shutil.copystat(target_path, temporary_path)
        os.utime(temporary_path)
    except OSError:
        return False
    return True


def _overwrite_in_place(source_path: str, target_path: str) -> None:
    """Copy a file's content over the target's, keeping the target's inode."""
    with open(source_path, "rb") as source:

        def copy_from(offset: int) -> None:
            with open(target_path, "r+b") as target:
                source.seek(offset)
                target.seek(offset)
                shutil.copyfileobj(source, target)
                target.truncate()
                os.fsync(target.fileno())

        # The file grows first, so that a full disk fails before any old byte changes.
        old_size = os.path.getsize(target_path)
        try:
            copy_from(old_size)
        except BaseException:
            os.truncate(target_path, old_size)
            raise
        try:
            copy_from(0)
        except KeyboardInterrupt, SystemExit:
            copy_from(0)
            raise


def list_redirected_files() -> list[str]:
    """Return the paths of the regular files to which standard output and standard error are redirected."""
    paths = []
    for descriptor in (1, 2):
        with suppress(OSError):
            if stat.S_ISREG(os.fstat(descriptor).st_mode):
                paths.append(_get_descriptor_path(descriptor))
    return paths


def _get_descriptor_path(descriptor: int) -> str:
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle, path = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), ctypes.create_unicode_buffer(32_768)
        if not ctypes.windll.kernel32.GetFinalPathNameByHandleW(handle, path, len(path), 0):
            raise ctypes.WinError()
        return path.value.replace("\\\\?\\UNC\\", "\\\\").removeprefix("\\\\?\\")
    return os.path.realpath(f"/dev/fd/{descriptor}")


@contextmanager
def open_temporary_file() -> Iterator[BinaryIO]:
    """Open a private, unnamed file, which the system removes however the process exits."""
    import tempfile

    with translate_temporary_file_errors():
        file = tempfile.TemporaryFile(prefix="tfidf-")  # noqa: SIM115
    try:
        yield file
    finally:
        # Closing retries a failed write, which has been reported already.
        with suppress(OSError):
            file.close()


@contextmanager
def translate_temporary_file_errors() -> Iterator[None]:
    """Raise `WorkerError` in place of an `OSError` from the temporary directory."""
    try:
        yield
    except OSError as error:
        hint = "Free space there, or set TMPDIR to a directory on a larger disk"
        raise WorkerError(f"cannot write to the temporary directory: {error.strerror or error}", hint) from error
