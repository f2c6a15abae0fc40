"""Functions that tests run in worker processes, which must be able to import them."""

import ctypes
import os
import signal
import time
from pathlib import Path

import numpy as np
import psutil

from tfidf_cli.errors import OutputError


def list_child_pids():
    return {child.pid for child in psutil.Process().children()}


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition, timeout=60):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def raise_signal(signal_number):
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal_number, signal.SIG_DFL)
    signal.raise_signal(signal_number)


def count_or_crash(batch):
    """Return the batch's text as the shard, unless it names a way to crash."""
    if b"sigabrt" in batch.data:
        raise_signal(signal.SIGABRT)
    if b"sigsegv" in batch.data:
        raise_signal(signal.SIGSEGV)
    if b"memoryerror" in batch.data:
        raise MemoryError
    if b"once" in batch.data and not Path("crashed").exists():
        Path("crashed").touch()
        os._exit(1)
    return batch.data, (batch.names.to_pylist(), batch.diagnostics, os.getpid())


def return_arguments(shared, argument, *values):
    return shared, argument, *values


def get_pid(*_):
    return os.getpid()


def sum_arrays(_store, shared, value):
    return int(np.sum(shared)) + value


def raise_output_error(*_):
    raise OutputError("cannot write", "Try again")


def exit_process(*_):
    os._exit(3)


def hold_gil(*_):
    Path("started").touch()
    ctypes.PyDLL(None).sleep(120)


def exit_unless_main(_shared, main_pid, *_):
    if os.getpid() != main_pid:
        os._exit(3)
