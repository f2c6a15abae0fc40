import os

import pytest
from support.ingest import write_file

from tfidf_cli.errors import InputError
from tfidf_cli.ingest.list_files import read_file_list, read_word_list


def test_file_list():
    assert read_file_list(write_file("l", "\ufeffa b\r\n\r\n-\n"), nul=False) == ["a b", os.path.join(".", "-")]
    assert read_file_list(write_file("l", "a\nb\0c\0"), nul=True) == ["a\nb", "c"]
    assert read_file_list(write_file("l", "a\r\nb".encode("utf-16")), nul=False) == ["a", "b"]


def test_word_list():
    path = write_file("l", " crème brûlée \r\n\r\ncafé".encode("cp1252"))
    assert read_word_list(path) == ["crème brûlée", "café"]


def test_unreadable_list():
    with pytest.raises(InputError, match="missing: No such file"):
        read_word_list("missing")
    with pytest.raises(InputError, match="l: binary data"):
        read_word_list(write_file("l", bytes(range(256))))
