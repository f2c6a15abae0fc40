import errno
import os
import shutil
import stat
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tfidf_cli.errors import OutputError
from tfidf_cli.filesystem import list_redirected_files, open_atomic

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")
requires_root = pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can change an owner")


@pytest.fixture
def target(write_files):
    write_files({"report": "old content"})
    return Path("report")


def write_atomic(path, content):
    with open_atomic(path) as stream:
        stream.write(content)


def read_directory():
    return {path.name: path.read_text() for path in Path().iterdir()}


def test_exception_preserves_the_old_content(target):
    with pytest.raises(KeyboardInterrupt), open_atomic(target) as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert read_directory() == {"report": "old content"}


def test_open_readers_still_see_the_old_content(target):
    with target.open() as reader:
        write_atomic(target, b"new")
        assert reader.read() == "old content"
    assert read_directory() == {"report": "new"}


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o775])
def test_permissions_are_preserved_and_the_temporary_file_is_private(target, mode):
    target.chmod(mode)
    os.utime(target, (0, 0))
    with open_atomic(target) as stream:
        assert stat.S_IMODE(os.fstat(stream.fileno()).st_mode) == 0o600
    assert stat.S_IMODE(target.stat().st_mode) == mode
    assert target.stat().st_mtime > 0


def test_new_file_has_the_default_permissions(target):
    write_atomic("new", b"new")
    assert Path("new").stat().st_mode == target.stat().st_mode


def test_read_only_file_is_refused(target):
    target.chmod(0o444)
    with pytest.raises(OutputError, match="report: the file is read-only"):
        write_atomic(target, b"new")
    assert read_directory() == {"report": "old content"}


@requires_root
@pytest.mark.parametrize("can_chown", [True, False])
def test_owner_is_preserved(target, monkeypatch, can_chown):
    def deny_chown(*_):
        raise PermissionError

    os.chown(target, 1234, 5678)
    if not can_chown:
        monkeypatch.setattr(os, "chown", deny_chown)
    write_atomic(target, b"new")
    assert (target.stat().st_uid, target.stat().st_gid, read_directory()) == (1234, 5678, {"report": "new"})


@pytest.mark.parametrize("create_link", [os.link, os.symlink])
@pytest.mark.parametrize("content", ["", "new", "new and longer content"])
def test_links_see_the_new_content(target, create_link, content):
    create_link(target, "link")
    write_atomic("link", content.encode())
    assert read_directory() == {"report": content, "link": content}


@pytest.mark.parametrize(
    ("failing_call", "error", "expected"),
    [(1, OSError(errno.ENOSPC, "No space"), "old content"), (2, SystemExit(), "new and longer content")],
)
def test_interrupted_overwrite_never_mixes_contents(target, monkeypatch, failing_call, error, expected):
    calls = []

    def copy_or_fail(source, destination):
        calls.append(source)
        destination.write(source.read(2 if len(calls) == failing_call else -1))
        if len(calls) == failing_call:
            raise error

    os.link(target, "link")
    monkeypatch.setattr(shutil, "copyfileobj", copy_or_fail)
    with pytest.raises((OutputError, SystemExit)):
        write_atomic(target, b"new and longer content")
    assert read_directory() == {"report": expected, "link": expected}


def test_descriptor_path_appends_and_stays_open(target):
    with target.open("ab", buffering=0) as log:
        os.symlink(f"/dev/fd/{log.fileno()}", "link")
        write_atomic(f"/dev/fd/{log.fileno()}", b" 1")
        write_atomic("link", b" 2")
        log.write(b" 3")
    assert target.read_text() == "old content 1 2 3"


def test_named_pipe_is_written_directly(write_files):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomic("pipe", b"new")
        assert reader.read() == b"new"


def test_symbolic_link_cycle_is_an_error(write_files):
    os.symlink("cycle", "cycle")
    with pytest.raises(OutputError, match="symbolic links"):
        write_atomic("cycle", b"new")


@pytest.mark.parametrize(
    ("final_path", "expected"), [(r"\\?\C:\docs\a.csv", r"C:\docs\a.csv"), (r"\\?\UNC\host\a.csv", r"\\host\a.csv")]
)
def test_redirected_file_on_windows(monkeypatch, capfd, final_path, expected):
    """`capfd` redirects both descriptors to regular files. The Windows API is a mock."""

    def get_final_path(handle, buffer, size, flags):
        buffer.value = final_path
        return len(final_path)

    windll = SimpleNamespace(kernel32=SimpleNamespace(GetFinalPathNameByHandleW=get_final_path))
    monkeypatch.setattr("ctypes.windll", windll, raising=False)
    monkeypatch.setattr("tfidf_cli.filesystem.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(get_osfhandle=int))
    assert list_redirected_files() == [expected, expected]
