from types import SimpleNamespace

import pytest

from tfidf_cli.execution import process_tuning


@pytest.mark.parametrize(
    ("owns_process", "platform", "thread_count", "expected"),
    [(True, "linux", 1, True), (False, "linux", 1, False), (True, "darwin", 1, False), (True, "linux", 2, False)],
)
def test_only_our_own_single_threaded_linux_process_forks(monkeypatch, owns_process, platform, thread_count, expected):
    monkeypatch.setattr(process_tuning, "_owns_process", owns_process)
    monkeypatch.setattr(process_tuning, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(process_tuning, "threading", SimpleNamespace(active_count=lambda: thread_count))
    assert process_tuning.can_fork() == expected
