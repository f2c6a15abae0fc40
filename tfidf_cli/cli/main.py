"""The entry point: the command group, signal handling and exit codes."""

import os
import signal
import sys
from contextlib import suppress
from types import FrameType
from typing import NoReturn

import click

from tfidf_cli import __version__
from tfidf_cli.cli.commands import COMMANDS
from tfidf_cli.cli.options import format_epilog
from tfidf_cli.errors import TfidfError, UsageError
from tfidf_cli.execution.process_tuning import tune_process
from tfidf_cli.output.stderr import print_error

EXIT_FAILURE = 1
EXIT_USAGE = 2
EXIT_SIGNAL_BASE = 128
"""As in a shell, the exit code after a signal is this plus the signal's number."""


class _OrderedGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_OrderedGroup,
    commands=COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog=format_epilog(
        [
            "tfidf top -k 5 docs/",
            "tfidf top reviews.csv --text review --group-by stars --phrases --examples 3 -o report.html",
            'tfidf search "heat wave" docs/',
            'eval "$(_TFIDF_COMPLETE=bash_source tfidf)"   # completion; also zsh_source, fish_source',
        ]
    ),
)
@click.version_option(__version__, prog_name="tfidf", message="%(prog)s %(version)s")
def tfidf() -> None:
    """Extract keywords from documents with TF-IDF."""


def run(arguments: list[str] | None = None) -> int:
    """Run a command line, by default that of `sys.argv`, and return its exit code."""
    try:
        # Click would expand wildcards in every argument on Windows, including --include patterns and queries.
        succeeded = tfidf.main(arguments, "tfidf", standalone_mode=False, windows_expand_args=False)
        return EXIT_FAILURE if succeeded is False else 0
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort, KeyboardInterrupt:
        return EXIT_SIGNAL_BASE + signal.SIGINT
    except (TfidfError, OSError) as error:
        print_error(str(error))
        return EXIT_USAGE if isinstance(error, UsageError) else EXIT_FAILURE
    except MemoryError:
        print_error("out of memory. Try fewer --jobs, shorter --ngrams or less input")
        return EXIT_FAILURE


def _install_signal_handlers() -> None:
    """Make termination signals unwind the stack, which removes temporary files."""
    # A signal that is already ignored, as SIGHUP is under nohup, stays ignored.
    numbers = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    numbers = [number for number in numbers if signal.getsignal(number) is not signal.SIG_IGN]

    def raise_exit(signal_number: int, frame: FrameType | None) -> NoReturn:
        # A closing terminal sends SIGHUP twice, and the second must not interrupt the cleanup.
        for number in numbers:
            signal.signal(number, lambda *_: None)
        raise SystemExit(EXIT_SIGNAL_BASE + signal_number)

    for number in numbers:
        signal.signal(number, raise_exit)


def main() -> NoReturn:
    tune_process()
    _install_signal_handlers()
    try:
        exit_code = run()
    except SystemExit as system_exit:
        exit_code = system_exit.code if isinstance(system_exit.code, int) else EXIT_FAILURE
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    # All output is closed. Interpreter shutdown would wait for busy threads, and free the arrays one by one.
    os._exit(exit_code)
