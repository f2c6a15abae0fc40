import sys
import time
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from tfidf_cli.execution import local, pool, process_tuning


@pytest.fixture
def allow_fork(monkeypatch):
    """Start workers as the command line does, which is much faster where it can fork."""
    monkeypatch.setattr(process_tuning, "_owns_process", True)
    # Other tests leave idle threads. Without a fork, a test of a crash on small input would abort pytest itself.
    monkeypatch.setattr(process_tuning, "threading", SimpleNamespace(active_count=lambda: 1))


@pytest.fixture
def require_workers(monkeypatch):
    """Start workers for any input, and wait until they accept tasks."""
    monkeypatch.setattr(local, "WORK_PER_FORKED_WORKER", 1)
    monkeypatch.setattr(local, "WORK_PER_SPAWNED_WORKER", 1)
    grow = pool.WorkerPool.grow

    def grow_and_wait(self, worker_count):
        grow(self, worker_count)
        with self._lock:
            while not all(worker.process.is_ready for worker in self._workers):
                self._receive_replies(timeout=0)
                time.sleep(0.01)

    monkeypatch.setattr(pool.WorkerPool, "grow", grow_and_wait)


@pytest.fixture
def create_executor(allow_fork, require_workers):
    with ExitStack() as stack:
        yield lambda jobs: stack.enter_context(closing(local.LocalExecutor(jobs)))


def pytest_runtest_setup(item):
    if sys.platform == "win32" and any(name in item.name for name in ["crash", "fork", "kill", "disk"]):
        pytest.skip("needs POSIX processes and signals")
