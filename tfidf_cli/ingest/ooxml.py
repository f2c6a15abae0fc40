"""ZIP container checks for Office Open XML, OpenDocument and EPUB files."""

import re
import zipfile
from collections.abc import Iterable
from typing import BinaryIO

from tfidf_cli.errors import UnreadableError
from tfidf_cli.ingest import limits
from tfidf_cli.ingest.formats import COMPOUND_FILE_SIGNATURE, ZIP_SIGNATURE

PASSWORD_ERROR = ("password-protected or encrypted", "Save a copy without the password or DRM")
_ENCRYPTION_MANIFESTS = ("META-INF/encryption.xml", "META-INF/manifest.xml")
_ENCRYPTED_CONTENT_PATTERN = re.compile(rb"""CipherReference[^<>]*\.x?html?["']|encryption-data""")


def open_archive(file: BinaryIO, suffix: str) -> zipfile.ZipFile:
    """Open `file` as an unencrypted ZIP archive whose XML parts are within the size limit. `suffix` is for the hint."""
    signature = file.read(len(ZIP_SIGNATURE))
    if signature == COMPOUND_FILE_SIGNATURE:
        # Office stores an encrypted package in a compound file.
        raise UnreadableError(
            "password-protected, or in an Office 97 format", f"Save a copy as {suffix}, without a password"
        )
    if signature == ZIP_SIGNATURE and not zipfile.is_zipfile(file):
        raise UnreadableError("damaged or truncated: the ZIP directory at its end is missing", "Get a fresh copy")
    archive = zipfile.ZipFile(file)
    validate_part_sizes(filter(is_xml, archive.infolist()))
    manifests = (archive.read(name) for name in archive.namelist() if name in _ENCRYPTION_MANIFESTS)
    if any(map(_ENCRYPTED_CONTENT_PATTERN.search, manifests)):
        raise UnreadableError(*PASSWORD_ERROR)
    return archive


def validate_part_sizes(parts: Iterable[zipfile.ZipInfo]) -> None:
    """Check the declared sizes, which is sufficient because `zipfile` never decompresses more than is declared."""
    if sum(part.file_size for part in parts) > limits.MAX_DOCUMENT_BYTES:
        raise UnreadableError(
            "decompresses to more than 1 GB, the limit", "Save it as text or CSV, and use --per line or --text"
        )


def is_xml(part: zipfile.ZipInfo) -> bool:
    return part.filename.lower().endswith((".xml", ".rels", "html", ".htm"))
