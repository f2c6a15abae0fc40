import bz2
import gzip
import lzma
import re
from compression import zstd
from pathlib import Path

import pytest
from support.documents import REPORT_WORDS, build_mbox, build_message, build_zip, load_report
from support.ingest import read_content, read_documents, read_paragraphs
from support.tables import build_ods, build_xlsx

from tfidf_cli.ingest.formats import FORMATS, detect_compression, match_signature, parse_suffixes

BINARY_SUFFIXES = ["pdf", "docx", "pptx", "ppt", "odp", "odt", "doc", "rtf", "epub"]
TEXT_SAMPLES = {
    "html": "\ufeff<!-- saved -->\n<!DOCTYPE HTML><p class=junk>comet",
    "xml": '<?xml version="1.0"?><junk>comet</junk>',
    "subtitles": "1\r\n00:00:01,000 --> 00:00:02,000\r\ncomet",
    "ipynb": '{\n "cells": [\n  {"cell_type": "code", "source": "comet"}]}',
    "latex": "% junk\n\\documentclass{junk}\\begin{document}comet\\end{document}",
    "eml": build_message("", "comet").as_string(),
    "mbox": build_mbox(build_message("", "comet")).decode(),
}
COMPOUND_FILE = b"\xd0\xcf\x11\xe0" + bytes(600)


def list_words(result):
    assert not result.errors
    return re.findall(r"\w+", " ".join(result.texts))


def test_suffixes():
    assert parse_suffixes("a.b/C.HTML.GZ") == (FORMATS["html"], ".gz")
    assert parse_suffixes("a.zst") == (None, ".zst")
    assert parse_suffixes("a.pdf/b") == (None, "")


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".gz", gzip.compress(b"a")),
        (".bz2", bz2.compress(b"a", 1)),
        (".bz2", bz2.compress(b"")),
        (".xz", lzma.compress(b"a")),
        (".zst", zstd.compress(b"a")),
        ("", b"BZh9 is text"),
    ],
    ids=range(6),
)
def test_compression_signatures(suffix, content):
    assert detect_compression(content) == suffix


@pytest.mark.parametrize("suffix", BINARY_SUFFIXES)
def test_binary_signature_on_a_compressed_pipe(set_stdin, suffix):
    assert set(list_words(read_documents(set_stdin(gzip.compress(load_report(suffix), 1))))) == REPORT_WORDS


@pytest.mark.parametrize("name", ["a", "a.txt", "a.html", "a.docx", "a.xls"])
@pytest.mark.parametrize("suffix", ["pdf", "pptx", "doc", "rtf"])
def test_binary_signature_overrides_any_suffix(name, suffix):
    assert set(list_words(read_content(name, load_report(suffix)))) == REPORT_WORDS


@pytest.mark.parametrize("format_name", TEXT_SAMPLES)
def test_text_signature(set_stdin, format_name):
    content = TEXT_SAMPLES[format_name].encode()
    assert match_signature(content) == format_name
    assert list_words(read_documents(set_stdin(content))) == ["comet"]
    for name in ("a.txt", "a.doc"):
        assert list_words(read_content(name, content)) == ["comet"]


def test_mail_without_mime_headers():
    assert match_signature(b"x-sender: ann\nReceived: from mail.example.org\n\tby host\n\nbody") == "eml"
    assert match_signature(b"Item: toner\nReceived: from the warehouse\n") is None


def test_text_signature_does_not_override_another_text_format():
    assert read_paragraphs("a.md", "<html>\n\n[comet](junk)") == ["comet"]


def test_input_format_overrides_the_signature():
    assert read_paragraphs("a.html", "<html>comet", input_format="text") == ["<html>comet"]


@pytest.mark.parametrize(
    "head",
    [
        b"%PDF-1.4 is the header",
        b"PAR1 is a receptor",
        b"<p>a fragment",
        b"From 9:00 to 10:00\nwe meet",
        b"From " + b"a" * 40 + b" Mon Sep 17 00:00:00 2001\nFrom: a\n",
        b"Title: notes\nAuthor: Ann\n\nMIME-Version: 1.0",
        b'{"cells": [1, 2]}',
        build_zip({"a.txt": "", "word/document.xml": ""}),
    ],
    ids=range(8),
)
def test_similar_content_matches_no_signature(head):
    assert match_signature(head) is None


@pytest.mark.parametrize(
    ("name", "content"), [("a.zip", build_zip({"a.txt": "a"})), ("a.msg", COMPOUND_FILE)], ids="12"
)
def test_archive_and_outlook_message_are_skipped(name, content):
    result = read_content(name, content)
    assert (result.names, result.errors, [*result.diagnostics.skipped.values()]) == ([], "", [[name]])


def test_encrypted_package_is_named():
    content = COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le")
    assert read_content("a.pptx", content).errors.startswith("a.pptx: password-protected")


def test_piped_spreadsheets_are_tables(set_stdin):
    rows = [["review"], ["sturdy tripod"]]
    xls = (Path(__file__).parents[1] / "fixtures/rows.xls").read_bytes()
    for content in (xls, build_ods(rows), build_xlsx(first=rows)):
        assert {"review", "tripod"} <= set(list_words(read_documents(set_stdin(content))))
        assert read_documents(set_stdin(content), text="review").texts[0] == "sturdy tripod"


def test_document_is_not_a_table(set_stdin):
    assert "not a table" in read_documents(set_stdin(load_report("pdf")), text="body").errors


@pytest.mark.parametrize("format_name", sorted(FORMATS.keys() - {"mbox"}))
def test_empty_file_is_an_empty_document(format_name):
    assert read_paragraphs(f"a{FORMATS[format_name].suffixes[0]}", b"") == []


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_text_with_a_word_or_excel_suffix(encoding):
    for name in ("a.doc", "a.rtf"):
        assert read_paragraphs(name, "comet tail".encode(encoding)) == ["comet tail"]
    assert read_content("a.xls", "id\tbody\n1\tcomet".encode(encoding), text="body").texts == ["comet"]


@pytest.mark.parametrize("name", ["a.doc", "a.rtf", "a.xls"])
def test_binary_data_with_a_word_or_excel_suffix_is_an_error(name):
    assert "damaged" in read_content(name, bytes(range(256))).errors


@pytest.mark.parametrize(
    "content",
    [
        TEXT_SAMPLES["xml"].encode("utf-16"),
        TEXT_SAMPLES["subtitles"].replace("1", "0", 1).encode(),
        b"% junk\n\\PassOptionsToPackage{junk}{junk}\n" + TEXT_SAMPLES["latex"].encode(),
        b'{"metadata": {"kernelspec": {}}, "cells": [{"cell_type": "code", "source": "comet"}]}',
        b"MIME-Version: 1.0\nContent-Type: text/html\n\n<p>comet",
    ],
    ids=["utf-16", "cue-0", "pandoc", "kaggle", "mhtml"],
)
def test_signature_variant(set_stdin, content):
    assert list_words(read_documents(set_stdin(content))) == ["comet"]


@pytest.mark.parametrize("name", ["a.txt", "a.txt.gz", "a.html"])
def test_escaped_return_outside_a_table(name):
    content = b"red_x000D_\nwine"
    assert read_paragraphs(name, gzip.compress(content) if name.endswith(".gz") else content) == ["red wine"]
