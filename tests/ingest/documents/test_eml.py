import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.documents import build_message
from support.ingest import read_content, read_paragraphs


@pytest.mark.parametrize("transfer_encoding", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "koi8-r"])
def test_subject_and_body_are_decoded(transfer_encoding, charset):
    message = build_message("Café invoice", "Мир", cte=transfer_encoding, charset=charset)
    assert read_paragraphs("a.eml", bytes(message)) == ["Café invoice", "Мир"]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (b"=?utf-8?q?caf=C3?=\n =?utf-8?q?=A9?= menu", "café menu"),
        ("café =?iso-8859-1?q?cr=E8me?=".encode(), "café crème"),
        (b"=?x-unknown?q?caf=C3=A9?=", "café"),
        (b"=?utf-8?b?x?=", "=?utf-8?b?x?="),
    ],
)
def test_malformed_subjects(header, expected):
    assert read_paragraphs("a.eml", b"SUBJECT: " + header + b"\n\n") == [expected]


@pytest.mark.parametrize(("html", "expected"), [("<p>rich <b>text</b>", "rich text"), ("<img src=a>", "plain")])
def test_last_alternative_with_text_is_read(html, expected):
    message = build_message("Subject", "plain")
    message.add_alternative(html, subtype="html")
    message.add_alternative("BEGIN:VCALENDAR", subtype="calendar")
    assert read_paragraphs("a.eml", bytes(message)) == ["Subject", expected]


def test_attachments_are_skipped_and_inline_parts_are_read():
    message = build_message("Subject", "<p>body", subtype="html")
    message.add_related("junk")
    message.add_attachment("junk")
    message.add_attachment("junk", disposition="inline", filename="log.txt")
    message.add_attachment(build_message("Junk", "junk"))
    message.add_attachment(build_message("Forwarded", "quoted"), disposition="inline")
    assert read_paragraphs("a.eml", bytes(message)) == ["Subject", "body", "Forwarded", "quoted"]


def test_last_boundary_without_its_final_hyphens():
    assert read_paragraphs("a.eml", "Content-Type: multipart/mixed; boundary=b\n\n--b\n\nbody\n--b\n") == ["body"]


def test_flowed_text_is_unwrapped():
    content = "Content-Type: text/plain; format=flowed; delsp=yes\n\ntele \nscope  \nlens"
    assert read_paragraphs("a.eml", content) == ["telescope lens"]


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_message_saved_by_an_editor(encoding, line_end):
    content = bytes(build_message("Subject", "café", cte="8bit")).decode().replace("\n", line_end).encode(encoding)
    assert read_paragraphs("a.eml", content) == ["Subject", "café"]


def test_encoding_option_applies_without_a_charset():
    assert read_paragraphs("a.eml", "To: a\n\nМир".encode("cp866"), encoding="cp866") == ["Мир"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Content-Type: multipart/mixed; boundary=b\n\n--b\n\nhalf", "truncated"),
        ("Content-Type: multipart/mixed; boundary=b\n\n", "truncated"),
        ("Content-Type: application/pkcs7-mime\nContent-Disposition: attachment\n\nAAAA", "encrypted"),
        ("Subject: a\n\n-----BEGIN PGP MESSAGE-----\n", "encrypted"),
    ],
)
def test_error_names_the_cause(content, cause):
    assert cause in read_content("a.eml", content).errors


@given(*[st.lists(st.text("aéЖ猫=?", min_size=1, max_size=30), min_size=1, max_size=9).map(" ".join)] * 2)
def test_round_trip(subject, body):
    assert read_paragraphs("a.eml", bytes(build_message(subject, body))) == [subject, body]
