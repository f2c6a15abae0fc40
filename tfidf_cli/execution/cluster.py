"""The executor for a Dask scheduler's workers, which read the files themselves and store their shards.

Every task is a pure function of its arguments, so the scheduler can recompute whatever a lost worker held.
"""

import logging
import os
import pkgutil
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent import futures
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from tfidf_cli import __version__
from tfidf_cli.errors import TfidfError, WorkerError
from tfidf_cli.execution.executor import CountFunction, CountResult, Handle, Job, identity, prefetch_items
from tfidf_cli.execution.spill_store import SpillStore
from tfidf_cli.ingest.batch import DocumentBatch, InputSplit
from tfidf_cli.ingest.input_file import STDIN

if TYPE_CHECKING:
    from distributed import Future

CONNECT_TIMEOUT = 5
NO_WORKERS_TIMEOUT = 20
_BYTES_PER_STRIPE = 16 << 20


class _OnWorker(Handle, Struct, frozen=True):
    results: Future
    """Of a list of (shard, summary)."""
    index: int


class ClusterExecutor:
    def __init__(self, address: str, paths: Sequence[str]) -> None:
        """Connect to `address`, and check that every worker has this version and can see `paths`."""
        try:
            import distributed
        except ImportError as error:
            hint = "Run `pip install distributed`, or `pip install '.[cluster]'` in tfidf's directory"
            raise WorkerError("--cluster needs the `cluster` extra", hint) from error
        self._address, self._store = address, SpillStore()
        # Its failures reach the user as our errors, without the logged tracebacks.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            if not address.strip():
                raise ValueError("empty address")  # Dask would start a cluster of its own.
            connect = partial(distributed.Client, address, timeout=CONNECT_TIMEOUT, set_as_default=False)
            with warnings.catch_warnings(action="ignore"):
                # Dask's timeout does not cover its handshake, which another kind of server may never answer.
                self._client = _call_with_timeout(connect, 2 * CONNECT_TIMEOUT)
        except Exception as error:  # The type depends on the scheme, and on what listens at the address.
            hint = "Start one with `dask scheduler --host HOST` on a trusted network, and give tcp://HOST:8786"
            raise WorkerError(f"cannot reach a Dask scheduler at {address}", hint) from error
        try:
            with self._translate_errors():
                self._validate_workers(paths)
                self._thread_count = max(1, sum(self._client.nthreads().values()))
        except BaseException:
            self.close()
            raise

    def _validate_workers(self, paths: Sequence[str]) -> None:
        self._wait_for_worker(CONNECT_TIMEOUT)
        # Only a function of the standard library is sent, since a worker may lack this package.
        versions = self._client.run(pkgutil.resolve_name, "tfidf_cli:__version__", on_error="return")
        for worker, version in versions.items():
            if version != __version__:
                installed = f"tfidf {version}" if isinstance(version, str) else "no tfidf"
                message = f"the worker {worker} has {installed}, and this is version {__version__}"
                raise WorkerError(message, "Install the same version on every worker")
        absolute_paths = [os.path.abspath(path) for path in paths if path != STDIN and os.path.exists(path)]
        for worker, path in self._client.run(_find_missing_path, absolute_paths).items():
            if path:
                hint = "Put the files on a file system that every worker mounts at the same path"
                raise WorkerError(f"the worker {worker} cannot see {path}", hint)

    def count[S](
        self, splits: Sequence[InputSplit], function: CountFunction[S], on_read: Callable[[int], None]
    ) -> Iterator[CountResult[S]]:
        shared = self._submit(identity, function)

        def submit_count(*task: Any) -> tuple[Future, Future]:
            results = self._submit(*task)
            return results, self._submit(_get_summaries, results)

        def submit_splits() -> Iterator[tuple[int, list[tuple[Future, Future]], int]]:
            """Yield the split's index, its stripes and its size, or the same for each batch that is read here."""
            for index, split in enumerate(splits):
                if not split.is_remotely_readable:
                    for batch in split.batches():
                        yield index, [submit_count(_count_batches, shared, [batch])], len(batch.data)
                    continue
                # Reading is much faster than counting, so each worker reads all of a large file and counts a stripe.
                count = max(1, min(self._thread_count, split.size // _BYTES_PER_STRIPE)) if split.is_streaming else 1
                stripes = [submit_count(_count_stripe, shared, split, stripe, count) for stripe in range(count)]
                yield index, stripes, split.size

        on_read(0)
        for split_index, stripes, size in prefetch_items(submit_splits(), 4 * self._thread_count):
            summaries = [self._wait_for_result(future) for _, future in stripes]
            on_read(size)
            for batch_index in range(sum(map(len, summaries))):
                index, stripe = divmod(batch_index, len(stripes))
                yield CountResult(split_index, _OnWorker(stripes[stripe][0], index), summaries[stripe][index])

    def keep(self, value: Any) -> Handle:
        return self._store.put(value)

    def fetch(self, handle: Handle) -> Any:
        if not isinstance(handle, _OnWorker):
            return self._store.get(handle)
        return self._wait_for_result(self._submit(_get_shard, handle.results, handle.index))

    def map[S, T](
        self, function: Callable[..., S], jobs: Iterable[Job], shared: Any, then: Callable[[S], T]
    ) -> Iterator[T]:
        self._store.check_open()
        shared_future = self._submit(identity, shared)

        def submit_job(argument: Any, handles: Sequence[Handle]) -> Future:
            values = [handle.results if isinstance(handle, _OnWorker) else self.fetch(handle) for handle in handles]
            indices = [handle.index if isinstance(handle, _OnWorker) else None for handle in handles]
            return self._submit(partial(_run_job, function, argument, indices), shared_future, *values)

        for future in prefetch_items((submit_job(*job) for job in jobs), 2 * self._thread_count):
            yield then(self._wait_for_result(future))

    def close(self) -> None:
        self._store.close()
        self._client.close(timeout=CONNECT_TIMEOUT)

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Future:
        """Plain arguments are bound first, or Dask would search them for tasks and keys."""
        from distributed import Future

        dependencies = [argument for argument in arguments if isinstance(argument, Future)]
        template = [... if isinstance(argument, Future) else argument for argument in arguments]
        with self._translate_errors(), warnings.catch_warnings(action="ignore"):
            return self._client.submit(_BoundCall(function, template), *dependencies, pure=False)

    def _wait_for_result(self, future: Future) -> Any:
        with self._translate_errors():
            while True:
                try:
                    return future.result(timeout=2)
                except TimeoutError:
                    self._wait_for_worker(NO_WORKERS_TIMEOUT)

    def _wait_for_worker(self, timeout: float) -> None:
        try:
            self._client.wait_for_workers(1, timeout=timeout)
        except TimeoutError as error:
            hint = f"Start one with `dask worker {self._address}`"
            raise WorkerError(f"the scheduler at {self._address} has no workers", hint) from error

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except TfidfError, MemoryError:
            raise
        except Exception as error:
            cause = str(error).partition("\n")[0] or type(error).__name__
            raise WorkerError(f"the cluster at {self._address} failed: {cause}", "See its logs") from error


class _BoundCall(Struct):
    function: Callable[..., Any]
    template: list[Any]
    """The arguments, with `...` for each one that is a future's result."""

    def __call__(self, *results: Any) -> Any:
        remaining = iter(results)
        return self.function(*(next(remaining) if value is ... else value for value in self.template))


def _call_with_timeout[T](function: Callable[[], T], timeout: float) -> T:
    """Return `function()`, or raise `TimeoutError` and leave it running in a daemon thread."""
    outcome: futures.Future[T] = futures.Future()

    def call() -> None:
        try:
            outcome.set_result(function())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return outcome.result(timeout)


def _find_missing_path(paths: list[str]) -> str | None:
    return next((path for path in paths if not os.path.exists(path)), None)


def _count_batches[S](function: CountFunction[S], batches: Iterable[DocumentBatch]) -> list[tuple[Any, S]]:
    return list(map(function, batches))


def _count_stripe[S](function: CountFunction[S], split: InputSplit, stripe: int, count: int) -> list[tuple[Any, S]]:
    return _count_batches(function, islice(split.batches(), stripe, None, count))


def _get_summaries[S](results: list[tuple[Any, S]]) -> list[S]:
    return [summary for _, summary in results]


def _get_shard(results: list[tuple[Any, Any]], index: int) -> Any:
    return results[index][0]


def _run_job[S](function: Callable[..., S], argument: Any, indices: list[int | None], shared: Any, *values: Any) -> S:
    stored = [
        value if index is None else _get_shard(value, index) for value, index in zip(values, indices, strict=True)
    ]
    return function(shared, argument, *stored)
