import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import numpy as np
import pytest
from support.execution import exit_process, get_pid, is_running, raise_output_error, sum_arrays, wait_until

from tfidf_cli.errors import OutputError
from tfidf_cli.execution import pool as pool_module
from tfidf_cli.execution.pool import Task, WorkerPool
from tfidf_cli.execution.spill_store import SpillStore
from tfidf_cli.execution.worker_process import WorkerProcess


@pytest.fixture
def store():
    with closing(SpillStore()) as store:
        yield store


@pytest.fixture
def pool(store, allow_fork):
    pool = WorkerPool(store, 3)
    yield pool
    pool.stop_workers()


def run_sums(pool, shared, values):
    tasks = (Task(sum_arrays, (value,), needs_worker=True) for value in values)
    return (task.reply.unwrap() for task in pool.run(tasks, shared, 6))


def run_one(pool, function):
    (task,) = pool.run([Task(function, (), needs_worker=True)], None, 1)
    return task.reply.unwrap()


def test_results_are_in_order_and_the_window_is_bounded(pool):
    pool.grow(2)
    values = count()
    results = run_sums(pool, np.ones(10), values)
    assert [next(results) for _ in range(30)] == list(range(10, 40))
    assert next(values) <= 36


def test_interleaved_abandoned_and_concurrent_runs(pool):
    pool.grow(2)
    next(run_sums(pool, np.ones(5), range(99)))
    pairs = zip(run_sums(pool, np.ones(100), range(20)), run_sums(pool, np.full(100, 2), range(20)), strict=True)
    assert list(pairs) == [(100 + value, 200 + value) for value in range(20)]
    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(lambda size: list(run_sums(pool, np.ones(size), range(20))), range(8)))
    assert results == [list(range(size, size + 20)) for size in range(8)]


def test_shared_values_reuse_their_file(pool, store):
    pool.grow(1)
    for value in range(10):
        assert list(run_sums(pool, np.full(10_000, value), [0])) == [10_000 * value]
    assert 80_000 < sum(os.stat(name).st_size for name in store.file_names) < 90_000


def test_exception_reaches_the_caller(pool):
    pool.grow(1)
    with pytest.raises(OutputError) as raised:
        run_one(pool, raise_output_error)
    assert (raised.value.message, raised.value.hint) == ("cannot write", "Try again")


def test_crash_is_attributed_to_its_own_task(pool):
    pool.grow(1)
    tasks = [Task(function, (), needs_worker=True) for function in [get_pid, exit_process, get_pid, get_pid]]
    errors = [str(task.reply.error) for task in pool.run(tasks, None, 4)]
    assert errors == ["None", "exit code 3", "None", "None"]


def test_idle_worker_exits_and_is_replaced_on_demand(pool, monkeypatch):
    monkeypatch.setattr(pool_module, "IDLE_TIMEOUT", 0.5)
    pool.grow(1)
    pid = run_one(pool, get_pid)
    wait_until(lambda: not is_running(pid))
    monkeypatch.setattr(pool_module, "IDLE_TIMEOUT", 60)
    assert run_one(pool, get_pid) not in (pid, os.getpid())


def test_pool_is_usable_after_an_interrupt_inside_a_message(pool, monkeypatch):
    def receive_partially(worker):
        worker.connection.recv(3)
        raise KeyboardInterrupt

    pool.grow(1)
    with monkeypatch.context() as patch:
        patch.setattr(WorkerProcess, "receive", receive_partially)
        with pytest.raises(KeyboardInterrupt):
            run_one(pool, get_pid)
    assert list(run_sums(pool, np.ones(3), range(3))) == [3, 4, 5]


@pytest.mark.parametrize("executable", ["", "/no/such/python", "/bin/false"])
def test_main_process_works_if_no_worker_starts(store, monkeypatch, executable):
    monkeypatch.setattr(sys, "executable", executable)
    pool = WorkerPool(store, 2)
    pool.grow(2)
    assert run_one(pool, get_pid) == os.getpid()
