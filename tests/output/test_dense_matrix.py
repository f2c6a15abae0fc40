import csv
import io
import json
from copy import replace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy.sparse import load_npz
from support.reports import REPORTS, build_matrix_report, render

from tfidf_cli.errors import OutputError
from tfidf_cli.output import dense_matrix
from tfidf_cli.output.writers import npz

NAMES = [f"doc {number}, é" for number in range(8)]
TERMS = ["a,b", "café", "long" * 30, "中文", "😀"]
COUNTS = np.random.default_rng(0).integers(0, 3, (8, 5)) * (np.arange(8) != 4)[:, None]


@pytest.fixture(params=[(COUNTS, pa.int32()), (COUNTS / 7, pa.float64())], ids=["counts", "scores"])
def example(request):
    values, value_type = request.param
    return values, build_matrix_report(NAMES, TERMS, values.tolist(), value_type)


@pytest.mark.parametrize("block", [1, 10, 1000])
def test_dense_csv(example, block, monkeypatch):
    values, report = example
    monkeypatch.setattr(dense_matrix, "CELLS_PER_BLOCK", block)
    header, *rows = csv.reader(render(report, "csv").splitlines())
    assert header == ["", *TERMS]
    assert [row[0] for row in rows] == NAMES
    assert [list(map(float, row[1:])) for row in rows] == values.tolist()


def test_long_form(example):
    values, report = example
    cells = [{"document": NAMES[i], "term": TERMS[j], "value": values[i, j]} for i, j in np.argwhere(values)]
    assert json.loads(render(report, "json")) == cells
    assert pq.read_table(io.BytesIO(render(report, "parquet"))).to_pylist() == cells


@pytest.mark.parametrize("memory", [16, 1 << 20])
def test_npz(example, memory, monkeypatch):
    values, report = example
    monkeypatch.setattr(npz, "MAX_SPOOL_MEMORY_BYTES", memory)
    monkeypatch.setattr(npz, "BLOCK_BYTES", memory)
    data = render(report, "npz")
    loaded = load_npz(io.BytesIO(data))
    assert (loaded.format, loaded.dtype, loaded.toarray().tolist()) == ("csr", values.dtype, values.tolist())
    arrays = np.load(io.BytesIO(data), allow_pickle=False)
    assert (arrays["terms"].tolist(), arrays["documents"].tolist()) == (TERMS, NAMES)


def test_matrix_without_columns():
    report = build_matrix_report(["a"], [], [[]])
    assert load_npz(io.BytesIO(render(report, "npz"))).shape == (1, 0)
    assert render(report, "csv") == "\na\n"
    assert "a" in render(report, "table").split()


def test_npz_refuses_labels_that_could_not_be_loaded():
    terms = [*map(str, range(10_000)), "z" * 100_000]
    with pytest.raises(OutputError, match=r"100,000 characters.*parquet"):
        render(build_matrix_report(["a"], terms, [[1.0]]), "npz")


@pytest.mark.parametrize(("format_name", "documents"), [("table", 10**5), ("markdown", 10**5), ("csv", 10**9)])
def test_dense_formats_limit_cell_count(format_name, documents):
    with pytest.raises(OutputError, match=r"too large.*npz.*parquet"):
        render(replace(REPORTS["matrix"], document_count=documents), format_name)
