"""Encode the same text in each input format."""

import csv
import html
import io
import json
import re
import textwrap
from collections.abc import Callable
from compression import bz2, gzip, lzma, zstd
from email.message import EmailMessage
from functools import partial

GROUP_COUNT = 20
COLUMNS = ["id", "group", "text"]
PARAGRAPHS_PER_SECTION = 4


def build_records(lines: list[str]) -> list[dict[str, int | str]]:
    return [{"id": index, "group": index % GROUP_COUNT, "text": line} for index, line in enumerate(lines)]


def encode_delimited(lines: list[str], delimiter: str) -> bytes:
    writer = csv.DictWriter(buffer := io.StringIO(), COLUMNS, delimiter=delimiter)
    writer.writeheader()
    writer.writerows(build_records(lines))
    return buffer.getvalue().encode()


def encode_parquet(lines: list[str]) -> bytes:
    import pyarrow as pa
    import pyarrow.parquet as pq

    pq.write_table(pa.Table.from_pylist(build_records(lines)), buffer := io.BytesIO())
    return buffer.getvalue()


def encode_xlsx(lines: list[str]) -> bytes:
    from openpyxl import Workbook

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    sheet.append(COLUMNS)
    # A cell that starts with = would be saved as a formula.
    for record in build_records([line.lstrip("=") for line in lines]):
        sheet.append(list(record.values()))
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


def encode_plain_text(paragraphs: list[str]) -> bytes:
    return "\n\n".join(paragraphs).encode()


def encode_html(paragraphs: list[str]) -> bytes:
    """pandoc starts a new slide at each <hr>."""
    body = "".join(
        f"<p>{html.escape(text)}</p>\n" + "<hr>" * (number % PARAGRAPHS_PER_SECTION == 0)
        for number, text in enumerate(paragraphs, 1)
    )
    return f"<!doctype html><title>Entries</title>{body}".encode()


def encode_xml(paragraphs: list[str]) -> bytes:
    return ("<article>" + "".join(f"<para>{html.escape(text)}</para>\n" for text in paragraphs) + "</article>").encode()


def encode_latex(paragraphs: list[str]) -> bytes:
    body = re.sub(r"[{}$&#_%]", r"\\\g<0>", re.sub(r"[\\^~]", " ", "\n\n".join(paragraphs)))
    return f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n".encode()


def encode_notebook(paragraphs: list[str]) -> bytes:
    cells = [{"cell_type": "markdown", "metadata": {}, "source": [text]} for text in paragraphs]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1).encode()


def encode_subtitles(paragraphs: list[str]) -> bytes:
    cues = []
    for number, line in enumerate(textwrap.wrap(" ".join(paragraphs), 80), 1):
        timestamp = f"00:{number // 60:02}:{number % 60:02}"
        cues.append(f"{number}\n{timestamp},000 --> {timestamp},900\n{line}\n\n")
    return "".join(cues).encode()


def encode_email(paragraphs: list[str]) -> bytes:
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "ann@example.org", "bob@example.org", "Entries"
    message.set_content("\n\n".join(paragraphs))
    return bytes(message)


def encode_mailbox(paragraphs: list[str]) -> bytes:
    return b"From ann@example.org Thu Jan  1 00:00:00 2026\n" + encode_email(paragraphs).replace(
        b"\nFrom ", b"\n>From "
    )


# Each table is keyed by file suffix.
TABLE_ENCODERS: dict[str, Callable[[list[str]], bytes]] = {
    "csv": partial(encode_delimited, delimiter=","),
    "tsv": partial(encode_delimited, delimiter="\t"),
    "jsonl": lambda lines: "".join(json.dumps(record) + "\n" for record in build_records(lines)).encode(),
    "json": lambda lines: json.dumps(build_records(lines)).encode(),
    "parquet": encode_parquet,
    "xlsx": encode_xlsx,
}
DOCUMENT_ENCODERS: dict[str, Callable[[list[str]], bytes]] = {
    "txt": encode_plain_text,
    "md": encode_plain_text,
    "html": encode_html,
    "xml": encode_xml,
    "tex": encode_latex,
    "ipynb": encode_notebook,
    "srt": encode_subtitles,
    "eml": encode_email,
    "mbox": encode_mailbox,
    "csv": TABLE_ENCODERS["csv"],
}
STORAGE_ENCODERS: dict[str, Callable[[bytes], bytes]] = {
    "txt.gz": partial(gzip.compress, compresslevel=6),
    "txt.bz2": bz2.compress,
    "txt.xz": partial(lzma.compress, preset=1),
    "txt.zst": zstd.compress,
    "utf-16.txt": lambda data: data.decode().encode("utf-16"),
    "cp1252.txt": lambda data: data.decode().replace("'", "’").encode("cp1252", "replace"),
}
