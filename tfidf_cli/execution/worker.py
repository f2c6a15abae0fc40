"""The program of a worker process, and the messages that it exchanges with the main process."""

import os
import signal
import socket
import sys
import threading
import traceback
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Any, NoReturn

import numpy as np
from msgspec import Struct

from tfidf_cli.execution.executor import Handle
from tfidf_cli.execution.frames import decode_frame, encode_frame
from tfidf_cli.execution.process_tuning import release_free_memory
from tfidf_cli.execution.spill_store import FileName, SpillStore

OUT_OF_MEMORY_EXIT_CODE = 12
_PR_SET_PDEATHSIG = 1
_RELEASE_DELAY = 0.05


class WorkerConfig(Struct, frozen=True):
    file_names: list[FileName]
    own_file_index: int | None
    idle_timeout: float | None
    """Seconds without a request after which the worker exits."""
    has_main_thread_parent: bool


class Request(Struct, frozen=True):
    """A call of `function(store, shared_value, *arguments)`."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    shared: Handle
    shared_id: int
    """Consecutive requests with the same id reuse the loaded value of `shared`."""


class Reply(Struct, frozen=True):
    value: Any = None
    error: Exception | None = None

    def unwrap(self) -> Any:
        if self.error is not None:
            raise self.error
        return self.value


def encode_message(value: Any) -> bytes:
    chunks = encode_frame(value)
    return b"".join([sum(map(len, chunks)).to_bytes(8), *chunks])


def receive_frame(connection: socket.socket) -> memoryview:
    """Read one message. Raise `EOFError` if the other process has exited."""
    return _receive_exactly(connection, int.from_bytes(_receive_exactly(connection, 8)))


def _receive_exactly(connection: socket.socket, size: int) -> memoryview:
    buffer = remaining = np.empty(size, np.uint8).data
    while remaining:
        # MSG_WAITALL makes it one system call, so the thread does not wait for the GIL after each packet.
        if not (received := connection.recv_into(remaining, 0, socket.MSG_WAITALL)):
            raise EOFError
        remaining = remaining[received:]
    return buffer


def serve_requests(connection: socket.socket, config: WorkerConfig, *, announce: bool) -> NoReturn:
    """Reply to each request in order, then exit the process. With `announce`, first send an empty reply."""
    _exit_after(_run_request_loop, connection, config, announce)


def _run_request_loop(connection: socket.socket, config: WorkerConfig, announce: bool) -> None:
    _configure_signals(config)
    store = SpillStore.attach(config.file_names, config.own_file_index)
    requests: SimpleQueue[memoryview] = SimpleQueue()
    replies: SimpleQueue[bytes] = SimpleQueue()
    # With a thread for each direction, neither process waits for the other to finish a task.
    sys.setswitchinterval(0.0005)
    threading.Thread(target=_exit_after, args=(_forward, lambda: receive_frame(connection), requests.put)).start()
    threading.Thread(target=_exit_after, args=(_forward, replies.get, connection.sendall)).start()
    if announce:
        replies.put(encode_message(Reply()))
    shared_id = shared_value = None
    while True:
        frame = _wait_for_request(requests, config.idle_timeout)
        try:
            request: Request = decode_frame(frame)
            if request.shared_id != shared_id:
                shared_id, shared_value = request.shared_id, store.get(request.shared)
            replies.put(encode_message(Reply(request.function(store, shared_value, *request.arguments))))
        except MemoryError:
            raise
        except Exception as error:
            error.add_note(f"In a worker process:\n{traceback.format_exc()}")
            replies.put(encode_message(Reply(error=error)))


def _wait_for_request(requests: SimpleQueue[memoryview], idle_timeout: float | None) -> memoryview:
    try:
        return requests.get(timeout=_RELEASE_DELAY)
    except Empty:
        # The main process needs the memory meanwhile, for example to merge the vocabularies.
        release_free_memory()
        return requests.get(timeout=idle_timeout)


def _forward[T](read: Callable[[], T], write: Callable[[T], None]) -> None:
    while True:
        write(read())


def _exit_after(function: Callable[..., None], *arguments: Any) -> NoReturn:
    """Exit without unwinding: a forked worker must not run the parent's cleanup or flush its buffers."""
    exit_code = 1
    try:
        function(*arguments)
    except Empty, EOFError:
        exit_code = 0
    except MemoryError:
        exit_code = OUT_OF_MEMORY_EXIT_CODE
    finally:
        os._exit(exit_code)


def _configure_signals(config: WorkerConfig) -> None:
    # Ctrl-C reaches the whole process group, and only the main process handles it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # The end of the connection stops a worker too, but only once native code releases the GIL.
    # Linux sends this signal when the parent *thread* exits.
    if sys.platform == "linux" and config.has_main_thread_parent:
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
