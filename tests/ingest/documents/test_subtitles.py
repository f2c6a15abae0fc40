import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.ingest import read_content


def read_cues(name, content):
    result = read_content(name, content)
    assert not result.errors
    return result.texts[0].splitlines()


def build_webvtt(*payloads, gap_seconds=0):
    cues = (
        f"{index:02}:{gap_seconds:02}.000 --> {index + 1:02}:00.000\n{payload}\n\n"
        for index, payload in enumerate(payloads)
    )
    return "WEBVTT\n\n" + "".join(cues)


def test_webvtt():
    content = (
        "WEBVTT\nKind: captions\n\nSTYLE\n::cue {}\n\nintro\n00:00:01.000 --> 00:00:03.000 align:start\n \n"
        "<v Ann>The<00:00:02.000><c.red> coral</c>\n\nNOTE junk\n\n2\n00:03.000 --> 00:05.000\nreef &amp;\n"
        "<ruby>礁<rt>junk</rt></ruby> &lt;3\n"
    )
    assert read_cues("a.vtt", content) == ["The coral", "reef & 礁 <3"]


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\n")])
def test_subrip(encoding, line_end):
    content = (
        "1\n00:00:01,000 --> 00:00:02,000 X1:40\n{\\an8}<i>café</i>\n\n1984\n\n"
        "2 \n0:0:3,5 --> 0:0:4,5\n\n<font color=red>coral</font>\\Nreef\n3\n00:00:05,000 --> 00:00:06,000\n42"
    )
    assert read_cues("a.srt", content.replace("\n", line_end).encode(encoding)) == ["café 1984", "coral reef", "42"]


def test_repetition_after_a_pause_or_within_a_word_is_not_rolling():
    assert read_cues("a.vtt", build_webvtt("No", "No", gap_seconds=1)) == ["No", "No"]
    assert read_cues("a.vtt", build_webvtt("No", "Nobody")) == ["No", "Nobody"]


def test_caption_that_grows_by_words_counts_once():
    assert read_cues("a.vtt", build_webvtt("the", "the coral", "the coral reef")) == ["the", "coral", "reef"]


@given(st.lists(st.text("abc", min_size=1), unique=True, max_size=20), st.integers(1, 4))
def test_rolling_captions_count_once(lines, window_size):
    payloads = ["\n".join(lines[max(end - window_size, 0) : end]) for end in range(1, len(lines) + 1)]
    assert read_cues("a.vtt", build_webvtt(*payloads)) == lines


def test_file_without_cues():
    assert "no line has a cue timing" in read_content("a.srt", "plain text").errors
