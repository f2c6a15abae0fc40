"""The calls to chardet, which is imported only for input that is not UTF-8."""

import re
from collections.abc import Callable, Iterable

_SAMPLE_BYTES = 100_000
_MAX_LINE_BYTES = 1000
_LONG_ASCII_RUN = re.compile(rb"(?<![\0-\x7f])([\0-\x7f]{100})[\0-\x7f]+([\0-\x7f]{100})")
_DECLARATION_START = re.compile(rb"<(?=meta|\?xml)", re.IGNORECASE)
"""chardet obeys a charset declaration, even one that plain text merely quotes."""
_NON_ASCII_LETTER = re.compile(r"[^\W\0-\x7f]")
_RARE_ENCODINGS = (
    *(f"mac-{name}" for name in ("latin2", "iceland", "turkish", "greek")),
    *(f"iso8859-{part}" for part in (3, 4, 10, 14, 16)),
    *(f"cp{number}" for number in (737, 775, 856, 858, 860, 861, 862, 863, 864, 865, 869)),
)
"""chardet has no prior, and often prefers these to cp1252 on English text with a few symbols.

One is chosen only by a confidence margin of `_MIN_RARE_MARGIN`, on `_MIN_RARE_BYTES` distinct non-ASCII bytes.
"""
_MIN_RARE_MARGIN = 0.05
_MIN_RARE_BYTES = 3
_MIN_CONFIDENCE = 0.15
"""Below this, candidates within `_TIE_MARGIN` of the best are tied, and cp1252, the most common, wins a tie."""
_TIE_MARGIN = 0.025


def detect_wide_encoding(head: bytes) -> str | None:
    """Return the name of the UTF-16 or UTF-32 variant that `head`, which has no BOM, is in."""
    import chardet

    encoding = chardet.detect(head, compat_names=False)["encoding"] or ""
    return encoding if encoding.startswith(("utf-16", "utf-32")) else None


def extract_sample_lines(block: bytes) -> list[bytes]:
    """Return the lines of `block` that are evidence of its encoding, with long lines shortened."""
    if block.isascii():
        return [line for line in block.split(b"\n") if b"\x1b" in line or b"\x0e" in line]
    lines = (line for line in block.split(b"\n") if not line.isascii())
    return [_LONG_ASCII_RUN.sub(rb"\1 \2", line) if len(line) > _MAX_LINE_BYTES else line for line in lines]


def detect_legacy_encoding(lines: Iterable[bytes], declaration: bytes, report_note: Callable[[str], None]) -> str:
    """Return the most likely encoding of `lines`. `declaration` is the start of a page that may name its charset."""
    import chardet

    distinct_lines = list(dict.fromkeys(lines))
    sample = b"\n".join(distinct_lines[:: sum(map(len, distinct_lines)) // _SAMPLE_BYTES + 1])
    candidates = chardet.detect_all(
        declaration + b"\n" * bool(declaration) + _DECLARATION_START.sub(b" ", sample),
        ignore_threshold=True,
        encoding_era=~(chardet.EncodingEra.MAINFRAME | chardet.EncodingEra.LEGACY_REGIONAL),
        prefer_superset=True,
        compat_names=False,
    )
    best = candidates[0]
    candidates = [item for item in candidates if item["encoding"] not in _RARE_ENCODINGS] or candidates
    best_confidence = candidates[0]["confidence"]
    exceeds_margin = best["confidence"] > best_confidence + _MIN_RARE_MARGIN
    if exceeds_margin and sum(byte > 0x7F for byte in set(sample)) >= _MIN_RARE_BYTES:
        return best["encoding"] or "cp1252"
    tied = [item["encoding"] or "cp1252" for item in candidates if item["confidence"] > best_confidence - _TIE_MARGIN]
    if best_confidence >= _MIN_CONFIDENCE:
        return tied[0]
    encoding = "cp1252" if "cp1252" in tied else tied[0]
    letters = {name: _NON_ASCII_LETTER.findall(sample.decode(name, "replace")) for name in tied}
    if letters[encoding] and (alternative := next((name for name in tied if letters[name] != letters[encoding]), None)):
        report_note(f"ambiguous encoding: read as {encoding}, but it may be {alternative}. Name it with --encoding")
    return encoding
