"""The `Listener` of the command line. It has its own module because its base class imports NumPy."""

from collections.abc import Callable

from tfidf_cli.api.listener import Listener
from tfidf_cli.errors import InputError
from tfidf_cli.output.stderr import print_error, print_note


class StderrListener(Listener):
    def __init__(self, update_progress: Callable[[int, int | None], None], quiet: bool) -> None:
        self._update_progress = update_progress
        self._quiet = quiet
        self.error_count = 0

    def progress(self, done: int, total: int | None) -> None:
        self._update_progress(done, total)

    def note(self, text: str) -> None:
        if not self._quiet:
            print_note(text)

    def error(self, error: InputError) -> None:
        self.error_count += 1
        print_error(str(error))
