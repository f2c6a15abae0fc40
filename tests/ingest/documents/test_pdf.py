import zlib

import pytest
from support.documents import build_pdf, draw_lines, draw_text
from support.ingest import read_content, read_documents, read_paragraphs, write_file

from tfidf_cli.ingest.documents import pdf_streams

BODY = draw_lines(*["the comet passes the planet once more tonight"] * 20)


def read_words(*pages, **options):
    return " ".join(read_paragraphs("a.pdf", build_pdf(*pages, **options))).split()


def draw_operators(operators, size=12):
    return f"BT /F {size} Tf 72 720 Td {operators} ET"


def draw_spaced_text(text, spacing):
    return draw_operators("[" + f" {-spacing} ".join(f"({character})" for character in text) + "] TJ")


def test_headings_paragraphs_and_cells():
    page = (
        draw_text("A heading of some length", y=740, size=18)
        + draw_lines("the first line goes on", "into the second line")
        + draw_lines("after a gap comes more", "and more of the same", top=660)
        + draw_text("red wine", y=600)
        + draw_text("goat cheese", x=300, y=600)
    )
    assert read_paragraphs("a.pdf", build_pdf(page)) == [
        "A heading of some length",
        "the first line goes on into the second line",
        "after a gap comes more and more of the same",
        "red wine",
        "goat cheese",
    ]


def test_short_line_ends_a_paragraph_but_double_spacing_does_not():
    page = draw_lines("the comet passes the planet", "and the moon.", "Another paragraph starts here", leading=22)
    assert len(read_paragraphs("a.pdf", build_pdf(page))) == 2


def test_change_of_font_size_ends_a_paragraph():
    page = draw_text("A heading of some length", y=712, size=14) + draw_lines("the first line goes on", "and on and on")
    assert read_paragraphs("a.pdf", build_pdf(page))[0] == "A heading of some length"


def test_line_break_in_chinese_does_not_split_a_word():
    assert read_words(draw_lines("ABC", "ABC"), glyphs=["天", "文", "学"]) == ["天文学天文学"]


def test_positions_stay_aligned_after_omitted_characters():
    page = draw_text("AAAA red wine") + draw_text("cheese", x=300)
    assert read_paragraphs("a.pdf", build_pdf(page, glyphs=["\x02"])) == ["red wine", "cheese"]


def test_cells_are_found_after_prose_in_a_wide_font():
    prose = "one two three four five six seven"
    page = draw_lines(prose, prose) + draw_text("red wine", y=676) + draw_text("goat cheese", x=130, y=676)
    assert read_paragraphs("a.pdf", build_pdf(page, font="Courier")) == [f"{prose} {prose}", "red wine", "goat cheese"]


def test_hyphens_at_line_ends():
    first_page = draw_lines("a well-known and large tele-", "scope is a really well-", "known thing of the obser-")
    expected = "a well-known and large telescope is a really well-known thing of the observatory"
    assert read_words(first_page, draw_lines("vatory")) == expected.split()


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [("anti", "Semitic", "anti-Semitic"), ("state-of-the", "art", "state-of-the-art"), ("deep", "space", "deep-space")],
)
def test_real_hyphens_are_kept(first, second, expected):
    assert expected in read_words(draw_lines(f"deep in space is the {first}-", f"{second} thing over there"))


def test_running_header_counts_once_but_numbered_headings_remain():
    pages = [
        draw_text("Acme report 2026", y=770)
        + draw_text(f"Question {3 * index}", y=740)
        + BODY
        + draw_text(f"Page {index + 7} of 12", y=30)
        for index in range(3)
    ]
    assert list(map(read_words(*pages).count, ["Acme", "Page", "Question", "comet"])) == [1, 1, 3, 60]
    assert read_words(*pages[:2]).count("Acme") == 2


def test_titles_of_short_pages_are_not_running_headers():
    assert read_words(*[draw_text("Agenda")] * 4) == ["Agenda"] * 4


def test_citation_number_is_separated():
    page = draw_text("diabetes") + draw_text("12", x=82.8, y=703, size=8) + draw_text("and sha256 sums", x=93)
    assert read_words(page) == ["diabetes", "12", "and", "sha256", "sums"]


def test_accent_glyphs_combine_with_their_letters():
    operators = r"[(caf) -111 (\302) 444 (e na) 28 (\310) 305 (\365ve garc) 416 (\313) -83 (on x^y a~b)] TJ"
    assert read_words(draw_operators(operators), font="Helvetica") == ["café", "naïve", "garçon", "x^y", "a~b"]


def test_arabic_ligature_keeps_its_letter_order():
    # Glyphs are drawn from left to right, and lam-alef is one glyph.
    glyphs = ["ب", "لا", "ط", "ل", "ا"]
    assert read_words(draw_operators("(ABCDE) Tj"), glyphs=glyphs) == ["الطلاب"]


def test_arabic_word_in_visual_order_is_reversed():
    # Chromium marks text in this way, and PDFium then keeps the order of the glyphs.
    page = draw_operators("/ReversedChars BMC (A) Tj (B) Tj (C) Tj EMC")
    assert read_words(page, glyphs=["م", "ل", "ق"]) == ["قلم"]


def test_positions_stay_aligned_after_astral_characters():
    page = draw_text("AAAA wine") + draw_text("cheese", x=300)
    assert read_paragraphs("a.pdf", build_pdf(page, glyphs=["𠮷"])) == ["𠮷𠮷𠮷𠮷 wine", "cheese"]


@pytest.mark.parametrize(
    ("text", "spacing", "expected"),
    [
        ("GLACIER SURVEY", 270, "GLACIER SURVEY"),
        ("Annual report", 350, "Annual report"),
        ("abcdef", 1200, "a b c d e f"),
        ("xRyCz", 270, "x R y C z"),
    ],
)
def test_letter_spacing(text, spacing, expected):
    assert read_words(draw_spaced_text(text, spacing), font="Helvetica") == expected.split()


def test_typed_spaces_between_letters_are_kept():
    assert read_words(draw_text("a b c d e f")) == list("abcdef")


@pytest.mark.parametrize("compress", [False, True])
def test_character_spacing_that_stands_for_a_space(compress):
    page = draw_operators("(Commuter) Tj 2.8 Tc (sb) Tj 0 Tc [280 (oard ferries)] TJ", size=10)
    assert read_words(page, compress=compress) == ["Commuters", "board", "ferries"]


def test_uniform_character_spacing_does_not_split_a_word():
    assert read_words(draw_operators("2.8 Tc (Commuters) Tj", size=10)) == ["Commuters"]


def test_drop_cap_joins_its_word_but_an_index_heading_does_not():
    beside = draw_text("G", x=15, y=676, size=44) + draw_lines("laciers carve valleys", "and deposit gravel")
    assert read_paragraphs("a.pdf", build_pdf(beside)) == ["Glaciers carve valleys and deposit gravel"]
    assert read_words(draw_text("G", y=720, size=44) + draw_lines("glacier")) == ["G", "glacier"]


@pytest.mark.parametrize("line_count", [3, 4, 6])
def test_drop_cap_that_is_drawn_after_its_paragraph(line_count):
    lines = ["laciers carve valleys", *["and deposit gravel"] * (line_count - 1)]
    page = draw_lines(*lines) + draw_text("G", x=15, y=676, size=44)
    assert read_words(page) == ("G" + " ".join(lines)).split()


def test_only_visible_form_values_are_read():
    fields = [
        "/FT/Tx/V(leaking radiator)",
        "/FT/Ch/Ff 131072/V(urgent)",
        "/FT/Tx/Ff 8192/V(password)",
        "/FT/Tx/F 2/V(hidden)",
        "/FT/Btn/V/Yes/AS/Yes",
    ]
    content = build_pdf(draw_text("Complaint"), fields=fields)
    assert read_paragraphs("a.pdf", content) == ["Complaint", "leaking radiator", "urgent"]


def test_scan_is_an_empty_document_with_a_note():
    result = read_content("a.pdf", build_pdf(""))
    assert (result.texts, result.errors, "OCR" in result.notes) == ([""], "", True)


def test_password_is_named():
    trailer = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"
    assert "a.pdf: password-protected" in read_content("a.pdf", build_pdf(BODY, trailer=trailer)).errors


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (build_pdf(BODY)[:-200], "truncated"),
        (build_pdf(BODY) + b"9 0 obj\n<<>>\nendobj\n10 0 o", "truncated"),
        (b"junk", "damaged, or not a PDF"),
    ],
    ids=["no-trailer", "partial-update", "junk"],
)
def test_damage_is_named_and_other_files_are_read(content, cause):
    result = read_documents(write_file("a.pdf", content), write_file("b.txt"))
    assert (result.names, result.errors.startswith(f"a.pdf: {cause}")) == (["b.txt"], True)


def test_repetitive_stream_is_refused():
    content = build_pdf(draw_text("spam") * 1_100_000, compress=True)
    assert "more than 32 MB and 50 times the file's size" in read_content("a.pdf", content).errors


@pytest.mark.parametrize("block_bytes", [64, 1 << 20])
@pytest.mark.parametrize(("dictionary", "is_refused"), [(b"", True), (b"/Subtype /Image", False)])
def test_expansion_limit_exempts_images(monkeypatch, block_bytes, dictionary, is_refused):
    monkeypatch.setattr(pdf_streams, "_MIN_EXPANSION_LIMIT_BYTES", 0)
    monkeypatch.setattr(pdf_streams, "_BLOCK_BYTES", block_bytes)
    stream = b"9 0 obj\n<<%b>>\nstream\n%b\nendstream\nendobj\ntrailer" % (dictionary, zlib.compress(bytes(200_000)))
    content = build_pdf(draw_text("comet")).replace(b"trailer", stream)
    assert ("the limit for a PDF" in read_content("a.pdf", content).errors) == is_refused


@pytest.mark.parametrize(
    ("first_line", "last_line", "expected"),
    [
        (" storm crossed the bay", "and sank three boats", ["A", "storm"]),
        ("storm crossed the bay", "and the storm ended", ["A", "storm"]),
        ("long the northern bay", "lie three small boats", ["Along", "the"]),
        ("long the northern bay", "and along a long pier", ["Along", "the"]),
    ],
)
def test_drop_cap_that_may_be_a_word(first_line, last_line, expected):
    lines, initial = draw_lines(first_line, "in the early morning", last_line), draw_text("A", x=18, y=676, size=44)
    assert read_words(initial + lines)[:2] == read_words(lines + initial)[:2] == expected
