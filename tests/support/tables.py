"""Builders for binary table files."""

import io
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import pyarrow.parquet as pq


def build_xlsx(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


def build_ods(rows, row_attributes=""):
    def format_cell(value):
        text = f"<text:p>{escape(str(value), {'\r': '&#13;'})}</text:p>"
        return (
            f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
            if value
            else "<table:table-cell/>"
        )

    body = "".join(
        f"<table:table-row {row_attributes}>{''.join(map(format_cell, row))}</table:table-row>" for row in rows
    )
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {namespaces}><office:body><office:spreadsheet><table:table table:name="data">'
            f"{body}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return buffer.getvalue()


def build_parquet(table, **options):
    pq.write_table(table, buffer := io.BytesIO(), **{"row_group_size": 3} | options)
    return buffer.getvalue()
