import os
import sys
from contextlib import closing

import pytest

from tfidf_cli.cache.entry_file import ENTRY_NAME_PATTERN, EntryWriter, read_records

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")


@pytest.fixture
def entry_path(tmp_path):
    path = tmp_path / "cache" / f"{'a' * 64}.tfidf-cache"
    with closing(EntryWriter(str(path))) as writer:
        writer.append("comet")
        writer.append("orbit")
        writer.commit(5_000_000_000)
    return path


def assert_rejected(path):
    with pytest.raises((ValueError, OSError)):
        list(read_records(path))


def test_round_trip(entry_path):
    assert (list(read_records(entry_path)), entry_path.stat().st_mtime) == (["comet", "orbit"], 5)


def test_any_damage_is_detected(entry_path):
    data = entry_path.read_bytes()
    record_size = (len(data) - 12) // 2
    first, second, end = data[:record_size], data[record_size:-12], data[-12:]
    flipped = [data[:index] + bytes([data[index] ^ 1]) + data[index + 1 :] for index in range(len(data))]
    truncated = [data[:size] for size in range(len(data))]
    for damaged in [*flipped, *truncated, data + b"x", second + first + end, first + end]:
        entry_path.write_bytes(damaged)
        assert_rejected(entry_path)


def test_uncommitted_entry_leaves_the_old_one(entry_path):
    with closing(EntryWriter(str(entry_path))) as writer:
        writer.append("moon")
        (temporary_name,) = set(os.listdir(entry_path.parent)) - {entry_path.name}
        assert ENTRY_NAME_PATTERN.fullmatch(temporary_name)["temporary"]
    assert (os.listdir(entry_path.parent), next(read_records(entry_path))) == ([entry_path.name], "comet")


@posix_only
def test_entries_are_private(entry_path):
    assert (entry_path.parent.stat().st_mode & 0o777, entry_path.stat().st_mode & 0o777) == (0o700, 0o600)
    entry_path.chmod(0o660)
    assert_rejected(entry_path)


@posix_only
def test_links_fifos_and_other_users_files_are_rejected(entry_path, tmp_path, monkeypatch):
    (tmp_path / "link").symlink_to(entry_path)
    assert_rejected(tmp_path / "link")
    os.mkfifo(tmp_path / "fifo", 0o600)
    assert_rejected(tmp_path / "fifo")
    monkeypatch.setattr(os, "geteuid", lambda: entry_path.stat().st_uid + 1)
    assert_rejected(entry_path)
