import io
import sys

import pytest

from tfidf_cli.ingest import limits


@pytest.fixture(autouse=True)
def enter_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def set_stdin(monkeypatch):
    """A function that sets the content of standard input, and returns its path."""

    def set_content(data):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        return "-"

    return set_content


@pytest.fixture
def small_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 10_000)
