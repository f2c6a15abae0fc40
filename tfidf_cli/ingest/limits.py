"""The size limit of one document."""

from collections.abc import Iterable, Iterator

from tfidf_cli.errors import UnreadableError

MAX_DOCUMENT_BYTES = 1 << 30


def validate_size(size: int, hint: str = "Use --per line (or --text for a table), or split the file") -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise UnreadableError("more than 1 GB, the limit for one document", hint)


def limit_blocks(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield `blocks`, and raise `UnreadableError` as soon as their total exceeds `MAX_DOCUMENT_BYTES`."""
    size = 0
    for block in blocks:
        size += len(block)
        validate_size(size)
        yield block
