"""Notes, errors and the progress bar, on standard error."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from tfidf_cli.output.escaping import escape_control_characters

if TYPE_CHECKING:
    from rich.progress import Progress

PROGRESS_DELAY_SECONDS = 0.5


def print_note(text: str) -> None:
    _write_stderr(f"tfidf: {escape_control_characters(text)}")


def print_error(text: str) -> None:
    _write_stderr(f"tfidf: error: {escape_control_characters(text)}")


def _write_stderr(line: str) -> None:
    # If standard error is closed or full, the failure cannot be reported.
    if sys.stderr is not None:
        with suppress(OSError):
            print(line, file=sys.stderr, flush=True)


@contextmanager
def show_progress(enabled: bool) -> Iterator[Callable[[int, int | None], None]]:
    """Yield `update(done, total)`. Exit the context before writing results to the same terminal."""
    if not (enabled and sys.stderr is not None and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    bar = _ProgressBar()
    # A timer, not the next update, shows the bar: one large file may produce no update for a long time.
    timer = threading.Timer(PROGRESS_DELAY_SECONDS, bar.show)

    def update(done: int, total: int | None) -> None:
        bar.update(done, total)
        # The first update comes after the workers have been forked, which is unsafe once a thread is running.
        if timer.ident is None:
            timer.start()

    try:
        yield update
    finally:
        timer.cancel()
        if timer.is_alive():
            timer.join()
        bar.hide()


class _ProgressBar:
    """Stores the latest update, and renders it after `show`."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._state: tuple[int, int | None] = (0, None)
        self._display: Progress | None = None

    def update(self, done: int, total: int | None) -> None:
        with self._lock:
            self._state = (done, total)
            self._render()

    def show(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

        # Rich redirects standard error while the bar is visible, so that notes appear above it.
        display = Progress(
            TextColumn("Reading"),
            BarColumn(),
            TaskProgressColumn(),
            console=Console(stderr=True, soft_wrap=True),
            transient=True,
            redirect_stdout=False,
        )
        with self._lock:
            self._display = display
            self._render()
            display.start()

    def hide(self) -> None:
        with self._lock:
            if self._display is not None:
                self._display.stop()
                self._display = None

    def _render(self) -> None:
        if self._display is None:
            return
        done, total = self._state
        tasks = self._display.tasks
        if tasks and tasks[0].total == total:
            self._display.update(tasks[0].id, completed=done)
            return
        # A Rich task cannot revert to an unknown total, so it is replaced.
        for task in tasks:
            self._display.remove_task(task.id)
        self._display.add_task("", completed=done, total=total)
