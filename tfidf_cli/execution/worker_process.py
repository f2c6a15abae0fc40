"""Starting, calling and stopping one worker process."""

import gc
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
import warnings
import weakref
from contextlib import suppress
from typing import Any, NoReturn

from tfidf_cli.execution.frames import decode_frame
from tfidf_cli.execution.process_tuning import can_fork
from tfidf_cli.execution.spill_store import FileName
from tfidf_cli.execution.worker import (
    OUT_OF_MEMORY_EXIT_CODE,
    Reply,
    Request,
    WorkerConfig,
    encode_message,
    receive_frame,
    serve_requests,
)

# Unlike multiprocessing, this never imports the caller's script, which therefore needs no `__main__` guard.
_BOOTSTRAP = f"""
import sys
sys.path[:] = sys.argv[1:]
from tfidf_cli.execution.process_tuning import tune_process
tune_process()
from {__name__} import run_spawned_worker
run_spawned_worker()
"""

_connections: weakref.WeakSet[socket.socket] = weakref.WeakSet()


class WorkerExitedError(Exception):
    """A worker process has exited. The argument describes how."""


class WorkerProcess:
    def __init__(self, file_names: list[FileName], own_file_index: int | None, idle_timeout: float | None) -> None:
        """Fork where that is safe, and otherwise spawn a new interpreter. Raise `OSError` on failure."""
        config = WorkerConfig(
            file_names, own_file_index, idle_timeout, threading.current_thread() is threading.main_thread()
        )
        self.is_ready = can_fork()
        """False until a spawned worker has finished its imports, which its first reply announces."""
        self.connection, child_connection = socket.socketpair()
        _connections.add(self.connection)
        with child_connection:
            try:
                _configure_socket(self.connection)
                _configure_socket(child_connection)
                self._process = (_ForkedProcess if self.is_ready else _spawn_worker)(child_connection, config)
            except BaseException:
                self.connection.close()
                raise

    def send(self, request: Request) -> None:
        """Queue `request`. If the worker has exited, `receive` reports it."""
        message = encode_message(request)
        with suppress(ConnectionError):
            # The host may not ignore SIGPIPE.
            self.connection.sendall(message, getattr(socket, "MSG_NOSIGNAL", 0))

    def receive(self) -> Reply:
        """Wait for the next reply. Raise `WorkerExitedError` if there will be none."""
        try:
            frame = receive_frame(self.connection)
        except EOFError, ConnectionError:
            raise WorkerExitedError(_describe_exit_code(self.close())) from None
        self.is_ready = True
        reply: Reply = decode_frame(frame)
        return reply

    def kill(self) -> None:
        """Start to stop the process, without waiting. In a forked child of its parent, this does nothing."""
        self._process.kill()

    def close(self) -> int:
        """Kill the process if it is running, and return its exit code."""
        self.kill()
        self.connection.close()
        return self._process.wait()


class _ForkedProcess:
    """A forked worker, with the part of `subprocess.Popen`'s interface that `WorkerProcess` uses."""

    def __init__(self, connection: socket.socket, config: WorkerConfig) -> None:
        self._exit_code: int | None = None
        # Python warns of the threads of Arrow and its allocator, which both have fork handlers.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self._pid = os.fork()
        if self._pid == 0:
            try:
                # The worker must not run the finalizers of its parent's garbage.
                gc.freeze()
                null_device = os.open(os.devnull, os.O_RDWR)
                for descriptor in {0, 1, 2} - {connection.fileno(), *config.file_names}:
                    os.dup2(null_device, descriptor)
                serve_requests(connection, config, announce=False)
            finally:
                os._exit(1)

    def kill(self) -> None:
        if self._poll(os.WNOHANG) is None:
            os.kill(self._pid, signal.SIGKILL)

    def wait(self) -> int:
        return self._poll(0) or 0

    def _poll(self, options: int) -> int | None:
        if self._exit_code is None:
            try:
                pid, status = os.waitpid(self._pid, options)
            except ChildProcessError:  # SIGCHLD is ignored, or this process is not the parent.
                pid, status = self._pid, 0
            self._exit_code = os.waitstatus_to_exitcode(status) if pid else None
        return self._exit_code


def _configure_socket(connection: socket.socket) -> None:
    # The host may have called socket.setdefaulttimeout.
    connection.setblocking(True)
    # The default on macOS is 8 KB.
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 18)
    if sys.platform == "win32":  # A socket pair is a loopback TCP connection there.
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def _spawn_worker(connection: socket.socket, config: WorkerConfig) -> subprocess.Popen[bytes]:
    if not sys.executable or getattr(sys, "frozen", False):
        raise OSError("sys.executable is not a Python interpreter")
    options: dict[str, Any]
    if sys.platform == "win32":
        connection.set_inheritable(True)
        startup_info = subprocess.STARTUPINFO(lpAttributeList={"handle_list": [connection.fileno()]})
        options = {"startupinfo": startup_info, "creationflags": subprocess.CREATE_NO_WINDOW}
    else:
        options = {"pass_fds": [connection.fileno(), *config.file_names]}
    process = subprocess.Popen(
        [sys.executable, "-c", _BOOTSTRAP, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **options,
    )
    assert process.stdin
    with suppress(BrokenPipeError), process.stdin:
        pickle.dump((connection.fileno(), config), process.stdin)
    return process


def run_spawned_worker() -> NoReturn:
    descriptor, config = pickle.load(sys.stdin.buffer)
    connection = socket.socket(fileno=descriptor)
    # Imported before the worker announces itself, so that no task waits for it.
    __import__("tfidf_cli.index.builder")
    serve_requests(connection, config, announce=True)


def _describe_exit_code(exit_code: int) -> str:
    if exit_code == OUT_OF_MEMORY_EXIT_CODE:
        return "out of memory"
    return signal.Signals(-exit_code).name if -exit_code in signal.Signals else f"exit code {exit_code}"


def _close_inherited_connections() -> None:
    """A worker detects its parent's death by the end of the connection, so no other process may keep that open."""
    for connection in list(_connections):
        connection.close()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_close_inherited_connections)
