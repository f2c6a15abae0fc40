from pathlib import Path
from types import SimpleNamespace

import pytest

from tfidf_cli import Corpus, EmptyCorpusError, InputError, Listener
from tfidf_cli.api.listener import create_progress_callback
from tfidf_cli.execution.local import LocalExecutor


class RecordingListener(Listener):
    def __init__(self):
        self.updates, self.notes, self.errors = [], [], []

    def progress(self, done, total):
        self.updates.append((done, total))

    def note(self, text):
        self.notes.append(text)

    def error(self, error):
        self.errors.append(error.message)


def test_unreadable_input_raises_by_default(write_files, capsys):
    write_files({"a.txt": "comet"})
    with pytest.raises(InputError, match=r"lost\.txt"):
        Corpus(["a.txt", Path("lost.txt")])
    assert capsys.readouterr() == ("", "")


def test_listener_receives_progress_notes_and_errors(write_files):
    write_files({"docs/a.txt": "comet", "docs/b.bin": bytes(10)})
    listener = RecordingListener()
    corpus = Corpus(["docs", "lost.txt"], listener=listener)
    assert len(corpus) == 1
    assert listener.updates[-1] == (15, 15)
    assert listener.notes == corpus.notes == ["skipped 1 binary file: docs/b.bin"]
    assert listener.errors == ["lost.txt: No such file or directory"]


@pytest.mark.parametrize(
    ("files", "options", "hint"),
    [
        ({"docs/a.bin": bytes(10)}, {}, "--input-format"),
        ({"docs/a.txt": "comet"}, {"text": "body", "id": "id"}, "--text reads only tables"),
        ({"docs/.a.txt": "comet"}, {}, "--hidden"),
    ],
)
def test_empty_corpus_error_has_a_hint(write_files, files, options, hint):
    write_files(files)
    with pytest.raises(EmptyCorpusError, match=f"no documents in docs.*{hint}"):
        Corpus("docs", **options)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"id": "ticket"}, ["--id ticket is not unique: 1 row repeats an earlier value, such as 'T-7'"]),
        ({"id": "team"}, ["--id team is not unique: 2 rows repeat an earlier value, such as 'ops'"]),
        ({"id": "text"}, []),
        ({"group_by": "team"}, []),
        ({"id": "ticket", "group_by": "team"}, ["--id has no effect on groups, except to name the rows in --examples"]),
        ({"id": "ticket", "group_by": "team", "examples": 1}, []),
    ],
)
def test_id_notes(write_files, options, expected):
    write_files({"a.csv": "ticket,team,text\nT-7,ops,apples\nT-8,ops,pears\nT-7,ops,plums\n"})
    assert Corpus("a.csv", text="text", **options).notes == expected


def test_progress_total_is_unknown_once_it_is_exceeded():
    listener = RecordingListener()
    on_read = create_progress_callback(listener, [SimpleNamespace(size=10)])
    on_read(10)
    on_read(1)
    assert listener.updates == [(10, 10), (11, None)]


def test_executor_is_closed_if_the_constructor_fails(write_files, monkeypatch):
    closed = []
    monkeypatch.setattr(LocalExecutor, "close", lambda executor: closed.append(executor))
    with pytest.raises(InputError) as error:
        Corpus("lost.txt")
    # The traceback still references the corpus, so garbage collection has not closed it.
    assert error.traceback
    assert len(closed) == 1
