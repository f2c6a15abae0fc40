import re
import zipfile
from io import BytesIO

import pytest
from support.documents import REPORT_WORDS, load_office_fixture, load_report, replace_zip_members
from support.ingest import read_content, read_paragraphs

SUFFIXES = ["pptx", "ppt", "odp", "odt", "doc", "rtf", "epub"]


def read_member(content, name):
    return zipfile.ZipFile(BytesIO(content)).read(name).decode()


def build_epub(body):
    chapter = f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{body}</body></html>'
    return replace_zip_members(load_report("epub"), {"EPUB/text/ch001.xhtml": chapter})


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_report(suffix):
    paragraphs = read_paragraphs(f"a.{suffix}", load_report(suffix))
    assert set(re.findall(r"\w+", " ".join(paragraphs))) == REPORT_WORDS
    assert "The moraine near the café." in paragraphs


def test_structure_and_non_text():
    body = (
        '<table><tr><td colspan="2">red wine</td><td>cheese</td></tr></table><blockquote><p>quote</p></blockquote>'
        '<p>sun<img alt="junk" src="junk.png"/>moon<br/>a <a href="http://junk.example">link</a></p><pre>code</pre>'
        "<p><s>com</s>et diabetes<b>12</b> mp<b>3</b></p>"
    )
    expected = ["red wine", "cheese", "quote", "sun moon a link", "code", "comet diabetes 12 mp3"]
    assert read_paragraphs("a.epub", build_epub(body))[-6:] == expected


def test_speaker_notes_are_read():
    content = load_report("odp")
    notes = "<presentation:notes><draw:frame><draw:text-box><text:p>remark</text:p></draw:text-box></draw:frame>"
    slides = re.sub("<presentation:notes[^>]*>", notes, read_member(content, "content.xml"), count=1)
    assert "remark" in read_paragraphs("a.odp", replace_zip_members(content, {"content.xml": slides}))


def test_opendocument_comments_and_hidden_text_are_removed():
    content = load_report("odt")
    style = '<style:style style:name="H" style:family="text"><style:text-properties text:display="none"/></style:style>'
    spans = (
        '<text:span text:style-name="H">junk<text:s/></text:span><text:span text:style-name="V">ice</text:span>'
        '<office:annotation office:name="a"><text:p>junk</text:p></office:annotation><office:annotation-end/>'
        "<text:page-number>&lt;number&gt;</text:page-number>"
    )
    xml = read_member(content, "content.xml").replace("meltwater", spans)
    xml = xml.replace("<office:automatic-styles>", f"<office:automatic-styles>{style}")
    assert read_paragraphs("a.odt", replace_zip_members(content, {"content.xml": xml}))[-2:] == ["crevasse", "ice"]


def test_drop_cap_joins_its_word_but_an_index_heading_does_not():
    content = rb"{\rtf1 G\par laciers\par M\par moraine\par A\par Plan\par}"
    assert read_paragraphs("a.rtf", content) == ["Glaciers", "M", "moraine", "A", "Plan"]


def test_presentation_without_slides_is_empty():
    content = load_report("pptx")
    presentation = re.sub("<p:sldIdLst>.*</p:sldIdLst>", "", read_member(content, "ppt/presentation.xml"))
    assert read_paragraphs("a.pptx", replace_zip_members(content, {"ppt/presentation.xml": presentation})) == []


def test_rtf_hidden_text_binary_data_and_footnotes():
    content = (
        rb"{\rtf1 sun {\v junk}\v junk\v0 {\deleted junk}{\strike moon} C:\\v \{ {\pict\bin3 {{{}{\footnote note}\par}"
    )
    assert read_paragraphs("a.rtf", content) == ["sun moon C:\\v {", "note"]


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("fraction", [0.1, 0.95])
def test_truncated_file_is_an_error(suffix, fraction):
    content = load_report(suffix)
    result = read_content(f"a.{suffix}", content[: int(fraction * len(content))])
    assert result.names == []
    assert re.match(rf"a\.{suffix}: (damaged|truncated)", result.errors)


@pytest.mark.parametrize(
    ("suffix", "name", "content"),
    [
        ("epub", "META-INF/encryption.xml", '<e><CipherReference URI="EPUB/text/ch001.xhtml"/></e>'),
        ("odt", "META-INF/manifest.xml", "<m><manifest:encryption-data/></m>"),
    ],
)
def test_encryption_is_named(suffix, name, content):
    assert "encrypted" in read_content(f"a.{suffix}", replace_zip_members(load_report(suffix), {name: content})).errors


def test_obfuscated_font_is_not_encryption():
    manifest = '<e><CipherReference URI="EPUB/font.otf"/></e>'
    assert "Glacier" in read_paragraphs(
        "a.epub", replace_zip_members(load_report("epub"), {"META-INF/encryption.xml": manifest})
    )


def test_size_limit_applies_after_decompression(small_limit):
    assert "decompresses to more than 1 GB" in read_content("a.epub", build_epub("<p>spam</p>" * 1000)).errors


def test_doc_hidden_text_and_tracked_deletions_are_removed():
    # LibreOffice wrote it, with "hiddenword" hidden, "deletedword" deleted and "struck" struck through.
    assert read_paragraphs("a.doc", load_office_fixture("revised.doc"))[0] == "Otters hunt crabs struck."
