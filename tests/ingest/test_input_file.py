import bz2
import errno
import gzip
import io
import lzma
import os
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from compression import zstd
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.ingest import collect_documents, read_content, read_documents, write_file

from tfidf_cli.errors import WorkerError
from tfidf_cli.ingest.batch import BINARY_FILE, Diagnostics
from tfidf_cli.ingest.config import InputConfig
from tfidf_cli.ingest.planner import plan_file_splits

COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": partial(bz2.compress, compresslevel=1),
    "xz": partial(lzma.compress, preset=0),
    "zst": zstd.compress,
}


@pytest.mark.parametrize("suffix", COMPRESSORS)
class TestCompression:
    def test_file_pipe_and_missing_suffix(self, suffix, set_stdin):
        data = COMPRESSORS[suffix](b"<p>comet") + COMPRESSORS[suffix](b" tail")
        assert read_content(f"a.HTML.{suffix}", data).texts == read_content("a.html", data).texts == ["comet tail"]
        assert read_documents(set_stdin(data), input_format="html").documents == [("<stdin>", "comet tail")]

    def test_long_document_is_read_twice(self, suffix):
        text = " ".join(map(str, range(20_000)))
        assert read_content(f"a.txt.{suffix}", COMPRESSORS[suffix](text.encode()), batch_bytes=4000).texts == [text]

    def test_no_fragment_of_a_truncated_document_is_counted(self, suffix):
        data = COMPRESSORS[suffix](" ".join(map(str, range(50_000))).encode())[:-30]
        result = read_documents(write_file(f"a.txt.{suffix}", data), write_file("b.txt"), batch_bytes=1000)
        assert result.names == ["b.txt"]
        assert result.errors.startswith(f"a.txt.{suffix}: damaged or incomplete .{suffix} file")
        assert not result.diagnostics.is_transient

    @pytest.mark.parametrize("per", ["file", "line"])
    def test_limit_applies_after_decompression(self, suffix, per, small_limit):
        result = read_content(f"a.txt.{suffix}", COMPRESSORS[suffix](b"spam " * 9999), per=per, batch_bytes=400)
        assert result.names == []
        assert "--per line" in result.errors


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "-"])
def test_limit_applies_to_one_document_only(name, set_stdin, small_limit):
    def read_input(**options):
        data = b"comet\n" * 2000
        return read_documents(set_stdin(data) if name == "-" else write_file(name, data), batch_bytes=400, **options)

    rejected = read_input()
    assert (rejected.names, "1 GB" in rejected.errors) == ([], True)
    assert len(read_input(per="line").names) == 2000


@given(
    st.lists(st.sampled_from([b"a", b" ", b"\r", b"\n", b"\0", b"\1" * 9, b"\xc3\xa9", b"\xef\xbb\xbf", b"<html>"])),
    st.sampled_from(["a", "a.txt"]),
    st.sampled_from(["file", "line"]),
)
def test_small_file_reads_like_its_compressed_copy(tokens, name, per):
    small = read_content(name, b"".join(tokens), per=per)
    streamed = read_content(name, gzip.compress(b"".join(tokens)), per=per)
    assert (small.documents, small.errors) == (streamed.documents, streamed.errors)


def test_long_pipe_is_one_document(set_stdin):
    text = "\n".join(map(str, range(20_000)))
    assert read_documents(set_stdin(text.encode()), "-", batch_bytes=4000).texts == [text]


def test_full_temporary_directory(set_stdin, monkeypatch):
    class FullFile(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **options: FullFile())
    with pytest.raises(WorkerError, match="space"):
        read_documents(set_stdin(b"comet\n" * 2000), batch_bytes=400)


def test_file_deleted_after_the_walk():
    splits = plan_file_splits([write_file("a"), write_file("b")], InputConfig(), Diagnostics())
    os.remove("a")
    result = collect_documents(splits)
    assert (result.names, result.errors[:15], result.diagnostics.is_transient) == (["b"], "a: No such file", True)


@pytest.mark.parametrize("size", [0, 6])
def test_file_truncated_after_the_walk(size):
    splits = plan_file_splits([write_file("a", "comet tail")], InputConfig(), Diagnostics())
    os.truncate("a", size)
    result = collect_documents(splits)
    assert result.names == []
    assert result.errors.startswith(f"a: truncated during the run: it ended after {size} of 10 bytes")


def test_file_that_grows_after_the_walk_is_read_whole():
    splits = plan_file_splits([write_file("a", "comet"), write_file("b")], InputConfig(), Diagnostics())
    write_file("a", "comet tail")
    write_file("b", "moon")
    assert collect_documents(splits).texts == ["comet tail", "moon"]


def test_splits_are_read_from_another_working_directory(monkeypatch):
    splits = plan_file_splits([write_file("d/a", "comet")], InputConfig(), Diagnostics())
    monkeypatch.chdir("d")
    assert collect_documents(splits).documents == [("d/a", "comet")]


def test_archives_are_skipped():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.write(write_file("a.txt", "comet"))
    for name, mode in {"a.tar": "w", "a.tar.gz": "w:gz", "a.tgz": "w:gz"}.items():
        with tarfile.open(name, mode) as archive:
            archive.add("a.txt")
    result = read_documents(".")
    assert (result.names, result.errors) == (["./a.txt"], "")
    assert result.diagnostics.skipped == {BINARY_FILE: ["./a.tar", "./a.tar.gz", "./a.tgz", "./a.zip"]}


def test_mailbox_between_files_is_one_document_per_message():
    message = "From ann@example.org Thu Jan 15 09:00:00 2026\nSubject: Invoice\n\nRefund\n\n"
    for name, content in {"a.txt": "comet", "b.mbox": message * 2, "c.txt": "moon"}.items():
        write_file(f"d/{name}", content)
    names = ["d/a.txt", "d/b.mbox:1", "d/b.mbox:2", "d/c.txt"]
    assert read_documents("d").names == read_documents("d", per="folder").member_names == names
    result = read_documents("d/b.mbox")
    assert ([text.split() for text in result.texts], result.notes) == ([["Invoice", "Refund"]] * 2, "")


def test_utf8_text_and_csv_import_no_slow_library():
    write_file("a.txt", "café \x1b[1m")
    write_file("a.csv", 'id,t\n,"café"\n')
    script = """if True:
        import sys
        import tfidf_cli.ingest.config, tfidf_cli.ingest.formats
        assert "numpy" not in sys.modules
        from tfidf_cli.ingest.config import InputConfig
        from tfidf_cli.ingest.batch import Diagnostics
        from tfidf_cli.ingest.planner import plan_file_splits
        for config in [InputConfig(), InputConfig("line"), InputConfig(text="t", id="id")]:
            assert next(plan_file_splits(["."], config, Diagnostics())[0].batches()).data
        print(*{"chardet", "dateutil", "pandas", "rignore", "turbohtml"} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""
