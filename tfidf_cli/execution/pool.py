"""Scheduling tasks on worker processes and on the main process, which works whenever it would otherwise wait."""

import os
import pickle
import selectors
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

from msgspec import Struct, field

from tfidf_cli.errors import WorkerError
from tfidf_cli.execution.executor import Handle
from tfidf_cli.execution.frames import encode_frame
from tfidf_cli.execution.spill_store import InMemory, SpillStore
from tfidf_cli.execution.worker import Reply, Request
from tfidf_cli.execution.worker_process import WorkerExitedError, WorkerProcess

IDLE_TIMEOUT = 60.0
"""Seconds after which an unused worker exits, so that an open corpus in a notebook holds no processes."""
_QUEUE_DEPTH = 2
_MAX_FAILED_STARTS = 3

_shared_ids = count()
_pools: weakref.WeakSet[WorkerPool] = weakref.WeakSet()


class Task(Struct, eq=False):
    """A call of `function(store, shared, *arguments)`."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    needs_worker: bool = False
    """Whether it may crash or take long, so that the main process runs it only if the pool has no workers."""
    is_suspect: bool = False
    """Whether it may have crashed a worker. It then runs alone, so that a second crash is certainly its own."""
    reply: Reply | None = None
    """If a suspect task crashes its worker, the error is a `WorkerExitedError`."""

    def finish(self, reply: Reply) -> None:
        # The arguments can be a batch of text, which must not wait in memory for the earlier tasks.
        self.reply, self.arguments = reply, ()


class _Run(Struct, eq=False):
    """The state of one call of `WorkerPool.run`. Several can be active at once."""

    shared: Any
    shared_id: int = field(default_factory=lambda: next(_shared_ids))
    shared_handle: Handle | None = None
    is_local: bool = False
    unassigned: deque[Task] = field(default_factory=deque)


class _Worker(Struct, eq=False):
    process: WorkerProcess
    file_index: int | None
    queue: deque[tuple[_Run, Task]] = field(default_factory=deque)


class WorkerPool:
    def __init__(self, store: SpillStore, jobs: int) -> None:
        self._store, self._jobs = store, jobs
        self._workers: list[_Worker] = []
        self._target_size = 0
        self._failed_starts = 0
        self._shared_file_index: int | None = None
        self._shared_file_end = 0
        self._worker_file_indices: list[int] = []
        self._active_run_count = 0
        self._lock = threading.RLock()
        _pools.add(self)

    def grow(self, worker_count: int) -> None:
        """Start workers until there are `worker_count`. If the system refuses, the main process does their work."""
        with self._lock:
            self._target_size = max(self._target_size, worker_count)
            self._store.check_open()
            while len(self._workers) < worker_count and self._failed_starts < _MAX_FAILED_STARTS:
                self._create_files()
                used = {worker.file_index for worker in self._workers}
                file_index = next((index for index in self._worker_file_indices if index not in used), None)
                try:
                    process = WorkerProcess(self._store.file_names, file_index, IDLE_TIMEOUT)
                except OSError:
                    self._failed_starts += 1
                else:
                    self._workers.append(_Worker(process, file_index))

    def run(self, tasks: Iterable[Task], shared: Any, window_size: int, *, is_local: bool = False) -> Iterator[Task]:
        """Yield `tasks` in order, each with its reply. With `is_local`, the main process runs them all.

        At most `window_size` tasks have been started but not yielded, which bounds the memory of their results.
        """
        run, remaining = _Run(shared, is_local=is_local), iter(tasks)
        window: deque[Task] = deque()
        with self._track_run():
            while True:
                while self._dispatch_tasks(run) and len(window) < window_size:
                    if (task := next(remaining, None)) is None:
                        break
                    window.append(task)
                    run.unassigned.append(task)
                if not window:
                    return
                if window[0].reply:
                    yield window.popleft()
                elif task := self._take_task_or_wait(run, window[0]):
                    task.finish(Reply(task.function(self._store, shared, *task.arguments)))

    def stop_workers(self) -> None:
        """Kill the workers. Their tasks return to their runs."""
        with self._lock:
            for worker in self._workers:
                worker.process.kill()
            for worker in list(self._workers):
                self._remove_worker(worker)

    def _create_files(self) -> None:
        """Create all files before the first worker, which must inherit those of the later ones too."""
        if self._shared_file_index is None and not self._workers:
            with suppress(WorkerError):
                self._store.create_own_file()
                self._worker_file_indices = [self._store.create_file() for _ in range(self._jobs)]
                self._shared_file_index = self._store.create_file()

    def _dispatch_tasks(self, run: _Run) -> bool:
        """Receive replies and assign tasks. Return whether another task could be started."""
        with self._lock_workers():
            self._receive_replies(timeout=0)
            self._assign_tasks(run)
            has_free_slot = any(len(worker.queue) < _QUEUE_DEPTH for worker in self._workers)
            return len(run.unassigned) < 1 + has_free_slot

    def _take_task_or_wait(self, run: _Run, next_task: Task) -> Task | None:
        """Return a task for the main process. If there is none, wait for a reply, unless `next_task` has one."""
        with self._lock_workers():
            # Another thread may have received replies since the last call.
            self._assign_tasks(run)
            if run.unassigned and self._can_run_locally(run):
                return run.unassigned.popleft()
            if not next_task.reply:
                self._receive_replies(timeout=None)
            return None

    def _assign_tasks(self, run: _Run) -> None:
        while run.unassigned and not run.is_local:
            task = run.unassigned[0]
            if task.needs_worker or task.is_suspect:
                self.grow(self._target_size)
            # The last task is not queued behind another while the main process could start it now.
            is_urgent = task.is_suspect or (len(run.unassigned) == 1 and self._can_run_locally(run))
            worker = self._choose_worker(1 if is_urgent else _QUEUE_DEPTH)
            if worker is None or not (shared_handle := self._publish_shared(run)):
                return
            worker.queue.append((run, run.unassigned.popleft()))
            worker.process.send(Request(task.function, task.arguments, shared_handle, run.shared_id))

    def _choose_worker(self, depth: int) -> _Worker | None:
        """Return the least loaded worker that has fewer than `depth` tasks."""
        available = [
            worker
            for worker in self._workers
            if worker.process.is_ready
            and len(worker.queue) < depth
            and not any(queued.is_suspect for _, queued in worker.queue)
        ]
        return min(available, key=lambda worker: len(worker.queue), default=None)

    def _can_run_locally(self, run: _Run) -> bool:
        """Return whether the main process may run the first unassigned task of `run`."""
        task = run.unassigned[0]
        if self._workers and not run.is_local:
            busy_count = sum(bool(worker.queue) for worker in self._workers)
            return not (task.needs_worker or task.is_suspect) and busy_count < self._jobs
        if task.is_suspect:
            raise WorkerError("a worker process crashed, and no other can be started", "Try fewer --jobs")
        return True

    def _publish_shared(self, run: _Run) -> Handle | None:
        """Write the run's shared value once for all workers. Return None if it cannot be pickled."""
        if run.shared_handle is None:
            try:
                chunks = encode_frame(run.shared)
            except pickle.PicklingError, TypeError:
                run.is_local = True
                return None
            run.shared_handle = InMemory(run.shared)
            if self._shared_file_index is not None:
                with suppress(WorkerError):
                    run.shared_handle = written = self._store.write(
                        self._shared_file_index, chunks, self._shared_file_end
                    )
                    self._shared_file_end += written.size
        return run.shared_handle

    def _receive_replies(self, timeout: float | None) -> None:
        """Receive all replies that have arrived, after waiting up to `timeout` seconds for the first."""
        while self._workers:
            with _Selector() as selector:
                for worker in self._workers:
                    selector.register(worker.process.connection, selectors.EVENT_READ, worker)
                events = selector.select(timeout)
            if not events:
                return
            for key, _ in events:
                self._receive_reply(key.data)
            timeout = 0

    def _receive_reply(self, worker: _Worker) -> None:
        was_ready = worker.process.is_ready
        try:
            reply = worker.process.receive()
        except WorkerExitedError as error:
            self._failed_starts += not was_ready
            if worker.queue and worker.queue[0][1].is_suspect:
                worker.queue.popleft()[1].finish(Reply(error=error))
            for _, task in worker.queue:
                task.is_suspect = True
            self._remove_worker(worker)
            return
        if was_ready:
            worker.queue.popleft()[1].finish(reply)

    def _remove_worker(self, worker: _Worker) -> None:
        self._workers.remove(worker)
        for run, task in reversed(worker.queue):
            run.unassigned.appendleft(task)
        worker.process.close()

    @contextmanager
    def _lock_workers(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except BaseException:
                # A KeyboardInterrupt can leave half of a message in a connection.
                self.stop_workers()
                raise

    @contextmanager
    def _track_run(self) -> Iterator[None]:
        with self._lock:
            # Reusing the space keeps the file small, however many queries a corpus answers.
            if not self._active_run_count and not any(worker.queue for worker in self._workers):
                self._shared_file_end = 0
            self._active_run_count += 1
        try:
            yield
        finally:
            with self._lock:
                self._active_run_count -= 1

    def reset_after_fork(self) -> None:
        """Leave the workers and the files to the parent. A forked child runs its tasks itself."""
        self._lock = threading.RLock()
        self._store.reset_after_fork()
        self._failed_starts = _MAX_FAILED_STARTS
        self.stop_workers()


# poll needs no descriptor of its own, and unlike select it has no limit on their values.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


def _reset_pools_after_fork() -> None:
    for pool in list(_pools):
        pool.reset_after_fork()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_reset_pools_after_fork)
