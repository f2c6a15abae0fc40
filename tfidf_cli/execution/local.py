"""The executor for this machine's cores."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any

from tfidf_cli.errors import WorkerError
from tfidf_cli.execution.executor import CountFunction, CountResult, Handle, Job
from tfidf_cli.execution.pool import Task, WorkerPool
from tfidf_cli.execution.process_tuning import can_fork
from tfidf_cli.execution.spill_store import InMemory, SpillStore, get_stored_size
from tfidf_cli.execution.worker import Request
from tfidf_cli.execution.worker_process import WorkerExitedError, WorkerProcess
from tfidf_cli.ingest.batch import DocumentBatch, InputSplit
from tfidf_cli.ingest.file_split import FileSplit

# The bytes of text, or of stored counts, that repay the start of one more process.
WORK_PER_FORKED_WORKER = 2 << 20
WORK_PER_SPAWNED_WORKER = 8 << 20
_WORK_PER_JOB = 64 << 10
# Pending tasks per process. Counting returns little and varies widely in duration; a map can return much output.
_COUNT_WINDOW, _MAP_WINDOW = 8, 2
_PARTS_AFTER_CRASH = 8


class _CountTask(Task, eq=False, kw_only=True):
    split_index: int
    size: int
    split: InputSplit | None
    """None if the main process has read the batch."""


class LocalExecutor:
    def __init__(self, jobs: int | None = None) -> None:
        self._jobs = jobs or os.process_cpu_count() or 1
        self._store = SpillStore()
        self._pool = WorkerPool(self._store, self._jobs)

    def count[S](
        self, splits: Sequence[InputSplit], function: CountFunction[S], on_read: Callable[[int], None]
    ) -> Iterator[CountResult[S]]:
        total_work = sum(split.work for split in splits)
        process_count = self._choose_process_count(total_work)
        # One task a process cannot balance a file that is a large share of the work, so its batches are distributed.
        is_distributed = [
            not split.is_remotely_readable
            or (split.is_streaming and (process_count == 1 or split.work > total_work / (2 * process_count)))
            for split in splits
        ]
        if not any(is_distributed):
            process_count = min(process_count, len(splits))
        # The main process works too, except on tasks that could crash it or keep it from feeding the workers.
        isolates = can_fork() or self._choose_process_count(total_work) > 1
        needs_worker = [
            (split.uses_native_reader and isolates) or (split.is_streaming and process_count > 1) for split in splits
        ]
        is_main_idle = any(needs and not shares for needs, shares in zip(needs_worker, is_distributed, strict=True))
        self._pool.grow(process_count - (not is_main_idle))
        on_read(0)

        def create_tasks() -> Iterator[Task]:
            bytes_read = 0
            for index, split in enumerate(splits):
                if not is_distributed[index]:
                    yield _create_split_task(index, split, needs_worker=needs_worker[index])
                    continue
                is_isolated = isolates and split.uses_native_reader and split.is_remotely_readable
                for batch in _read_in_worker(split) if is_isolated else split.batches():
                    # A pipe's size is known only as it is read.
                    bytes_read += len(batch.data)
                    self._pool.grow(self._choose_process_count(bytes_read) - 1)
                    yield _CountTask(_count_batches, ([batch],), split_index=index, size=len(batch.data), split=None)

        for task in self._pool.run(create_tasks(), function, _COUNT_WINDOW * self._jobs):
            assert isinstance(task, _CountTask)
            yield from self._collect_counts(task, function)
            on_read(task.size)

    def keep(self, value: Any) -> Handle:
        return self._store.put(value)

    def fetch(self, handle: Handle) -> Any:
        return self._store.get(handle)

    def map[S, T](
        self, function: Callable[..., S], jobs: Iterable[Job], shared: Any, then: Callable[[S], T]
    ) -> Iterator[T]:
        jobs = list(jobs)
        stored_size = sum(get_stored_size(handle) for _, handles in jobs for handle in handles)
        work = stored_size + _WORK_PER_JOB * len(jobs)
        # Jobs that are many but small would be done before a spawned worker is ready.
        self._pool.grow(min(self._choose_process_count(work if can_fork() else stored_size), len(jobs)) - 1)
        is_local = len(jobs) < 2 or work < WORK_PER_FORKED_WORKER
        tasks = (Task(_run_job, job) for job in jobs)
        for task in self._pool.run(tasks, (function, shared, then), _MAP_WINDOW * self._jobs, is_local=is_local):
            self._store.check_open()
            yield _get_result(task)

    def close(self) -> None:
        self._store.close()
        self._pool.stop_workers()

    def _choose_process_count(self, work: float) -> int:
        return min(self._jobs, 1 + int(work // (WORK_PER_FORKED_WORKER if can_fork() else WORK_PER_SPAWNED_WORKER)))

    def _collect_counts[S](self, task: _CountTask, function: CountFunction[S]) -> Iterator[CountResult[S]]:
        """Yield the results of `task`. If its split crashed a worker, find the file that did so and count the rest."""
        assert task.reply
        if isinstance(task.reply.error, WorkerExitedError) and isinstance(task.split, FileSplit):
            if len(task.split.files) > 1:
                parts = task.split.divide(_PARTS_AFTER_CRASH)
                tasks = (_create_split_task(task.split_index, part, is_suspect=True) for part in parts)
                for part_task in self._pool.run(tasks, function, _PARTS_AFTER_CRASH):
                    assert isinstance(part_task, _CountTask)
                    yield from self._collect_counts(part_task, function)
                return
            results = _count_batches(self._store, function, [task.split.report_crash(str(task.reply.error))])
        else:
            results = _get_result(task)
        for shard, summary in results:
            yield CountResult(task.split_index, self._store.adopt(shard), self._store.get(summary))


def _create_split_task(split_index: int, split: InputSplit, **flags: Any) -> Task:
    return _CountTask(_count_split, (split,), split_index=split_index, size=split.size, split=split, **flags)


def _get_result(task: Task) -> Any:
    assert task.reply
    try:
        return task.reply.unwrap()
    except WorkerExitedError as error:
        hint = "If memory is short, try fewer --jobs"
        raise WorkerError(f"a task crashed its worker process twice ({error})", hint) from None


def _count_split(store: SpillStore, function: CountFunction[Any], split: InputSplit) -> list[tuple[Handle, Handle]]:
    return _count_batches(store, function, split.batches())


def _count_batches(
    store: SpillStore, function: CountFunction[Any], batches: Iterable[DocumentBatch]
) -> list[tuple[Handle, Handle]]:
    """Return the handles of each batch's shard and summary. Only the first summary is certain to stay in memory."""
    return [
        (store.export(shard), store.export(summary) if index else InMemory(summary))
        for index, (shard, summary) in enumerate(map(function, batches))
    ]


def _run_job(store: SpillStore, shared: tuple[Any, Any, Any], argument: Any, handles: Sequence[Handle]) -> Any:
    function, shared_argument, then = shared
    return then(function(shared_argument, argument, *map(store.get, handles)))


def _read_in_worker(split: InputSplit) -> Iterator[DocumentBatch]:
    """Yield the batches of one large file from a process of its own, which reads one batch ahead."""
    assert isinstance(split, FileSplit)
    try:
        reader = WorkerProcess([], None, idle_timeout=None)
    except OSError:
        yield from split.batches()
        return
    request = Request(_read_next_batch, (split,), InMemory([]), shared_id=0)
    with closing(reader):
        try:
            if not reader.is_ready:
                reader.receive()
            reader.send(request)
            while (batch := reader.receive().unwrap()) is not None:
                reader.send(request)
                yield batch
        except WorkerExitedError as error:
            yield from [split.report_crash(str(error))] if reader.is_ready else split.batches()


def _read_next_batch(_: SpillStore, state: list[Iterator[DocumentBatch]], split: InputSplit) -> DocumentBatch | None:
    """`state` is the requests' shared value, which the worker keeps between them."""
    if not state:
        state.append(split.batches())
    return next(state[0], None)
