"""The interface between the index and the processes that count, store and score its shards."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from tfidf_cli.ingest.batch import DocumentBatch, InputSplit


class Handle:
    """A reference to a value that an executor stores. It is valid until that executor is closed."""

    __slots__ = ()


type Job = tuple[Any, Sequence[Handle]]
"""A small argument, and the handles of the large ones."""

type CountFunction[S] = Callable[[DocumentBatch], tuple[Any, S]]
"""Returns a batch's shard, which the executor stores, and a summary for the main process."""


class CountResult[S](NamedTuple):
    split_index: int
    shard: Handle
    summary: S


def identity[T](value: T) -> T:
    return value


def prefetch_items[T](items: Iterable[T], buffer_size: int) -> Iterator[T]:
    """Yield `items` in order, with a read-ahead of `buffer_size` items. This bounds the number of pending tasks."""
    pending: deque[T] = deque()
    for item in items:
        pending.append(item)
        if len(pending) > buffer_size:
            yield pending.popleft()
    while pending:
        yield pending.popleft()


class ShardExecutor(Protocol):
    """Results are always yielded in input order."""

    def count[S](
        self, splits: Sequence[InputSplit], function: CountFunction[S], on_read: Callable[[int], None]
    ) -> Iterator[CountResult[S]]:
        """Call `function` on each batch of `splits`. `on_read` receives each further number of bytes read."""

    def keep(self, value: Any) -> Handle:
        """Store a value from the main process."""

    def fetch(self, handle: Handle) -> Any:
        """Return a stored value to the main process."""

    def map[S, T](
        self, function: Callable[..., S], jobs: Iterable[Job], shared: Any, then: Callable[[S], T]
    ) -> Iterator[T]:
        """Yield `then(function(shared, argument, *stored_values))` for each job.

        Either function may run in another process, so neither may modify its arguments or rely on side effects.
        """

    def close(self) -> None: ...
