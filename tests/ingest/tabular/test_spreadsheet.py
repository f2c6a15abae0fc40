import io
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from support.documents import load_office_fixture, replace_zip_members
from support.ingest import read_content, read_documents
from support.tables import build_ods, build_xlsx

from tfidf_cli.ingest import limits
from tfidf_cli.ingest.tabular import workbook_archive

XLS_PATH = Path(__file__).parents[2] / "fixtures" / "rows.xls"


def edit_xlsx(content, old=b"", new=b"", **added_parts):
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(buffer := io.BytesIO(), "w") as target:
        parts = {name: source.read(name).replace(old, new) for name in source.namelist()}
        for name, xml in (parts | {f"xl/{name}.xml": xml for name, xml in added_parts.items()}).items():
            target.writestr(name, xml)
    return buffer.getvalue()


def test_every_sheet_with_the_columns_is_read():
    content = build_xlsx(
        may=[["id", "text"], [1, "soup"]], june=[["Text", "ID"], ["wine", None]], july=[["text"]], e=[]
    )
    result = read_content("a.xlsx", content, text="text", id="id")
    assert result.documents == [("1", "soup"), ("a.xlsx:2", "wine")]
    assert result.notes == "a.xlsx: skipped sheet 'july': no column 'id'"


def test_xls(set_stdin):
    for path in (str(XLS_PATH), set_stdin(XLS_PATH.read_bytes())):
        result = read_documents(path, text="review", id="id")
        assert (result.names, result.texts[1].lower().split()) == (["A1", "A2"], ["loud", "kettle"])


def test_typed_cells():
    content = build_xlsx(data=[["t", "d", "b"], ["red_x000D_\nwine", datetime(2026, 1, 2, 3, 4), True]])
    assert read_content("a.xlsx", content, text="t", group_by=["d:day", "b"]).documents == [
        ("2026-01-02 / true", "red\nwine")
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"</c>", b'<extLst><ext uri="urn:example"/></extLst></c>'),
        (b"<v>7</v>", b"<v>1,5</v>"),
        (b'<c r="B2" t="n">', b'<c r="B2" t="z">'),
        (b"<v>2</v>", b"<v>1700000000</v>"),
        (b"<v>2</v>", b"<v>1e+20</v>"),
    ],
    ids=["extension", "not-a-number", "unknown-type", "long-duration", "exponent"],
)
def test_odd_cell_does_not_fail_the_sheet(old, new):
    content = edit_xlsx(build_xlsx(data=[["t", "n", "d"], ['say t="n"', 7, timedelta(2)]]), old, new)
    assert new in content
    result = read_content("a.xlsx", content, text="t")
    assert (result.texts, result.errors) == (['say t="n"'], "")


def test_local_header_may_differ_from_the_central_directory():
    content = bytearray(build_xlsx(data=[["t"], ["soup"]]))
    for part in zipfile.ZipFile(io.BytesIO(content)).infolist():
        content[part.header_offset + 10] ^= 1
    assert read_content("a.xlsx", bytes(content), text="t").texts == ["soup"]


def test_xml_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 100_000)
    assert "1 GB" in read_content("a.xlsx", edit_xlsx(build_xlsx(data=[["t"]]), more=" " * 100_000)).errors


@pytest.mark.parametrize(("index", "is_rejected"), [(0, False), (1, True)])
def test_shared_strings_count_once_for_each_cell(index, is_rejected, monkeypatch):
    monkeypatch.setattr(workbook_archive, "MAX_DOCUMENT_BYTES", 50_000)
    shared_strings = f"<sst><si><t>soup</t></si><si><t>{'wine ' * 200}</t></si></sst>"
    content = edit_xlsx(build_xlsx(data=[["t"], *[[index]] * 100]), b't="n"', b't="s"', sharedStrings=shared_strings)
    result = read_content("a.xlsx", content, text="t")
    assert (result.texts, "1 GB of text" in result.errors) == ([] if is_rejected else ["soup"] * 100, is_rejected)


@pytest.mark.parametrize(("count", "is_rejected"), [(3, False), (100, True)])
def test_repeated_ods_rows_count_once_for_each_repeat(count, is_rejected, monkeypatch):
    monkeypatch.setattr(workbook_archive, "MAX_DOCUMENT_BYTES", 50_000)
    result = read_content("a.ods", build_ods([["wine " * 200]], f'table:number-rows-repeated="{count}"'), per="line")
    assert (len(result.names), "1 GB of text" in result.errors) == (0 if is_rejected else count, is_rejected)


@pytest.mark.parametrize("reference", [b"XFD1048576", b"AB1048576", b"XFD20000"])
def test_distant_cell_does_not_fail_the_sheet(reference):
    content = edit_xlsx(build_xlsx(data=[["id", None, "t"], [7, None, "soup"], ["stray"]]), b"A3", reference)
    assert read_content("a.xlsx", content, text="t", id="id").documents == [("7", "soup"), ("a.xlsx:2", "")]
    assert read_content("a.xlsx", content).texts[0].split() == ["id", "t", "7", "soup", "stray"]


def test_encrypted_workbook_is_named():
    ods = replace_zip_members(build_ods([["t"]]), {"META-INF/manifest.xml": "<m><manifest:encryption-data/></m>"})
    for name, content in (("a.ods", ods), ("a.xls", load_office_fixture("encrypted.xls"))):
        assert read_content(name, content).errors.startswith(f"{name}: password-protected")


def test_truncated_workbook_is_named():
    assert read_content("a.xlsx", build_xlsx(data=[["t"]])[:-100]).errors.startswith("a.xlsx: damaged or truncated")
