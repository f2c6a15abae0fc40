import io
import sys
import threading

import pytest

from tfidf_cli.output import stderr


class FakeTerminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.rendered = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if "%" in text:
            self.rendered.set()
        return super().write(text)


def test_messages_escape_control_characters(capsys):
    stderr.print_note("skipped [bold]a\x1b[2J\n\u202e\udcff")
    stderr.print_error("café")
    assert capsys.readouterr() == ("", "tfidf: skipped [bold]a\\x1b[2J\\n\\u202e\\udcff\ntfidf: error: café\n")


@pytest.mark.parametrize(
    ("stream", "enabled", "delay"), [(io.StringIO, True, 0), (FakeTerminal, False, 0), (FakeTerminal, True, 600)]
)
def test_no_progress_bar_in_a_pipe_when_quiet_or_before_the_delay(monkeypatch, stream, enabled, delay):
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr(stderr, "PROGRESS_DELAY_SECONDS", delay)
    with stderr.show_progress(enabled) as update:
        update(1, 2)
    assert sys.stderr.getvalue() == ""


def test_progress_bar_is_cleared_on_exit(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := FakeTerminal())
    monkeypatch.setattr(stderr, "PROGRESS_DELAY_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    with stderr.show_progress(True) as update:
        update(1, 2)
        assert terminal.rendered.wait(30)
        stderr.print_note("skipped [bold]a")
        update(0, None)
    output = terminal.getvalue()
    assert all(text in output for text in ["Reading", "50%", "tfidf: skipped [bold]a"])
    assert output.endswith("\x1b[2K")
    assert sys.stderr is terminal


def test_no_thread_starts_before_the_first_update(monkeypatch):
    monkeypatch.setattr(sys, "stderr", FakeTerminal())
    threads = threading.enumerate()
    with stderr.show_progress(True):
        assert threading.enumerate() == threads
