import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.documents import build_mbox, build_message
from support.ingest import read_content, read_documents, write_file

MAILBOX = build_mbox(
    build_message("Invoice", "café", '"Lee, Ann" <Ann@Example.org>', cte="8bit"), build_message("Printer", "toner")
)


def test_each_message_is_a_document_beside_other_files():
    result = read_documents(write_file("a.mbox.gz", gzip.compress(MAILBOX)), write_file("b.txt", "comet"))
    assert result.names == ["a.mbox.gz:1", "a.mbox.gz:2", "b.txt"]
    assert [text.split() for text in result.texts] == [["Invoice", "café"], ["Printer", "toner"], ["comet"]]


@pytest.mark.parametrize(
    ("column", "expected"),
    [("from", "ann@example.org"), ("to", "help@example.org"), ("subject", "Invoice"), ("date:month", "2026-03")],
)
def test_columns(column, expected):
    assert read_content("a.mbox", MAILBOX, text="body", group_by=column).documents[0] == (expected, "café")


def test_unknown_column_lists_the_columns():
    assert "subject, body, from, to, date" in read_content("a.mbox", MAILBOX, text="cc").errors


def test_mailman_address():
    content = "From a\nFrom: ann at example.org (Ann)\n\nbody"
    assert read_content("a.mbox", content, text="from").texts == ["ann@example.org"]


def test_per_line_has_a_line_for_each_message():
    assert [text.split() for text in read_content("a.mbox", MAILBOX, per="line").texts][1] == ["Printer", "toner"]


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\r\n"), ("utf-8", "\r"), ("utf-16", "\r\n")])
def test_line_ends_and_encodings(encoding, line_end):
    content = MAILBOX.decode().replace("\n", line_end).encode(encoding)
    assert read_content("a.mbox", content, text="body").texts == ["café", "toner"]


def test_each_message_has_its_own_charset():
    messages = [build_message("", "Мир", charset=charset, cte="8bit") for charset in ("koi8-r", "cp1251", "utf-8")]
    assert read_content("a.mbox", build_mbox(*messages), text="body").texts == ["Мир"] * 3


def test_body_lines_that_start_with_from():
    content = "From a\nTo: b\n\n>From here\n\nFrom 10:30 on\nwe meet\n\nFrom b\nTo: c\nSubject: d\n\nsecond"
    assert read_content("a.mbox", content, text="body").texts == ["From here\n\nFrom 10:30 on\nwe meet", "second"]


def test_unreadable_body_is_an_error_for_its_row():
    content = build_mbox(build_message("A", "first"), build_message("Secret", "-----BEGIN PGP MESSAGE-----")) + MAILBOX
    result = read_content("a.mbox", content)
    assert (len(result.names), result.texts[1]) == (4, "Secret")
    assert result.errors.startswith("a.mbox:2: the message body is encrypted")
    assert not read_content("a.mbox", content, text="subject").errors


def test_other_content_is_an_error():
    assert "not a mailbox" in read_content("a.mbox", "Subject: a\n\nbody").errors


def test_size_limit_applies_to_a_message_not_to_the_file(small_limit):
    assert len(read_content("a.mbox", MAILBOX * 50, batch_bytes=2000).names) == 100
    assert "1 GB" in read_content("a.mbox", build_mbox(build_message("", "spam\n" * 5000)), batch_bytes=2000).errors


@given(st.lists(st.text("ab", min_size=1, max_size=50), min_size=1, max_size=6), st.integers(40, 4000))
def test_rows_do_not_depend_on_the_block_size(bodies, batch_bytes):
    content = build_mbox(*(build_message("", body) for body in bodies))
    assert read_content("a.mbox", content, text="body", batch_bytes=batch_bytes).texts == bodies
