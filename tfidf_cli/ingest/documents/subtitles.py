"""SubRip and WebVTT subtitles: the cue text, one cue a line, with rolling captions counted once."""

import html
import re

from tfidf_cli.errors import UnreadableError
from tfidf_cli.ingest.input_file import InputFile

_TIMESTAMP = r"\d{1,4}+:\d\d?+(?::\d\d?+)?+(?:[.,]\d{1,3}+)?+"
_TIMING = rf"\n[ \t]*+({_TIMESTAMP})[ \t]*+-->[ \t]*+({_TIMESTAMP}).*+"
# A WebVTT cue ends at an empty line. SubRip cues may contain one, and end at the next cue's number.
_WEBVTT_CUE_PATTERN = re.compile(rf"{_TIMING}((?:\n(?![\d:.,\t ]++-->).++)*+)")
_SUBRIP_CUE_PATTERN = re.compile(rf"{_TIMING}((?:\n(?!(?:[\d\t \ufeff]++\n)?[\d:.,\t ]++-->).*+)*+)")
# Ruby annotations, tags, karaoke timestamps, and the {\an8} overrides that SubRip borrowed from SubStation Alpha.
_MARKUP_PATTERN = re.compile(r"<rt>[^<\0]*+|</?[A-Za-z0-9][^<>\n]*+>|\{\\[^{}\n]*+\}")
_MAX_ROLLING_GAP_SECONDS = 0.05
_MAX_ROLLING_LINES = 4


def read_text(input_file: InputFile) -> str:
    content = "\n" + input_file.read_whole_text().decode().replace("\0", "").strip()
    is_webvtt = content.startswith("\nWEBVTT")
    cues = (_WEBVTT_CUE_PATTERN if is_webvtt else _SUBRIP_CUE_PATTERN).findall(content)
    if not cues and not is_webvtt and content.strip():
        raise UnreadableError("not SubRip or WebVTT: no line has a cue timing", "Use --input-format text")
    # One pass over all the payloads is several times faster than one pass for each.
    payloads = html.unescape(_MARKUP_PATTERN.sub("", "\0".join(payload for _, _, payload in cues)))
    texts = []
    previous_end = "0"
    previous_lines: tuple[str, ...] = ()
    for (start, end, _), payload in zip(cues, payloads.replace("\\N", "\n").split("\0"), strict=False):
        lines = tuple(filter(None, map(str.strip, payload.split("\n"))))
        text = " ".join(lines)
        if text.startswith(previous_lines) and _compute_gap_seconds(previous_end, start) <= _MAX_ROLLING_GAP_SECONDS:
            text = _remove_repeated_lines(text, previous_lines)
        texts.append(text)
        previous_end, previous_lines = end, lines[-_MAX_ROLLING_LINES:]
    return "\n".join(filter(None, texts))


def _compute_gap_seconds(end: str, next_start: str) -> float:
    return _parse_timestamp(next_start) - _parse_timestamp(end)


def _parse_timestamp(timestamp: str) -> float:
    fields = reversed(timestamp.replace(",", ".").split(":"))
    return sum(float(field) * seconds for field, seconds in zip(fields, (1, 60, 3600), strict=False))


def _remove_repeated_lines(text: str, previous_lines: tuple[str, ...]) -> str:
    """Remove from the start of `text` the last lines of the previous cue, which a rolling caption repeats."""
    for index in range(len(previous_lines)):
        repeated_text = " ".join(previous_lines[index:]) + " "
        if f"{text} ".startswith(repeated_text):
            return text[len(repeated_text) :]
    return text
