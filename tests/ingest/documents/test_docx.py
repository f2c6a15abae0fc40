import pytest
from support.documents import build_message, build_zip
from support.ingest import read_content, read_paragraphs

NAMESPACES = 'xmlns:w="w" xmlns:mc="mc" xmlns:r="r" xmlns:m="m" xmlns:a="a" xmlns:dgm="dgm"'


def build_part(content):
    return f"<w:root {NAMESPACES}>{content}</w:root>"


def build_relationships(*relationships):
    elements = (
        f'<Relationship Id="r{number}" Type="urn:x/{type}" Target="{target}"/>'
        for number, (type, target) in enumerate(relationships, 1)
    )
    return f"<Relationships>{''.join(elements)}</Relationships>"


def build_docx(body, *parts):
    """Each of `parts` is (relationship type, file name, content). Their relationship IDs are r1, r2..."""
    return build_zip(
        {
            "word/document.xml": build_part(body),
            "word/_rels/document.xml.rels": build_relationships(*(part[:2] for part in parts)),
            **{f"word/{name}": content for _, name, content in parts},
        }
    )


def build_run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def build_paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{build_run(text)}</w:p>"


def test_visible_text_with_tracked_changes_accepted():
    box, junk = build_paragraph("box"), build_run("junk")
    body = (
        f"<w:p><w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>{build_run('com')}<w:ins>{build_run('et')}</w:ins>"
        f"<w:r><w:br/></w:r><w:del>{junk}</w:del><w:moveFrom>{junk}</w:moveFrom>{build_run('junk', '<w:vanish/>')}"
        f"<w:r><w:instrText>junk</w:instrText></w:r>{build_run('x')}<w:r><w:noBreakHyphen/></w:r>{build_run('ray')}"
        f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:p>"
        f"<w:tbl><w:tc>{build_paragraph('cell')}</w:tc></w:tbl>"
    )
    notes = [(type, f"{type}.xml", build_part(build_paragraph(type))) for type in ("endnotes", "footnotes", "comments")]
    expected = ["comet x-ray", "box", "cell", "footnotes", "endnotes"]
    assert read_paragraphs("a.docx", build_docx(body, *notes)) == expected


def test_main_part_is_found_through_the_relationships():
    members = {
        "_rels/.rels": build_relationships(("officeDocument", "/Text/My%20Body.xml")),
        "text/my body.xml": build_part(build_paragraph("comet")),
        "text/_rels/my body.xml.rels": build_relationships(("footnotes", "../notes.xml")),
        "notes.xml": build_part(build_paragraph("note")),
    }
    assert read_paragraphs("a.docx", build_zip(members)) == ["comet", "note"]


def test_text_hidden_by_a_style():
    styles = build_part(
        '<w:style w:styleId="Child"><w:basedOn w:val="Hidden"/></w:style>'
        '<w:style w:styleId="Hidden"><w:basedOn w:val="Child"/><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Shown"><w:basedOn w:val="Hidden"/><w:rPr><w:vanish w:val="0"/></w:rPr></w:style>'
    )
    hidden_run = build_run("junk", '<w:rStyle w:val="Hidden"/>')
    overridden_run = build_run("sun", '<w:vanish w:val="false"/>')
    body = (
        f'<w:p><w:pPr><w:pStyle w:val="Child"/></w:pPr>{build_run("junk")}{overridden_run}</w:p>'
        f"<w:p>{hidden_run}{build_run('moon')}</w:p>" + build_paragraph("star", '<w:pStyle w:val="Shown"/>')
    )
    assert read_paragraphs("a.docx", build_docx(body, ("styles", "styles.xml", styles))) == ["sun", "moon", "star"]


@pytest.mark.parametrize(("value", "expected"), [("drop", ["Glaciers", "melt"]), ("none", ["G", "laciers", "melt"])])
def test_drop_cap_joins_its_word(value, expected):
    body = (
        build_paragraph("G", f'<w:framePr w:dropCap="{value}"/>') + build_paragraph("laciers") + build_paragraph("melt")
    )
    assert read_paragraphs("a.docx", build_docx(body)) == expected


def test_hidden_character_style_toggles_a_hidden_paragraph_style():
    styles = build_part('<w:style w:styleId="H"><w:rPr><w:vanish/></w:rPr></w:style>')
    run = build_run("comet", '<w:rStyle w:val="H"/>')
    body = f'<w:p><w:pPr><w:pStyle w:val="H"/></w:pPr>{run}</w:p>'
    assert read_paragraphs("a.docx", build_docx(body, ("styles", "styles.xml", styles))) == ["comet"]


def test_equation_operands_are_separate_words():
    fraction = "<m:f><m:num><m:r><m:t>profit</m:t></m:r></m:num><m:den><m:r><m:t>revenue</m:t></m:r></m:den></m:f>"
    body = f"<w:p>{build_run('ratio')}<m:oMath>{fraction}</m:oMath>{build_run('rises')}</w:p>"
    assert read_paragraphs("a.docx", build_docx(body)) == ["ratio profit revenue rises"]


def test_smartart_is_read_once_and_in_place():
    diagram = build_part(
        "".join(f"<dgm:t><a:p><a:r><a:t>{label}</a:t></a:r></a:p></dgm:t>" for label in ("malt", "hops"))
    )
    body = '<dgm:relIds r:dm="r1"/>' * 2 + '<dgm:relIds r:dm="missing"/>' + build_paragraph("beer")
    assert read_paragraphs("a.docx", build_docx(body, ("diagramData", "d.xml", diagram))) == ["malt", "hops", "beer"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.html", "<p class=junk>caf&eacute;"),
        ("c.txt", "café".encode("utf-16")),
        ("c.rtf", r"{\rtf1\ansi caf\'e9}"),
        ("c.mht", bytes(build_message("junk", "<p>café", subtype="html", cte="base64"))),
        ("c.docx", build_docx(build_paragraph("café"))),
    ],
    ids=lambda value: value if str(value).startswith("c.") else "",
)
def test_imported_file_is_read(name, content):
    assert read_paragraphs("a.docx", build_docx('<w:altChunk r:id="r1"/>', ("aFChunk", name, content))) == ["café"]


def test_citation_number_is_separated():
    superscript = '<w:vertAlign w:val="superscript"/>'
    runs = build_run("diabetes") + build_run("12", superscript) + build_run(" mp") + build_run("3")
    body = f"<w:p>{runs}{build_run(' 1')}{build_run('st', superscript)}</w:p>"
    assert read_paragraphs("a.docx", build_docx(body)) == ["diabetes 12 mp3 1st"]


def test_deep_nesting():
    assert read_paragraphs("a.docx", build_docx("<w:sdt>" * 20_000 + build_run("comet") + "</w:sdt>" * 20_000)) == [
        "comet"
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xd0\xcf\x11\xe0" + bytes(99), "password-protected"),
        (build_zip({"a.txt": ""}), "a ZIP archive, but not a Word document"),
        (build_docx("")[:-30], "damaged"),
        (build_docx("<w:p>"), "damaged"),
        (build_docx("<w:p/>" * 2000), "decompresses to more than 1 GB"),
        (build_docx('<w:altChunk r:id="r1"/>', ("aFChunk", "c.txt", "a" * 10_001)), "decompresses to more than 1 GB"),
    ],
    ids=["encrypted", "archive", "truncated", "invalid-xml", "large-body", "large-import"],
)
def test_error_names_the_cause(small_limit, content, cause):
    assert read_content("a.docx", content).errors.startswith(f"a.docx: {cause}")
