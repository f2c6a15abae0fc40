"""Builders of small documents, and the office fixtures."""

import io
import lzma
import zipfile
import zlib
from email.message import EmailMessage
from pathlib import Path

REPORT_WORDS = {"Survey", "Glacier", "The", "moraine", "near", "the", "café", "crevasse", "meltwater"}
"""The words of the report in fixtures/office, which Pandoc and LibreOffice converted from one Markdown file."""


def load_report(suffix):
    return load_office_fixture(f"report.{suffix}")


def load_office_fixture(name):
    return lzma.decompress((Path(__file__).parents[1] / f"fixtures/office/{name}.xz").read_bytes())


def build_zip(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def replace_zip_members(content, members):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return build_zip({name: archive.read(name) for name in archive.namelist()} | members)


def build_pdf(*pages, font="Times-Roman", glyphs=(), fields=(), trailer="", compress=False):
    """Each page is a content stream with the font /F. PDFium rebuilds the missing cross-reference table.

    `glyphs[index]` is the Unicode text of code 65 + index. Each of `fields` is the dictionary entries of a form widget.
    """
    mappings = " ".join(f"<{65 + index:x}> <{glyph.encode('utf-16-be').hex()}>" for index, glyph in enumerate(glyphs))
    first_page = 4 + len(fields)
    widgets = " ".join(f"{number} 0 R" for number in range(4, first_page))
    kids = " ".join(f"{first_page + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{f'/AcroForm<</Fields[{widgets}]>>' * bool(fields)}>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        _build_stream(f"begincmap {len(glyphs)} beginbfchar {mappings} endbfchar endcmap", compress=False),
        *(f"<</Type/Annot/Subtype/Widget/Rect[0 0 9 9]/T(f{index}){field}>>" for index, field in enumerate(fields)),
    ]
    resources = f"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/{font}{'/ToUnicode 3 0 R' * bool(glyphs)}>>>>>>"
    for content in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources{resources}/Annots[{widgets}]"
            f"/Contents {len(objects) + 2} 0 R>>",
            _build_stream(content, compress=compress),
        ]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF\n".encode("latin-1")


def _build_stream(content, *, compress):
    data = zlib.compress(content.encode()).decode("latin-1") if compress else content
    return f"<</Length {len(data)}{'/Filter/FlateDecode' * compress}>>\nstream\n{data}\nendstream"


def draw_text(text, x=50, y=700, size=10):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n"


def draw_lines(*texts, top=700, leading=12):
    return "".join(draw_text(text, y=top - leading * index) for index, text in enumerate(texts))


def build_message(subject, body, sender="ann@example.org", **options):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, "help@example.org", subject
    message["Date"] = "Tue, 03 Mar 2026 10:00:00 +0000"
    message.set_content(body, **options)
    return message


def build_mbox(*messages):
    return b"".join(b"From sender Tue Mar  3 10:00:00 2026\n" + bytes(message) + b"\n" for message in messages)
