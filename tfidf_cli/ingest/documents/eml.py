"""E-mail messages: the decoded subject and one alternative of the body, without attachments."""

import re
from contextlib import suppress
from email import message_from_bytes
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError, StartBoundaryNotFoundDefect
from email.header import decode_header
from email.message import Message
from typing import cast

from tfidf_cli.errors import UnreadableError
from tfidf_cli.ingest.encoding import decode_bom, decode_text
from tfidf_cli.ingest.input_file import InputFile

_ENCRYPTED_TYPES = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_ENCRYPTED_ERROR = ("the message body is encrypted (PGP or S/MIME)", "Save a decrypted copy")


def read_text(input_file: InputFile) -> str:
    message = parse_message(b"".join(input_file.read_document_blocks()))
    return _extract_subject_and_body(message, input_file.input_config.encoding)


def parse_message(content: bytes) -> Message:
    # The default compat32 policy parses headers lazily, and is several times faster than `email.policy.default`.
    return message_from_bytes(decode_bom(content).lstrip())


def get_header(message: Message, name: str) -> str:
    """Return the unfolded value of header `name` (lower case) with RFC 2047 words still encoded, or ""."""
    value = next((value for key, value in message.raw_items() if key.lower() == name), "")
    return " ".join(decode_text(value.encode("utf-8", "surrogateescape"), message.get_content_charset()).split())


def extract_subject(message: Message) -> str:
    def decode_words(match: re.Match[str]) -> str:
        with suppress(HeaderParseError):
            words = decode_header(match[0])
            return "".join(word if isinstance(word, str) else decode_text(word, charset) for word, charset in words)
        return match[0]

    # Adjacent words are decoded together, because some mailers split a character between two.
    return re.sub(
        r"(?:=\?[^?\s]++\?[bBqQ]\?[^?]*+\?=(?: (?==\?))?){1,100}+", decode_words, get_header(message, "subject")
    )


def extract_body(part: Message, encoding: str | None = None) -> str:
    """Return the text that a mail client shows for `part`. `encoding` applies where no charset is declared."""
    content_type = part.get_content_type()
    if part.get_content_disposition() == "attachment" and content_type not in _ENCRYPTED_TYPES:
        return ""
    if content_type in _ENCRYPTED_TYPES:
        raise UnreadableError(*_ENCRYPTED_ERROR)
    if _is_truncated(part):
        raise UnreadableError("truncated or damaged message: a MIME boundary is missing", "Get a fresh copy")
    if not part.is_multipart():
        is_body = content_type in ("text/plain", "text/html") and not part.get_filename()
        return _decode_text_part(part, encoding) if is_body else ""
    children = cast(list[Message], part.get_payload())
    if content_type == "message/rfc822":
        return _extract_subject_and_body(children[0], encoding)
    if content_type == "multipart/alternative":
        # RFC 2046 orders alternatives by increasing preference.
        return next(filter(str.strip, (extract_body(child, encoding) for child in reversed(children))), "")
    if content_type == "multipart/related":  # The other parts are resources of the root.
        return next(filter(str.strip, (extract_body(child, encoding) for child in children)), "")
    return "\n\n".join(filter(None, (extract_body(child, encoding) for child in children)))


def _is_truncated(part: Message) -> bool:
    defect_types = set(map(type, part.defects))
    if CloseBoundaryNotFoundDefect not in defect_types:
        return StartBoundaryNotFoundDefect in defect_types
    # Some mailers omit the final "--" of the last boundary, which then starts an empty part.
    last_child = cast(list[Message], part.get_payload())[-1]
    return bool(last_child.keys() or str(last_child.get_payload()).strip())


def _extract_subject_and_body(message: Message, encoding: str | None) -> str:
    return f"{extract_subject(message)}\n\n{extract_body(message, encoding)}"


def _decode_text_part(part: Message, encoding: str | None) -> str:
    is_html = part.get_content_subtype() == "html"
    payload = cast(bytes, part.get_payload(decode=True))
    text = decode_text(payload, part.get_content_charset(encoding), web_page=is_html)
    if is_html:
        from tfidf_cli.ingest.documents.html import extract_visible_text

        return extract_visible_text(text)
    if text.lstrip().startswith("-----BEGIN PGP MESSAGE-----"):
        raise UnreadableError(*_ENCRYPTED_ERROR)
    if str(part.get_param("delsp")).lower() == "yes":  # RFC 3676 may wrap a line inside a word.
        return re.sub(r" \r?\n(?:>+ ?)?", "", text)
    return text
